"""What findings and plots may ask of a model's cases, whatever its family."""

from typing import Protocol, Self

from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.models.violations import Fault, Separation, Violation
from regdesk.arrays import Floats, Indices
from regdesk.project.terms import Term

# What each other term adds to an unadjusted estimate.
Shifts = tuple[tuple[Term, float], ...]


class Diagnostics(Protocol):
    """The measurements of one fit that findings draw on. Cases are positions among the rows used."""

    @property
    def sigma(self) -> float:
        """The residual SD, or 1 in a family whose variance follows from its mean."""

    @property
    def residuals(self) -> Floats: ...

    @property
    def greatest_distance(self) -> float:
        """The largest `Prediction.distance` of the cases."""

    @property
    def checked(self) -> list[Fault]:
        """What the cases and the residuals could be checked for."""

    @property
    def separation(self) -> Separation | None: ...

    @property
    def violations(self) -> list[Violation]: ...

    def vif(self, terms: tuple[Term, ...], /) -> float:
        """The VIF of these terms together, per degree of freedom."""

    def partners(self, terms: tuple[Term, ...], /) -> tuple[Term, ...]:
        """The other terms that account for most of that VIF."""

    def crude(self, regressor: Regressor) -> float:
        """The unadjusted estimate, by the quickest way."""

    def shifts(self, regressor: Regressor, /) -> Shifts:
        """What each other term adds to the unadjusted estimate.

        Only in a linear model do they add up to the unadjusted estimate less the adjusted one.
        """

    def outliers(self) -> Indices:
        """The cases that stand apart from the rest, also where they mask each other."""

    def unmasked(self) -> Indices:
        """In a fit that is rid of its outliers, the cases that now have much influence."""

    def is_steady(self, regressor: Regressor, cases: Indices, /) -> bool:
        """Whether it is known, without a refit, that leaving these out moves the estimate by under an SE."""

    def outlier_test(self) -> tuple[Indices, float, float] | None:
        """The cases that are significant by Bonferroni's test, the most extreme residual and its P."""

    def unit_leverage(self, term: Term, /) -> Indices:
        """The cases that alone determine a coefficient of the term."""

    def is_curved(self) -> bool:
        """Whether there is any sign of a curve, by a lenient test."""

    def is_distorted(self, rest: Self) -> bool:
        """Whether the few cases that `rest` lacks spoil the scatter, though they move no coefficient."""
