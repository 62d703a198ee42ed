"""The steps of a forward, backward or stepwise selection."""

from collections.abc import Iterator
from dataclasses import replace

from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.selection import Selection
from regdesk.document.blocks import Block, Callout, Paragraph, Tone
from regdesk.document.table import Format, Table, TableColumn
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.project.edits.model_edits import of_selection
from regdesk.project.specification import Method
from regdesk.records.inference import JointTest
from regdesk.records.rules import StepCriterion
from regdesk.records.selection import Move, StepwiseResult
from regdesk.report import names, stats
from regdesk.report.actions import model_action
from regdesk.report.selection import methods
from regdesk.report.selection.pooling import criteria_note, pooled_note
from regdesk.report.terminology import joint_clause, terminology
from regdesk.report.words import as_given, sentences

MOST_STEPS_IN_DETAIL = 12


def blocks(
    analysis: Analysis, selection: Selection, method: Method, path: StepwiseResult, decimals: int
) -> Iterator[Block]:
    if path.overall and path.stopped_by_overall_test:
        go_on = model_action(
            _("Go on regardless"), analysis, of_selection(lambda old: replace(old, overall_test=False))
        )
        yield Callout(
            Tone.WARNING,
            _("Stopped at step 0"),
            (overall_stop(selection, path.overall, decimals),),
            actions=(go_on,),
        )
    elif path.steps or path.overall:
        yield _steps(analysis, selection, method, path)
    else:
        yield Paragraph(_("No term qualified, so no step was taken."))
    if path.steps and selection.spec.method is not Method.COMPARE:
        yield _candidates(selection, path)
    if path.excluded:
        yield _excluded(selection, method, path)


def overall_stop(selection: Selection, test: JointTest, decimals: int) -> Text:
    message = _(
        "The full model is not significant at the removal level of {remove} ({test}), so any term that"
        " survived elimination would likely be there by chance."
    )
    return rich(
        message, test=joint_clause(selection.design, test, decimals), remove=as_given(selection.spec.remove)
    )


def _steps(analysis: Analysis, selection: Selection, method: Method, path: StepwiseResult) -> Table:
    """Backward elimination opens with its full model, as step 0."""
    first = int(method is not Method.BACKWARD)
    moves, overall = [step.move for step in path.steps], path.overall
    actions = {"enter": _("Entered"), "remove": _("Removed")}
    models = [path.start, *(step.model for step in path.steps)][first:]
    criterion = "bic" if selection.spec.step_criterion is StepCriterion.BIC else "aic"
    words = terminology(selection.design)
    columns = (
        TableColumn(_("Step"), range(first, len(moves) + 1), Format.COUNT),
        TableColumn(_("Move"), [_("Full model"), *(actions[move.action] for move in moves)][first:]),
        stats.VARIABLE([None, *(_name(selection, move) for move in moves)][first:]),
        stats.DF([overall.df if overall else None, *(move.df for move in moves)][first:]),
        words.test([overall.statistic if overall else None, *(move.statistic for move in moves)][first:]),
        stats.P([overall.p if overall else None, *(move.p for move in moves)][first:]),
        *stats.criteria([analysis.score(m) for m in models], [*words.brief, criterion]),
    )
    notes = (
        sentences(
            _("The criteria are those of the model after each step."),
            pooled_note(selection),
            _("Step 0 has the full model's overall test.") if overall else "",
            criteria_note(analysis, selection),
        ),
    )
    return Table(_("{method}: steps").format(method=_(methods.NAMES[method])), columns, notes)


def _candidates(selection: Selection, path: StepwiseResult) -> Table:
    terms = range(len(selection.design.terms))
    columns = [stats.VARIABLE(names.term_name(selection.design.data, t) for t in selection.design.terms)]
    taken = set()
    for number, step in enumerate(path.steps[:MOST_STEPS_IN_DETAIL], start=1):
        weighed = {move.term: move for move in step.weighed}
        group = _("Step {number}").format(number=number)
        taken |= {(step.move.term, len(columns)), (step.move.term, len(columns) + 1)}
        columns.append(
            terminology(selection.design).test(
                (weighed[term].statistic if term in weighed else None for term in terms), group
            )
        )
        columns.append(stats.P((weighed[term].p if term in weighed else None for term in terms), group))
    meaning = _(
        "Each test is of entering a term that is out, or of removing one that is in. Bold: the move made."
    )
    cut = _("The first {most} of {count} steps are shown.").format(
        most=MOST_STEPS_IN_DETAIL, count=len(path.steps)
    )
    note = sentences(meaning, cut if len(path.steps) > MOST_STEPS_IN_DETAIL else "")
    return Table(_("Every candidate at each step"), tuple(columns), (note,), frozenset(taken))


def _excluded(selection: Selection, method: Method, path: StepwiseResult) -> Table:
    moves = path.excluded
    columns = [
        stats.VARIABLE(_name(selection, move) for move in moves),
        stats.DF(move.df for move in moves),
        terminology(selection.design).test(move.statistic for move in moves),
        stats.P(move.p for move in moves),
    ]
    remarks = [_remark(selection, path, move) for move in moves]
    if any(remarks):
        columns.append(TableColumn(_("Remark"), remarks))
    note = _("The test with which each would enter the selected model.")
    return Table(
        _("{method}: excluded variables").format(method=_(methods.NAMES[method])), tuple(columns), (note,)
    )


def _remark(selection: Selection, path: StepwiseResult, move: Move) -> str:
    if not move.df:
        return _("Redundant")
    if not selection.candidates.parents[move.term] <= set(path.selected.terms):
        return _("Needs its lower terms first")
    return ""


def _name(selection: Selection, move: Move) -> str:
    return names.term_name(selection.design.data, selection.design.terms[move.term])
