"""The imputed values beside the observed ones, and the course of the chains that drew them."""

from collections.abc import Iterator

import numpy as np

from regdesk.analysis.imputation.chained import ChainedImputations
from regdesk.analysis.imputation.gaps import gaps_of
from regdesk.analysis.imputation.sets import Imputations
from regdesk.analysis.model_analysis import Analysis
from regdesk.arrays import Floats, Indices
from regdesk.data.dataset import Column, Kind
from regdesk.document.blocks import Block
from regdesk.document.figure import Axis, Figure, Intervals, Line, Mark, Plot, Points
from regdesk.document.table import Format, Table, TableColumn, Value
from regdesk.document.text import Text
from regdesk.i18n import _
from regdesk.project.terms import Part, Term
from regdesk.report import names, stats
from regdesk.report.styling import figure_key
from regdesk.report.words import first_only, sentences, share, with_limits

MOST_PLOTS = 9
MOST_SETS = 5
MOST_POINTS = 300
MOST_TRACED = 6
MOST_CHAINS = 10


def blocks(analysis: Analysis, imputations: Imputations) -> Iterator[Block]:
    rows = np.unique(analysis.fit.design.rows)
    shown = (
        imputations.cells if isinstance(imputations, ChainedImputations) else gaps_of(analysis.fit).columns
    )
    found = {name: imputations.observed_and_donors(name, rows) for name in shown}
    variables = [(imputations.observed[name], *own) for name, own in found.items() if own[1].size]
    variables.sort(key=lambda each: len(each[1]))
    if variables:
        yield _table(variables, imputations.m)
    if measured := [each for each in variables if not _has_levels(*each[:2])]:
        plots = tuple(_strip_plot(*each) for each in measured[:MOST_PLOTS])
        reading = _(
            "The observed values, and those imputed in the first {count} sets, each with its median and"
            " quartiles."
        )
        thinned = any(max(len(known), donors.shape[1]) > MOST_POINTS for _column, known, donors in measured)
        note = sentences(
            reading.format(count=min(MOST_SETS, imputations.m)),
            _("At most {most} points of each are drawn.").format(most=MOST_POINTS) if thinned else "",
            first_only(MOST_PLOTS, len(measured)),
        )
        key = figure_key(analysis.fit.design, "imputed", *(each[0].name for each in measured))
        yield Figure(
            _("Distributions of the observed and imputed values"), plots, min(len(plots), 3), note, key
        )


def chains(analysis: Analysis, imputations: ChainedImputations) -> Figure:
    """Trace plots: first of the chains that have not settled, and then of the variables with most gaps."""
    unsettled, cells = imputations.unsettled, imputations.cells
    ranked = sorted(imputations.traces, key=lambda name: (name not in unsettled, -len(cells[name].rows)))
    traced, plots = ranked[:MOST_TRACED], []
    # A number's mean and SD stand side by side.
    for name in sorted(traced, key=lambda name: bool(imputations.plan.levels_of(name))):
        column, trace, plan = imputations.observed[name], imputations.traces[name], imputations.plan
        if levels := plan.levels_of(name):
            plots.append(_trace_plot(trace.means, _("Share"), names.setting(column, levels[0])))
        else:
            title = names.term_name(imputations.observed, Term((Part(name, plan.scale_of(name)),)))
            plots += _trace_plot(trace.means, _("Mean"), title), _trace_plot(trace.sds, _("SD"), title)
    note = sentences(
        _("The chains have not all settled.") if unsettled else _("The chains have settled."),
        _(
            "Each line follows the imputed values of one of the first {count} sets. Settled lines cross each"
            " other freely, with no trend."
        ).format(count=min(MOST_CHAINS, imputations.m)),
        _("Of the {count} variables, {most} are shown.").format(most=MOST_TRACED, count=len(ranked))
        if len(ranked) > MOST_TRACED
        else "",
    )
    key = figure_key(analysis.fit.design, "chains", *traced)
    return Figure(
        _("Convergence of the imputation"),
        tuple(plots),
        min(len(plots), 2 if len(plots) < 5 else 4),
        note,
        key,
    )


def _table(variables: list[tuple[Column, Indices, Indices]], m: int) -> Table:
    rows: list[tuple[Text, Value, Value, Value]] = []
    indented = set()
    for column, known, donors in variables:
        if not _has_levels(column, known):
            summaries = _quartiles(column.values[known]), _quartiles(column.values[donors.ravel()])
            rows.append((names.variable(column), donors.shape[1], *summaries))
            continue
        rows.append((names.variable(column), donors.shape[1], None, None))
        levels, codes = column.factor.levels, column.factor.codes
        shares = (
            np.bincount(codes[each], minlength=len(levels)) / len(each) for each in (known, donors.ravel())
        )
        for level, observed, imputed in zip(levels, *shares, strict=True):
            if observed or imputed:
                indented.add(len(rows))
                rows.append((names.in_words(column, level), None, share(observed), share(imputed)))
    labels, counts, observed_cells, imputed_cells = zip(*rows, strict=True)
    columns = (
        stats.VARIABLE(labels),
        TableColumn(_("Missing"), counts, Format.COUNT),
        TableColumn(_("Observed"), observed_cells, Format.QUANTITY),
        TableColumn(_("Imputed"), imputed_cells, Format.QUANTITY),
    )
    note = _(
        "Medians with their quartiles, or shares. The imputed values are those of all {m} sets. They may"
        " rightly differ from the observed, where the cases with gaps differ from the rest."
    )
    return Table(_("Observed and imputed values"), columns, (note.format(m=m),), indented=frozenset(indented))


def _has_levels(column: Column, known: Indices) -> bool:
    return column.kind is Kind.FACTOR or len(np.unique(column.values[known])) <= 2


def _median_and_quartiles(values: Floats) -> Floats:
    """The quantiles at (n + 1)p, as in Table 1."""
    return np.quantile(values, [0.5, 0.25, 0.75], method="weibull")


def _quartiles(values: Floats) -> Text:
    return with_limits(*map(names.short, _median_and_quartiles(values).tolist()))


def _strip_plot(column: Column, known: Indices, donors: Indices) -> Plot:
    groups, rng = [column.values[rows] for rows in (known, *donors[:MOST_SETS])], np.random.default_rng(0)
    marks: list[Mark] = []
    for place, values in enumerate(groups):
        drawn = np.sort(values)[
            np.linspace(0, len(values) - 1, min(len(values), MOST_POINTS)).round().astype(int)
        ]
        marks.append(Points(place - 0.1 + rng.uniform(-0.18, 0.18, len(drawn)), drawn, group=min(place, 1)))
    centre, low, high = np.array([*map(_median_and_quartiles, groups)]).T
    marks.append(Intervals(np.arange(0.25, len(groups)), centre, low, high, horizontal=False))
    places = (_("Obs."), *map(str, range(1, len(groups))))
    return Plot(Axis(_("Imputation"), places), Axis(names.variable(column)), tuple(marks))


def _trace_plot(values: Floats, label: str, title: str) -> Plot:
    rounds = np.arange(1.0, len(values) + 1)
    lines = tuple(Line(rounds, chain) for chain in values.T[:MOST_CHAINS])
    return Plot(Axis(_("Iteration"), whole_numbers=True), Axis(label), lines, title)
