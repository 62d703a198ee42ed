"""How a model's conclusions fare without the rows that its findings name."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from regdesk.analysis.conclusions import Change, change
from regdesk.analysis.effects import contrasts
from regdesk.analysis.findings import facts
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.models.interface import FittedModel
from regdesk.analysis.models.violations import has_exposure
from regdesk.caching import cached_property
from regdesk.document.text import Text, joined, rich
from regdesk.errors import InputError
from regdesk.i18n import _, ngettext, pgettext
from regdesk.project.terms import Term
from regdesk.records.inference import Estimate
from regdesk.report import names
from regdesk.report.lists import Items, enumeration
from regdesk.report.manuscript.associations import MOST_ESTIMATES, Association
from regdesk.report.words import p_clause


@dataclass(frozen=True, eq=False)
class Sensitivity:
    analysis: Analysis

    def of(self, association: Association) -> Text:
        """Nothing, if all that the text says of it holds without the rows too."""
        if (rest := self._rest) is None or not association.estimated:
            return ""
        named = {"name": association.noun, "cases": self._named}
        after = [replace(each, estimate=_estimate(rest.fit, each)) for each in association.estimated]
        if any(math.isnan(each.estimate.value) for each in after):
            message = (
                _("The association with {name} could not be estimated without {cases}.")
                if association.is_single
                else _("Not every comparison could be estimated for {name} without {cases}.")
            )
            return rich(message, **named)
        try:
            changes = [*filter(str, (*_tests(association, rest), _estimates(association, after)))]
        except InputError:
            return rich(_("The association with {name} could not be estimated without {cases}."), **named)
        message = _("The result for {name} was sensitive to {cases}, without which {changes}.")
        return rich(message, **named, changes=enumeration(changes, Items.CLAUSES)) if changes else ""

    def otherwise(self, told: Sequence[Association]) -> Text:
        """For when none of these changed. It claims no more than was refitted."""
        if not self._rows or not any(each.estimated for each in told):
            return ""
        if self._rest is None:
            message = _("The model could not be tested without {cases}.")
        elif self.analysis.model.spec.exposure:
            message = _("Leaving out {cases} did not change the main model's conclusions about {names}.")
        elif self.analysis.selection:
            message = _("With the same terms kept, leaving out {cases} did not change the conclusions.")
        else:
            message = _("Leaving out {cases} did not change the conclusions of the main model.")
        return rich(message, cases=self._named, names=enumeration([each.noun for each in told]))

    @cached_property
    def _rows(self) -> list[int]:
        return sorted(facts.rows_named(self.analysis.findings))

    @cached_property
    def _rest(self) -> Analysis | None:
        return self.analysis.without(self._rows) if self._rows else None

    @property
    def _named(self) -> str:
        count = int(np.isin(self.analysis.fit.design.rows, self._rows).sum())
        return ngettext("{count} unusual observation", "{count} unusual observations", count).format(
            count=count
        )


def _estimate(fit: FittedModel, effect: contrasts.Effect) -> Estimate:
    with suppress(InputError):
        return contrasts.estimate(fit, effect.step, effect.at)
    return contrasts.NO_ESTIMATE


def _tests(association: Association, rest: Analysis) -> Iterator[Text]:
    """The further tests whose verdict the text gives, and the refit overturns."""
    refitted = replace(association, analysis=rest)

    def overturned(before: float, after: float, gained: str, lost: str, **facts: str) -> Text:
        if (before < rest.fit.alpha) == (after < rest.fit.alpha):
            return ""
        return rich(
            gained if after < rest.fit.alpha else lost, p=p_clause(after, association.decimals), **facts
        )

    if association.modifiers:
        yield overturned(
            association.interaction_p,
            refitted.interaction_p,
            _("there was an interaction ({p})"),
            _("the interaction was no longer clear ({p})"),
        )
    elif not association.is_single:
        yield overturned(
            association.overall_p,
            refitted.overall_p,
            _("there was an association (overall {p})"),
            _("it was no longer clear (overall {p})"),
        )
        if association.is_clear and association.bend and refitted.bend:
            yield overturned(
                association.bend.p,
                refitted.bend.p,
                _("there was a curve (non-linearity {p})"),
                _("the curve was no longer clear (non-linearity {p})"),
            )
    before, after, name = association.analysis.effects, rest.effects, association.name
    # One that cannot be made has its reason in its place.
    with suppress(InputError):
        if name in before.with_trend:
            yield overturned(
                before.trend(name).per_rank.p,
                after.trend(name).per_rank.p,
                _("there was a trend ({p})"),
                _("the trend was no longer clear ({p})"),
            )
    with suppress(InputError):
        if has_exposure(Term.of(name), rest.fit.spec) and before.subgroups and after.subgroups:
            for one, other in zip(before.subgroups.groupings, after.subgroups.groupings, strict=True):
                yield overturned(
                    one.interaction.p if one.interaction else math.nan,
                    other.interaction.p if other.interaction else math.nan,
                    _("it differed by {name} (interaction {p})"),
                    _("it no longer clearly differed by {name} (interaction {p})"),
                    name=names.noun(rest.project.data[one.by]),
                )


def _estimates(association: Association, after: Sequence[contrasts.Effect]) -> Text:
    """Those with the gravest change. With no clear association overall, the text claims none of them."""
    if not (association.is_single or association.modifiers or association.is_clear):
        return ""
    alpha, changed = association.analysis.fit.alpha, dict[Change, list[Text]]()
    for before, effect in zip(association.estimated, after, strict=True):
        if found := change(before.estimate, effect.estimate, alpha):
            changed.setdefault(found, []).append(association.located(effect))
    if not changed:
        return ""
    gravest = min(changed)
    count = len(changed[gravest])
    message = _of_the_one(gravest) if association.is_single else _of_several(gravest, count)
    figures = joined(changed[gravest][:MOST_ESTIMATES], pgettext("between clauses", "; "))
    return rich(message, count=count, figures=figures)


def _of_the_one(found: Change) -> str:
    return {
        Change.REVERSED: _("its direction was reversed ({figures})"),
        Change.LOST: _("it was no longer clear ({figures})"),
        Change.GAINED: _("there was an association ({figures})"),
        Change.WEAKER: _("the association was weaker ({figures})"),
        Change.STRONGER: _("the association was stronger ({figures})"),
    }[found]


def _of_several(found: Change, count: int) -> str:
    return {
        Change.REVERSED: ngettext(
            "{count} comparison changed direction ({figures})",
            "{count} comparisons changed direction ({figures})",
            count,
        ),
        Change.LOST: ngettext(
            "{count} comparison was no longer clear ({figures})",
            "{count} comparisons were no longer clear ({figures})",
            count,
        ),
        Change.GAINED: ngettext(
            "{count} comparison became clear ({figures})",
            "{count} comparisons became clear ({figures})",
            count,
        ),
        Change.WEAKER: ngettext(
            "{count} difference was smaller ({figures})",
            "{count} differences were smaller ({figures})",
            count,
        ),
        Change.STRONGER: ngettext(
            "{count} difference was larger ({figures})", "{count} differences were larger ({figures})", count
        ),
    }[found]
