"""Dates as people type them, and as Excel leaves them, against the dates behind the cells."""

import datetime
import random

import openpyxl
import pytest

from regdesk.analysis.questions import require_answers
from regdesk.analysis.value_questions import require_settled_dates
from regdesk.data.dataset import DateOrder
from regdesk.data.readers import read, read_text
from regdesk.data.sorting import sorted_rows
from regdesk.errors import InputError
from regdesk.project.edits.cleaning_edits import set_date_order
from regdesk.project.edits.formula_edits import add_variable
from regdesk.project.specification import Project
from regdesk.questions import Unanswered

ORIGIN = datetime.date(2019, 1, 1)
DAYS = random.Random(0).sample(range(900), 60)
DATES = [ORIGIN + datetime.timedelta(days) for days in DAYS]


def typed(cells):
    return Project(read_text("seen\tx\n" + "".join(f"{cell}\t1.5\n" for cell in cells)))


def days(project):
    return add_variable(project, "days", 'days("2019-01-01", seen)').data["days"].values.tolist()


def questions(project):
    try:
        require_answers(project, ["seen"])
    except Unanswered as open_:
        return open_.questions
    return ()


def answered(project, argument):
    (question,) = questions(project)
    project = next(answer for answer in question.answers if argument in answer.arguments).edit(project)
    assert not questions(project)
    return project


@pytest.mark.parametrize(
    "form",
    ["%d-%b-%y", "%d%b%y", "%b %d, %y", "%m/%d/%y", "%y年%m月%d日", "%d/%m/%Y", "%m.%d.%Y", "%m/%d/%y 8:30"],
)
def test_a_plain_order_is_read_unasked(form):
    project = typed(date.strftime(form) for date in DATES)
    assert (days(project), questions(project)) == (DAYS, ())


def test_a_two_digit_year_is_the_latest_that_is_not_in_the_future():
    now = datetime.date.today().year
    years = [now, now - 99, 1965]
    expected = [(datetime.date(year, 1, 20) - ORIGIN).days for year in years]
    assert days(typed(f"20-Jan-{year % 100:02}" for year in years)) == expected


@pytest.mark.parametrize(("form", "order"), [("%d.%m.%y", "dmy"), ("%y/%m/%d", "ymd"), ("%d-%m-%y", "dmy")])
def test_an_open_order_is_asked_about_once(form, order):
    project = typed(date.strftime(form) for date in DATES)
    with pytest.raises(InputError, match="order"):
        days(project)
    assert days(answered(project, f"seen={order}")) == DAYS


def test_one_slip_does_not_put_the_year_first():
    assert questions(typed([*(date.strftime("%d/%m/%y") for date in DATES), "32/03/19"]))


def test_a_four_digit_year_leaves_only_the_day_and_the_month_open():
    (question,) = questions(typed(["01/02/2019", "01/03/2019", "01/04/2019"]))
    assert [answer.arguments[1] for answer in question.answers] == ["seen=dmy", "seen=mdy"]


def test_serial_numbers_among_dates_are_dates():
    forms = (str, lambda d: d.strftime("%Y%m%d"), lambda d: (d - datetime.date(1899, 12, 30)).days)
    assert days(typed(forms[row % 3](date) for row, date in enumerate(DATES))) == DAYS


def test_a_measurement_with_one_cell_that_excel_took_for_a_date_stays_a_measurement():
    assert len(typed([*range(20_000, 20_060), "2019-03-04"]).data["seen"].strays) == 1


@pytest.mark.parametrize(("form", "order"), [("%d/%m/%Y", "dmy"), ("%m/%d/%Y", "mdy")])
def test_dates_that_excel_half_swapped_are_asked_about_and_restored(tmp_path, form, order):
    book = openpyxl.Workbook()
    book.active.append(["seen", "x"])
    for date in DATES:
        book.active.append(
            [date.replace(day=date.month, month=date.day) if date.day <= 12 else date.strftime(form), 1]
        )
    book.save(tmp_path / "a.xlsx")
    project = Project(read(tmp_path / "a.xlsx"))
    assert days(answered(project, f"seen={order}")) == DAYS
    assert days(answered(project, "seen=ymd")) == days(project) != DAYS


def test_two_spellings_of_sound_dates_raise_no_question():
    assert not questions(
        typed(d.strftime("%d/%m/%Y" if row % 2 else "%Y-%m-%d") for row, d in enumerate(DATES))
    )


@pytest.mark.parametrize(
    "far",
    [["2202-05-07"], ["2002-05-07"], ["1900-01-01"], ["9999-12-31"] * 100, ["2202-05-07", "1899-12-30"]],
)
def test_a_far_date_is_asked_about_as_a_missing_code_is(far):
    project = typed([*DATES, *far])
    assert far[0] in questions(project)[0].text
    assert answered(project, "--missing").data["seen"].missing.sum() == len(far)
    assert not answered(project, "--real").data["seen"].missing.any()


def test_dates_of_birth_and_a_long_tail_raise_no_question():
    draw = random.Random(1)
    for size in (3, 10, 30, 300):
        assert not questions(
            typed(ORIGIN - datetime.timedelta(draw.gauss(22_000, 4_000)) for _ in range(size))
        )
        assert not questions(
            typed(ORIGIN + datetime.timedelta(draw.expovariate(1 / 300)) for _ in range(size))
        )


def test_dates_sort_by_the_calendar():
    column = typed(date.strftime("%d/%m/%Y") for date in DATES).data["seen"]
    assert [DAYS[row] for row in sorted_rows(column)] == sorted(DAYS)


def test_numbers_that_a_formula_takes_for_dates_are_asked_about():
    project = typed(43466 + days for days in DAYS)
    with pytest.raises(Unanswered, match=str(DATES[0])) as open_:
        require_settled_dates(project, 'days("2019-01-01", seen)')
    assert days(open_.value.questions[0].answers[0].edit(project)) == DAYS


@pytest.mark.parametrize(("order", "form"), [("dmy", "%d%m%Y"), ("mdy", "%m%d%y"), ("ymd", "%y%m%d")])
def test_bare_digits_can_be_the_day_from_which_days_are_counted(order, form):
    dates = [datetime.date(1969, 12, 31), datetime.date(1970, 1, 1), datetime.date(1970, 1, 2)]
    project = set_date_order(typed(date.strftime(form) for date in dates), "seen", DateOrder(order))
    assert days(project) == [(date - ORIGIN).days for date in dates]
