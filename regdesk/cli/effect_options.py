"""From the options on effects to the edits that the window would have made."""

from argparse import Namespace
from collections.abc import Iterable
from functools import partial

from regdesk.cli.pairs import number, pairs
from regdesk.data.names import find_column
from regdesk.errors import InputError
from regdesk.i18n import _, listed
from regdesk.project.edits import effect_edits
from regdesk.project.specification import Project
from regdesk.project.terms import Part, Term, columns_of, parse_term


def with_effects(project: Project, given: Namespace) -> Project:
    model, names = project.models[-1], project.data.by_name
    predictors = columns_of(model.spec.predictors)

    def unknown(text: str, among: Iterable[str]) -> InputError:
        message = _("{term} is not among the predictors, which are: {names}.")
        return InputError(message.format(term=text, names=listed([*among], most=20)))

    def predictor(text: str) -> str:
        columns = parse_term(text, names).columns
        if len(columns) > 1 or columns[0] not in predictors:
            raise unknown(text, predictors)
        return columns[0]

    if given.exposure:
        exposure = parse_term(given.exposure, names)
        project = effect_edits.set_exposure(project, model.id, exposure)
        if not project.model(model.id).spec.exposure:
            raise unknown(given.exposure, map(str, model.spec.predictors))
        if given.subgroups and len(exposure.columns) > 1:
            message = _("--subgroups shows the effect of one variable, and {term} is an interaction.")
            raise InputError(message.format(term=exposure))
    if given.subgroups and not project.model(model.id).spec.exposure:
        raise InputError(_("--subgroups shows the effect of one variable. Name it with --exposure."))
    for name in map(partial(find_column, names=names), given.subgroups):
        project = effect_edits.set_subgroup(project, model.id, name, True)
    for name in map(predictor, given.trend):
        project = effect_edits.ask(project, model.id, "trend", name, True)
    for name in map(predictor, given.means):
        project = effect_edits.ask(project, model.id, "means", name, True)
    for name, text in pairs(given.per, predictor).items():
        project = effect_edits.set_per(project, model.id, name, effect_edits.parse_per(text))
    for name, text in pairs(given.curve_reference, predictor).items():
        if not _is_curve(model.spec.predictors, name):
            message = _("{name} is not fitted as a curve, so it has no reference value. Use spline({name}).")
            raise InputError(message.format(name=name))
        project = effect_edits.set_curve_reference(project, model.id, name, number(text))
    return project


def _is_curve(terms: Iterable[Term], name: str) -> bool:
    forms = {tuple(part for part in term.parts if part.column == name) for term in terms} - {()}
    return forms not in ({(Part(name),)}, {(Part(name, "log"),)})
