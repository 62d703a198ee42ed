"""A formula's text as a tree."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from regdesk.errors import InputError
from regdesk.i18n import _

MAX_LENGTH = 10_000
MAX_NESTING = 30

# The first character of a part of the formula, and the one past its last.
Span = tuple[int, int]

COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")
_KEYWORDS = ("and", "or", "not")
# From the loosest binding to the tightest. A prefix's operand binds as tightly as the prefix itself.
_PRECEDENCE = {"or": 1, "and": 2, **dict.fromkeys(COMPARISONS, 4), "+": 5, "-": 5, "*": 6, "/": 6}
_PREFIXES = {"not": 3, "-": 7, "+": 7}
_SYNONYMS = {"==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≦": "<=", "≥": ">=", "≧": ">=", "**": "^"}
_SYNONYMS |= {"×": "*", "÷": "/", "−": "-", "–": "-", "&": "and", "|": "or", "、": ","}
# Each character stays one, so that places in the text hold. NFKC would also turn 10² into 102.
_NARROWED = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("。【】", ".[]")
_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_TOKEN = re.compile(
    rf"(?P<number>{_NUMBER})(?![\w.])|(?P<word>\w[\w.]*)|(?P<name>\[(?:[^]]|]])*])"
    r"""|(?P<text>"(?:[^"]|"")*"|'[^']*'|[“”][^“”]*[“”]|[‘’][^‘’]*[‘’])"""
    r"|(?P<sign>[<>!=]=|<>|\*\*|[-+*/^=<>(),≠≤≦≥≧×÷−–&|、])|(?P<stray>\S)"
)


class FormulaError(InputError):
    def __init__(self, message: str, span: Span, cell: tuple[str, int] | None = None) -> None:
        super().__init__(message, field="formula", cell=cell)
        self.span = span


@dataclass(frozen=True)
class Constant:
    span: Span
    value: float | str


@dataclass(frozen=True)
class Name:
    span: Span
    name: str


@dataclass(frozen=True)
class Call:
    """A function, a power, or a prefix such as `not`."""

    span: Span
    function: str
    operands: tuple["Node", ...]


@dataclass(frozen=True)
class Chain:
    """Operators of one precedence between operands, as in a − b + c or 18 ≤ age < 65."""

    span: Span
    operators: tuple[str, ...]
    operands: tuple["Node", ...]


Node = Constant | Name | Call | Chain


@lru_cache(maxsize=1024)
def parse(formula: str) -> Node:
    if len(formula) > MAX_LENGTH:
        message = _("A formula can have at most {most:,} characters. Work it out in several columns.")
        raise FormulaError(message.format(most=MAX_LENGTH), (MAX_LENGTH, len(formula)))
    return _Parser(formula).whole()


def walk(node: Node) -> Iterator[Node]:
    yield node
    for operand in node.operands if isinstance(node, Call | Chain) else ():
        yield from walk(operand)


def nodes(formula: str) -> tuple[Node, ...]:
    """None at all, if it cannot be read."""
    try:
        return tuple(walk(parse(formula)))
    except FormulaError:
        return ()


@lru_cache(maxsize=1024)
def columns_in(formula: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(node.name for node in nodes(formula) if isinstance(node, Name)))


def name_literal(name: str) -> str:
    """A column's name as a formula writes it."""
    bare = re.fullmatch(r"\w+", name) and [(t.kind, t.text) for t in _tokens(name)] == [("name", name)]
    return name if bare else "[" + re.sub("[]］】]", r"\g<0>\g<0>", name) + "]"


def text_literal(text: str) -> str:
    return '"' + re.sub('["＂]', r"\g<0>\g<0>", text) + '"'


@dataclass(frozen=True)
class _Token:
    kind: str
    text: str
    span: Span

    @property
    def sign(self) -> str:
        return self.text if self.kind == "sign" else ""


def _tokens(formula: str) -> Iterator[_Token]:
    for found in _TOKEN.finditer(formula.translate(_NARROWED)):
        kind, text, typed = found.lastgroup or "", found[0], formula[slice(*found.span())]
        if kind == "word":
            kind, text = ("sign", text.lower()) if text.lower() in _KEYWORDS else ("name", typed)
        elif kind in ("name", "text"):
            closers = {"]": "]］】", '"': '"＂'}.get(text[-1])
            text = re.sub(rf"([{closers}])\1", r"\1", typed[1:-1]) if closers else typed[1:-1]
        elif kind == "sign":
            text = _SYNONYMS.get(text, text)
        yield _Token(kind, text, found.span())


class _Parser:
    """By precedence climbing."""

    def __init__(self, formula: str) -> None:
        self._formula, self._depth = formula, 0
        self._ahead = [_Token("end", "", (len(formula), len(formula))), *reversed([*_tokens(formula)])]

    def whole(self) -> Node:
        if self._ahead[-1].kind == "end":
            raise FormulaError(_("The formula is empty."), (0, 0))
        tree = self._expression()
        if self._ahead[-1].kind != "end":
            raise self._unexpected(self._ahead[-1], after_value=True)
        return tree

    def _expression(self, loosest: int = 1) -> Node:
        left = self._operand()
        while (precedence := _PRECEDENCE.get(self._ahead[-1].sign, 0)) >= loosest:
            operators, operands = [], [left]
            while _PRECEDENCE.get(self._ahead[-1].sign) == precedence:
                operators.append(self._ahead.pop().text)
                operands.append(self._expression(precedence + 1))
            left = Chain((left.span[0], operands[-1].span[1]), tuple(operators), tuple(operands))
        return left

    def _operand(self) -> Node:
        token = self._ahead.pop()
        if self._depth > MAX_NESTING:
            message = _("A formula can be nested at most {most} deep. Work it out in several columns.")
            raise FormulaError(message.format(most=MAX_NESTING), token.span)
        self._depth += 1
        if token.sign in _PREFIXES:
            operand = self._expression(_PREFIXES[token.sign])
            node: Node = Call((token.span[0], operand.span[1]), token.sign, (operand,))
        else:
            node = self._primary(token)
            if self._accept("^"):
                exponent = self._operand()
                node = Call((token.span[0], exponent.span[1]), "^", (node, exponent))
        self._depth -= 1
        return node

    def _primary(self, token: _Token) -> Node:
        if token.kind == "number":
            if math.isinf(float(token.text)):
                raise FormulaError(_("The number {text} is too large.").format(text=token.text), token.span)
            return Constant(token.span, float(token.text))
        if token.kind == "text":
            return Constant(token.span, token.text)
        if token.sign == "(":
            inner = self._expression()
            span = token.span[0], self._close(token)
            # A name's or a constant's span is where it is rewritten, which must spare the brackets.
            return replace(inner, span=span) if isinstance(inner, Call | Chain) else inner
        if token.kind != "name":
            raise self._unexpected(token, after_value=False)
        if not (opening := self._accept("(")):
            return Name(token.span, token.text)
        operands = [] if self._ahead[-1].sign == ")" else [self._expression()]
        while self._accept(","):
            operands.append(self._expression())
        return Call((token.span[0], self._close(opening)), token.text.translate(_NARROWED), tuple(operands))

    def _accept(self, sign: str) -> _Token | None:
        return self._ahead.pop() if self._ahead[-1].sign == sign else None

    def _close(self, opening: _Token) -> int:
        if closing := self._accept(")"):
            return closing.span[1]
        if self._ahead[-1].kind == "end":
            raise FormulaError(_("This “{text}” is never closed.").format(text="("), opening.span)
        raise self._unexpected(self._ahead[-1], after_value=True)

    def _unexpected(self, token: _Token, after_value: bool) -> FormulaError:
        if token.kind == "end":
            message = _("The formula ends where a value should follow.")
        elif token.kind == "stray" and token.text in "[\"'“”‘’":
            message = _("This “{text}” is never closed.")
        elif token.kind == "stray":
            message = _("A formula cannot hold “{text}”. Put a name that holds it in [brackets].")
        elif not after_value:
            message = _("A value is missing before “{text}”.")
        elif token.sign in (")", ","):
            message = _("“{text}” does not belong here.")
        else:
            message = _("An operator is missing before “{text}”. Put a name that holds spaces in [brackets].")
        return FormulaError(message.format(text=self._formula[slice(*token.span)]), token.span)
