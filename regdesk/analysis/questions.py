"""Where the data suggest that the plain analysis would be wrong, the user is asked first."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from regdesk.analysis import design_questions, outcome_questions
from regdesk.analysis.value_questions import value_questions
from regdesk.project.specification import ModelSpec, Project
from regdesk.project.terms import Term
from regdesk.questions import Question, Unanswered

Asker = Callable[[Project, ModelSpec], Iterator[Question]]
# Those of one model. An answer can settle the later rounds, so each round waits for the one before.
ROUNDS: tuple[tuple[Asker, ...], ...] = (
    (outcome_questions.kind, outcome_questions.event),
    (
        outcome_questions.censoring,
        design_questions.entry,
        design_questions.starting_predictors,
        design_questions.later_predictors,
        design_questions.dependence,
    ),
)


def require_answers(project: Project, columns: Iterable[str], specs: Iterable[ModelSpec] = ()) -> None:
    """Raise the open questions about these models, and about the columns and the rows that are used."""
    # Until the copies are set aside, they would raise false questions.
    if stacked := [*design_questions.stacked_imputations(project)]:
        raise Unanswered(stacked)
    specs, columns = list(specs), list(columns)
    rules = [rule for spec in (None, *specs) for rule in project.rules_of(spec)]
    rules += [project.validation.condition] if project.validation and specs else []
    questions = [*design_questions.frequency(project, columns)]
    questions += (question for spec in specs if spec.response for question in _of_model(project, spec))
    questions += value_questions(project, columns, rules)
    if questions:
        raise Unanswered(list({question.text: question for question in questions}.values()))


def require_baseline_groups(project: Project, spec: ModelSpec, columns: Sequence[str]) -> None:
    """Groups that form during follow-up mislead as such predictors do, and are asked about likewise."""
    require_answers(project, columns)
    spec = replace(spec, predictors=tuple(map(Term.of, columns)))
    askers = design_questions.starting_predictors, design_questions.later_predictors
    if questions := [question for ask in askers for question in ask(project, spec)]:
        raise Unanswered(questions)


def _of_model(project: Project, spec: ModelSpec) -> list[Question]:
    rounds = ([question for ask in askers for question in ask(project, spec)] for askers in ROUNDS)
    return next(filter(None, rounds), [])
