"""What a model says of each variable: its difference, its slope, its slope in each group, or its curve."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from regdesk.analysis.effects import contrasts
from regdesk.analysis.effects.contrasts import Effect, Shape
from regdesk.analysis.model_analysis import Analysis
from regdesk.caching import cached_property
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.project.terms import Term
from regdesk.records.inference import Estimate, JointTest
from regdesk.report import names
from regdesk.report.effects.measure import Measure, step_name
from regdesk.report.lists import Items, enumeration, nouns
from regdesk.report.manuscript import curves
from regdesk.report.manuscript.estimates import claim, explained, figures
from regdesk.report.model import phrases
from regdesk.report.words import p_clause

MOST_ESTIMATES = 6


@dataclass(frozen=True, eq=False)
class Association:
    """Of one variable with the outcome. `figure` cites that of its curve, if the report has one."""

    analysis: Analysis
    name: str
    decimals: int
    figure: Text = ""

    @cached_property
    def measure(self) -> Measure:
        return Measure(self.analysis.fit.design, self.analysis.fit.level, self.decimals)

    @cached_property
    def effects(self) -> list[Effect]:
        return list(contrasts.effects(self.analysis.fit, self.analysis.model.queries, self.name))

    @cached_property
    def estimated(self) -> list[Effect]:
        return [effect for effect in self.effects if not math.isnan(effect.estimate.value)]

    @property
    def noun(self) -> str:
        return names.without_question(names.noun(self.measure.design.data[self.name]))

    @property
    def modifiers(self) -> list[str]:
        return contrasts.modifiers(self.measure.design, self.name)

    @property
    def is_plain(self) -> bool:
        """Whether its coefficients can be read by themselves."""
        design = self.measure.design
        return not self.modifiers and contrasts.shape_of(design, self.name) is not Shape.CURVE

    @cached_property
    def p(self) -> float:
        """That of its one estimate, so that the verdict agrees with the interval beside it."""
        return self.effects[0].estimate.p if self.is_single and self.estimated else self.overall_p

    @cached_property
    def overall_p(self) -> float:
        fit = self.analysis.fit
        # With no constant, the first factor's test would be of all its means being zero.
        centred = fit.with_intercept or fit
        return contrasts.overall_test(centred, self.name).p

    @cached_property
    def bend(self) -> JointTest | None:
        """The test of its curve against a straight line."""
        return contrasts.nonlinearity_test(self.analysis.fit, self.name)

    @property
    def is_clear(self) -> bool:
        return self.p < self.analysis.fit.alpha

    @property
    def verdict(self) -> tuple[bool, bool]:
        """Whether it is clear, and whether it then rises, or else differs with other variables."""
        if self.modifiers:
            return self.is_clear, self.interaction_p < self.analysis.fit.alpha
        return self.is_clear, self.is_clear and self.is_single and self.effects[0].estimate.value > 0

    @property
    def is_single(self) -> bool:
        """Whether one estimate says it all."""
        return self.is_plain and len(self.effects) == 1

    def sentences(self) -> Iterator[Text]:
        """With no clear association overall, no single contrast is claimed either."""
        if self.modifiers:
            yield from self._within_groups()
        elif self.is_single and self.is_clear:
            yield together([self])
        elif self.is_clear:
            yield self._shape()
            if self.bend and self.bend.p < self.analysis.fit.alpha:
                yield curves.shape(self.analysis.fit, self.name)
            if len(self.estimated) <= MOST_ESTIMATES:
                yield phrases.sentence(self._against_reference(self.estimated))
        elif math.isnan(self.p):
            yield rich(_("No test was possible of the association with {name}."), name=self.in_brief())
        else:
            yield unclear([self])

    def in_brief(self, effect: Effect | None = None) -> Text:
        """Its name, with its estimates or else this one in brackets."""
        if effect:
            return rich(_("{name} ({figures})"), name=self.noun, figures=self.labelled(effect))
        told = [self.located(each) for each in self.estimated if len(self.estimated) < MOST_ESTIMATES]
        told = told if self.is_single else [self._overall, *told, self.figure]
        return rich(_("{name} ({figures})"), name=self.noun, figures=phrases.in_turn(told))

    def with_test(self) -> Text:
        """Its name, with its P in brackets."""
        test = p_clause(self.p, self.decimals) if self.is_single else self._overall
        return rich(_("{name} ({figures})"), name=self.noun, figures=test)

    def labelled(self, effect: Effect) -> Text:
        """The figures, with what they compare unless that is plain."""
        step, design = effect.step, self.measure.design
        if step.shape in (Shape.LINE, Shape.LOGARITHM):
            return self._figures(effect, step_name(design, step))
        if names.answer(design.data[self.name], names.level_name(design, self.name, step.end)):
            return self._figures(effect)
        return rich(_("{name}: {text}"), name=step_name(design, step), text=self._figures(effect))

    def in_brackets(self, estimate: Estimate | None = None) -> Text:
        """Such as "OR = 2.02 (95% CI 1.08 to 3.78, P = 0.028)", of its one effect or of another like it."""
        return figures(self.measure, estimate or self.estimated[0].estimate, bracketed=True)

    def located(self, effect: Effect) -> Text:
        """As `labelled`, with the group that it holds in."""
        where = phrases.setting(self.measure.design, effect.at)
        return (
            rich(_("{where}, {statement}"), where=where, statement=self.labelled(effect))
            if effect.at
            else self.labelled(effect)
        )

    @property
    def _overall(self) -> Text:
        return phrases.overall(self.p, self.decimals)

    def _figures(self, effect: Effect, per: str = "") -> Text:
        return figures(
            self.measure, effect.estimate, per, self.is_plain and effect.step.shape is not Shape.LOGARITHM
        )

    def _shape(self) -> Text:
        fit, bend = self.analysis.fit, self.bend
        curved = rich(_("non-linearity {p}"), p=p_clause(bend.p, self.decimals)) if bend else ""
        if not bend:
            message = _("There was an association between {name} and {outcome} ({tests}).")
        elif bend.p < fit.alpha:
            message = _("The association between {name} and {outcome} was not linear ({tests}).")
        else:
            message = _(
                "There was an association between {name} and {outcome}, with no clear sign of a curve"
                " ({tests})."
            )
        tests = phrases.in_turn([self._overall, curved, self.figure])
        name, outcome, design = self.noun, explained(self.measure), fit.design
        # A line is straight only on the scale that was fitted.
        if bend and (transform := design.coding.parts_of(self.name)[0].transform):
            name = names.term_noun(design.data, Term.of(self.name, transform))
        if bend and design.response_transform:
            outcome = names.term_noun(design.data, design.response)
        return rich(message, name=name, outcome=outcome, tests=tests)

    @cached_property
    def interaction_p(self) -> float:
        return contrasts.interaction_test(self.analysis.fit, self.name).p

    def interaction(self) -> Text:
        fit, design = self.analysis.fit, self.measure.design
        message = (
            _("The association between {name} and {outcome} differed with {others} (interaction {p}).")
            if self.interaction_p < fit.alpha
            else _(
                "The association between {name} and {outcome} did not clearly differ with {others}"
                " (interaction {p})."
            )
        )
        if math.isnan(self.interaction_p):
            message = _(
                "Whether the association between {name} and {outcome} differed with {others} could not be"
                " tested."
            )
        others = nouns(design.data, self.modifiers)
        return rich(
            message,
            name=self.noun,
            outcome=explained(self.measure),
            others=others,
            p=p_clause(self.interaction_p, self.decimals),
        )

    def _within_groups(self) -> Iterator[Text]:
        """Of a measurement's quartiles the middle one will do, unless the effect varies and is brief."""
        design = self.measure.design
        groups = [(at, list(own)) for at, own in groupby(self.estimated, lambda effect: effect.at)]
        measured = not any(map(design.is_grouping, self.modifiers))
        many = len(self.estimated) > MOST_ESTIMATES
        if measured and (many or not self.interaction_p < self.analysis.fit.alpha):
            groups = groups[len(groups) // 2 :][:1]
        elif many:
            return
        for at, own in (group for group in groups if len(group[1]) <= MOST_ESTIMATES):
            single = (
                len(self.effects) == len(contrasts.settings(design, self.name))
                and own[0].step.shape is not Shape.CURVE
            )
            said = self.clause(own[0]) if single else self._against_reference(own)
            yield phrases.sentence(
                rich(_("{where}, {statement}"), where=phrases.setting(design, at), statement=said)
            )

    def clause(self, effect: Effect, brief: bool = False) -> Text:
        """Of one effect. A `brief` clause follows another about the same outcome."""
        measure, design, step = self.measure, self.measure.design, effect.step
        parts: dict[str, Text] = {"name": self.noun, "figures": self._figures(effect)}
        if not effect.estimate.p < self.analysis.fit.alpha:
            return rich(
                _("the association with {name} could not be tested ({figures})")
                if math.isnan(effect.estimate.p)
                else _("there was no clear association with {name} ({figures})"),
                name=self.noun,
                figures=self.labelled(effect),
            )
        if step.shape is Shape.GROUPS:
            group, reference = (phrases.group(design, self.name, value) for value in (step.end, step.start))
            parts |= {"group": group, "reference": reference}
            message = (
                _("{claim} in those with {name} than in those without ({figures})")
                if group == _("those with {name}").format(name=self.noun)
                else _("{claim} in {group} than in {reference} ({figures})")
            )
        elif measure.is_ratio:
            message, parts = _("{claim} with increasing {names}"), {"names": self.in_brief(effect)}
        elif step.shape is Shape.LOGARITHM:
            message = _("{claim} for each doubling of {name} ({figures})")
        else:
            message = _("{claim} for each additional {amount} of {name} ({figures})")
            parts["amount"] = phrases.increment(design, step)
        return rich(message, claim=claim(measure, effect.estimate, brief), **parts)

    def _against_reference(self, effects: Sequence[Effect]) -> Text:
        design, (first, *_others) = self.measure.design, effects
        curve, column = first.step.shape is Shape.CURVE, design.data[self.name]

        def where(value: float) -> str:
            if curve:
                return _("at {value}").format(value=names.measured(column, value))
            return _("in {group}").format(group=phrases.group(design, self.name, value))

        clear: list[Text] = []
        rest: list[Text] = []
        untested: list[Text] = []
        for effect in effects:
            parts = {"where": where(effect.step.end), "figures": self._figures(effect)}
            if effect.estimate.p < self.analysis.fit.alpha:
                said = claim(self.measure, effect.estimate, brief=bool(clear))
                clear.append(rich(_("{claim} {where} ({figures})"), claim=said, **parts))
            else:
                told = rich(_("{name} ({figures})"), name=parts["where"], figures=parts["figures"])
                (untested if math.isnan(effect.estimate.p) else rest).append(told)
        clauses = [enumeration(clear, Items.STATEMENTS)] if clear else []
        if rest:
            clauses.append(
                rich(_("there was no clear difference {where}"), where=enumeration(rest, Items.ALTERNATIVES))
            )
        if untested:
            where_not = enumeration(untested, Items.ALTERNATIVES)
            clauses.append(rich(_("no test was possible {where}"), where=where_not))
        reference = (
            _("{name} of {value}").format(name=self.noun, value=names.measured(column, first.step.start))
            if curve
            else phrases.group(design, self.name, first.step.start)
        )
        differences = phrases.in_turn(clauses)
        return rich(
            _("compared with {reference}, {differences}"), reference=reference, differences=differences
        )


def together(associations: Sequence[Association]) -> Text:
    """Clear, single associations in one sentence, which names the outcome once."""
    measure = associations[0].measure
    clauses: list[Text] = []

    def direction(each: Association) -> object:
        """Ratios that rise with their measurements share a clause, as do those that fall."""
        (effect,) = each.estimated
        return (
            effect.estimate.value > 0 if measure.is_ratio and effect.step.shape is not Shape.GROUPS else each
        )

    alike: dict[object, list[Association]] = {}
    for each in associations:
        alike.setdefault(direction(each), []).append(each)
    for place, (first, *others) in enumerate(alike.values()):
        if others:
            said = claim(measure, first.estimated[0].estimate, brief=place > 0)
            listed = enumeration([each.in_brief() for each in (first, *others)])
            clauses.append(rich(_("{claim} with increasing {names}"), claim=said, names=listed))
        else:
            clauses.append(first.clause(first.estimated[0], brief=place > 0))
    return phrases.sentence(enumeration(clauses, Items.STATEMENTS))


def unclear(associations: Sequence[Association]) -> Text:
    """Not significant is not absent, so each keeps its estimate and interval."""
    if not associations:
        return ""
    message = _("There was no clear evidence of an association between {outcome} and {variables}.")
    listed = enumeration([each.in_brief() for each in associations], Items.ALTERNATIVES)
    return rich(message, outcome=explained(associations[0].measure), variables=listed)
