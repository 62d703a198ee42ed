from dataclasses import replace

import pytest

from regdesk.data.edits import with_counts
from regdesk.data.outcomes import is_binary, plain_event, status_columns
from tests.projects import column, dataset


@pytest.mark.parametrize(
    ("values", "event"),
    [
        ([0, 1], "1"),
        (["No", "Yes"], "Yes"),
        (["N", "Y"], "Y"),
        (["FALSE", "TRUE"], "TRUE"),
        (["alive", "dead"], "dead"),
        (["censored", "died"], "died"),
        (["no relapse", "relapse"], "relapse"),
        (["否", "是"], "是"),
        (["无", "有"], "有"),
        (["阴性", "阳性"], "阳性"),
        (["存活", "死亡"], "死亡"),
        (["未复发", "复发"], "复发"),
        ([1, 2], None),
        (["male", "female"], None),
        (["yes", "unknown"], None),
        ([0, 1, 2], None),
    ],
)
def test_only_a_plain_pair_has_an_event_unasked(values, event):
    assert plain_event(column("y", values * 10)) == event


def test_labels_count_before_the_numbers_behind_them():
    coded = column("y", [0, 1] * 10)
    assert plain_event(replace(coded, labels={"0": "死亡", "1": "存活"})) == "死亡"
    assert plain_event(replace(coded, labels={"0": "low", "1": "high"})) == "high"
    assert plain_event(replace(coded, labels={"0": "transplant", "1": "censored"})) is None


@pytest.mark.parametrize("name", ["censored", "CNSR", "is_alive", "是否删失", "是否存活"])
def test_a_status_named_after_censoring_is_not_taken_at_its_one(name):
    assert plain_event(column(name, [0, 1] * 10), status=True) is None
    assert plain_event(column(name, ["no", "yes"] * 10), status=True) is None
    assert plain_event(column(name, ["alive", "dead"] * 10), status=True) == "dead"


def test_two_other_numbers_are_codes_only_from_ten_rows():
    tables = [dataset({"y": values}) for values in ([3, 5] * 4, [3, 5] * 5, [0, 1] * 2)]
    tables.append(with_counts(dataset({"y": [3, 5] * 2, "f": [1, 2, 3, 4]}), "f"))
    assert [is_binary(data["y"], data) for data in tables] == [False, True, True, True]


@pytest.mark.parametrize(
    ("time", "status", "found"),
    [
        ("time", "status", True),
        ("futime", "fustat", True),
        ("OS.time", "OS", True),
        ("Survival (months)", "Vital status", True),
        ("days_to_death", "event", True),
        ("follow-up years", "died", True),
        ("生存时间（月）", "生存状态", True),
        ("随访月数", "是否死亡", True),
        ("时间", "结局", True),
        ("reaction time", "status", False),
        ("手术时间", "死亡", False),
        ("time", "marital status", False),
        ("weight", "status", False),
    ],
)
def test_a_follow_up_time_is_known_by_its_name_and_its_status(time, status, found):
    data = dataset({time: range(20), status: [0, 1] * 10})
    assert status_columns(time, data) == [status] * found


def test_the_status_of_the_same_endpoint_comes_first():
    data = dataset({"PFS months": range(20), "OS status": [0, 1] * 10, "PFS status": [0, 1] * 10})
    assert status_columns("PFS months", data) == ["PFS status", "OS status"]
