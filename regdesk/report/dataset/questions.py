"""Open questions with a button for each answer, and the answers that a report states."""

from collections.abc import Iterator, Sequence
from functools import partial, reduce

import numpy as np

from regdesk.data.cells import parse_number
from regdesk.data.dataset import Blank, Column, Dataset, DateOrder, Kind
from regdesk.data.identifiers import is_identifying
from regdesk.data.units import label_of
from regdesk.document.action import Action
from regdesk.document.blocks import Block, Callout, Heading, Paragraph, Tone
from regdesk.errors import InputError
from regdesk.i18n import _, listed, ngettext, pgettext
from regdesk.project.specification import Project
from regdesk.questions import Answer, Question, Unanswered
from regdesk.report.actions import show_rows

MOST_SHOWN = 30


def blocks(questions: Sequence[Question]) -> Iterator[Block]:
    count = len(questions)
    heading = ngettext("A question before the results", "{count} questions before the results", count)
    yield Heading(heading.format(count=count))
    labels = {tuple(answer.label for answer in question.answers) for question in questions}
    if count > 2 and len(labels) == 1:
        same = zip(*(question.answers for question in questions), strict=True)
        actions = tuple(
            Action(_("All: {answer}").format(answer=answers[0].label), partial(_answer_all, answers=answers))
            for answers in same
        )
        yield Callout(Tone.NOTE, _("The same answer to all of them?"), actions=actions)
    for question in questions[:MOST_SHOWN]:
        buttons = [Action(answer.label, answer.edit) for answer in question.answers]
        if question.rows:
            buttons.append(show_rows(question.rows))
        yield Callout(Tone.WARNING, question.text, actions=tuple(buttons))
    yield Paragraph(_("Your answer is saved and stated in the report. It can be changed later."))


def in_place_of_result(error: InputError, title: str) -> Iterator[Block]:
    """The open questions, or else the problem under this title."""
    if isinstance(error, Unanswered):
        yield from blocks(error.questions)
    else:
        yield Callout(Tone.WARNING, title, (str(error),))


def answers(data: Dataset, names: Sequence[str]) -> Iterator[str]:
    """What the user said of these columns' cells: missing codes, real values, blanks and dates."""
    columns = [data[name] for name in names]
    for meaning, message in (
        (Blank.NO, _("A blank in {names} was taken to mean no.")),
        (Blank.MISSING, _("A blank in {names} was treated as missing.")),
    ):
        if blank := [label_of(column) for column in columns if column.blank is meaning]:
            yield message.format(names=listed(blank))
    for order in DateOrder:
        if dated := [label_of(c) for c in columns if c.date_order is order and c.kind is Kind.DATE]:
            yield _("The dates in {names} were read as {order}.").format(
                names=listed(dated), order=order.label
            )
    columns = [c for c in columns if (c.missing_codes or c.real_values) and not is_identifying(c, data)]
    for message, declared in (
        (_("These entries were treated as missing: {values}."), [_held(c, c.missing_codes) for c in columns]),
        (
            _("These entries were confirmed to be real values: {values}."),
            [_held(c, c.real_values) for c in columns],
        ),
    ):
        if any(declared):
            yield message.format(values=pgettext("between clauses", "; ").join(filter(None, declared)))


def _held(column: Column, cells: frozenset[str]) -> str:
    numbers = {cell: number for cell in cells if (number := parse_number(cell)) is not None}
    held = sorted(
        (cell for cell in numbers if np.any(column.numbers == numbers[cell])), key=numbers.__getitem__
    )
    held = [cell.replace("-", "−") for cell in held]
    held += sorted((cells if column.kind is Kind.DATE else cells & column.real_values) & set(column.texts))
    return _("{code} in {name}").format(code=listed(held), name=column.name) if held else ""


def _answer_all(project: Project, answers: Sequence[Answer]) -> Project:
    return reduce(lambda edited, answer: answer.edit(edited), answers, project)
