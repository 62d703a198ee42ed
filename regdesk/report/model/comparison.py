"""Model 1, 2 and 3 side by side, as journals print them."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from regdesk.analysis.comparison import Comparison
from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.models.interface import FittedModel
from regdesk.analysis.study import Study
from regdesk.document.blocks import Block, Paragraph
from regdesk.document.table import Table, Value
from regdesk.document.text import Text, rich
from regdesk.errors import InputError
from regdesk.i18n import _, listed
from regdesk.project.specification import Aim, Model, Project
from regdesk.project.terms import CONSTANT, Part, Term, columns_of
from regdesk.records.inference import Estimate, JointTest
from regdesk.report import stats
from regdesk.report.dataset import questions
from regdesk.report.lists import enumeration
from regdesk.report.model import estimate_columns
from regdesk.report.model.cautions import aliasing_notes, inference_notes, intercept_notes
from regdesk.report.model.coefficient_rows import (
    Amounts,
    Cell,
    Row,
    adjusted,
    cell_of,
    is_exposure,
    overall_p,
    p_of,
    rows_of,
    whole_term_notes,
)
from regdesk.report.names import term_noun
from regdesk.report.terminology import aic_note, event_sentence, subject, terminology
from regdesk.report.words import (
    sentences,
    statistic,
)

# A row of the table: a term, and one of its levels or else None.
RowKey = tuple[Term, str | None]


def blocks(study: Study, model: Model) -> Iterator[Block]:
    try:
        comparison = study.comparison(model)
    except InputError as error:
        yield from questions.in_place_of_result(error, _("The models cannot be compared"))
    else:
        alone = _(
            "Models stand side by side if they have the same response, kind of outcome, event and inclusion"
            " criteria. No other has this one's."
        )
        yield _table(study.project, comparison, model) if comparison else Paragraph(alone)


def procedure(study: Study, model: Model) -> Text:
    """For the methods paragraph."""
    if not (comparison := _possible(study, model)):
        return ""
    opening = (
        _("The models were compared on the same {n} cases.")
        if any(fit.is_pooled for fit in comparison.fits)
        else _("The models were compared on the {n} cases complete in all of them.")
    )
    contents = _contents(study.project, comparison)
    return sentences(opening.format(n=comparison.n), *contents)


def other_rows(study: Study, model: Model) -> Iterator[Paragraph]:
    """Beside a model's own estimates, why the table of models has others."""
    if (comparison := _possible(study, model)) and (own := study.analysis(model).fit.n) != comparison.n:
        message = _(
            "These estimates use all {own} cases that this model can. The table of models refits it on the"
            " {n} that all the models share, so its numbers differ."
        )
        yield Paragraph(message.format(own=own, n=comparison.n))


def _possible(study: Study, model: Model) -> Comparison | None:
    try:
        return study.comparison(model)
    except InputError:
        return None


def _table(project: Project, comparison: Comparison, model: Model) -> Table:
    fits, decimals = comparison.fits, project.report.decimals
    terms, amounts = _shown_terms(project, comparison), _amounts(comparison, model)
    terms.sort(key=lambda term: not any(is_exposure(fit, term) for fit in fits))
    found = [dict(_cells(fit, terms, amounts)) for fit in fits]
    order = {term: place for place, term in enumerate(terms)}
    every = {key: row for own in found for key, (row, _cell, _p) in own.items() if key[0] in order}
    rows = {key: every[key] for key in sorted(every, key=lambda key: order[key[0]])}
    whole = _identities(terms) >= _identities(term for fit in fits for term in fit.design.terms)
    if whole and any(map(_constant, fits)):
        constant: dict[RowKey, Row] = {(CONSTANT, None): Row(_("Constant"), CONSTANT, Regressor(CONSTANT))}
        rows = {**rows, **constant} if any(fit.spec.exposure for fit in fits) else {**constant, **rows}
    footers = list(_footers(comparison, decimals))
    columns = [stats.VARIABLE([*(row.label for row in rows.values()), *(label for label, _cells in footers)])]
    tested: dict[Term, float] = {}
    for i, analysis in enumerate(comparison.analyses):
        own = [found[i][key][1:] if key in found[i] else (None, None) for key in rows]
        tested |= {row.term: p for row, (_cell, p) in zip(rows.values(), own, strict=True) if p is not None}
        name, below = project.name_of(analysis.model), [row[i] for _label, row in footers]
        column = estimate_columns.in_one_cell(fits[-1], [cell for cell, _p in own], decimals, name)
        columns.append(replace(column, values=[*column.values, *(value for value, _p in below)]))
        columns.append(stats.P([*(p for _cell, p in own), *(p for _value, p in below)], name))
    return Table(
        _("Models of {response}").format(response=subject(fits[0].design)),
        tuple(columns),
        tuple(_notes(project, comparison, *whole_term_notes(fits[0], rows.values(), tested))),
        indented=frozenset(place for place, row in enumerate(rows.values()) if row.indented),
    )


def _amounts(comparison: Comparison, model: Model) -> Amounts:
    """A row has one amount in all the models, and that of the model on show if they differ."""
    ordered = sorted(comparison.analyses, key=lambda analysis: analysis.model.id == model.id)
    asked = [Amounts.of(analysis) for analysis in ordered]
    # A column that is curved in any model has no effect per amount.
    curved = {
        part.column
        for fit in comparison.fits
        for term in fit.terms
        for part in term.parts
        if part != Part(part.column)
    }
    return Amounts(
        {name: size for own in asked for name, size in own.sizes.items() if name not in curved},
        {name: text for own in asked for name, text in own.texts.items() if name not in curved},
    )


def _shown_terms(project: Project, comparison: Comparison) -> list[Term]:
    """The user's choice for this response, or else the exposure's, in the order of their entry."""
    terms = list({t.identity: t for fit in comparison.fits for t in fit.design.terms}.values())
    exposed = {name for fit in comparison.fits if fit.spec.exposure for name in fit.spec.exposure.columns}
    chosen = [term for term in terms if any(map(term.same_as, project.report.shown_terms))]
    return chosen or [term for term in terms if exposed.intersection(term.columns)] or terms


def _identities(terms: Iterable[Term]) -> set[Hashable]:
    return {term.identity for term in terms}


def _constant(fit: FittedModel) -> Estimate | None:
    """Among ratios, the constant is none."""
    return None if fit.family.is_ratio else fit.constant


def _cells(
    fit: FittedModel, terms: Sequence[Term], amounts: Amounts
) -> Iterator[tuple[RowKey, tuple[Row, Cell, float | None]]]:
    """Each row with its estimate and its P."""
    if constant := _constant(fit):
        yield (CONSTANT, None), (Row("", CONSTANT), constant, constant.p)
    shown, estimates, overall = {term.identity: term for term in terms}, adjusted(fit), overall_p(fit)
    for own in (term for term in fit.design.terms if term.identity in shown):
        for row in rows_of(fit, own, amounts):
            cell = cell_of(row, estimates, amounts)
            yield (shown[own.identity], row.level), (row, cell, p_of(row, cell, overall))


def _footers(comparison: Comparison, decimals: int) -> Iterator[tuple[Text, list[tuple[Value, Value]]]]:
    scores, steps = [fit.scores for fit in comparison.fits], comparison.steps

    def row(values: Iterable[float | None]) -> list[tuple[Value, Value]]:
        return [(None if value is None else statistic(value, decimals), None) for value in values]

    yield stats.N.name, [(str(fit.n), None) for fit in comparison.fits]
    tests: list[tuple[Value, Value]] = [
        (_step(s, comparison, decimals), s.p) if s else (None, None) for s in steps
    ]
    fits, words = comparison.fits, terminology(comparison.fits[0].design)
    criteria, by_f = words.criteria and not fits[0].is_pooled, _is_by_f(comparison)
    # With the aim of predicting, performance has a table of its own, in which it is corrected.
    apparent = comparison.analyses[0].project.aim is not Aim.PREDICT
    linear = fits[0].family.least_squares
    if fits[0].events:
        yield stats.EVENTS.name, [(str(fit.events), None) for fit in fits]
    if criteria and not linear:
        yield stats.DEVIANCE.name, row(score.deviance for score in scores)
    if linear and apparent:
        yield stats.R2.name, row(score.r2 for score in scores)
        if any(steps):
            changes = (None, *(later.r2 - earlier.r2 for earlier, later in pairwise(scores)))
            nested = (change if step else None for change, step in zip(changes, steps, strict=True))
            yield rich(_("Change in <i>R</i><sup>2</sup>")), row(nested)
    if any(steps):
        chi2 = _("<i>χ</i><sup>2</sup> for the change (<i>df</i>)")
        yield rich(_("<i>F</i> for the change (<i>df</i>)") if by_f else chi2), tests
    if apparent and linear:
        yield stats.ADJ_R2.name, row(score.adj_r2 for score in scores)
    elif apparent:
        yield words.performance.name, row(fit.performance for fit in fits)
    if criteria:
        yield stats.AIC.name, row(score.aic for score in scores)


def _is_by_f(comparison: Comparison) -> bool:
    return comparison.fits[0].family.least_squares or comparison.fits[0].is_pooled


def _step(test: JointTest, comparison: Comparison, decimals: int) -> Text:
    if not _is_by_f(comparison):
        return rich("{value} ({df})", value=statistic(test.statistic, decimals), df=test.df)
    f = test.statistic / (1 if comparison.fits[0].family.least_squares else test.df)
    return rich(
        "{value} ({df},\u00a0{rest})", value=statistic(f, decimals), df=test.df, rest=test.residual_df
    )


def _notes(project: Project, comparison: Comparison, *reading: Text) -> Iterator[Text]:
    names = [project.name_of(analysis.model) for analysis in comparison.analyses]
    yield sentences(event_sentence(comparison.fits[0].design), *_contents(project, comparison))
    refitted = [
        _("{name} ({own} cases)").format(name=name, own=analysis.fit.n)
        for name, analysis in zip(names, comparison.analyses, strict=True)
        if analysis.fit.n != comparison.n
    ]
    if refitted:
        message = _(
            "All use the {n} cases complete in every model. On their own cases, these give other numbers:"
            " {names}."
        )
        yield message.format(n=comparison.n, names=listed(refitted))
    yield sentences(
        *reading,
        *_tests(names, comparison),
        "" if comparison.fits[0].is_pooled else aic_note(comparison.fits[0], bic=False),
    )
    cautions: dict[Text, list[str]] = {}
    for name, analysis, fit in zip(names, comparison.analyses, comparison.fits, strict=True):
        for note in (*aliasing_notes(fit), *inference_notes(analysis, fit), *intercept_notes(analysis)):
            cautions.setdefault(note, []).append(name)
    for note, those in cautions.items():
        yield note if those == names else rich(_("{name}: {text}"), name=listed(those), text=note)


def _tests(names: Sequence[str], comparison: Comparison) -> Iterator[Text]:
    if any(comparison.steps):
        yield _("Each change is from the model before.")
    for (earlier, later), (one, other), step in zip(
        pairwise(names), pairwise(comparison.fits), comparison.steps[1:], strict=True
    ):
        if step is None and set(one.terms) != set(other.terms):
            yield _("{earlier} and {later} are not nested, so they have no test.").format(
                earlier=earlier, later=later
            )


def _contents(project: Project, comparison: Comparison) -> Iterator[Text]:
    """What each model adjusts for, where one variable leads them all, and otherwise what each holds."""
    fits, shown = comparison.fits, _shown_terms(project, comparison)
    in_all = set.intersection(*(_identities(fit.terms) for fit in fits))
    common = [term for term in shown if term.identity in in_all]
    single = len(columns_of(common)) == 1
    before: list[Term] = []
    for analysis, fit in zip(comparison.analyses, fits, strict=True):
        name, terms = project.name_of(analysis.model), [t for t in fit.terms if not (single and t in common)]
        added = [term for term in terms if term not in before]
        if before and added and set(before) < set(terms):
            message = _("{name} was further adjusted for {terms}.") if single else _("{name} added {terms}.")
        elif single:
            message = _("{name} was adjusted for {terms}.") if terms else _("{name} was unadjusted.")
            added = terms
        else:
            message, added = _("{name} contained {terms}.") if terms else _("{name} had no terms."), terms
        yield rich(message, name=name, terms=enumeration([term_noun(project.data, term) for term in added]))
        before = terms
