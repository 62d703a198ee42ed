"""Keeping a formula true when a column or a level that it names is renamed, and setting it for print."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import pairwise

from regdesk.data.formulas.functions import function_name
from regdesk.data.formulas.syntax import (
    COMPARISONS,
    Call,
    Chain,
    Constant,
    Name,
    Node,
    Span,
    name_literal,
    nodes,
    text_literal,
)
from regdesk.data.names import match_column

_PRINTED = {">=": "≥", "<=": "≤", "!=": "≠", "<>": "≠", "==": "=", "*": "×", "-": "−"}


def renamed(formula: str, rename: Callable[[str], str | None]) -> str | None:
    """None if it needs a column that goes."""
    names = {node: rename(node.name) for node in nodes(formula) if isinstance(node, Name)}
    if None in names.values():
        return None
    return _spliced(
        formula, ((node.span, name_literal(new)) for node, new in names.items() if new and new != node.name)
    )


def with_exact_names(formula: str, names: Collection[str]) -> str:
    """So that a column added later, such as age beside Age, cannot change its meaning."""
    return renamed(formula, lambda name: match_column(name, names) or name) or formula


def relabelled(formula: str, column: str, relabel: Callable[[str], str | None]) -> str:
    """The formula with the column's levels renamed. One that is gone stays as it was written."""
    constants = {
        constant for node, constant, _ranking in named_levels(formula) if has_levels_of(node, column)
    }
    constants.update(
        new for node in nodes(formula) if has_levels_of(node, column) for new in _new_levels(node)
    )
    levels = ((each, relabel(each.value)) for each in constants if isinstance(each.value, str))
    return _spliced(
        formula, ((node.span, text_literal(new)) for node, new in levels if new and new != node.value)
    )


def under_old_names(formula: str, column: str, old_names: Mapping[str, str]) -> str:
    """The formula with the column recoded to its old names, wherever its levels are used."""
    pairs = ", ".join(text_literal(name) for pair in old_names.items() for name in pair)
    places: list[Node] = []
    for node in nodes(formula):
        if isinstance(node, Call) and function_name(node.function) in ("recode", "oneof", "if"):
            places += node.operands[function_name(node.function) == "if" :]
        elif isinstance(node, Chain) and node.operators[0] in COMPARISONS:
            numbers = any(
                isinstance(each, Constant) and not isinstance(each.value, str) for each in node.operands
            )
            places += () if numbers else node.operands
    named = (node for node in places if isinstance(node, Name) and node.name == column)
    return _spliced(formula, ((node.span, f"recode({name_literal(column)}, {pairs})") for node in named))


def named_levels(formula: str) -> Iterator[tuple[Node, Constant, bool]]:
    """Each part with a constant that it is compared with or recoded from, and whether that ranks them."""
    for node in nodes(formula):
        pairs: Iterable[tuple[Node, Node, bool]] = ()
        if isinstance(node, Chain) and node.operators[0] in COMPARISONS:
            sides = zip(node.operators, pairwise(node.operands), strict=True)
            pairs = ((a, b, sign not in ("=", "!=")) for sign, both in sides for a, b in (both, both[::-1]))
        elif isinstance(node, Call):
            listed = {"oneof": node.operands[1:], "recode": node.operands[1:-1:2]}
            pairs = ((node.operands[0], each, False) for each in listed.get(function_name(node.function), ()))
        yield from ((part, other, ranking) for part, other, ranking in pairs if isinstance(other, Constant))


def tested_for_gaps(formula: str) -> Iterator[str]:
    return _passed_to(formula, ("missing",))


def read_as_dates(formula: str) -> Iterator[str]:
    return _passed_to(formula, ("days", "months", "years", "age"))


def _passed_to(formula: str, functions: Collection[str]) -> Iterator[str]:
    """The columns that it gives to any of these functions."""
    for node in nodes(formula):
        if isinstance(node, Call) and function_name(node.function) in functions:
            yield from (operand.name for operand in node.operands if isinstance(operand, Name))


def has_levels_of(node: Node, column: str) -> bool:
    """Whether it is the column, or passes some of the column's levels on."""
    match node:
        case Call(operands=(first, *rest)) if function_name(node.function) == "recode":
            return len(rest) % 2 == 0 and has_levels_of(first, column)
        case Call(operands=(_condition, *branches)) if function_name(node.function) == "if":
            return any(has_levels_of(branch, column) for branch in branches)
    return isinstance(node, Name) and node.name == column


def printed(formula: str, words: Callable[[str], str] = str, label: Callable[[str], str] = str) -> str:
    """With the signs of print, and names without their brackets. `words` translates and, or and not."""
    pieces, end = [], 0
    for node in sorted((n for n in nodes(formula) if isinstance(n, Name | Constant)), key=lambda n: n.span):
        pieces += [
            _signs(formula[end : node.span[0]], words),
            label(node.name) if isinstance(node, Name) else formula[slice(*node.span)],
        ]
        end = node.span[1]
    return "".join((*pieces, _signs(formula[end:], words))).strip()


def _signs(text: str, words: Callable[[str], str]) -> str:
    text = re.sub(r"\b(and|or|not)\b", lambda found: words(found[0].lower()), text, flags=re.IGNORECASE)
    return re.sub(
        r"[<>!=]=|<>|\*\*|[-*]", lambda found: _PRINTED.get(found[0], "^"), re.sub(r"\s+", " ", text)
    )


def _new_levels(node: Node) -> Iterator[Constant]:
    """The constants that a recode or a choice sets beside the levels that it passes on."""
    if isinstance(node, Call):
        given = node.operands[2::2] if function_name(node.function) == "recode" else node.operands[1:]
        yield from (each for each in given if isinstance(each, Constant))


def _spliced(formula: str, changes: Iterable[tuple[Span, str]]) -> str:
    for (start, end), text in sorted(changes, reverse=True):
        # A bare name must not run into a word that stood against its bracket.
        before, after = (
            " " if re.fullmatch(r"\w\w", pair) else ""
            for pair in (formula[:start][-1:] + text[0], text[-1] + formula[end:][:1])
        )
        formula = formula[:start] + before + text + after + formula[end:]
    return formula
