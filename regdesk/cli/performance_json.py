"""The JSON of a prediction model's performance."""

from regdesk.analysis.comparison import Comparison
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.prediction.assessment import Validated, assessment_of
from regdesk.analysis.prediction.cohorts import Cohort
from regdesk.analysis.prediction.comparison import Contest, side_by_side
from regdesk.analysis.prediction.risk_groups import RiskGroups, risk_groups
from regdesk.cli.data_json import Json
from regdesk.cli.records_json import measured
from regdesk.records.performance import Metric, Performance

_OVERALL = Metric.R2, Metric.RMSE, Metric.SLOPE, Metric.INTERCEPT
_AT_CUTOFF = Metric.SENSITIVITY, Metric.SPECIFICITY, Metric.PPV, Metric.NPV


def performance_json(analysis: Analysis) -> Json:
    """The model's performance in its own cases, corrected, and in the validation rows.

    Raises InputError if rows were set aside that cannot validate the model.
    """
    found = assessment_of(analysis)
    if found.problem:
        raise found.problem
    groups = risk_groups(found, analysis.model.queries.risk_groups)
    counts = ("resamples", "failed", "separated", "lost_level", "empty")
    return {
        "apparent": _performance(found.apparent),
        "corrected": found.corrected and _performance(found.corrected),
        "validation": found.validated and _validation(found.validated),
        "bootstrap": found.optimism and {name: getattr(found.optimism, name) for name in counts},
        "risk_groups": groups and _risk_groups(groups),
    }


def compared_performance(comparison: Comparison, current: Analysis) -> Json:
    """The performance of the models side by side, in their order, on the cases that they share."""
    found = side_by_side(comparison, current)
    return {
        "apparent": _contest(found.apparent),
        "corrected": {"models": [each and _performance(each) for each in found.corrected]},
        "validation": found.validation and _contest(found.validation),
    }


def _contest(contest: Contest) -> Json:
    """A difference is that of model b less model a, which count from 1."""
    times = contest.performances[0].grid.times.tolist()
    differences = [
        {
            "a": a + 1,
            "b": b + 1,
            "measure": metric.value,
            "time": times[place] if times and metric is Metric.AUC else None,
        }
        | {"difference": test.value, "ci_low": test.low, "ci_high": test.high, "p": test.p}
        for (a, b), by_metric in contest.differences.items()
        for metric, tests in by_metric.items()
        for place, test in enumerate(tests)
    ]
    return {"models": [*map(_performance, contest.performances)], "differences": differences}


def _risk_groups(groups: RiskGroups) -> Json:
    def described(cohort: Cohort | None) -> list[Json] | None:
        if not (own := cohort and groups.of(cohort)):
            return None
        columns = own.n, own.events, own.predicted[:, groups.place], own.observed[:, groups.place, 0]
        return [
            dict(zip(("n", "events", "expected", "observed"), row, strict=True))
            for row in zip(*columns, strict=True)
        ]

    found = groups.assessment
    return {
        "time": groups.time,
        "cuts": groups.cuts,
        "points": groups.points,
        "development": described(found.development),
        "validation": described(found.validated.cohort if found.validated else None),
    }


def _validation(found: Validated) -> Json:
    mismatch = found.mismatch
    new = [
        {"column": name, "level": level, "n": count}
        for name, counts in mismatch.new.items()
        for level, count in counts.items()
    ]
    absent = [{"column": name, "level": each} for name, levels in mismatch.absent.items() for each in levels]
    return _performance(found.performance) | {
        "incomplete": found.aside.use.incomplete,
        "unpredicted": mismatch.unpredicted,
        "new_levels": new,
        "absent_levels": absent,
        "few_events": found.is_small,
    }


def _performance(found: Performance) -> Json:
    answer: Json = {"n": found.n} | ({} if found.events is None else {"events": found.events})
    answer |= _numbers(found, _OVERALL)
    if Metric.CONCORDANCE in found.metrics:
        times = [
            {"time": time} | _risks(found, place) for place, time in enumerate(found.grid.times.tolist())
        ]
        return answer | {"concordance": measured(found.of(Metric.CONCORDANCE)), "times": times}
    if found.rocs:
        answer |= _risks(found, 0) | {"cutoff": found.grid.cutoff} | _numbers(found, _AT_CUTOFF, 0)
    return answer


def _risks(found: Performance, time: int) -> Json:
    benefits, treating_all = [], found.treating_all(time)
    for place, threshold in enumerate(found.grid.stated):
        own = found.of(Metric.NET_BENEFIT, time, place)
        model = {"model": own.estimate, "ci_low": own.low, "ci_high": own.high}
        benefits.append({"threshold": threshold, **model, "all": treating_all[place]})
    return {
        "auc": measured(found.of(Metric.AUC, time)),
        **_numbers(found, (Metric.BRIER, Metric.OBSERVED), time),
        "expected": found.of(Metric.EXPECTED, time).estimate,
        "net_benefit": benefits,
    }


def _numbers(found: Performance, metrics: tuple[Metric, ...], *place: int) -> Json:
    """Each that it has, with its limits beside it."""
    answer: Json = {}
    for metric in filter(found.metrics.__contains__, metrics):
        own = found.of(metric, *place)
        answer |= {metric.value: own.estimate, f"{metric}_ci": [own.low, own.high]}
    return answer
