"""The results of the further analyses: models side by side, trends, splines, subgroups and means."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from regdesk.analysis.effects.subgroups import Grouping
from regdesk.analysis.effects.trend import QUARTILES
from regdesk.document.text import Text, joined, rich
from regdesk.i18n import _, pgettext
from regdesk.project.terms import Term, columns_of
from regdesk.report import names, words
from regdesk.report.effects.measure import Measure
from regdesk.report.lists import Items, enumeration, nouns
from regdesk.report.manuscript.associations import MOST_ESTIMATES, Association
from regdesk.report.manuscript.estimates import claim, effect_name, figures
from regdesk.report.model import phrases
from regdesk.report.model.account import Account
from regdesk.report.words import p_clause


def sentences(account: Account, told: list[Association]) -> Iterator[Text]:
    effects, exposure = account.analysis.effects, account.model.spec.exposure
    exposed = exposure.columns if exposure else ()
    # An exposure that cannot be told apart from a covariate is not among those told.
    told_exposure = next((each for each in told if each.name in exposed), None)
    yield from _models(account, told_exposure)
    asked = *effects.queries.trend, *effects.queries.curves, *effects.queries.means
    if absent := [name for name in effects.left_out if name in asked]:
        message = _("The further analyses of {names} were not done, since the final model had no such term.")
        yield rich(message, names=nouns(account.project.data, absent))
    for place, name in enumerate(effects.with_trend):
        if table := account.cite("trend", place):
            yield _trend(account, name, table)
    for spline in _splines(account):
        yield from _spline(spline)
    if figure := account.cite("subgroups"):
        noun = names.without_question(names.noun(account.project.data[exposed[0]]))
        yield rich(_("{figure} shows the association with {name} in subgroups."), figure=figure, name=noun)
        if told_exposure:
            yield from _subgroups(account, told_exposure)
    # A variable has two tables, or else one uncited block that says why it has none.
    citations = iter(account.citations.get("means", ()))
    for name in effects.with_means:
        if table := next(citations, ""):
            pairs = next(citations)
            message = _("{table} gives adjusted estimates by {name}, and {pairs} their pairwise comparisons.")
            yield rich(message, table=table, pairs=pairs, name=names.noun(account.project.data[name]))


def methods(account: Account) -> Iterator[Text]:
    """How the splines and the subgroups that the report shows were estimated."""
    data, exposure = account.project.data, account.model.spec.exposure
    for spline in _splines(account):
        message = _(
            "The model was also refitted with a restricted cubic spline of {name} with {count} knots, which"
            " was tested against a straight line."
        )
        part, knots = next(
            each for each in spline.measure.design.coding.knots.items() if each[0].column == spline.name
        )
        yield message.format(
            name=names.term_noun(data, Term.of(part.column, part.transform)), count=len(knots)
        )
    if not (exposure and account.cite("subgroups")):
        return
    found = account.analysis.for_conclusions(exposure.columns[0]).effects.subgroups
    groupings = found.groupings if found else ()
    if refitted := [each.by for each in groupings if not each.from_interaction]:
        yield rich(_("The model was refitted in subgroups of {names}."), names=nouns(data, refitted))
    if small := [each.by for each in groupings if each.from_interaction]:
        message = _(
            "The estimates by {names} came from the whole-sample model with the exposure × group interaction,"
            " since a subgroup was too small for a model of its own."
        )
        yield rich(message, names=nouns(data, small))
    yield _("Differences between subgroups were tested with an interaction term.")


def _models(account: Account, exposure: Association | None) -> Iterator[Text]:
    if not (table := account.cite("models")) or not (comparison := account.study.comparison(account.model)):
        return
    project, analyses = account.project, comparison.analyses
    yield rich(_("{table} sets the models side by side."), table=table)
    if exposure and exposure.is_single:
        name = exposure.name
        others = [
            each for each in analyses if each is not account.analysis and name in columns_of(each.fit.terms)
        ]
        own = ((each, Association(each, name, account.decimals)) for each in others)
        estimates = [
            rich(_("{figures} in {model}"), figures=each.in_brackets(), model=project.name_of(analysis.model))
            for analysis, each in own
            if each.is_single and each.estimated and each.effects[0].step == exposure.effects[0].step
        ]
        if estimates:
            yield rich(
                _("For {name}, the {effect} was {estimates}."),
                effect=effect_name(exposure.measure),
                name=exposure.noun,
                estimates=enumeration(estimates, Items.CLAUSES),
            )
    elif not account.model.spec.exposure:
        for (earlier, later), step in zip(pairwise(analyses), comparison.steps[1:], strict=True):
            added = [names.term_noun(project.data, term) for term in later.terms if term not in earlier.terms]
            # A test of terms that were selected for passing it is no evidence.
            if step and step.p >= 0 and set(earlier.terms) < set(later.terms) and not later.selection:
                message = (
                    _("Adding {names} in {model} improved the fit ({p}).")
                    if step.p < later.fit.alpha
                    else _("Adding {names} in {model} did not clearly improve the fit ({p}).")
                )
                yield rich(
                    message,
                    names=enumeration(added),
                    model=project.name_of(later.model),
                    p=p_clause(step.p, account.decimals),
                )


def _trend(account: Account, name: str, table: Text) -> Text:
    """In the model that the text is about, which is not always the table's last."""
    trends = account.study.trends(account.model, name)
    trend = trends.get(account.project.name_of(account.model)) or [*trends.values()][-1]
    fit, noun = trend.grouped, names.noun(account.project.data[name])
    measure, rank = Measure(fit.design, fit.level, account.decimals), trend.per_rank
    if math.isnan(rank.p):
        return rich(_("{table} gives the estimates by level of {name}."), table=table, name=noun)
    if rank.p >= fit.alpha:
        verdict = _("there was no clear trend")
    else:
        verdict = _("there was a rising trend") if rank.value > 0 else _("there was a falling trend")
    # Tied values may leave fewer groups, which are then no quartiles.
    in_quartiles = len(trend.cuts) == QUARTILES - 1
    message = (
        _("Across quartiles of {name}, {verdict} in {outcome} (trend {p}; {table}).")
        if in_quartiles
        else _("Across the levels of {name}, {verdict} in {outcome} (trend {p}; {table}).")
    )
    said = rich(
        message,
        name=noun,
        verdict=verdict,
        outcome=phrases.quantity(fit.design),
        p=p_clause(rank.p, account.decimals),
        table=table,
    )
    if not in_quartiles or math.isnan((top := trend.effects[-1].estimate).p):
        return said
    contrast = claim(measure, top) if top.p < fit.alpha else _("there was no clear difference")
    extremes = rich(
        _("In the highest quartile against the lowest, {claim} ({figures})."),
        claim=contrast,
        figures=figures(measure, top),
    )
    return words.sentences(said, extremes)


def _splines(account: Account) -> Iterator[Association]:
    """Of each refit with a spline. It has a figure and a table, or one uncited block that says why not."""
    citations = iter(account.citations.get("spline", ()))
    for name in account.analysis.effects.with_spline:
        if figure := next(citations, ""):
            basis = account.analysis.for_conclusions(name)
            refit = replace(basis, fit=basis.effects.spline(name).fit)
            cited = joined([figure, next(citations)], pgettext("between clauses", "; "))
            yield Association(refit, name, account.decimals, cited)


def _spline(spline: Association) -> Iterator[Text]:
    if spline.modifiers or not (spline.estimated and spline.p >= 0):
        yield phrases.citing(_("A spline was also fitted for {name}").format(name=spline.noun), spline.figure)
        return
    first, *rest = spline.sentences()
    yield from (phrases.led_by(_("With a spline"), first), *rest)


def _subgroups(account: Account, exposure: Association) -> Iterator[Text]:
    found, fit, data = exposure.analysis.effects.subgroups, exposure.analysis.fit, account.project.data
    if not found:
        return

    def tested(grouping: Grouping) -> Text:
        p = p_clause(grouping.interaction.p if grouping.interaction else math.nan, account.decimals)
        return rich(
            _("{name} (interaction {p})"), name=names.without_question(names.noun(data[grouping.by])), p=p
        )

    made = [each for each in found.groupings if each.interaction and each.interaction.p >= 0]
    differing = [each for each in made if each.interaction and each.interaction.p < fit.alpha]
    for grouping in differing:
        levels = [
            rich(
                pgettext("an estimate in a group", "{figures} in {group}"),
                figures=exposure.in_brackets(level.estimates[0]),
                group=phrases.level(data[grouping.by], level.level),
            )
            for level in grouping.levels
            if not math.isnan(level.estimates[0].value)
        ]
        if len(found.steps) > 1 or not 1 < len(levels) <= MOST_ESTIMATES // 2 or not exposure.is_plain:
            yield rich(_("It differed by {name}."), name=tested(grouping))
        elif not grouping.agrees:
            message = _(
                "It differed by {name}, but the model of that test and the subgroups' own fits rank the"
                " groups differently, so their order is uncertain."
            )
            yield rich(message, name=tested(grouping))
        else:
            yield rich(
                _("It differed by {name}: the {effect} was {estimates}."),
                effect=effect_name(exposure.measure),
                name=tested(grouping),
                estimates=enumeration(levels, Items.CLAUSES),
            )
    if alike := [tested(each) for each in made if each not in differing]:
        yield rich(
            _("There was no clear evidence that it differed by {names}."),
            names=enumeration(alike, Items.ALTERNATIVES),
        )
    if differing and len(made) > 1:
        yield _("These {count} tests were not corrected for multiplicity.").format(count=len(made))
