"""Questions about a model's outcome: its kind, its event and its censoring."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from regdesk.analysis.design.rows import inclusion_of, response_of
from regdesk.analysis.value_questions import outcome_blanks
from regdesk.data.blanks import sole_answer
from regdesk.data.codes import suspected_missing_codes
from regdesk.data.dataset import Column, Kind, number_text
from regdesk.data.designs import censoring_columns, is_graded
from regdesk.data.identifiers import is_identifying
from regdesk.data.levels import with_missing_codes
from regdesk.data.outcomes import codes_of, is_count, person_time_columns, plain_event
from regdesk.i18n import _, listed
from regdesk.project.edits.data_edits import set_order
from regdesk.project.edits.model_edits import ModelEdit, edit_model, set_outcome
from regdesk.project.outcomes import Binary, Continuous, Count, Ordered, Outcome, Survival, with_events
from regdesk.project.specification import ModelSpec, Project
from regdesk.questions import Answer, Question

MOST_COLUMNS_OFFERED = 3
MOST_LEVELS_OFFERED = 8


def answer(project: Project, spec: ModelSpec, label: str, edit: ModelEdit, *arguments: str) -> Answer:
    """An answer that edits every model of this one's outcome."""
    subject = spec.response, spec.outcome_in(project.data)

    def edit_all(project: Project) -> Project:
        alike = [m for m in project.models if (m.spec.response, m.spec.outcome_in(project.data)) == subject]
        for model in alike:
            project = edit_model(project, model.id, edit)
        return project

    return Answer(label, edit_all, arguments)


def outcome_answer(
    project: Project, spec: ModelSpec, label: str, outcome: Outcome, *arguments: str
) -> Answer:
    return answer(project, spec, label, partial(set_outcome, outcome=outcome), *arguments)


def kind(project: Project, spec: ModelSpec) -> Iterator[Question]:
    """Whether a response that would be taken for a measurement is one."""
    column = project.data.by_name.get(response_of(spec).columns[0])
    if column is not None and spec.outcome is None and isinstance(spec.outcome_in(project.data), Continuous):
        askers = _censored_time, _count_or_grade, _categories
        yield from islice(chain(*(ask(project, spec, column) for ask in askers)), 1)


def _linear(project: Project, spec: ModelSpec) -> Answer:
    return outcome_answer(project, spec, _("Linear regression"), Continuous(), "--model", "linear")


def _censored_time(project: Project, spec: ModelSpec, time: Column) -> Iterator[Question]:
    if statuses := censoring_columns(time, project.data)[:MOST_COLUMNS_OFFERED]:
        message = _(
            "“{time}” looks like a follow-up time, and “{status}” like its status: are some times"
            " censored, which calls for Cox regression?"
        )
        label = _("Cox, with “{name}” as the status")
        cox = (
            outcome_answer(project, spec, label.format(name=s), Survival(s), "--status", s) for s in statuses
        )
        yield Question(message.format(time=time.name, status=statuses[0]), (*cox, _linear(project, spec)))


def _count_or_grade(project: Project, spec: ModelSpec, column: Column) -> Iterator[Question]:
    """A transform, weights or the like already say that the user means a linear model."""
    if not response_of(spec).is_plain or spec.weights or spec.robust or not spec.intercept:
        return
    data, name, rows = project.data, column.name, inclusion_of(project, spec).cases()
    graded = is_graded(column, rows)
    ordinal = outcome_answer(project, spec, _("Ordinal regression"), Ordered(), "--model", "ordinal")
    if is_count(column, data, rows):
        label, model = _("Count model, with “{name}” as the person-time"), ("--model", "count")
        rates = (
            outcome_answer(project, spec, label.format(name=time), Count(time), *model, "--person-time", time)
            for time in person_time_columns(name, data)[:MOST_COLUMNS_OFFERED]
        )
        counts = outcome_answer(project, spec, _("Count model"), Count(), *model)
        message = _("“{name}” looks like a count: should it have a count model, which gives rate ratios?")
        others = [counts, ordinal] if graded else [counts]
        yield Question(message.format(name=name), (*rates, *others, _linear(project, spec)))
    elif graded:
        message = _(
            "“{name}” holds only {levels}: are those ordered grades, which call for ordinal regression?"
        )
        answers = ordinal, *_one_against_the_rest(project, spec, column), _linear(project, spec)
        yield Question(message.format(name=name, levels=listed(codes_of(column))), answers)


def _categories(project: Project, spec: ModelSpec, column: Column) -> Iterator[Question]:
    levels = codes_of(column)
    if column.kind is not Kind.FACTOR or not 2 < len(levels) <= MOST_LEVELS_OFFERED:
        return
    if is_identifying(column, project.data):
        return
    label = _("Ordinal, in the order {levels}").format(levels=" < ".join(levels))
    order = "--order", f"{column.name}={','.join(levels)}"
    ordinal = outcome_answer(project, spec, label, Ordered(), "--model", "ordinal", *order)
    in_order = replace(ordinal, edit=lambda project: set_order(ordinal.edit(project), column.name, levels))
    message = _(
        "“{name}” is categorical, with the levels {levels}, and no model here fits unordered levels: should"
        " one be set against the rest, or are they in order?"
    )
    answers = *_one_against_the_rest(project, spec, column), in_order
    yield Question(message.format(name=column.name, levels=listed(levels)), answers)


def _one_against_the_rest(project: Project, spec: ModelSpec, column: Column) -> Iterator[Answer]:
    for level in codes_of(column):
        label = _("{level} against the rest").format(level=level)
        yield outcome_answer(project, spec, label, Binary((level,)), "--event", level)


def event(project: Project, spec: ModelSpec) -> Iterator[Question]:
    outcome, name = spec.outcome_in(project.data), spec.event_column(project.data) or ""
    column, censored = project.data.by_name.get(name), isinstance(outcome, Survival)
    if column is not None:
        yield from outcome_blanks(project, name, outcome.events, censored)
    if column is None or outcome.events or len(levels := codes_of(column)) < 2:
        return
    if not column.blank and sole_answer(column):
        return
    # Where a missing code is all that stands in the way, that question is enough.
    suspected = {number_text(code) for codes in suspected_missing_codes(column) for code in codes}
    if suspected and plain_event(with_missing_codes(column, column.missing_codes | suspected), censored):
        return
    answers = [
        outcome_answer(project, spec, f"{name} = {level}", with_events(outcome, (level,)), "--event", level)
        for level in levels
    ]
    message = _("{name} holds {levels}: which is the event that the model explains?")
    if not censored and column.kind is Kind.NUMERIC:
        answers.append(_linear(project, spec))
    yield Question(message.format(name=name, levels=listed(levels)), tuple(answers))


def censoring(project: Project, spec: ModelSpec) -> Iterator[Question]:
    """Which of a status's other levels are censoring, where they do not say."""
    outcome = spec.outcome_in(project.data)
    if not isinstance(outcome, Survival) or outcome.status is None or outcome.status not in project.data:
        return
    status = project.data[outcome.status]
    known = outcome.events and set(outcome.events) <= set(codes_of(status))
    if not known or outcome.censored or outcome.competing(status) is not None:
        return
    others = tuple(level for level in codes_of(status) if level not in outcome.events)
    choices = {f"{status.name} = {level}": (level,) for level in others} | {_("All of these"): others}
    message = _(
        "Besides the event, {name} holds {levels}: which means that follow-up ended with no event"
        " (censored)? The others are competing events."
    )
    answers = (
        outcome_answer(project, spec, label, replace(outcome, censored=levels), "--censored", *levels)
        for label, levels in choices.items()
    )
    yield Question(message.format(name=status.name, levels=listed(others)), tuple(answers))
