import pytest

from regdesk.data.codebook import names_text, parse_names, split_codes
from regdesk.data.dataset import Kind
from regdesk.data.levels import with_kind
from regdesk.data.readers import read_text
from regdesk.data.unit_names import split_unit, typeset
from regdesk.data.units import label_of, unit_of, with_label, with_unit
from regdesk.errors import InputError


@pytest.mark.parametrize(
    ("name", "label", "unit"),
    [
        ("体重(kg)", "体重", "kg"),
        ("白蛋白（g/L）", "白蛋白", "g/L"),
        ("BMI (kg/m²)", "BMI", "kg/m²"),
        ("WBC(×10^9/L)", "WBC", "×10^9/L"),
        ("PLT(10⁹/L)", "PLT", "10⁹/L"),
        ("年龄(岁)", "年龄", "岁"),
        ("age, years", "age", "years"),
        ("收缩压/mmHg", "收缩压", "mmHg"),
        ("住院时间/d", "住院时间", "d"),
        ("血糖/(mmol·L⁻¹)", "血糖", "mmol·L⁻¹"),
        ("肌酐/μmol/L", "肌酐", "μmol/L"),
        ("eGFR [mL/(min·1.73m²)]", "eGFR", "mL/(min·1.73m²)"),
        ("Lp(a) (mg/dL)", "Lp(a)", "mg/dL"),
        ("体温（℃）", "体温", "℃"),
        ("心率(次/分)", "心率", "次/分"),
        ("HbA1c(%)", "HbA1c", "%"),
        ("FEV1 (L)", "FEV1", "L"),
        ("身高(单位：cm)", "身高", "cm"),
    ],
)
def test_a_unit_is_parted_from_the_name(name, label, unit):
    assert split_unit(name) == (label, unit)


@pytest.mark.parametrize(
    "name",
    [
        "性别(1=男,2=女)",
        "log(x)",
        "log(m)",
        "Column (2)",
        "Column (102)",
        "分期(TNM)",
        "糖尿病(DM)",
        "sex (M/F)",
        "smoker (Y/N)",
        "AST/ALT",
        "N/L",
        "A/G",
        "mg/dL",
        "cigarettes/day",
        "吸烟支数/天",
        "入院(年/月/日)",
        "seen (d/m/y)",
        "Lp(a)",
        "stage (M)",
        "(kg)",
        "age<65",
        "",
    ],
)
def test_other_endings_are_no_units(name):
    assert split_unit(name) == (name, "")


def test_a_stated_label_and_unit_stand_against_the_name():
    column = read_text("体重(kg)\tx\n61\t1\n72\t2\n")["体重(kg)"]
    edited = [column, with_label(column, "Weight"), with_unit(column, "lb"), with_unit(column, "")]
    shown = [(label_of(each), unit_of(each)) for each in edited]
    assert shown == [("体重", "kg"), ("Weight", "kg"), ("体重", "lb"), ("体重(kg)", "")]


def test_a_row_of_units_gives_the_units_and_its_codes_join_the_label():
    data = read_text("age\talb\tsex\nyears\t(g/L)\t1=M, 2=F\n61\t35.5\t1\n45\t41.2\t2\n50\t39\t2\n")
    sex = with_kind(data["sex"], Kind.NUMERIC)
    shown = [(label_of(each), unit_of(each)) for each in (*data.columns, sex)]
    assert shown == [("age", "years"), ("alb", "g/L"), ("sex", ""), ("sex (1=M, 2=F)", "")]


@pytest.mark.parametrize(
    "header",
    ["性别(1=男,2=女)", "性别（男=1，女=2）", "性别(1男2女)", "性别 [1：男；2：女]", "性别(1=男 2=女)"],
)
def test_codes_in_a_header_are_found(header):
    assert split_codes(header) == ("性别", {"1": "男", "2": "女"})


@pytest.mark.parametrize("header", ["Column (2)", "age (n=120)", "dose (5mg)", "ratio (1:2)", "分期(TNM)"])
def test_other_brackets_hold_no_codes(header):
    assert split_codes(header) == (header, {})


def test_level_names_read_back_from_their_text():
    names = {"0": "<45", "1": ">=45, <60", "2": 'a "b"', "x=y": "R&D", "10": "1:2"}
    assert dict(parse_names(names_text(names))) == names
    assert parse_names("0 = No, never，1 = Yes;") == [("0", "No, never"), ("1", "Yes")]
    with pytest.raises(InputError, match="code=name"):
        parse_names("No, Yes")


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        *((each, "×10⁹/L") for each in ("10^9/L", "x10^9/L", "×10*9/L", "10E9/L", "109/L", "10⁹/L")),
        ("1012/L", "×10¹²/L"),
        ("kg/m2", "kg/m²"),
        ("mL/min/1.73m^2", "mL/min/1.73m²"),
        ("ug/m3", "μg/m³"),
        ("mg·L-1", "mg·L⁻¹"),
        *((each, each) for each in ("cmH2O", "U/L", "g/100mL", "/1000d", "100/mL", "mg/24h", "usd", "HbA1c")),
    ],
)
def test_a_unit_is_typeset(typed, printed):
    assert typeset(typed) == printed
