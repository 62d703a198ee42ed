from dataclasses import replace

import pytest

from regdesk.document.figure import Figure
from regdesk.project.examples import EXAMPLES
from regdesk.project.specification import Queries
from tests.projects import example
from tests.report.test_sections import shown


def with_times(key, times):
    project = next(each for each in EXAMPLES if each.key == key).load()
    return replace(project, models=(replace(project.models[0], queries=Queries(times=times)),))


@pytest.mark.parametrize("key", ["veteran", "pbc"])
def test_the_ticks_and_the_numbers_at_risk_are_at_the_stated_times_within_the_follow_up(key):
    project, time = with_times(key, (365, 180, 730, 99_999)), example(key).time
    curves, at_risk = shown("survival", project, Figure)[0].plots
    later = {"veteran": (), "pbc": (2000, 3000, 4000)}[key]
    assert curves.x.ticks == at_risk.x.ticks == (0, 180, 365, 730, *later)
    totals = sum(mark.at(curves.x.ticks) for mark in at_risk.marks).tolist()
    assert totals == [(time >= tick).sum() for tick in curves.x.ticks]
    assert shown("intervals", project, Figure)[0].plots[0].x.ticks == curves.x.ticks


def test_with_no_stated_times_the_ticks_are_round():
    assert shown("survival", with_times("veteran", ()), Figure)[0].plots[0].x.ticks == (0, 200, 400, 600, 800)
