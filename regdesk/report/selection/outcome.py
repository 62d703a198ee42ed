"""The Selection tab: what was chosen and how, the methods side by side, and stability."""

from collections.abc import Iterator
from functools import partial

from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.selection import COMPARED, Selection
from regdesk.document.blocks import Block, Callout, Heading, Paragraph, Tone
from regdesk.document.table import Table, TableColumn
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.project.edits.model_edits import adopt, set_method
from regdesk.project.reports import ReportSpec
from regdesk.project.specification import Method
from regdesk.records.selection import LassoResult, Search, StepwiseResult
from regdesk.report import names, stats
from regdesk.report.actions import model_action
from regdesk.report.model import rows
from regdesk.report.model.account import Account
from regdesk.report.model.clusters import selection_sentence
from regdesk.report.names import model_name
from regdesk.report.selection import full_model, lasso, methods, screening, stability, steps, subsets
from regdesk.report.selection.pooling import criteria_note, resampling_note, stacked_notes
from regdesk.report.terminology import terminology
from regdesk.report.words import sentences


def blocks(analysis: Analysis, report: ReportSpec) -> Iterator[Block]:
    if analysis.selection is None:
        yield from _invitation(analysis)
        return
    yield from chosen(analysis, report.decimals)
    if analysis.selection.finished:
        yield from full_model.blocks(analysis, report)
    if analysis.stability:
        yield Heading(_("Stability"))
        yield from stability.blocks(analysis, report.decimals)


def in_appendix(analysis: Analysis, report: ReportSpec) -> Iterator[Block]:
    """The selection's blocks, less those that the manuscript has shown."""
    shown = analysis.selection is not None and analysis.selection.method is Method.LASSO
    return chosen(analysis, report.decimals, with_lasso=not shown or "lasso" in report.omitted)


def chosen(analysis: Analysis, decimals: int, with_lasso: bool = True) -> Iterator[Block]:
    if (selection := analysis.selection) is None:
        return
    yield from _outcome(analysis, selection)
    yield from map(Paragraph, _basis_notes(analysis, selection))
    yield from rows.refit_offer(analysis)
    yield from screening.blocks(analysis)
    compared = selection.spec.method is Method.COMPARE
    if compared:
        yield _comparison(analysis, selection)
        yield _purposes()
    for method, outcome in selection.outcomes.items():
        if compared:
            yield Heading(_(methods.NAMES[method]))
        if isinstance(outcome, StepwiseResult):
            yield from steps.blocks(analysis, selection, method, outcome, decimals)
        elif isinstance(outcome, Search):
            yield from subsets.blocks(analysis, selection, outcome)
        elif isinstance(outcome, LassoResult) and with_lasso:
            yield from lasso.blocks(analysis)
    if not compared:
        yield Callout(Tone.NOTE, _(methods.NAMES[selection.method]), (_(methods.PURPOSES[selection.method]),))


def _basis_notes(analysis: Analysis, selection: Selection) -> Iterator[str]:
    """What the selection was based on, where that is not simply the model reported and its data."""
    if selection.design.family is not analysis.fit.design.family:
        message = _("The terms were selected by {method}, with that model's tests and criteria.")
        yield message.format(method=_(terminology(selection.design).method))
    if note := terminology(selection.design).selection:
        yield _(note)
    if selection.imputations:
        yield _("One model was selected for all {m} imputations.").format(m=selection.imputations)
        yield from stacked_notes(selection)
    if selection.selector.holds_dispersion:
        yield _("Selection held the overdispersion at that of the model with every candidate.")


def results(account: Account) -> Iterator[Text]:
    """For the manuscript: what screening and the lasso left, before the model is named."""
    if selection := account.analysis.selection:
        yield screening.result(selection)
        if selection.method is Method.LASSO:
            yield lasso.result(selection, account.citations.get("lasso", ()))


def forced_sentence(selection: Selection) -> str:
    forced = selection.terms(tuple(sorted(selection.candidates.forced)))
    return (
        _("Every model contained {names}.").format(names=names.terms(selection.design.data, forced))
        if forced
        else ""
    )


def _invitation(analysis: Analysis) -> Iterator[Block]:
    yield Paragraph(_("Every predictor is in the model. To choose among them, pick a method."))
    compare = model_action(_("Compare the methods"), analysis, partial(set_method, method=Method.COMPARE))
    actions = tuple(
        model_action(_("Use"), analysis, partial(set_method, method=method)) for method in COMPARED
    )
    table = _purposes()
    yield Table(table.title, table.columns, row_actions=actions, actions=(compare,))


def _purposes() -> Table:
    columns = (
        TableColumn(_("Method"), [_(methods.NAMES[method]) for method in COMPARED]),
        TableColumn(_("Purpose and drawback"), [_(methods.PURPOSES[method]) for method in COMPARED]),
    )
    return Table(_("What each method is for"), columns)


def _outcome(analysis: Analysis, selection: Selection) -> Iterator[Block]:
    design = analysis.fit.design
    winner = model_name(selection.terms(selection.chosen(selection.method)), design)
    robust = rich(_("Selection uses ordinary errors; only the chosen model's are robust."))
    yield Paragraph(
        sentences(
            screening.rule(selection),
            methods.rule(selection, selection.method),
            forced_sentence(selection),
            rich(_("Selected: <b>{names}</b>."), names=winner),
            selection_sentence(analysis) or (robust if analysis.fit.spec.robust else ""),
        )
    )
    if analysis.adopted:
        text = _("The other results are those of the adopted model: {names}.")
        back = model_action(_("Go back to the selected model"), analysis, partial(adopt, terms=None))
        adopted = text.format(names=model_name(analysis.terms, design))
        yield Callout(Tone.NOTE, _("Another model was adopted"), (adopted,), actions=(back,))


def _comparison(analysis: Analysis, selection: Selection) -> Table:
    models = {method: selection.chosen(method) for method in selection.outcomes}
    columns = (
        TableColumn(_("Method"), [_(methods.NAMES[method]) for method in models]),
        TableColumn(_("Terms"), [subsets.subset_name(selection, model.terms) for model in models.values()]),
        stats.SIZE(model.size for model in models.values()),
        *stats.criteria(
            [analysis.score(model) for model in models.values()], terminology(selection.design).criteria
        ),
    )
    notes: list[Text] = [sentences(*(methods.rule(selection, method) for method in models))]
    notes += dict.fromkeys(map(str, selection.refused.values()))
    if selection.search and not selection.search.proven:
        notes.append(_("The search did not finish, so the best-subsets model is not proven best."))
    same_rows = _("All use the same {n} cases.").format(n=selection.n)
    return Table(
        _("The methods side by side"),
        columns,
        (*notes, sentences(same_rows, criteria_note(analysis, selection))),
        row_actions=tuple(subsets.adoption(analysis, selection, model) for model in models.values()),
    )


def procedure(analysis: Analysis, selection: Selection) -> Iterator[Text]:
    compared = selection.spec.method is Method.COMPARE
    yield screening.rule(selection)
    yield screening.tests(selection)
    if compared:
        yield _("Several methods of variable selection were compared on the same cases.")
    for method, outcome in selection.outcomes.items():
        yield lasso.procedure(selection) if method is Method.LASSO else methods.rule(selection, method)
        if isinstance(outcome, StepwiseResult) and outcome.overall and selection.spec.overall_test:
            yield _("Elimination began only if the full model was significant at the removal level.")
    if selection.search and selection.spec.max_size is not None:
        yield _("Subsets had at most {most} coefficients besides the constant.").format(
            most=selection.spec.max_size
        )
    if selection.search and not selection.search.proven:
        yield _("The subset search was stopped early, so its model is not proven best.")
    yield from _basis_notes(analysis, selection)
    if analysis.stability or analysis.optimism:
        yield resampling_note(selection)
    yield forced_sentence(selection)
    if any(selection.candidates.parents):
        yield _("A power or interaction was allowed only together with its lower terms.")
    if analysis.adopted:
        yield _("The model reported was chosen by the analyst from among those compared.")
    elif compared:
        yield _("The model reported is that of stepwise selection.")
