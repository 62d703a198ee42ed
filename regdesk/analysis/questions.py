"""Where the data suggest that the plain analysis would be wrong, the user is asked first."""

from collections.abc import Hashable, Iterable, Iterator
from functools import partial
from itertools import chain, islice

from regdesk.analysis.design.clusters import RepeatedId, repeated_id
from regdesk.analysis.design.rows import inclusion_of, response_of
from regdesk.analysis.value_questions import outcome_blanks, value_questions
from regdesk.data.blanks import sole_answer
from regdesk.data.codes import suspected_missing_codes
from regdesk.data.dataset import Kind, number_text
from regdesk.data.levels import with_missing_codes
from regdesk.data.outcomes import codes_of, is_count, person_time_columns, plain_event, status_columns
from regdesk.i18n import _, listed
from regdesk.project.edits.cluster_edits import set_cluster
from regdesk.project.edits.model_edits import edit_peers, set_outcome
from regdesk.project.outcomes import Continuous, Count, Outcome, Survival, with_events
from regdesk.project.specification import ModelSpec, Project
from regdesk.questions import Answer, Question, Unanswered

MOST_COLUMNS_OFFERED = 3


def require_answers(project: Project, columns: Iterable[str], specs: Iterable[ModelSpec] = ()) -> None:
    """Raise every open question about these models' outcomes and rows, and the columns that are used."""
    specs = list(specs)
    rules = [rule for spec in (None, *specs) for rule in project.rules_of(spec)]
    undecided = {_asked_of(project, spec): spec for spec in specs if spec.response}
    questions = [question for spec in undecided.values() for question in _outcome(project, spec)]
    questions += value_questions(project, columns, rules)
    repeated = {found.name: found for spec in specs if (found := _unexplained_id(project, spec))}
    questions += map(_subjects, repeated.values())
    if questions:
        raise Unanswered(questions)


def _asked_of(project: Project, spec: ModelSpec) -> Hashable:
    """What the models that share a question about their outcome have in common."""
    return spec.response, spec.outcome_in(project.data)


def _outcome(project: Project, spec: ModelSpec) -> Iterator[Question]:
    if spec.outcome is None and isinstance(spec.outcome_in(project.data), Continuous):
        yield from islice(chain(_censoring(project, spec), _counting(project, spec)), 1)
    else:
        yield from _event(project, spec)


def _answer(project: Project, spec: ModelSpec, label: str, outcome: Outcome, *arguments: str) -> Answer:
    subject = _asked_of(project, spec)

    def edit(project: Project) -> Project:
        asked = [model.id for model in project.models if _asked_of(project, model.spec) == subject]
        return edit_peers(project, asked[0], partial(set_outcome, outcome=outcome)) if asked else project

    return Answer(label, edit, arguments)


def _linear(project: Project, spec: ModelSpec) -> Answer:
    return _answer(project, spec, _("Linear regression"), Continuous(), "--model", "linear")


def _censoring(project: Project, spec: ModelSpec) -> Iterator[Question]:
    time = response_of(spec).columns[0]
    if statuses := status_columns(time, project.data)[:MOST_COLUMNS_OFFERED]:
        message = _(
            "“{time}” looks like a follow-up time, and “{status}” like its status: are some times"
            " censored, which calls for Cox regression?"
        )
        label = _("Cox, with “{name}” as the status")
        cox = (_answer(project, spec, label.format(name=s), Survival(s), "--status", s) for s in statuses)
        yield Question(message.format(time=time, status=statuses[0]), (*cox, _linear(project, spec)))


def _counting(project: Project, spec: ModelSpec) -> Iterator[Question]:
    """A transform, weights or the like already say that the user means a linear model."""
    data, name = project.data, str(spec.response)
    if name not in data or spec.weights or spec.robust or not spec.intercept:
        return
    inclusion = inclusion_of(project, spec)
    if is_count(data[name], data, inclusion.cases(inclusion.rows)):
        label, model = _("Count model, with “{name}” as the person-time"), ("--model", "count")
        rates = (
            _answer(project, spec, label.format(name=time), Count(time), *model, "--person-time", time)
            for time in person_time_columns(name, data)[:MOST_COLUMNS_OFFERED]
        )
        counts = _answer(project, spec, _("Count model"), Count(), *model)
        message = _("“{name}” looks like a count: should it have a count model, which gives rate ratios?")
        yield Question(message.format(name=name), (*rates, counts, _linear(project, spec)))


def _event(project: Project, spec: ModelSpec) -> Iterator[Question]:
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
        _answer(project, spec, f"{name} = {level}", with_events(outcome, (level,)), "--event", level)
        for level in levels
    ]
    if censored:
        message = _("{name} holds {levels}: which is the event? Any other counts as censored.")
    else:
        message = _("{name} holds {levels}: which is the event that the model explains?")
        if column.kind is Kind.NUMERIC:
            answers.append(_linear(project, spec))
    yield Question(message.format(name=name, levels=listed(levels)), tuple(answers))


def _unexplained_id(project: Project, spec: ModelSpec) -> RepeatedId | None:
    answered = spec.cluster is not None or spec.independent
    return repeated_id(project, spec) if spec.predictors and not answered else None


def _subjects(found: RepeatedId) -> Question:
    def answer(project: Project, cluster: str | None) -> Project:
        for model in project.models:
            if (own := _unexplained_id(project, model.spec)) and own.name == found.name:
                project = set_cluster(project, model.id, cluster)
        return project

    name = found.name
    message = _(
        "{name} has only {count:,} different values in {rows:,} rows: are the rows with one {name} repeated"
        " measures of one subject?"
    )
    answers = (
        Answer(_("Yes, one subject"), partial(answer, cluster=name), ("--cluster", name)),
        Answer(_("No, independent rows"), partial(answer, cluster=None), ("--independent",)),
    )
    return Question(message.format(name=name, count=found.subjects, rows=found.rows), answers)
