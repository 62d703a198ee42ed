"""The JSON of a survival time's design and of its observed curves."""

from collections.abc import Iterable

from regdesk.analysis.design.building import Design
from regdesk.analysis.observed_survival import Group, ObservedSurvival
from regdesk.arrays import Floats
from regdesk.cli.data_json import Json
from regdesk.cli.records_json import chi2_test


def follow_up(design: Design) -> Json:
    spec = design.spec
    return {
        "status": spec.roles["status"],
        "competing_levels": design.competing_levels,
        "competing_events": design.competing_count,
        "entry": spec.roles.get("entry"),
        "subject": design.observed.subject,
        "intervals": design.n,
        "strata": spec.strata,
        "starts": dict(spec.starts),
    }


def observed(found: ObservedSurvival) -> Json:
    """The Kaplan–Meier curves and the cumulative incidences, of which one kind is null."""
    groups = [
        {"level": level if found.by else None} | _group(found, each) for level, each in found.groups.items()
    ]
    pairs = [
        {"a": each.first, "b": each.second, **chi2_test(each.test), "bonferroni": each.bonferroni}
        for each in found.pairs
    ]
    curves = {"by": found.by, "groups": groups, "pairwise": pairs}
    test = None if found.test_is_refused else chi2_test(found.test)
    if found.is_incidence:
        return {"kaplan_meier": None, "cumulative_incidence": curves | {"gray": test}}
    return {"kaplan_meier": curves | {"log_rank": test}, "cumulative_incidence": None}


def with_limits(key: str, labels: Iterable[object], values: Floats) -> list[Json]:
    """An entry for each label, with its estimate and limits.

    `values` has rows of the estimates and of their two limits, and a column for each label.
    """
    return [
        {key: label, "fit": fit, "low": low, "high": high}
        for label, (fit, low, high) in zip(labels, values.T.tolist(), strict=True)
    ]


def _group(found: ObservedSurvival, group: Group) -> Json:
    at = with_limits("time", found.times.tolist(), group.curve.at(found.times))
    at = [
        each | {"at_risk": count} for each, count in zip(at, group.at_risk(found.times).tolist(), strict=True)
    ]
    answer = {"n": group.n, "events": group.events, "at": at}
    if found.is_incidence:
        return answer | {"competing_events": group.competing}
    return answer | dict(zip(("median", "median_low", "median_high"), group.curve.median, strict=True))
