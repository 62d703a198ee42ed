"""What the JSON of a likelihood model has besides that of every model."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from regdesk.analysis.model_analysis import Analysis, AnalysisOf, CoxAnalysis, LogisticAnalysis
from regdesk.analysis.models.counts import CountModel
from regdesk.analysis.models.cox import CoxModel
from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.analysis.models.logistic import LogisticModel
from regdesk.analysis.predictions import Predictions
from regdesk.analysis.survival import observed_survival, predicted_survival, stated_times
from regdesk.cli.cases_json import likelihood_cases
from regdesk.cli.data_json import Json
from regdesk.records.inference import Check, Estimate, JointTest
from regdesk.records.performance import Concordance


def fit(analysis: Analysis, with_cases: bool) -> Json:
    model = analysis.fit
    assert isinstance(model, LikelihoodModel)
    answer: Json = {
        "events": model.events,
        "deviance": model.scores.deviance,
        "null_deviance": model.null_deviance,
        "overall": _test(model.overall),
    }
    answer |= model.measures
    if levels := model.design.outcome.events:
        answer |= {"event": ", ".join(levels), "event_levels": levels}
    if model.concordance:
        answer[model.family.performance] = _concordance(model.concordance)
    answer |= {"cases": likelihood_cases(model)} if with_cases else {}
    return answer | (own(analysis) if (own := _OWN.get(type(model))) else {})


def estimate(e: Estimate) -> Json:
    with np.errstate(over="ignore"):
        ratio, low, high = np.exp([e.value, e.low, e.high])
    answer = {"estimate": e.value, "se": e.se, "z": e.statistic, "p": e.p, "ci_low": e.low, "ci_high": e.high}
    return answer | {"ratio": ratio, "ratio_low": low, "ratio_high": high}


def survival(analysis: Analysis, found: Predictions) -> dict[str, Any] | None:
    """For a Cox model, each case's survival at the stated times."""
    if not isinstance(analysis.fit, CoxModel):
        return None
    times = stated_times(cast(CoxAnalysis, analysis))
    cases = predicted_survival(analysis.fit, found.values, len(found.rows), times).transpose(1, 2, 0).tolist()
    return {
        "survival": [
            [
                {"time": t, "fit": s, "low": low, "high": high}
                for t, (s, low, high) in zip(times, case, strict=True)
            ]
            for case in cases
        ]
    }


def _count(analysis: AnalysisOf[CountModel]) -> Json:
    model = analysis.fit
    return {
        "person_time": model.spec.roles.get("person_time"),
        "checks": {"overdispersion": _test(model.overdispersion)},
    }


def _logistic(analysis: LogisticAnalysis) -> Json:
    model = analysis.fit
    table = model.classification(analysis.model.queries.cutoff)
    return {
        "firth": model.firth,
        "classification": {
            "cutoff": table.cutoff,
            "sensitivity": table.sensitivity,
            "specificity": table.specificity,
        },
        "checks": {"hosmer_lemeshow": _test(model.calibration.hosmer_lemeshow)},
    }


def _cox(analysis: CoxAnalysis) -> Json:
    model, observed = analysis.fit, observed_survival(analysis)
    by_term = [
        {"term": str(term), **_test(test)} for term, test in model.proportional_hazards_by_term.items()
    ]
    groups = [
        {"level": level if observed.by else None, "n": each.n, "events": each.events, "median": each.median}
        | {"median_low": each.median_low, "median_high": each.median_high}
        for level, each in observed.groups.items()
    ]
    return {
        "status": model.spec.roles["status"],
        "ties": model.spec.ties,
        "checks": {"proportional_hazards": _test(model.proportional_hazards) | {"terms": by_term}},
        "kaplan_meier": {"by": observed.by, "groups": groups, "log_rank": _test(observed.log_rank)},
    }


# What only one kind of model has.
_OWN: dict[type, Callable[[AnalysisOf[Any]], Json]] = {
    LogisticModel: _logistic,
    CountModel: _count,
    CoxModel: _cox,
}


def _test(test: JointTest | Check) -> Json:
    return {"chi2": test.statistic, "df": test.df, "p": test.p}


def _concordance(found: Concordance) -> Json:
    return {"estimate": found.estimate, "se": found.se, "ci_low": found.low, "ci_high": found.high}
