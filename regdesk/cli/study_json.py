"""The JSON of a command that fits or selects, with the models that stand beside its own."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from regdesk.analysis.comparison import Comparison, compare, nested_test
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.study import Runner, Study
from regdesk.cli import model_json, selection_json
from regdesk.cli.data_json import Json
from regdesk.cli.nomogram_json import nomogram
from regdesk.cli.performance_json import compared_performance, performance_json
from regdesk.cli.records_json import joint_test, statistic_key
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.specification import Aim, Method, Model


def answer(study: Study, model: Model, runner: Runner, with_cases: bool, every_model: bool) -> Json:
    def described(analysis: Analysis) -> Json:
        peers = [
            analysis if peer.id == analysis.model.id else study.analysis(peer)
            for peer in study.project.peers(model)
        ]
        compared = _compared(compare(peers), analysis) if len(peers) > 1 else {}
        return model_json.fit(analysis, with_cases) | _prediction(analysis) | compared

    analysis = study.analysis(model)
    if analysis.selection is None:
        found = described(analysis)
    elif analysis.selection.spec.method is Method.COMPARE:
        found = selection_json.comparison(analysis, runner.by_method(analysis), described)
    else:
        found = selection_json.one_method(analysis, described)
    if analysis.selection:
        full = {"full_model": _full_model(analysis)}
        found |= full
        for method in found.get("methods", ()):
            method |= full
    return found | ({"models": list(_models(study))} if every_model and len(study.project.models) > 1 else {})


def _prediction(analysis: Analysis) -> Json:
    if analysis.project.aim is not Aim.PREDICT:
        return {}
    return {"nomogram": nomogram(analysis), "performance": performance_json(analysis)}


def _full_model(analysis: Analysis) -> Json | None:
    """Its tests take refits, which can fail where those of the selected model do not."""
    with suppress(InputError):
        if analysis.full_model:
            return model_json.fit(analysis.full_model, with_cases=False)
    return None


def _models(study: Study) -> Iterator[Json]:
    for model in study.project.models:
        name, outcome = study.project.name_of(model), study.outcomes.get(model.id)
        if outcome is None or isinstance(outcome, InputError):
            yield {"name": name, "error": str(outcome or _("Choose a response and predictors first."))}
        else:
            yield {"name": name, **model_json.fit(outcome, with_cases=False), **_prediction(outcome)}


def _compared(comparison: Comparison, current: Analysis) -> Json:
    blocks: list[Json] = []
    for each, fit, step in zip(comparison.analyses, comparison.fits, comparison.steps, strict=True):
        block = {
            "terms": [*map(str, fit.design.terms)],
            "n": fit.n,
            "coefficients": model_json.coefficients(replace(each.effects, fit=fit), {}),
        }
        block |= model_json.scores(fit.scores)
        change = step and {"df": step.df, statistic_key(fit.family): step.statistic, "p": step.p}
        if change and "r2" in block:
            change["r2"] = fit.scores.r2 - blocks[-1]["r2"]
        blocks.append(block | {"change": change})
    found: Json = {"blocks": blocks}
    if current.project.aim is Aim.PREDICT:
        found["compared_performance"] = compared_performance(comparison, current)
    if len(blocks) > 2:
        return found
    # With one other model, `pinned` is that one, and its test is never HC3.
    fits = comparison.fits[:: 1 if comparison.analyses[1] is current else -1]
    test = nested_test(*(fit.with_ordinary_errors() for fit in fits))
    pinned, own = ({"terms": [*map(str, fit.design.terms)], **model_json.scores(fit.scores)} for fit in fits)
    sides = {
        "n": comparison.n,
        "pinned": pinned,
        "current": own,
        "test": test and joint_test(test, current.fit.family),
    }
    return found | {"pinned": sides}
