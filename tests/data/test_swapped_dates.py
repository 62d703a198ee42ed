"""Dates that Excel half swapped, where the years are short or some dates were entered properly."""

import datetime

import pytest

from tests.data.test_dates import DATES, DAYS, ORIGIN, answered, days, questions, typed


def half_swapped(form):
    return [d.replace(day=d.month, month=d.day) if d.day <= 12 else d.strftime(form) for d in DATES]


@pytest.mark.parametrize(("form", "order"), [("%d/%m/%y", "dmy"), ("%d-%m-%y", "dmy"), ("%m/%d/%y", "mdy")])
def test_two_digit_years_are_restored_by_an_answer_that_says_so(form, order):
    project = typed(half_swapped(form))
    assert "swap" in questions(project)[0].answers[0].label
    assert days(answered(project, f"seen={order}")) == DAYS


def test_they_can_be_kept_as_they_are():
    project = typed(half_swapped("%m/%d/%y"))
    assert days(answered(project, "seen=ymd")) == days(project)


@pytest.mark.parametrize("count", [0, 7, 18])
def test_dates_that_were_entered_properly_do_not_silence_the_question(count):
    proper = [datetime.date(2020, 3, 13 + day) for day in range(count)]
    project = typed([*half_swapped("%d/%m/%Y"), *proper])
    assert ("entered properly" in questions(project)[0].text) is bool(count)
    assert days(answered(project, "seen=dmy")) == [*DAYS, *((date - ORIGIN).days for date in proper)]


@pytest.mark.parametrize(("form", "order"), [("%d/%m/%y", "dmy"), ("%y/%m/%d", "ymd")])
def test_sound_dates_beside_short_texts_are_left_alone(form, order):
    project = typed(date.strftime(form) if row % 2 else date for row, date in enumerate(DATES))
    assert days(answered(project, f"seen={order}")) == DAYS
