"""The few words that the text needs and the data may not hold: what the event is, and the unit of time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from regdesk.analysis.design.building import Design
from regdesk.analysis.study import Study
from regdesk.data.cells import parse_number
from regdesk.data.dataset import Column
from regdesk.data.outcomes import codes_of
from regdesk.data.periods import period_of
from regdesk.errors import InputError
from regdesk.i18n import _, alternatives
from regdesk.project.edits.cleaning_edits import Setting, set_settings
from regdesk.project.edits.report_edits import name_event
from regdesk.project.outcomes import Survival
from regdesk.project.specification import Project
from regdesk.report import names


@dataclass(frozen=True)
class Word:
    """A word to ask for. `given` is the user's answer so far, and `edit` takes a new one."""

    question: str
    example: str
    given: str
    is_lacking: bool
    edit: Callable[[Project, str], Project]


def words(study: Study) -> list[Word]:
    """The words, each once, of the models that are reported in full and could be fitted."""
    outcomes = (study.outcomes[model.id] for model in study.project.detailed_models)
    designs = (each.fit.design for each in outcomes if not isinstance(each, InputError))
    return list({word.question: word for design in designs for word in _of_model(design)}.values())


def _of_model(design: Design) -> Iterator[Word]:
    if design.event_column and design.outcome.events:
        yield _event(design, design.data[design.event_column], design.outcome.events)
    timed = design.response_column.name if isinstance(design.outcome, Survival) else None
    if name := timed or design.spec.roles.get("person_time"):
        column = design.data[name]
        question = _("The unit of {name}").format(name=name)
        is_known = bool(period_of(column) or Setting.UNIT.text(column))
        yield _setting(column, Setting.UNIT, question, _("such as months"), not is_known)
    for name in design.values:
        column = design.data[name]
        codes = codes_of(column) if design.is_grouping(name) else ()
        if (
            len(codes) == 2
            and None not in map(parse_number, codes)
            and names.answer(column, codes[0]) is None
        ):
            question = _("The groups of {name}").format(name=name)
            example = _("such as {first}=male, {second}=female").format(first=codes[0], second=codes[1])
            yield _setting(column, Setting.LEVEL_NAMES, question, example, not Setting.UNIT.text(column))


def _event(design: Design, column: Column, levels: tuple[str, ...]) -> Word:
    is_lacking = not names.has_named_event(design)
    return Word(
        _("What happened if {name} is {levels}").format(name=column.name, levels=alternatives(levels)),
        _("such as death or stroke") if is_lacking else names.outcome(design),
        column.event_names.get(levels, ""),
        is_lacking,
        lambda project, text: name_event(project, column.name, levels, text),
    )


def _setting(column: Column, setting: Setting, question: str, example: str, is_lacking: bool) -> Word:
    return Word(
        question,
        example,
        setting.text(column),
        is_lacking,
        lambda project, text: set_settings(project, {column.name: {setting: text}}),
    )
