"""The best subsets: the winner by each criterion, the table of them all, and their plots."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.selection import Selection
from regdesk.analysis.selection_methods import BestSubsets
from regdesk.arrays import Floats
from regdesk.document.action import Action
from regdesk.document.blocks import Block, Callout, Tone
from regdesk.document.figure import Axis, Figure, Line, Plot, Points, Role
from regdesk.document.table import Table, TableColumn
from regdesk.document.text import Text, rich
from regdesk.i18n import _, listed, ngettext
from regdesk.project.edits.model_edits import adopt
from regdesk.project.specification import Method
from regdesk.records.criteria import Criterion, Scores
from regdesk.records.selection import Search, Subset
from regdesk.report import names, stats
from regdesk.report.actions import model_action
from regdesk.report.names import model_name
from regdesk.report.selection.pooling import criteria_note
from regdesk.report.styling import figure_key
from regdesk.report.terminology import terminology
from regdesk.report.words import runs, sentences, share

# A longer model is named by what it lacks, if that is shorter.
LONG_MODEL = 10
PRINTED_IN_FULL = 15


def blocks(analysis: Analysis, selection: Selection, search: Search) -> Iterator[Block]:

    if not search.proven:
        yield _unproven(selection, search)
    winners = list(search.winners.values())
    if (
        selection.spec.winner_only
        or len(search.subsets) > PRINTED_IN_FULL
        or not set(winners) <= set(search.subsets)
    ):
        yield _winners(analysis, selection, search, [*map(analysis.score, winners)])
    if not selection.spec.winner_only and search.subsets:
        scores = [*map(analysis.score, search.subsets)]
        yield _table(analysis, selection, search, scores)
        yield _plots(selection, search, scores)


def subset_name(selection: Selection, model: tuple[int, ...]) -> str:
    terms, count = selection.design.terms, len(model)
    if count <= max(LONG_MODEL, 2 * len(terms) // 3):
        return model_name(selection.terms(model), selection.design)
    if count == len(terms):
        return _("All the candidates")
    return _("All except {names}").format(
        names=names.terms(selection.design.data, (t for i, t in enumerate(terms) if i not in model))
    )


def adoption(analysis: Analysis, selection: Selection, model: Subset) -> Action | None:
    """No button for the model that is already the current one."""
    terms = selection.terms(model)
    return (
        None if terms == analysis.terms else model_action(_("Adopt"), analysis, partial(adopt, terms=terms))
    )


def _unproven(selection: Selection, search: Search) -> Callout:
    if selection.finished:
        message = _("The search stopped with about {share} of the work done. These are the best found.")
    else:
        message = _("The search is running, with about {share} of the work done. These are the best so far.")
    sizes = sorted(search.proven_sizes - {0})
    proven = _("Sizes already proven: {sizes}.").format(sizes=listed(runs(sizes))) if sizes else ""
    advice = _("A maximum size, or the winner alone, is much quicker to prove.")
    text = sentences(
        rich(message, share=share(search.progress)), proven, "" if selection.spec.winner_only else advice
    )
    return Callout(Tone.WARNING, _("Not proven best"), (text,))


def _notes(analysis: Analysis, selection: Selection, search: Search) -> Iterator[Text]:
    if selection.spec.max_size is not None:
        yield _("Only models up to size {most} compete.").format(most=selection.spec.max_size)
    if not search.proven:
        yield _("The search did not finish, so these are not proven best.")
    yield criteria_note(analysis, selection)


def _winners(analysis: Analysis, selection: Selection, search: Search, scores: list[Scores]) -> Table:
    models, words = search.winners.values(), terminology(selection.design)
    keys = [words.brief[0], *(key for key in words.criteria if key in list(Criterion))]
    columns = (
        TableColumn(_("Best by"), [stats.CRITERIA[criterion].name for criterion in search.winners]),
        TableColumn(_("Terms"), [subset_name(selection, model.terms) for model in models]),
        stats.SIZE(model.size for model in models),
        *stats.criteria(scores, keys),
    )
    return Table(
        _("The winner by each criterion"),
        columns,
        (sentences(*_notes(analysis, selection, search)),),
        frozenset((row, 3 + keys.index(criterion)) for row, criterion in enumerate(search.winners)),
        row_actions=tuple(adoption(analysis, selection, model) for model in models),
    )


def _table(analysis: Analysis, selection: Selection, search: Search, scores: list[Scores]) -> Table:
    models, keys = search.subsets, terminology(selection.design).criteria
    columns = [
        TableColumn(_("Terms"), [subset_name(selection, model.terms) for model in models]),
        stats.SIZE(model.size for model in models),
        *stats.criteria(scores, keys),
    ]
    won = {str(criterion): model for criterion, model in search.winners.items()}
    legend = _("Bold: the winner by that criterion. The deviance always favours more terms, and picks none.")
    if "cp" in keys:
        unbiased = (score.cp <= score.size + selection.design.spec.intercept + 1e-9 for score in scores)
        columns.append(TableColumn(_("Low bias"), [_("Yes") if low else "" for low in unbiased]))
        won["mse"] = search.winners[Criterion.ADJ_R2]
        legend = _(
            "Bold: the winner by that criterion. RSS and <i>R</i><sup>2</sup> always favour more terms, and"
            " pick none. Low bias: <i>C</i><sub><i>p</i></sub> is at most the number of coefficients."
        )
    marked = {(models.index(model), 2 + keys.index(key)) for key, model in won.items() if model in models}
    best = BestSubsets(Method.SUBSETS, selection.design, selection.shortlist).rules.best
    if max(np.bincount([model.size for model in models])) < best:
        title = _("All subsets")
    else:
        title = ngettext("The best subset of each size", "The best {count} subsets of each size", best)
    return Table(
        title.format(count=best),
        tuple(columns),
        (rich(legend), sentences(*_notes(analysis, selection, search))),
        frozenset(marked),
        sortable=True,
        row_actions=tuple(adoption(analysis, selection, model) for model in models),
        printed_rows=_worth_printing(selection, search, scores),
    )


def _worth_printing(selection: Selection, search: Search, scores: list[Scores]) -> tuple[int, ...] | None:
    """Of a long table: the winners, the best of each size, and then the runners-up, while there is room."""
    models = search.subsets
    if len(models) <= PRINTED_IN_FULL:
        return None
    sign = -1 if selection.criterion is Criterion.ADJ_R2 else 1
    ranked = sorted(range(len(models)), key=lambda row: sign * getattr(scores[row], selection.criterion))
    leaders = set({models[row].size: row for row in reversed(ranked)}.values())
    winners = set(search.winners.values())
    ranked.sort(key=lambda row: (models[row] not in winners, row not in leaders))
    return tuple(sorted(ranked[:PRINTED_IN_FULL]))


def _plots(selection: Selection, search: Search, scores: list[Scores]) -> Figure:
    criterion = selection.criterion
    criterion = Criterion.ADJ_R2 if criterion is Criterion.CP else criterion
    sizes = np.array([float(score.size) for score in scores])
    values = np.array([getattr(score, criterion) for score in scores])
    firsts = np.unique(sizes, return_index=True)[1]
    marks = (
        Line(sizes[firsts], values[firsts], role=Role.FIT),
        Points(sizes, values),
        _winner(search, criterion, sizes, values),
    )
    sizes_axis = Axis(_("Subset size"), whole_numbers=True)
    plots = [Plot(sizes_axis, Axis(stats.CRITERIA[criterion].name), marks)]
    note: Text = _("The line joins the best subset of each size.")
    if Criterion.CP in search.winners:
        plots.append(_cp_plot(search, scores, sizes + selection.design.spec.intercept))
        cp_note = _("Subsets on or below the dashed line have little bias; those far above it are not drawn.")
        note = sentences(note, cp_note)
    return Figure(
        _("Criteria against model size"),
        tuple(plots),
        len(plots),
        note,
        key=figure_key(selection.design, f"subsets by {criterion}"),
    )


def _cp_plot(search: Search, scores: list[Scores], coefficients: Floats) -> Plot:
    cp = np.array([score.cp for score in scores])
    near = cp <= max(3 * coefficients.max(), 3 * cp.min(), 15)
    ends = np.array([0, coefficients.max() + 1])
    marks = (
        Line(ends, ends, role=Role.REFERENCE),
        Points(coefficients[near], cp[near]),
        _winner(search, Criterion.CP, coefficients, cp),
    )
    return Plot(Axis(_("Number of coefficients"), whole_numbers=True), Axis(stats.CP.name), marks)


def _winner(search: Search, criterion: Criterion, x: Floats, y: Floats) -> Points:
    won = np.array([model == search.winners[criterion] for model in search.subsets])
    return Points(x[won], y[won], role=Role.HIGHLIGHT, label=_("Winner"))
