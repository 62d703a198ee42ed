"""Questions about blanks and dates, answered and changed in the window."""

import datetime

from regdesk.data.dataset import Blank, DateOrder
from regdesk.project.storage.file import load, save
from tests.projects import example


def test_blanks_are_asked_about_and_the_answer_is_saved(user, write_csv, tmp_path):
    table = example("birthwt")
    user.open(write_csv("a.csv", {"low": table.low.map({0: "", 1: "1"}), "smoke": table.smoke}))
    user.choose("Response (Y)", "low")
    user.add("smoke")
    assert "does that mean no, or unknown?" in user.read("summary")
    user.click("No")
    assert "2.022" in user.read("summary")  # (30/44)/(29/86)
    save(user.project, tmp_path / "a.regdesk")
    assert load(tmp_path / "a.regdesk").data["low"].blank is Blank.NO


def test_the_order_of_dates_is_asked_where_they_are_first_used(user, write_csv):
    starts = [datetime.date(2019, 3, 1) + datetime.timedelta(9 * n) for n in range(20)]
    ends = [start + datetime.timedelta(n) for n, start in enumerate(starts)]
    user.open(
        write_csv(
            "a.csv",
            {name: [f"{d:%d.%m.%y}" for d in dates] for name, dates in {"a": starts, "b": ends}.items()},
        )
    )
    user.click("New variable…")
    user.click_item(user.dialog.forms, "Time between dates")
    for _column in "ab":
        assert "in which order" in user.settled_dialog().message.text()
        user.click("Day, month, year")
    user.settled_dialog()
    user.answer("OK")
    assert user.project.data["Days"].values.tolist() == list(range(20))
    assert user.project.data["b"].date_order is DateOrder.DMY
