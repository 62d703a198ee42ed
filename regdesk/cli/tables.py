"""The descriptive tables on the command line: their settings from the arguments, and their JSON."""

from argparse import Namespace
from dataclasses import replace
from functools import partial
from typing import Any

from regdesk.analysis.descriptive.choices import cases_of
from regdesk.analysis.descriptive.tables import Described, across, by_group
from regdesk.cli.data_json import Json
from regdesk.data.dataset import Kind
from regdesk.data.names import find_column
from regdesk.data.summary import ColumnSummary
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.specification import Project
from regdesk.project.tables import Shown, TableSpec
from regdesk.records.group_tests import GroupTest


def with_table(project: Project, given: Namespace) -> Project:
    column = partial(find_column, names=project.data.by_name)
    shown: dict[str, Shown] = {}
    for way, texts in ((Shown.MEAN, given.mean), (Shown.MEDIAN, given.median)):
        for name in map(column, texts):
            if project.data[name].kind is not Kind.NUMERIC:
                raise InputError(_("{name} is not numeric, so it has no mean or median.").format(name=name))
            if shown.setdefault(name, way) is not way:
                message = _("{name} is given two values, {first} and {second}. Give one.")
                raise InputError(message.format(name=name, first="--mean", second="--median"))
    table = TableSpec(
        variables=tuple(dict.fromkeys(map(column, given.x))),
        by=column(given.by) if given.by else "",
        response=given.across and column(given.across),
        shown=shown,
        tests=not given.no_tests,
        equal_variance=given.equal_variance,
        smd=given.smd,
    )
    return replace(project, table=table, report=replace(project.report, omitted=("correlation",)))


def answer(project: Project) -> Json:
    """Of the response across each variable if there is one and no groups, and otherwise of Table 1."""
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
