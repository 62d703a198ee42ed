"""The JSON of a model's effects. Estimates are on the model's own scale."""

from collections.abc import Iterator

from regdesk.analysis.design.coding import Regressor, splines_in
from regdesk.analysis.effects import contrasts
from regdesk.analysis.effects.asked import Effects
from regdesk.analysis.effects.contrasts import Effect, Step
from regdesk.analysis.effects.subgroups import Subgroup
from regdesk.analysis.models.interface import FittedModel
from regdesk.cli.data_json import Json
from regdesk.cli.records_json import statistic_key
from regdesk.data.dataset import number_text
from regdesk.project.terms import Term, columns_of
from regdesk.records.inference import Estimate, JointTest


def effects(found: Effects) -> Json:
    fit, exposure = found.fit, found.fit.spec.exposure
    answer: Json = {"exposure": exposure and str(exposure), "effects_left_out": found.left_out}
    answer["effects"] = [
        _effect(fit, each)
        for name in columns_of(fit.terms)
        if contrasts.modifiers(fit.design, name) or name in found.curved
        for each in contrasts.effects(fit, found.queries, name)
    ]
    answer["trend"] = [_trend(found, name) for name in found.with_trend]
    answer["curves"] = [_curve(found.spline(name), name) for name in found.with_spline]
    means = [found.means(name) for name in found.with_means]
    answer["means"] = [
        {
            "term": each.column,
            "level": _level(fit, each.column, mean.value),
            "n": mean.n,
            **_interval(mean.estimate),
        }
        for each in means
        for mean in each.means
    ]
    answer["differences"] = [
        {
            "term": each.column,
            "level": _level(fit, each.column, pair.later),
            "against": _level(fit, each.column, pair.earlier),
        }
        | _estimate(pair.estimate)
        | {"bonferroni_p": pair.bonferroni}
        for each in means
        for pair in each.differences
    ]
    answer["subgroups"] = list(_groupings(found))
    return answer


def of_coefficient(found: Effects, regressor: Regressor, estimate: Estimate) -> Json:
    """Its effect per the amount asked for, and for a log response as a percentage."""

    def percentage(e: Estimate) -> Json:
        logged = found.fit.design.response_transform == "log" and regressor.term.parts
        return {"percent": _interval(contrasts.as_percentage(e))} if logged else {}

    if not (amount := found.amounts.get(regressor.term)):
        return percentage(estimate)
    per = contrasts.scaled(estimate, amount)
    return percentage(estimate) | {"per": {"unit": amount, **_interval(per), **percentage(per)}}


def of_term(fit: FittedModel, term: Term) -> Json:
    """A spline's knots, and its test against the straight line."""
    if not (splines := splines_in(term)):
        return {}
    test = contrasts.nonlinearity_test(fit, splines[0].column, term)
    return {"knots": fit.design.coding.knots[splines[0]], "nonlinear": test and _test(fit, test)}


def _curve(refit: Effects, name: str) -> Json:
    fit, curve = refit.fit, refit.curve(name)
    return {
        "term": name,
        "knots": curve.knots,
        "reference": curve.reference,
        "overall": _test(fit, curve.overall),
        "nonlinear": curve.nonlinear and _test(fit, curve.nonlinear),
        "effects": [_effect(fit, each) for each in contrasts.effects(fit, refit.queries, name)],
    }


def _test(fit: FittedModel, test: JointTest) -> Json:
    return {"df": test.df, statistic_key(fit.family): test.statistic, "p": test.p}


def _effect(fit: FittedModel, effect: Effect) -> Json:
    at = {name: _value(fit, name, value) for name, value in effect.at.items()}
    return {**_step(fit, effect.step), "at": at, **_estimate(effect.estimate)}


def _trend(found: Effects, name: str) -> Json:
    trend = found.trend(name)
    levels = [{**_step(trend.grouped, each.step), **_estimate(each.estimate)} for each in trend.effects]
    return {"term": name, **_estimate(trend.per_rank), "cuts": trend.cuts, "levels": levels}


def _groupings(found: Effects) -> Iterator[Json]:
    if groups := found.subgroups:
        for grouping in groups.groupings:
            yield {
                "by": grouping.by,
                "interaction_p": grouping.interaction and grouping.interaction.p,
                "from_interaction": grouping.from_interaction,
                "levels": [_subgroup(found.fit, groups.steps, level) for level in grouping.levels],
            }


def _subgroup(fit: FittedModel, steps: tuple[Step, ...], subgroup: Subgroup) -> Json:
    """The plain keys hold the exposure's coefficient, if it has just one."""
    pairs = list(zip(steps, subgroup.estimates, strict=True))
    whole = contrasts.NO_ESTIMATE
    if len(steps) == 1:
        sized = (
            steps[0].shape is not contrasts.Shape.CURVE and steps[0].column not in fit.design.coding.levels
        )
        whole = contrasts.scaled(subgroup.estimates[0], 1 / steps[0].size if sized else 1)
    return {
        "level": subgroup.level,
        "n": subgroup.n,
        "events": subgroup.events,
        **_estimate(whole),
        "effects": [{**_step(fit, step), **_estimate(estimate)} for step, estimate in pairs],
    }


def _step(fit: FittedModel, step: Step) -> Json:
    return {
        "term": step.column,
        "from": _value(fit, step.column, step.start),
        "to": _value(fit, step.column, step.end),
    }


def _value(fit: FittedModel, name: str, value: float) -> str | float:
    return _level(fit, name, value) if name in fit.design.coding.levels else value


def _level(fit: FittedModel, name: str, value: float) -> str:
    levels = fit.design.coding.levels.get(name)
    return levels[int(value)] if levels else number_text(value)


def _interval(e: Estimate) -> Json:
    return {"estimate": e.value, "ci_low": e.low, "ci_high": e.high}


def _estimate(e: Estimate) -> Json:
    return {**_interval(e), "se": e.se, "p": e.p}
