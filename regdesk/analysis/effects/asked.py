"""The effects that the user has asked of one fit. Each is worked out once, when first wanted."""

from dataclasses import dataclass, replace

from regdesk.analysis.effects import contrasts
from regdesk.analysis.effects.curves import (
    EffectCurve,
    curved_columns,
    effect_curve,
    has_spline,
    terms_with_spline,
)
from regdesk.analysis.effects.means import AdjustedMeans, adjusted_means
from regdesk.analysis.effects.subgroups import Subgroups, subgroups
from regdesk.analysis.effects.trend import Trend, trend
from regdesk.analysis.models.interface import FittedModel
from regdesk.caching import cached_method, cached_property
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.specification import Project, Queries
from regdesk.project.terms import Part, Term, columns_of


@dataclass(frozen=True, eq=False)
class Effects:
    """What cannot be answered raises InputError. A variable that selection left out is passed over."""

    project: Project
    queries: Queries
    fit: FittedModel

    @cached_property
    def curved(self) -> list[str]:
        return curved_columns(self.fit)

    @property
    def with_trend(self) -> list[str]:
        return [name for name in self.queries.trend if name in columns_of(self.fit.terms)]

    @property
    def with_spline(self) -> list[str]:
        """The variables that get a spline beside the model."""
        fitted = columns_of(self.fit.terms)
        asked = self.queries.curves.items()
        return [name for name, knots in asked if name in fitted and not has_spline(self.fit, name, knots)]

    @property
    def with_means(self) -> list[str]:
        return [name for name in self.queries.means if name in columns_of(self.fit.terms)]

    @property
    def left_out(self) -> list[str]:
        """The variables that something was asked of, but that selection or aliasing left out."""
        q = self.queries
        asked = dict.fromkeys((*q.trend, *q.means, *q.curves, *q.per, *q.curve_references))
        return [name for name in asked if name not in columns_of(self.fit.terms)]

    @cached_property
    def amounts(self) -> dict[Term, float]:
        """By term, the amount that its effect is given for, where that is not one unit."""
        found, coding = {}, self.fit.design.coding
        for name, per in self.queries.per.items():
            if name not in self.fit.design.values:
                continue
            if name in coding.levels or coding.parts_of(name) != [Part(name)]:
                message = _("{name} has no effect per amount: only a number fitted as a straight line has.")
                raise InputError(message.format(name=name), field="per")
            found[Term.of(name)] = contrasts.amount(self.fit.design, name, per)
        return found

    @cached_property
    def subgroups(self) -> Subgroups | None:
        return subgroups(self.project, self.fit, self.queries) if self.queries.subgroups else None

    @cached_method
    def curve(self, name: str) -> EffectCurve:
        return effect_curve(self.fit, self.queries, name)

    @cached_method
    def spline(self, name: str) -> "Effects":
        """The effects in the model refitted on its own rows, with a spline of this variable."""
        fit = self.fit
        contrasts.require_estimable(fit, name, "curves")
        terms = terms_with_spline(fit, name, self.queries.curves[name])
        return replace(self, fit=fit.compatible_with(terms).refit(terms, fit.design.rows))

    @cached_method
    def trend(self, name: str) -> Trend:
        return trend(self.fit, self.queries, name)

    @cached_method
    def means(self, name: str) -> AdjustedMeans:
        return adjusted_means(self.fit, name)

    def require_answerable(self) -> None:
        """What the window shows in place of one effect stops a command."""
        _all = (
            self.amounts,
            self.subgroups,
            [*map(self.trend, self.with_trend)],
            [*map(self.spline, self.with_spline)],
            [*map(self.means, self.with_means)],
        )
        for name in (*self.curved, *self.with_spline):
            contrasts.reference_value(self.fit.design, self.queries, name)
