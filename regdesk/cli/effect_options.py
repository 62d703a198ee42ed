"""From the options on effects to the edits that the window would have made."""

from argparse import Namespace
from collections.abc import Iterable
from functools import partial

from regdesk.cli.pairs import number, pairs
from regdesk.data.names import find_column, match_column
from regdesk.errors import InputError
from regdesk.i18n import _, listed
from regdesk.project.edits import effect_edits
from regdesk.project.specification import Project
from regdesk.project.terms import KNOT_COUNTS, Part, Term, columns_of, parse_term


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
    bare = (text if match_column(text, names) is None and "=" in text else f"{text}=" for text in given.curve)
    curves = pairs(bare, predictor)
    for name, text in curves.items():
        project = effect_edits.set_curve(project, model.id, name, _knots(text))
    for name, text in pairs(given.curve_reference, predictor).items():
        if name not in curves and not _is_curve(model.spec.predictors, name):
            message = _("{name} is not fitted as a curve, so it has no reference value. Use --curve {name}.")
            raise InputError(message.format(name=name))
        project = effect_edits.set_curve_reference(project, model.id, name, number(text))
    return project


def _knots(text: str) -> int:
    if text.strip() not in ("", *map(str, KNOT_COUNTS)):
        message = _("A spline has from {fewest} to {most} knots, not “{text}”.")
        raise InputError(message.format(text=text, fewest=KNOT_COUNTS[0], most=KNOT_COUNTS[-1]))
    return int(text.strip() or 0)


def _is_curve(terms: Iterable[Term], name: str) -> bool:
    forms = {tuple(part for part in term.parts if part.column == name) for term in terms} - {()}
    return forms not in ({(Part(name),)}, {(Part(name, "log"),)})
