"""Questions about what a column's cells mean: missing codes, blanks and dates."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np

from regdesk.analysis.design.rows import inclusion_of
from regdesk.arrays import Indices
from regdesk.data.blanks import marked_answers, marks_only_events, sole_answer, unmarked
from regdesk.data.codes import suspected_missing_codes
from regdesk.data.computed import sources
from regdesk.data.dataset import Blank, Column, DateOrder, Kind, number_text
from regdesk.data.date_faults import has_unswappable_dates, remote_rows, swapped_rows
from regdesk.data.dates import date_text, legible_days, possible_orders, three_numbers
from regdesk.data.formulas.rewriting import read_as_dates, tested_for_gaps
from regdesk.data.formulas.syntax import columns_in
from regdesk.data.names import match_column
from regdesk.i18n import _, listed, ngettext
from regdesk.project.edits.cleaning_edits import set_blanks, set_date_order
from regdesk.project.edits.data_edits import set_missing_codes, set_real_values
from regdesk.project.specification import Project
from regdesk.questions import Answer, Question, Unanswered

_MOST_DATES = 5


def value_questions(project: Project, columns: Iterable[str], rules: Sequence[str]) -> list[Question]:
    """The questions about these columns and those of the rules, or about their sources if computed."""
    data, columns = project.data, list(columns)
    used = sources(data, (*columns, *(name for rule in rules for name in columns_in(rule))))
    typed = [data[name] for name in used if not data[name].formula and not data[name].counts]
    # Until its dates can be read, a rule cannot tell which rows matter.
    _require_order(column for column in typed if column.kind is Kind.DATE)
    # A formula that looks for the gaps has its own use for them.
    formulas = (*rules, *(data[name].formula for name in used))
    tested = {name for formula in formulas for name in tested_for_gaps(formula)}.difference(columns)
    return [
        *(question for column in typed if column.name not in tested for question in _blanks(project, column)),
        *(question for column in typed for question in _missing_codes(project, column)),
    ]


def require_settled_dates(project: Project, formula: str) -> None:
    """Raise the questions about the order of the dates that a new formula or rule names."""
    data, as_dates = project.data, set(read_as_dates(formula))
    named = {
        typed: data[name] for typed in columns_in(formula) if (name := match_column(typed, data.by_name))
    }
    _require_order(
        c for typed, c in named.items() if c.kind is Kind.DATE or (typed in as_dates and not c.formula)
    )


def _require_order(columns: Iterable[Column]) -> None:
    if questions := [question for column in columns if (question := _order(column))]:
        raise Unanswered(questions)


def _order(column: Column) -> Question | None:
    def answer(label: str, order: DateOrder) -> Answer:
        edit = partial(set_date_order, name=column.name, order=order)
        return Answer(label, edit, ("--date", f"{column.name}={order}"))

    orders, name = possible_orders(column), column.name
    if column.kind is Kind.NUMERIC and len(rows := np.flatnonzero(~np.isnan(legible_days(column)))):
        message = _("{name} holds numbers such as {number}: is that the date {date}?")
        date = date_text(legible_days(column)[rows[0]])
        text = message.format(name=name, number=column.cell(rows[0]), date=date)
        return Question(text, (answer(_("Yes"), DateOrder.SERIAL),))
    if len(orders) > 1:
        message = _("{name} holds dates such as “{text}”: in which order are they written?")
        text = message.format(name=name, text=max(three_numbers(column), key=lambda text: len(set(text))))
        return Question(text, tuple(answer(_order_label(column, order), order) for order in orders))
    if column.date_order or not len(rows := swapped_rows(column, orders[0])):
        return None
    message = _(
        "In {name}, Excel seems to have swapped the day and the month of {rows}: is {date} in row {row}"
        " really {swapped}?"
    )
    if has_unswappable_dates(column):
        message += " " + _("Some dates were entered properly, so check these rows against your records.")
    date = date_text(legible_days(column)[rows[0]])
    year, month, day = date.split("-")
    text = message.format(
        name=name, rows=_count(rows), date=date, row=rows[0] + 1, swapped=f"{year}-{day}-{month}"
    )
    answers = answer(_("Yes, swap them back"), orders[0]), answer(_("No, they are right"), DateOrder.YMD)
    return Question(text, answers, tuple(rows.tolist()))


def _order_label(column: Column, order: DateOrder) -> str:
    label = order.label.capitalize()
    if len(rows := swapped_rows(column, order)):
        message = _("{order}, and swap back the day and the month that Excel swapped in {rows}")
        return message.format(order=label, rows=_count(rows))
    return label


def declare_missing(project: Project, name: str, values: Sequence[str]) -> Project:
    return set_missing_codes(project, name, {*project.data[name].missing_codes, *values})


def declare_real(project: Project, name: str, values: Sequence[str]) -> Project:
    return set_real_values(project, name, {*project.data[name].real_values, *values})


def _blanks(project: Project, column: Column) -> Iterator[Question]:
    if not column.blank and (level := sole_answer(column)):
        yield from _no_or_unknown(project, column, marked_answers(column) or [level])


def outcome_blanks(project: Project, name: str, events: Sequence[str], status: bool) -> Iterator[Question]:
    """Ask about the blanks of an outcome with several marks. One mark is asked about as in any column."""
    column = project.data[name]
    if not column.blank and not sole_answer(column) and marks_only_events(column, events, status):
        yield from _no_or_unknown(project, column, marked_answers(column))


def _no_or_unknown(project: Project, column: Column, levels: Sequence[str]) -> Iterator[Question]:
    if len(rows := np.flatnonzero(unmarked(column) & inclusion_of(project).rows)):
        message = _("{name} holds only {levels}, and {blanks} in {rows}: does that mean no, or unknown?")
        marks = [cell for cell in dict.fromkeys(map(column.cell, rows[:1000])) if cell]
        blanks = listed(f"“{mark}”" for mark in marks) or _("a blank")
        answers = tuple(
            Answer(
                label,
                partial(set_blanks, name=column.name, meaning=meaning),
                ("--blank", f"{column.name}={meaning}"),
            )
            for label, meaning in ((_("No"), Blank.NO), (_("Unknown"), Blank.MISSING))
        )
        held = listed(f"“{level}”" for level in levels)
        text = message.format(name=column.name, levels=held, rows=_count(rows), blanks=blanks)
        yield Question(text, answers, tuple(rows.tolist()))


def _missing_codes(project: Project, column: Column) -> Iterator[Question]:
    name = column.name
    for codes in suspected_missing_codes(column):
        rows = np.flatnonzero(np.isin(column.values, codes) & inclusion_of(project).rows)
        # A weight of zero leaves its row out either way.
        if not len(rows) or (any(name == model.spec.weights for model in project.models) and codes == (0,)):
            continue
        message = ngettext(
            "{name} holds {values} in {rows}, apart from its other values: is that a code for a missing"
            " value, or real?",
            "{name} holds {values} in {rows}, apart from its other values: are those codes for missing"
            " values, or real?",
            len(codes),
        )
        values = [number_text(code) for code in codes]
        text = message.format(name=name, values=listed(values).replace("-", "−"), rows=_count(rows))
        yield _missing_or_real(text, name, values, rows)
    if column.kind is Kind.DATE and len(rows := remote_rows(column)):
        rows = rows[inclusion_of(project).rows[rows]]
        rows = rows[[column.cell(row) not in column.real_values for row in rows.tolist()]]
        if values := list(dict.fromkeys(map(column.cell, rows.tolist()))):
            message = _(
                "{name} holds {values} in {rows}, far from its other dates. Correct any typing error in the"
                " table. Otherwise, is that missing, or real?"
            )
            text = message.format(name=name, values=listed(values, _MOST_DATES), rows=_count(rows))
            yield _missing_or_real(text, name, values, rows)


def _missing_or_real(text: str, name: str, values: Sequence[str], rows: Indices) -> Question:
    pairs = [f"{name}={value}" for value in values]
    answers = (
        Answer(_("Missing"), partial(declare_missing, name=name, values=values), ("--missing", *pairs)),
        Answer(_("Real"), partial(declare_real, name=name, values=values), ("--real", *pairs)),
    )
    return Question(text, answers, tuple(rows.tolist()))


def _count(rows: Indices) -> str:
    return ngettext("{rows:,} row", "{rows:,} rows", len(rows)).format(rows=len(rows))
