"""The JSON of the descriptive tables."""

from typing import Any

from regdesk.analysis.descriptive.choices import cases_of
from regdesk.analysis.descriptive.tables import Described, across, by_group
from regdesk.cli.data_json import Json
from regdesk.data.summary import ColumnSummary
from regdesk.project.specification import Project
from regdesk.records.group_tests import GroupTest


def answer(project: Project) -> Json:
    """The response across each variable if there is one and no groups, and otherwise Table 1."""
    cases, table = cases_of(project), project.table
    if table.response and not table.by:
        found = across(project, cases, table.response)
        return {
            "groups": [{"level": None, "n": found.response.overall.n}],
            "variables": [_variable(each, each.levels) for each in found.variables],
        }
    grouped = by_group(project, cases)
    groups: dict[Any, int] = dict(grouped.groups) or {None: grouped.n}
    return {
        "groups": [{"level": level, "n": n} for level, n in groups.items()],
        "variables": [
            _variable(each, tuple(groups)) | {"overall": _summary(each.overall)} for each in grouped.variables
        ],
    }


def _variable(found: Described, levels: tuple[str | None, ...]) -> Json:
    return {
        "name": found.column.name,
        "shown": found.shown,
        "missing": found.overall.missing,
        "smd": found.smd,
        "test": found.test and _test(found.test),
        "groups": [
            {"level": level} | _summary(each) for level, each in zip(levels, found.groups, strict=True)
        ],
    }


def _summary(summary: ColumnSummary) -> Json:
    numbers = {key: getattr(summary, key) for key in ("n", "mean", "sd", "q1", "median", "q3")}
    return numbers | {"counts": [{"level": level, "n": n} for level, n in summary.levels]}


def _test(test: GroupTest) -> Json:
    df = test.df[0] if len(test.df) == 1 else test.df or None
    return {
        "name": test.name,
        "statistic": test.statistic,
        "df": df,
        "p": test.p,
        "r": test.r,
        "draws": test.draws,
    }
