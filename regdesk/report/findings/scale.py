"""How findings name a variable and quote its coefficient: as it is, or as the ratio that it is the log of."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from regdesk.analysis.design.building import Design
from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.models.interface import FittedModel
from regdesk.document.figure import Axis
from regdesk.document.text import Text
from regdesk.i18n import _, listed
from regdesk.project.families import Family
from regdesk.project.terms import Term
from regdesk.records.inference import Estimate
from regdesk.report import names
from regdesk.report.terminology import WORDS
from regdesk.report.words import (
    estimate_texts,
    interval,
    p_clause,
    quantity,
    ratio_interval,
    ratio_text,
    ratio_texts,
    regressor_name,
)

MOST_DECIMALS = 9


@dataclass(frozen=True)
class Scale:
    """With a `design`, names are those for print. Without, they are as typed, which JSON needs."""

    family: Family
    level: float
    decimals: int = 3
    design: Design | None = None
    # The decimals of a ratio that is quoted with no interval.
    finer: int = 0

    @classmethod
    def of(cls, fit: FittedModel) -> "Scale":
        return cls(fit.family, fit.level)

    @classmethod
    def in_print(cls, fit: FittedModel, decimals: int) -> "Scale":
        return cls(fit.family, fit.level, decimals, fit.design)

    def name(self, named: Regressor | Term | str | None) -> str:
        """Of a coefficient, a term, a column or else the constant. A spline is spoken of whole."""
        if self.design is None or named is None:
            return str(named) if isinstance(named, Term | str) else regressor_name(named)
        if isinstance(named, str):
            return names.noun(self.design.data[named])
        if isinstance(named, Term):
            return names.term_noun(self.design.data, named)
        if named.term.has_spline or named.term not in self.design.terms:
            return self.name(named.term)
        return names.coefficient_noun(self.design, named)

    def names(self, named: Iterable[Regressor | Term | str], most: int = 0) -> str:
        return listed(dict.fromkeys(map(self.name, named)), most)

    def p(self, p: float) -> Text:
        return p_clause(p, self.decimals)

    @property
    def is_ratio(self) -> bool:
        return self.family.is_ratio

    @property
    def measure(self) -> str:
        return _(WORDS[self.family].nouns[0])

    def suited_to(self, *coefficients: float) -> "Scale":
        """With the decimals that these need: a ratio for one small unit leaves 1 only in its later digits."""
        largest = max((abs(each) for each in coefficients if math.isfinite(each)), default=0) or 1
        return replace(self, finer=min(1 - math.floor(math.log10(largest)), MOST_DECIMALS))

    def value(self, coefficient: float) -> Text:
        if self.is_ratio:
            return ratio_text(coefficient, max(self.decimals, self.finer))
        return quantity(coefficient, self.decimals)

    def estimate(self, estimate: Estimate) -> Text:
        """Its value, as the tables print it."""
        return (ratio_texts if self.is_ratio else estimate_texts)(estimate, self.decimals)[0]

    def interval(self, estimate: Estimate) -> Text:
        if self.is_ratio:
            return ratio_interval(estimate, self.level, self.decimals)
        return interval(estimate, self.level, self.decimals)

    def axis(self, name: str) -> Axis:
        label = _("{effect} of {name}").format(effect=names.sentence_case(self.measure), name=name)
        return Axis(label, logarithmic=self.is_ratio)
