"""What the methods say of the data: who was eligible, and how variables were made.

How the file was read and mended is left to the appendix.
"""

from collections.abc import Iterable, Iterator

from regdesk.data.computed import sources
from regdesk.data.dataset import Blank, Column, Dataset
from regdesk.data.detection_limits import Substitution
from regdesk.data.formulas.functions import function_name
from regdesk.data.formulas.syntax import COMPARISONS, Call, Chain, columns_in, nodes
from regdesk.data.inclusion import Inclusion
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.report import names
from regdesk.report.dataset import conditions, preparation
from regdesk.report.lists import nouns
from regdesk.report.model import phrases

# A formula of nothing else reads as mathematics, and any other as a program.
_MATHEMATICAL = {"+", "-", "*", "/", "^", "sum", "mean", "log", "log10", "log2", "exp", "sqrt", "abs"}


def sentences(data: Dataset, inclusion: Inclusion, columns: Iterable[str]) -> Iterator[Text]:
    rules = [step.rule for step in inclusion.steps]
    if criteria := [conditions.in_words(rule, data) for rule in rules]:
        numbered = (_("({number}) {text}").format(number=n, text=each) for n, each in enumerate(criteria, 1))
        listed = phrases.in_turn(numbered if criteria[1:] else criteria)
        yield rich(_("The inclusion criteria were: {criteria}."), criteria=listed)
    used = [data[name] for name in sources(data, (*columns, *(n for r in rules for n in columns_in(r))))]
    if blank := [column.name for column in used if column.blank is Blank.NO]:
        yield rich(
            _("Where nothing was recorded for {names}, the answer was taken to be no."),
            names=nouns(data, blank),
        )
    for column in used:
        yield from _limits(column)
        if column.computation:
            yield _derivation(column, data)
            yield from preparation.particulars(column, data)


def _limits(column: Column) -> Iterator[str]:
    sides, name = {column.limits[text].below for text in column.substitutes}, names.noun(column)
    if True in sides:
        yield (
            _("Values of {name} below the limit of detection were set to half the limit.")
            if column.below_limit is Substitution.HALF
            else _("Values of {name} below the limit of detection were set to the limit.")
        ).format(name=name)
    if False in sides:
        yield _("Values of {name} above the limit of measurement were set to the limit.").format(name=name)


def _derivation(column: Column, data: Dataset) -> Text:
    parts, name = nodes(column.formula), names.sentence_case(names.noun(column))
    operations = {function_name(each.function) for each in parts if isinstance(each, Call)}
    operations |= {sign for each in parts if isinstance(each, Chain) for sign in each.operators}
    if operations <= _MATHEMATICAL:
        formula = preparation.formula_text(column.formula, data)
        return _("{name} was computed as {formula}.").format(name=name, formula=formula)
    if isinstance(parts[0], Chain) and parts[0].operators[0] in ("and", "or", *COMPARISONS):
        return _("{name} was defined as {condition}.").format(
            name=name, condition=conditions.in_words(column.formula, data)
        )
    return rich(
        _("{name} was derived from {names}."), name=name, names=nouns(data, columns_in(column.formula))
    )
