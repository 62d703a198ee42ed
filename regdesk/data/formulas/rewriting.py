"""Keeping a formula true when a column or a level that it names is renamed, and setting it for print."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator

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
    """A level that is gone stays, so that the user is told."""
    levels = (
        (node, relabel(node.value)) for node in _levels_of(formula, column) if isinstance(node.value, str)
    )
    return _spliced(
        formula, ((node.span, text_literal(new)) for node, new in levels if new and new != node.value)
    )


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


def _levels_of(formula: str, column: str) -> Iterator[Constant]:
    """The constants that the column is compared with."""

    def is_column(node: Node) -> bool:
        return isinstance(node, Name) and node.name == column

    for node in nodes(formula):
        others: Iterable[Node] = ()
        if (
            isinstance(node, Chain)
            and node.operators[0] in COMPARISONS
            and any(map(is_column, node.operands))
        ):
            others = node.operands
        elif isinstance(node, Call) and node.operands and is_column(node.operands[0]):
            listed = {"oneof": node.operands[1:], "recode": node.operands[1:-1:2]}
            others = listed.get(function_name(node.function), ())
        yield from (other for other in others if isinstance(other, Constant))


def _spliced(formula: str, changes: Iterable[tuple[Span, str]]) -> str:
    for (start, end), text in sorted(changes, reverse=True):
        # A bare name must not run into a word that stood against its bracket.
        before, after = (
            " " if re.fullmatch(r"\w\w", pair) else ""
            for pair in (formula[:start][-1:] + text[0], text[-1] + formula[end:][:1])
        )
        formula = formula[:start] + before + text + after + formula[end:]
    return formula
