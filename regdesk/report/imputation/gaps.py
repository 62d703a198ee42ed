"""The gaps in a model's variables before anything is imputed: how many, and in what patterns."""

from collections.abc import Iterator

from regdesk.analysis.imputation.gaps import Gaps, gaps_in
from regdesk.analysis.model_analysis import Analysis
from regdesk.document.table import Format, Table, TableColumn
from regdesk.i18n import N_, _, listed
from regdesk.project.terms import columns_of
from regdesk.report import names, stats
from regdesk.report.stats import Statistic
from regdesk.report.words import share

MOST_PATTERNS = 20
MISSING = Statistic(N_("Missing"), Format.COUNT, N_("The number of cases with no value."))
SHARE = Statistic("%", Format.SHARE, N_("Of all the cases included."))


def gaps_before(analysis: Analysis) -> Gaps:
    """The gaps in the model's variables and a selection's candidates, among all the cases included."""
    use, spec = analysis.use, analysis.model.spec
    # A predictor that never starts has no time.
    used = (name for name in (*use.columns, *columns_of(spec.predictors)) if name not in spec.starts.values())
    return gaps_in(analysis.project.data, used, use.inclusion.cases())


def tables(analysis: Analysis, gaps: Gaps) -> Iterator[Table]:
    yield _by_variable(analysis, gaps)
    if len(gaps.columns) > 1:
        yield _patterns(analysis, gaps)


def _by_variable(analysis: Analysis, gaps: Gaps) -> Table:
    data, counts = analysis.project.data, gaps.counts.values()

    def handling(name: str) -> str:
        if name in analysis.use.gaps:
            return _("Cases left out")
        return _("Imputed") if analysis.fit.is_pooled else _("Not in the model")

    columns = (
        stats.VARIABLE(names.variable(data[name]) for name in gaps.columns),
        TableColumn(_("Observed"), [gaps.n - count for count in counts], Format.COUNT),
        MISSING(counts),
        SHARE(count / gaps.n for count in counts),
        TableColumn(_("Handling"), [*map(handling, gaps.columns)]),
    )
    message = _(
        "Of {total} cases, {count} ({share}) lack at least one value. The other variables have no gaps."
    )
    note = message.format(total=gaps.n, count=gaps.incomplete, share=share(gaps.incomplete / gaps.n))
    return Table(_("Missing values by variable"), columns, (note,))


def _patterns(analysis: Analysis, gaps: Gaps) -> Table:
    data, patterns = analysis.project.data, gaps.patterns(MOST_PATTERNS)
    labels = [
        listed((names.noun(data[name]) for name in lacking), most=8) or _("None") for lacking, _n in patterns
    ]
    counts = [count for _lacking, count in patterns]
    columns = (
        TableColumn(_("Variables missing"), labels),
        TableColumn(_("Cases"), counts, Format.COUNT),
        SHARE(count / gaps.n for count in counts),
    )
    rest = gaps.n - sum(counts)
    note = _("The other {count} cases have rarer patterns.").format(count=rest)
    return Table(_("Patterns of missing values"), columns, (note,) if rest else ())
