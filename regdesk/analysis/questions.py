"""Where the data suggest that the plain analysis would be wrong, the user is asked first."""

from collections.abc import Iterable, Iterator
from functools import partial

from regdesk.analysis.design.clusters import RepeatedId, repeated_id
from regdesk.analysis.value_questions import outcome_blanks, value_questions
from regdesk.data.blanks import sole_answer
from regdesk.data.codes import suspected_missing_codes
from regdesk.data.dataset import Kind, number_text
from regdesk.data.levels import with_missing_codes
from regdesk.data.outcomes import codes_of, plain_event, status_columns
from regdesk.i18n import _, listed
from regdesk.project.edits.cluster_edits import set_cluster
from regdesk.project.edits.model_edits import ModelEdit, edit_peers, set_family, set_status
from regdesk.project.specification import FamilyName, ModelSpec, Outcome, Project
from regdesk.questions import Answer, Question, Unanswered

MOST_STATUSES_OFFERED = 3


def require_answers(project: Project, columns: Iterable[str], specs: Iterable[ModelSpec] = ()) -> None:
    """Raise every open question about these models' outcomes and rows, and the columns that are used."""
    specs = list(specs)
    rules = [rule for spec in (None, *specs) for rule in project.rules_of(spec)]
    undecided = {spec.outcome(project.data): spec for spec in specs if spec.response}
    questions = [q for outcome, spec in undecided.items() for q in _outcome(project, outcome, spec)]
    questions += value_questions(project, columns, rules)
    repeated = {found.name: found for spec in specs if (found := _unexplained_id(project, spec))}
    questions += map(_subjects, repeated.values())
    if questions:
        raise Unanswered(questions)


def _outcome(project: Project, outcome: Outcome, spec: ModelSpec) -> Iterator[Question]:
    def answer(label: str, edit: ModelEdit, *arguments: str) -> Answer:
        return Answer(label, partial(_edit_outcome, outcome=outcome, edit=edit), arguments)

    data, name = project.data, outcome.event_column
    linear = answer(
        _("Linear regression"), partial(set_family, family=FamilyName.LINEAR), "--model", "linear"
    )
    if name and name in data:
        yield from outcome_blanks(project, name, outcome.events, bool(spec.status))
    if spec.family is None and outcome.family is FamilyName.LINEAR and spec.response:
        time = spec.response.columns[0]
        if statuses := status_columns(time, data)[:MOST_STATUSES_OFFERED]:
            message = _(
                "“{time}” looks like a follow-up time, and “{status}” like its status: are some times"
                " censored, which calls for Cox regression?"
            )
            cox = (
                answer(
                    _("Cox, with “{name}” as the status").format(name=s),
                    partial(set_status, status=s),
                    "--status",
                    s,
                )
                for s in statuses
            )
            yield Question(message.format(time=time, status=statuses[0]), (*cox, linear))
    elif name and name in data and not outcome.events and len(levels := codes_of(data[name])) > 1:
        if not data[name].blank and sole_answer(data[name]):
            return
        # Where a missing code is all that stands in the way, that question is enough.
        suspected = {number_text(code) for codes in suspected_missing_codes(data[name]) for code in codes}
        if suspected and plain_event(
            with_missing_codes(data[name], data[name].missing_codes | suspected), bool(spec.status)
        ):
            return
        answers = [
            answer(
                f"{name} = {level}",
                partial(set_family, family=outcome.family, events=(level,)),
                "--event",
                level,
            )
            for level in levels
        ]
        if spec.status:
            message = _("{name} holds {levels}: which is the event? Any other counts as censored.")
        else:
            message = _("{name} holds {levels}: which is the event, whose odds a logistic model explains?")
            if data[name].kind is Kind.NUMERIC:
                answers.append(linear)
        yield Question(message.format(name=name, levels=listed(levels)), tuple(answers))


def _edit_outcome(project: Project, outcome: Outcome, edit: ModelEdit) -> Project:
    asked = [model.id for model in project.models if model.spec.outcome(project.data) == outcome]
    return edit_peers(project, asked[0], edit) if asked else project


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
