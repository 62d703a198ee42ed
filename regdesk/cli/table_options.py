"""The options of the descriptive tables."""

from argparse import Namespace
from dataclasses import replace
from functools import partial

from regdesk.data.dataset import Kind
from regdesk.data.names import find_column
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.specification import Project
from regdesk.project.tables import Shown, TableSpec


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
