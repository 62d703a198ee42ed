from dataclasses import replace

import pytest

from regdesk import i18n
from regdesk.analysis.prediction.times import times_of
from regdesk.cli.performance_json import performance_json
from regdesk.project.specification import Aim
from regdesk.report import names
from regdesk.report.prediction import nomogram
from tests.english import texts_in
from tests.prediction_models import LIVERS, VETERANS
from tests.projects import analyse, column, project, tab

LIVERS = LIVERS.assign(status=LIVERS.status.eq("death") * 1)


def predicting(table, name, days, aim=Aim.PREDICT, **settings):
    made = project(table.assign(**{name: table.time / days}), f"{name} ~ age", status="status", **settings)
    return replace(made, aim=aim)


@pytest.mark.parametrize(
    "table, name, days, times",
    [
        (LIVERS, "followup_days", 1, (365, 1095, 1825)),
        (LIVERS, "生存时间(月)", 30.4, (12, 36, 60)),
        (LIVERS, "OS (yr)", 365, (1, 3, 5)),
        (LIVERS[LIVERS.time > 400].reset_index(), "随访年数", 365, (3, 5, 10)),
        (VETERANS, "days", 1, (90, 180, 365)),
        (VETERANS, "t (weeks)", 7, (12, 24, 52)),
        (LIVERS, "followup", 1, ()),
        (LIVERS, "days_in_5_years", 1, ()),
    ],
)
def test_the_default_times_are_usual_ones_that_the_follow_up_bears(table, name, days, times):
    assert times_of(analyse(predicting(table, name, days))) == times


def test_the_users_times_and_the_aim_of_explaining_are_left_alone():
    assert times_of(analyse(predicting(LIVERS, "days", 1, times=(100,)))) == (100,)
    assert times_of(analyse(predicting(LIVERS, "days", 1, Aim.EXPLAIN))) == ()


def test_every_part_has_the_same_times():
    made = predicting(LIVERS, "months", 30.4, points=({"age": "50"},))
    analysis = analyse(made)
    (figure,) = nomogram.figure(analysis)
    assert [each.name.replace("\u00a0", " ") for each in figure.marks][-3:] == [
        "Survival at 1 year",
        "Survival at 3 years",
        "Survival at 5 years",
    ]
    assert [each["time"] for each in performance_json(analysis)["apparent"]["times"]] == [12, 36, 60]
    assert "months = 36" in texts_in(tab("intervals", made).blocks)
    assert {"12", "36", "60"} <= set(texts_in(tab("survival", made).blocks))


@pytest.mark.parametrize("name", ["生存时间(月)", "os_months", "随访月数"])
def test_a_duration_is_in_the_readers_words(name):
    assert names.duration(column(name, [1.0]), 14) == "14\u00a0months"
    with i18n.language("zh_CN"):
        assert names.duration(column(name, [1.0]), 14) == names.with_unit("14", "月") == "14个月"
