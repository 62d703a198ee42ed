"""A model that a reader can work: its inputs, its sum, and what is made of that sum."""

from dataclasses import dataclass
from typing import Literal

# The inputs at these positions have these values.
Condition = tuple[tuple[int, float], ...]


@dataclass(frozen=True)
class Input:
    """A choice of `levels`, each with the number that it stands for, or else a number.

    `outside` is said of one beyond the `limits`, and `undefined` of one that has no log or root.
    """

    label: str
    levels: tuple[tuple[str, float], ...] = ()
    limits: tuple[float, float] | None = None
    hint: str = ""
    outside: str = ""
    undefined: str = ""


@dataclass(frozen=True)
class Factor:
    """One factor of a product: whether an `input` is at a `level`, or else its power or spline `piece`."""

    input: int
    level: int | None = None
    transform: str = ""
    power: int = 1
    knots: tuple[float, ...] = ()
    piece: int = 0


@dataclass(frozen=True)
class Result:
    """The `inverse` link of the sum plus `offset`, `where` a condition holds."""

    label: str
    inverse: Literal["identity", "exp", "square", "logistic", "survival", "incidence"]
    offset: float = 0.0
    where: Condition = ()


@dataclass(frozen=True)
class Calculator:
    """A calculator's page. `summands` are coefficients with their factors.

    `incomplete` is said until every input is given, and `unavailable` where no result holds or the levels
    are among the `unseen`. A result that is not a probability has `decimals`.
    """

    title: str
    language: str
    inputs: tuple[Input, ...]
    summands: tuple[tuple[float, tuple[Factor, ...]], ...]
    results: tuple[Result, ...]
    unseen: tuple[Condition, ...]
    decimals: int
    incomplete: str
    unavailable: str
    notes: tuple[str, ...]
