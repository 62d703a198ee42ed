"""Terms of a model: a column, log(a), sqrt(a), a^K, spline(a), or a product a:b of those."""

import re
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from regdesk.data.names import match_column, no_such_column
from regdesk.errors import InputError
from regdesk.i18n import _

MAX_POWER = 20
KNOT_COUNTS = range(3, 8)
USUAL_KNOTS = 4

Transform = Literal["", "log", "sqrt"]

_SPLINE = re.compile(r"\s*spline[(（](.*?)(?:\s*[,，]\s*(-?\d{1,4})\s*)?[)）]\s*")


@dataclass(frozen=True)
class Part:
    """One column, perhaps transformed, and then raised to a power or made a spline.

    `spline` is the number of knots as it was stated, with 0 for the usual number.
    """

    column: str
    transform: Transform = ""
    power: int = 1
    spline: int | None = None

    def __str__(self) -> str:
        base = f"{self.transform}({self.column})" if self.transform else self.column
        if self.spline is not None:
            base = f"spline({base},{self.spline})" if self.spline else f"spline({base})"
        return base if self.power == 1 else f"{base}^{self.power}"

    @property
    def knots(self) -> int:
        return 0 if self.spline is None else self.spline or USUAL_KNOTS

    @property
    def is_valid(self) -> bool:
        return self.knots in KNOT_COUNTS and self.power == 1 if self.knots else 1 <= self.power <= MAX_POWER


@dataclass(frozen=True)
class Term:
    parts: tuple[Part, ...]

    @classmethod
    def of(cls, column: str, transform: Transform = "", power: int = 1) -> "Term":
        return cls((Part(column, transform, power),))

    def __str__(self) -> str:
        return ":".join(map(str, self.parts)) or "(Intercept)"

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(part.column for part in self.parts))

    @property
    def is_simple(self) -> bool:
        """One column, perhaps transformed, but not a power, a spline or a product."""
        return len(self.parts) == 1 and self.parts[0].power == 1 and not self.has_spline

    @property
    def has_spline(self) -> bool:
        return any(part.knots for part in self.parts)

    @property
    def is_plain(self) -> bool:
        """One column as it stands."""
        return self.is_simple and not self.parts[0].transform

    def with_part(self, part: Part) -> "Term":
        """The term with this part in place of every form that it has of the part's column."""
        return Term(tuple(dict.fromkeys(part if own.column == part.column else own for own in self.parts)))

    def needs(self, other: "Term") -> bool:
        """Whether `other` is a parent: a:b needs a and b, and a^K the lower powers."""
        mine, theirs = self._powers(), other._powers()
        return mine != theirs and all(power <= mine.get(base, 0) for base, power in theirs.items())

    @property
    def identity(self) -> Hashable:
        """Equal for two spellings of one term, such as a:b and b:a."""
        return frozenset(self._powers().items())

    def same_as(self, other: "Term") -> bool:
        return self.identity == other.identity

    def _powers(self) -> dict[tuple[str, str, int], int]:
        powers: dict[tuple[str, str, int], int] = {}
        for part in self.parts:
            base = part.column, part.transform, part.knots
            powers[base] = powers.get(base, 0) + part.power
        return powers


# The product of no columns. It can be tested against a value, but is never a predictor.
CONSTANT = Term(())


def columns_of(terms: Iterable[Term]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for term in terms for name in term.columns))


def with_parents(terms: tuple[Term, ...], candidates: tuple[Term, ...]) -> tuple[Term, ...]:
    """These terms and the candidates that they need, in the candidates' order."""
    return tuple(c for c in candidates if any(c == term or term.needs(c) for term in terms))


def parse_term(text: str, names: Collection[str]) -> Term:
    """Read a term. A column's name wins over the syntax, also where it holds a colon or a caret."""
    parts = _product(text, names)
    if parts is None:
        unknown = next((piece for piece in text.split(":") if _part(piece, names) is None), text)
        if _part(unknown.rpartition("^")[0], names) is None:
            inner = _SPLINE.fullmatch(unknown)
            raise no_such_column(inner[1] if inner else unknown, names)
    if parts is not None and any(p.knots and (not p.is_valid or parts.count(p) > 1) for p in parts):
        message = _("{term} cannot be fitted. A spline has from {fewest} to {most} knots, and no power.")
        raise InputError(message.format(term=text, fewest=KNOT_COUNTS[0], most=KNOT_COUNTS[-1]))
    if parts is None or not all(part.is_valid for part in parts):
        message = _("The power in {term} must be a whole number from 1 to {most}.")
        raise InputError(message.format(term=text, most=MAX_POWER))
    return Term(parts)


def _product(text: str, names: Collection[str]) -> tuple[Part, ...] | None:
    if whole := _part(text, names):
        return (whole,)
    for colon in reversed([match.start() for match in re.finditer(":", text)]):
        if first := _part(text[:colon], names):
            rest = _product(text[colon + 1 :], names)
            if rest:
                return (first, *rest)
    return None


def _part(text: str, names: Collection[str]) -> Part | None:
    if (name := match_column(text, names)) is not None:
        return Part(name)
    if call := re.fullmatch(r"\s*(log|sqrt)\((.*)\)\s*", text):
        name = match_column(call[2], names)
        return None if name is None else Part(name, "log" if call[1] == "log" else "sqrt")
    if (spline := _SPLINE.fullmatch(text)) and (base := _part(spline[1], names)) and not base.knots:
        # No knots at all must not pass for the usual number.
        return replace(base, spline=0 if spline[2] is None else int(spline[2]) or -1)
    if (power := re.fullmatch(r"(.*)\^(\d{1,4})\s*", text)) and (base := _part(power[1], names)):
        return replace(base, power=base.power * int(power[2]))
    return None
