"""Formulas against an evaluation of one row at a time, in plain Python, where None is a gap."""

import datetime
import math
import operator
import random
import tracemalloc
import warnings
from decimal import ROUND_HALF_UP, Decimal

import numpy as np
import pytest

from regdesk.data.dataset import Kind
from regdesk.data.formulas.functions import FUNCTIONS
from regdesk.data.formulas.rewriting import printed, renamed
from regdesk.data.formulas.syntax import MAX_LENGTH, MAX_NESTING, FormulaError, name_literal, text_literal
from regdesk.data.inclusion import include
from regdesk.data.readers import read_text
from regdesk.errors import InputError
from regdesk.project.edits import data_edits
from regdesk.project.edits.formula_edits import add_variable, set_counts, set_rules
from regdesk.project.specification import Project

NUMERIC = ("a", "age<65", "年龄", "#x_1 $")
LEVELS = ("R&D", 'say "no"', "男")
RELATIONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "≤": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
UNARY = {
    "-": operator.neg,
    "abs": abs,
    "log": math.log,
    "log10": math.log10,
    "log2": math.log2,
    "sqrt": math.sqrt,
    "floor": math.floor,
    "round": lambda x: float(Decimal(f"{x:.15g}").to_integral_value(ROUND_HALF_UP)),
}
BINARY = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
MANY = {"sum": lambda *x: sum(x), "mean": lambda *x: sum(x) / len(x), "min": min, "max": max}


def project_of(columns):
    """Typed into the table, cell by cell."""
    cells = [["" if x is None else str(x) for x in values] for values in columns.values()]
    project = data_edits.set_cells(
        data_edits.empty_project(), np.arange(len(cells[0])), dict(enumerate(cells))
    )
    return data_edits.name_columns(project, dict(enumerate(columns)))


def result(project, formula):
    column = add_variable(project, "new", formula).data["new"]
    if column.kind is Kind.NUMERIC:
        return [None if math.isnan(x) else x for x in column.values.tolist()]
    return [column.cell(row) or None for row in range(len(column))]


def strict(function, *parts):
    def of_row(row):
        values = [part(row) for part in parts]
        try:
            return None if None in values else function(*values)
        except (ArithmeticError, ValueError):
            return None

    return of_row


def number(draw, depth):
    """A formula, and the function of a row that it should be."""
    choice = draw.randrange(7) if depth else draw.choice([0, 1, 1])
    if choice == 0:
        constant = draw.choice([0, 1, 2, 0.5, 10])
        return str(constant), lambda row: constant
    if choice == 1:
        name = draw.choice(NUMERIC)
        return name_literal(name), lambda row: row[name]
    (x, f), (y, g) = number(draw, depth - 1), number(draw, depth - 1)
    if choice == 2:
        name = draw.choice([*UNARY])
        return f"{name}({x})", strict(UNARY[name], f)
    if choice == 3:
        sign = draw.choice([*BINARY])
        return f"({x} {sign} {y})", strict(BINARY[sign], f, g)
    if choice == 4:
        name = draw.choice([*MANY])
        return f"{name}({x}, {y}, {x})", strict(MANY[name], f, g, f)
    if choice == 5:
        exponent = draw.choice([0, 2, -1, 0.5])
        return f"({x})^{exponent}", strict(lambda base: math.pow(base, exponent), f)
    test, holds = condition(draw, depth - 1)
    return f"if({test}, {x}, {y})", lambda row: {True: f, False: g, None: lambda _: None}[holds(row)](row)


def condition(draw, depth):
    choice = draw.randrange(7 if depth else 4)
    (x, f), (y, g) = number(draw, min(depth, 1)), number(draw, 0)
    if choice == 0:
        sign = draw.choice([*RELATIONS])
        return f"{x} {sign} {y}", strict(RELATIONS[sign], f, g)
    if choice == 1:
        return f"missing({x})", lambda row: f(row) is None
    if choice == 2:
        sign, level = draw.choice(["=", "!="]), draw.choice(LEVELS)
        return f"g {sign} {text_literal(level)}", strict(
            RELATIONS[sign], lambda row: row["g"], lambda _: level
        )
    if choice == 3:
        return f"oneof({x}, 0, 2)", strict(lambda value: value in (0, 2), f)
    (x, f), (y, g) = condition(draw, depth - 1), condition(draw, depth - 1)
    if choice == 4:
        return f"(not {x})", strict(operator.not_, f)
    word, decisive = ("and", False) if choice == 5 else ("or", True)

    def joined(row):
        found = f(row), g(row)
        return decisive if decisive in found else None if None in found else not decisive

    return f"({x} {word} {y})", joined


def sample(draw):
    columns = {name: [draw.choice([None, -3, -0.5, 0, 1, 2, 2.5, 7]) for _ in range(30)] for name in NUMERIC}
    columns |= {"g": [*LEVELS, *draw.choices([None, *LEVELS], k=27)], "n": draw.choices(range(4), k=30)}
    return project_of(columns), [
        dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)
    ]


@pytest.mark.parametrize("seed", range(8))
def test_formulas_agree_with_one_row_at_a_time(seed):
    project, rows = sample(draw := random.Random(seed))
    for _ in range(100):
        formula, of_row = draw.choice([number, condition])(draw, 3)
        expected = [None if (x := of_row(row)) is None else pytest.approx(float(x)) for row in rows]
        assert result(project, formula) == expected, formula


@pytest.mark.parametrize("seed", range(8))
def test_rules_count_the_kept_the_failed_and_the_unknown(seed):
    project, rows = sample(draw := random.Random(seed))
    project = set_counts(project, "n" if seed % 2 else None)
    for _ in range(30):
        rules, excluded = dict(condition(draw, 2) for _ in range(3)), draw.sample(range(30), 3)
        cases = [
            i for i, row in enumerate(rows) if i not in excluded for _ in range(row["n"] if seed % 2 else 1)
        ]
        inclusion = include(project.data, excluded, rules)
        for step, holds in zip(inclusion.steps, rules.values(), strict=True):
            verdicts = [holds(rows[i]) for i in cases]
            assert [step.kept, step.failed, step.unknown] == [*map(verdicts.count, (True, False, None))], (
                step.rule
            )
            cases = [i for i in cases if holds(rows[i])]
        assert inclusion.cases().tolist() == cases


MIXED = """\
a,g,d,big,stray,blank
1,x,2024-01-31,1e308,1,
,y,,-1e308,<2,
0,,1999-12-01,1e-320,3,
5,x,2001-02-03,,4,
"""
ATOMS = [
    *[
        "a",
        "g",
        "d",
        "big",
        "stray",
        "blank",
        "0",
        "1",
        "2",
        "4",
        "-1",
        "15",
        "1e308",
        "missing()",
        "missing(a)",
        "cut(a,1)",
        "(a>0)",
        "(1>0)",
    ]
]
ATOMS += ['"x"', '""', '"2"', '"2024-03-31"', "(0/0)"]
SIGNS = [*"+-*/^=<>", "!=", "<=", " and ", " or "]
JUNK = [*"()[],\"'“”.eE \n\0（）＝²①😀\ud800%_", "not ", "__import__", "1e999"]


def nonsense(draw, depth):
    if not depth or draw.random() < 0.25:
        return draw.choice(ATOMS)
    parts = [nonsense(draw, depth - 1) for _ in range(draw.choice([1, 1, 2, 2, 3, 3, 4]))]
    if draw.random() < 0.3:
        return f"({draw.choice(SIGNS).join(parts)})"
    return f"{draw.choice([*FUNCTIONS, 'if', 'if', 'recode', 'not ', '-'])}({','.join(parts)})"


@pytest.mark.parametrize("seed", range(6))
def test_nonsense_is_refused_or_gives_a_sound_column(seed):
    draw, project, accepted = random.Random(seed), Project(read_text(MIXED)), 0
    for _ in range(1500):
        formula = nonsense(draw, draw.randint(1, 3))
        if draw.random() < 0.25:
            at = draw.randint(0, len(formula))
            formula = formula[:at] + draw.choice(JUNK + SIGNS) + formula[at + draw.randint(0, 2) :]
        printed(formula), renamed(formula, str.upper)
        with warnings.catch_warnings(action="error"):
            try:
                column = add_variable(project, "new", formula).data["new"]
                assert len(column.factor.codes) == 4, formula
                assert not np.isinf(column.numbers).any(), formula
                accepted += 1
                set_rules(project, [formula])
            except FormulaError as error:
                assert 0 <= error.span[0] <= error.span[1] <= len(formula), formula
            except InputError:
                pass
            except Exception as error:
                pytest.fail(f"{formula!r}: {error!r}")
    assert accepted > 100


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("-a^2", -9),
        ("2^3^2", 512),
        ("10 - a - 1", 6),
        ("1 + a * 2 / 4", 2.5),
        ("not a > 5 and a = 3 or a = 0", 1),
        ("1 < a <= 2", 0),
        ("（Ａ＋１）×２", 8),
        ("round(2.675, 2)", 2.68),
        ("round(-2.5)", -3),
        ("1 / (1 / (a - 3))", None),
    ],
)
def test_precedence_and_rounding(formula, expected):
    assert result(project_of({"a": [3]}), formula) == [expected]


@pytest.mark.parametrize(
    ("formula", "marked", "said"),
    [
        ("[A] + wieght", "wieght", "Did you mean weight"),
        ("a + (2 * a", "(", "never closed"),
        ("lgo(a)", "lgo", "no function named"),
        ("a + g", "g", "holds text"),
        ("IL-6 * 2", "IL-6", "in brackets"),
        ('g = "z"', '"z"', "no level “z”"),
        ("new + 1", "new + 1", "its own result"),
        ("(" * 40 + "a" + ")" * 40, "(", f"at most {MAX_NESTING} deep"),
        ("a" + " " * (MAX_LENGTH - 1) + "+1", "+1", "at most 10,000 characters"),
    ],
    ids=range(9),
)
def test_a_fault_is_named_and_placed(formula, marked, said):
    with pytest.raises(FormulaError, match=said) as raised:
        result(project_of({"a": [1], "weight": [2], "g": ["x"], "IL-6": [3]}), formula)
    assert formula[slice(*raised.value.span)] == marked


def test_a_cut_point_goes_up_and_levels_keep_their_order():
    project = project_of({"a": [60, 44.9, 45, None]})
    assert result(project, "cut(a, 45, 60)") == ["≥60", "<45", "45–<60", None]
    assert add_variable(project, "b", "cut(a, 45, 60)").data["b"].factor.levels == ("<45", "45–<60", "≥60")


def test_recoding_keeps_the_rest_and_the_gaps():
    project = project_of({"a": [1, 2, 9, None], "g": ["low", "mid", "high", None]})
    assert result(project, "recode(a, 1, 0, 9, missing())") == [0, 2, None, None]
    assert result(project, "recode(a, 1, 1, 0)") == [1, 0, 0, None]
    assert result(project, 'recode(g, "mid", "low")') == ["low", "low", "high", None]
    assert result(project, 'recode(g, "low", 0, "mid", 1, "high", 2)') == [0, 1, 2, None]


def test_quartiles_are_those_of_r_over_the_cases_that_count():
    values, counts = [3.1, 7, 1.5, 9, 4.4, 12, 6, 2, 100, 8.2, None], [1, 2, 1, 3, 1, 1, 0, 2, 5, 1, 1]
    project = add_variable(project_of({"x": values, "n": counts}), "q", "ntile(x, 4)")
    # quantile(x, 1:3 / 4, type = 6), and then of x[x < 50], and of rep(x, n) among those.
    assert project.data["q"].computation.cuts == pytest.approx((2.825, 6.5, 9.75))
    project = set_rules(project, ["x < 50", 'q != "Q1"'])
    assert project.data["q"].computation.cuts == pytest.approx((2.55, 6, 8.6))
    column = set_counts(project, "n").data["q"]
    assert column.computation.cuts == pytest.approx((2.275, 7, 9))
    assert [column.cell(row) for row in (1, 3, 5, 8, 10)] == ["Q2", "Q3", "Q4", "Q4", ""]


@pytest.mark.parametrize("seed", range(5))
def test_quantile_groups_agree_with_numpy_and_ties_leave_none_empty(seed):
    draw = np.random.default_rng(seed)
    for groups in (2, 3, 4, 5, 10):
        values = draw.integers(0, draw.choice([3, 500]), draw.integers(2, 60))
        cuts = np.quantile(values, np.arange(1, groups) / groups, method="weibull").round(9)
        expected = np.unique((values[:, None] > cuts).sum(1), return_inverse=True)[1]
        column = add_variable(project_of({"x": values}), "q", f"ntile(x, {groups})").data["q"]
        assert column.factor.codes.tolist() == expected.tolist()


def dated(**columns):
    project = project_of(columns)
    for name in columns:
        project = data_edits.set_kind(project, name, Kind.DATE)
    return project


@pytest.mark.parametrize(
    "text",
    [
        *(
            "2024-03-31",
            "2024/3/31",
            "2024.3.31",
            "2024年3月31日",
            "20240331",
            "45382",
            "2024-03-31 23:59:00",
        ),
        *("2024-03-31T08:00", "31.03.2024", "31/03/2024", "3/31/2024", "31-Mar-2024", "31MAR2024"),
        *("March 31st, 2024", "２０２４／０３／３１", "2024。3。31"),
    ],
)
def test_dates_are_read_as_people_type_them(text):
    assert result(dated(d=[text, None]), 'days("2024-03-01", d)') == [30, None]


@pytest.mark.parametrize("text", ["03/04/2024", "2024-03", "2024-02-30", "1985", "999", "31/3/24", "soon"])
def test_a_doubtful_date_is_refused_and_never_guessed(text):
    with pytest.raises(InputError, match=text):
        result(dated(d=[text, "2024-01-01"]), 'days("2024-03-01", d)')


def test_an_age_goes_up_on_the_birthday():
    draw = random.Random(0)
    born = [datetime.date(1950, 1, 1) + datetime.timedelta(draw.randrange(20000)) for _ in range(300)]
    seen = [
        day + datetime.timedelta(int(365.25 * draw.randrange(1, 60)) + draw.randint(-1, 1)) for day in born
    ]
    ages = [b.year - a.year - ((b.month, b.day) < (a.month, a.day)) for a, b in zip(born, seen, strict=True)]
    project = dated(born=[*born, None], seen=[*seen, seen[0]])
    assert result(project, "age(born, seen)") == [*ages, None]
    assert result(project, "years(born, seen)")[0] == (seen[0] - born[0]).days / 365.25


@pytest.mark.parametrize(("function", "factor"), [("sum", 5050), ("mean", 50.5), ("min", 1), ("max", 100)])
def test_a_function_of_many_expressions_holds_few_at_once(function, factor):
    project = project_of({"x": list(range(5_000))})
    tracemalloc.start()
    added = add_variable(project, "all", f"{function}({', '.join(f'x * {i}' for i in range(1, 101))})")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert added.data["all"].values == pytest.approx(np.arange(5_000) * factor)
    assert peak < 25 * 5_000 * 8
