"""A condition as a paper states it, such as "age ≥ 18 years and sex male"."""

from regdesk.data.dataset import Column, Dataset, number_text
from regdesk.data.formulas.functions import function_name
from regdesk.data.formulas.syntax import COMPARISONS, Call, Chain, Constant, Name, Node, columns_in, parse
from regdesk.data.identifiers import is_identifying
from regdesk.data.units import unit_of
from regdesk.i18n import _, alternatives, pgettext
from regdesk.report import names
from regdesk.report.dataset.preparation import formula_text

_SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠"}


def in_words(condition: str, data: Dataset) -> str:
    """A part that is a calculation stays one, and so does all that draws on an identifying column."""

    def words(node: Node, nested: bool = False) -> str:
        match node:
            case Chain(operators=("and" | "or" as word, *_rest), operands=operands):
                joint = (
                    pgettext("two conditions", " and ")
                    if word == "and"
                    else pgettext("two conditions", " or ")
                )
                said = joint.join(words(each, nested=True) for each in operands)
                return f"({said})" if nested else said
            case Chain(operators=("=" | "!=" as sign,), operands=(Name(name=name), Constant() as value)):
                return _among(data[name], [value], sign == "=")
            case Chain(operators=signs, operands=operands) if _is_range(node):
                column = next(data[each.name] for each in operands if isinstance(each, Name))
                parts = [
                    _value(column, e) if isinstance(e, Constant) else names.noun(column) for e in operands
                ]
                rest = (
                    f"{_SIGNS.get(sign, sign)}\u00a0{part}"
                    for sign, part in zip(signs, parts[1:], strict=True)
                )
                return "\u00a0".join([parts[0], *rest])
            case Call(function="not", operands=(Call() as inner,)) if said := call(inner, False):
                return said
            case Call() if said := call(node, True):
                return said
        return formula_text(condition[slice(*node.span)], data)

    def call(node: Call, holds: bool) -> str:
        match function_name(node.function), node.operands:
            case "missing", (Name(name=name),):
                return (_("{name} not recorded") if holds else _("{name} recorded")).format(
                    name=names.noun(data[name])
                )
            case "oneof", (Name(name=name), *values) if all(isinstance(each, Constant) for each in values):
                return _among(data[name], [each for each in values if isinstance(each, Constant)], holds)
        return ""

    if any(name not in data or is_identifying(data[name], data) for name in columns_in(condition)):
        return formula_text(condition, data)
    return words(parse(condition))


def _is_range(chain: Chain) -> bool:
    """Whether it compares one column with constants."""
    variables = [each for each in chain.operands if not isinstance(each, Constant)]
    return chain.operators[0] in COMPARISONS and len(variables) == 1 and isinstance(variables[0], Name)


def _among(column: Column, constants: list[Constant], holds: bool) -> str:
    values = [_value(column, each) for each in constants]
    name = names.without_question(names.noun(column))
    if len(values) == 1 and (answer := names.answer(column, values[0])) is not None:
        return (
            pgettext("a condition", "{name} present")
            if answer == holds
            else pgettext("a condition", "no {name}")
        ).format(name=name)
    message = pgettext("a condition", "{name} {values}") if holds else _("{name} other than {values}")
    return message.format(name=name, values=alternatives(values))


def _value(column: Column, constant: Constant) -> str:
    if isinstance(constant.value, str):
        return constant.value
    text = number_text(constant.value)
    return column.labels.get(text) or names.with_unit(text.replace("-", "−"), unit_of(column))
