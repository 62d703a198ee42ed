"""Questions that only the user can answer, and that come before any result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from regdesk.errors import InputError


@dataclass(frozen=True)
class Answer:
    """`edit` is a function from Project to Project, and `arguments` give the same answer to a command."""

    label: str
    edit: Callable[[Any], Any]
    arguments: tuple[str, ...]


@dataclass(frozen=True)
class Question:
    """One sentence and its answers. `rows` are the data rows that raised it."""

    text: str
    answers: tuple[Answer, ...]
    rows: tuple[int, ...] = ()

    def applied_by(self, apply: Callable[..., Any]) -> "Question":
        """Each answer's edit is handed to `apply`, with the project."""
        answers = (replace(answer, edit=partial(apply, edit=answer.edit)) for answer in self.answers)
        return replace(self, answers=tuple(answers))


class Unanswered(InputError):
    """Every open question at once."""

    def __init__(self, questions: Sequence[Question]) -> None:
        super().__init__(" ".join(question.text for question in questions))
        self.questions = tuple(questions)
