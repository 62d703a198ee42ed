"""A fit with the refits that findings draw on, each made once."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.design.rows import shared_rows, use_rows
from regdesk.analysis.findings.facts import Collinearity, InfluentialRows
from regdesk.analysis.models.diagnostics import Diagnostics
from regdesk.analysis.models.families import diagnostics_of
from regdesk.analysis.models.interface import FittedModel
from regdesk.arrays import Indices
from regdesk.caching import cached_property
from regdesk.engine.remote_values import remote_cluster
from regdesk.errors import InputError
from regdesk.project.outcomes import Survival
from regdesk.project.specification import Project, Queries
from regdesk.project.terms import Term, columns_of
from regdesk.records.inference import Estimate

# Among more rows, none has much influence without being an outlier in the first place.
UNMASKING_ROWS = 2000


@dataclass(frozen=True, eq=False)
class Evidence:
    """`candidates` counts the coefficients that a selection chose among."""

    project: Project
    queries: Queries
    fit: FittedModel
    candidates: int | None = None
    given_outliers: Indices | None = None

    @property
    def size(self) -> int:
        return self.candidates or self.fit.size

    @property
    def count(self) -> int:
        """What the precision depends on: the rows, or the events where the outcome has any."""
        return self.fit.design.limiting_events or self.fit.n

    @property
    def diagnosed(self) -> "Evidence":
        """The evidence of one imputation, for the refits whose estimates are not told."""
        return self._first if self.fit.is_pooled else self

    @cached_property
    def _first(self) -> "Evidence":
        return replace(self, fit=self.fit.diagnosed)

    @cached_property
    def diagnostics(self) -> Diagnostics:
        return self.diagnosed.diagnostics if self.fit.is_pooled else diagnostics_of(self.fit)

    @cached_property
    def estimable(self) -> Mapping[Regressor, Estimate]:
        """The estimates that are finite, as all are but in a Cox model with separation."""
        return {each: e for each, e in self.fit.estimates.items() if not math.isnan(e.value)}

    @cached_property
    def outliers(self) -> Indices:
        """The cases that stand apart from the rest, or that determine a coefficient alone.

        A data row is excluded whole, so all the cases that it stands for go together.
        """
        rows = self.fit.design.rows
        found = self.diagnosed._sought_outliers() if self.given_outliers is None else self.given_outliers
        cases = np.flatnonzero(np.isin(rows, rows[found]))
        return cases[:0] if len(cases) and self._hold_the_outcome(cases) else cases

    def _hold_the_outcome(self, cases: Indices) -> bool:
        """Whether they are most of the events, or of the cases off a value that most responses share.

        Those are what the model is there to explain, however rare they are.
        """
        design = self.fit.design
        rare = design.has_event if isinstance(design.outcome, Survival) else design.y != np.median(design.y)
        if design.event_column is None and not 1 < rare.sum() < self.fit.n / 2:
            return False
        return bool(2 * rare[cases].sum() > rare.sum())

    def _sought_outliers(self) -> Indices:
        found = reduce(np.union1d, self.remote_clusters, self.diagnostics.outliers())
        rest = self.without(found) if self.fit.n <= UNMASKING_ROWS else None
        unmasked = (
            np.delete(np.arange(self.fit.design.n), found)[rest.diagnostics.unmasked()] if rest else found
        )
        return np.union1d(found, unmasked)

    @cached_property
    def remote_clusters(self) -> list[Indices]:
        """Far out in one predictor, and off the line that the other rows follow."""
        plain = (each for each in self.estimable if each.term.is_simple and not each.levels)
        clusters = ((each, remote_cluster(self.fit.design.values_of(each))) for each in plain)
        return [
            far
            for each, far in clusters
            if len(far) and self.with_outliers(far).influence_on(each).is_beyond_chance
        ]

    @cached_property
    def rest(self) -> "Evidence | None":
        """The model without the outliers, if it has any."""
        rest = self.without(self.outliers)
        return rest if rest and _has_estimates(rest.fit) else None

    def with_outliers(self, cases: Indices) -> "Evidence":
        return replace(self, given_outliers=cases)

    def influence_on(self, regressor: Regressor | None) -> InfluentialRows:
        """What leaving the outliers out does to one coefficient; None is the intercept."""
        fit, rest, named, after = self.fit, self.rest, self.outliers, None
        if rest and regressor is None:
            after = rest.fit.constant
        elif (
            rest
            and regressor
            and len(rest.fit.terms.get(regressor.term, ())) == len(fit.terms[regressor.term])
        ):
            after = rest.estimable.get(regressor)
        if after is None and regressor and len(alone := self.diagnostics.unit_leverage(regressor.term)):
            named = alone
        before = fit.estimates[regressor] if regressor else fit.estimate(0)
        sigmas = self.diagnostics.sigma, rest.diagnostics.sigma if rest else math.nan
        rows = tuple(dict.fromkeys(fit.design.rows[named].tolist()))
        return InfluentialRows(rows, len(named), regressor, before, after, *sigmas)

    def vif_beyond_chance(self, term: Term) -> float:
        """Unrelated predictors overlap too when rows are few: by (n − 1)/(n − P), which is taken out."""
        return self.diagnostics.vif((term,)) * (self.fit.n - self.fit.size) / (self.fit.n - 1)

    def overlap(self, terms: tuple[Term, ...]) -> Collinearity:
        return Collinearity(terms[0], self.diagnostics.partners(terms), self.diagnostics.vif(terms))

    def without(self, cases: Indices) -> "Evidence | None":
        fit = self.fit.without(cases) if len(cases) else None
        return replace(self, fit=fit, given_outliers=None) if fit else None

    def with_terms(self, terms: Sequence[Term]) -> "Evidence | None":
        return self.of_terms(tuple(dict.fromkeys((*self.fit.design.terms, *terms))))

    def of_terms(self, terms: Sequence[Term]) -> "Evidence | None":
        """A model of these terms, on the rows that it can keep; None if it cannot be fitted."""
        try:
            rows = shared_rows(self.fit.design.rows, use_rows(self.project, self.fit.spec, terms).rows)
            # A column outside the imputation still has its gaps.
            for name in columns_of(terms):
                rows = rows[~self.fit.design.data[name].missing[rows]]
            return replace(self, fit=self.fit.refit(terms, rows)) if 2 * len(rows) >= self.fit.n else None
        except InputError:
            return None


def _has_estimates(fit: FittedModel) -> bool:
    """Firth's intervals are sought only on demand, and in a tiny sample the search can fail."""
    try:
        _estimates = fit.estimates
    except InputError:
        return False
    return True
