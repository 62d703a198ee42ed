"""How an effect is measured for the reader: a difference, a percentage or a ratio."""

import math
from dataclasses import dataclass

from regdesk.analysis.design.building import Design
from regdesk.analysis.effects.contrasts import Setting, Shape, Step, as_percentage
from regdesk.data.units import label_of
from regdesk.document.table import Format, TableColumn, Value
from regdesk.document.text import Text, rich
from regdesk.i18n import N_, _, listed
from regdesk.records.inference import Estimate
from regdesk.report import names, stats
from regdesk.report.lists import nouns
from regdesk.report.stats import Statistic
from regdesk.report.terminology import effect_key, terminology
from regdesk.report.words import estimate_with_interval, ratio_with_interval

P_INTERACTION = Statistic(
    N_("<i>P</i> for interaction"), Format.P, N_("The test of whether the effect differs between the groups.")
)


@dataclass(frozen=True)
class Measure:
    design: Design
    level: float
    decimals: int

    @property
    def is_ratio(self) -> bool:
        return self.design.family.is_ratio

    @property
    def is_percentage(self) -> bool:
        return self.design.response_transform == "log"

    @property
    def name(self) -> Text:
        if self.is_ratio:
            return terminology(self.design).effect.name
        return _("Difference, %") if self.is_percentage else _("Difference")

    @property
    def header(self) -> Text:
        return stats.with_interval(self.name, self.level)

    @property
    def meaning(self) -> str:
        if self.is_ratio:
            return effect_key(self.design)
        if self.is_percentage:
            name = names.noun(self.design.response_column)
            return _("Differences are percentages of the geometric mean of {response}.").format(response=name)
        return _("Differences are in the mean of {response}.").format(
            response=names.response_noun(self.design)
        )

    def shown(self, estimate: Estimate) -> Estimate:
        return as_percentage(estimate) if self.is_percentage else estimate

    def cell(self, estimate: Estimate) -> Text:
        if math.isnan(estimate.value):
            return _("Not estimable")
        return (ratio_with_interval if self.is_ratio else estimate_with_interval)(
            self.shown(estimate), self.decimals
        )

    def columns(
        self, cells: list[Estimate | Text | None], group: Text = ""
    ) -> tuple[TableColumn, TableColumn]:
        """The estimates with their intervals, and their P values."""
        written: list[Value] = [self.cell(each) if isinstance(each, Estimate) else each for each in cells]
        p = (each.p if isinstance(each, Estimate) and not math.isnan(each.value) else None for each in cells)
        return TableColumn(self.header, written, Format.QUANTITY, group, self.meaning), stats.P(p, group)


def step_name(design: Design, step: Step) -> str:
    """Such as "per 10 kg" or "Male vs Female"."""
    column = design.data[step.column]
    if step.shape is Shape.LOGARITHM:
        return _("per doubling")
    if step.shape is not Shape.LINE:
        start, end = (value_name(design, step.column, value) for value in (step.start, step.end))
        return _("{one} vs {zero}").format(one=end, zero=start)
    return names.per_name(column, step.per, step.end)


def value_name(design: Design, name: str, value: float) -> str:
    return (
        names.level_name(design, name, value)
        if design.is_grouping(name)
        else names.measured(design.data[name], value)
    )


def setting_name(design: Design, at: Setting) -> str:
    """Such as "Sex: Male"."""
    message = _("{name}: {text}")
    return listed(
        message.format(name=label_of(design.data[name]), text=value_name(design, name, value))
        for name, value in at.items()
    )


def adjustment(design: Design, name: str, model: str = "") -> Text:
    others = [other for other in design.values if other != name]
    if model:
        message = _("{name} was adjusted for {terms}.") if others else _("{name} was unadjusted.")
    else:
        message = _("Adjusted for {terms}.") if others else _("Unadjusted.")
    return rich(message, name=model, terms=nouns(design.data, others))
