"""Separation in words: what separates, what became of the fit, and what can be done."""

from collections.abc import Iterator
from functools import partial

from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.models.violations import SeparatedLevel, Separation
from regdesk.document.action import Action
from regdesk.document.text import Text
from regdesk.i18n import _, listed
from regdesk.project.edits.data_edits import set_reference
from regdesk.report.actions import show_rows
from regdesk.report.findings.causes import drop_steps
from regdesk.report.findings.scale import Scale
from regdesk.report.terminology import WORDS
from regdesk.report.words import sentences

MOST_LEVELS = 4
MOST_NAMES = 8


def statement(finding: Separation, scale: Scale, firth: bool) -> tuple[str, Text]:
    names = scale.names(finding.terms, MOST_NAMES)
    said = [_level(level, scale) for level in finding.levels[:MOST_LEVELS]]
    if more := finding.levels[MOST_LEVELS:]:
        others = listed((f"{scale.name(level.term)} [{level.level}]" for level in more), MOST_NAMES)
        said.append(_("These levels also have one outcome only: {levels}.").format(levels=others))
    for level in finding.levels:
        if level.is_reference:
            message = _("{level} is the reference of {name}, so the ratio of every other level is affected.")
            said.append(message.format(level=level.level, name=scale.name(level.term)))
    if whole := [term for term in finding.terms if all(level.term != term for level in finding.levels)]:
        said.append(
            _(WORDS[scale.family].separation[finding.jointly]).format(names=scale.names(whole, MOST_NAMES))
        )
    if not firth:
        message = _("The {effect} would be zero or infinite, so none is given for {names}.")
        said.append(message.format(effect=scale.measure, names=scale.names(finding.infinite, MOST_NAMES)))
    else:
        said.append(
            _(
                "An ordinary odds ratio would be zero or infinite, so the model was fitted by Firth's method,"
                " which keeps it finite. Rely on its direction and interval more than on its size."
            )
        )
    return _("Separation by {names}").format(names=names), sentences(*said, *_advice(finding))


def next_steps(finding: Separation, analysis: Analysis) -> Iterator[Action]:
    for level in finding.levels:
        if level.other_reference is not None:
            label = _("Make {level} the reference of {name}").format(
                level=level.other_reference, name=level.term
            )
            yield Action(
                label, partial(set_reference, name=level.term.columns[0], level=level.other_reference)
            )
    if rows := sorted({row for level in finding.levels for row in level.rows}):
        yield show_rows(tuple(rows))
    yield from drop_steps(finding.terms[:3], analysis)


def _level(level: SeparatedLevel, scale: Scale) -> str:
    if level.events:
        message = _("Every row where {name} is {level} had the event ({events} of {n}).")
    else:
        message = _("No row where {name} is {level} had the event ({events} of {n}).")
    return message.format(
        name=scale.name(level.term), level=level.level, events=level.events, n=len(level.rows)
    )


def _advice(finding: Separation) -> Iterator[str]:
    if finding.levels:
        yield _("If a level is rare, merge it with a similar one.")
    else:
        yield _("With few events for the predictors, this can happen by chance: use fewer.")
    yield _("A predictor that is part of the outcome, or follows from it, does not belong in the model.")
