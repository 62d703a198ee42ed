from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regdesk.data.dataset import MAX_ROWS, Dataset, Kind
from regdesk.data.notes import describe
from regdesk.data.readers.inference.columns import column_from_texts
from regdesk.errors import InputError
from regdesk.project.edits import data_edits, rereading
from regdesk.project.edits.pasting import paste
from regdesk.project.reports import ReportSpec
from regdesk.project.specification import Expectation, Model, ModelSpec, Project, Queries, SelectionSpec
from regdesk.project.storage import file
from regdesk.project.terms import Part, Term

X, X2, SEX, Y = Term.of("x"), Term.of("x", power=2), Term.of("sex"), Term.of("y")
X_SEX = Term((Part("x"), Part("sex")))


def table(**columns):
    return Dataset(tuple(column_from_texts(name, cells.split(",")) for name, cells in columns.items()))


def cells(project, name):
    return [project.data[name].cell(row) for row in range(project.data.rows)]


def typed(project, position, *texts, row=0):
    for offset, text in enumerate(texts):
        project = data_edits.set_cells(project, np.array([row + offset]), {position: [text]})
    return project


def pasted(project, text, row=0, position=0):
    clipboard = text.replace(",", "\t").replace(";", "\n")
    return paste(project, clipboard, np.arange(row, row + 10), position, at_top=row == 0)


def modelled():
    data = table(y="5,6,7,9,8", x="1,2,3,4,999", sex="F,M,F,M,U", w="1,1,2,2,3")
    spec = ModelSpec(
        Y, (X, X2, SEX, X_SEX), weights="w", selection=SelectionSpec(forced=(X,)), adopted=(X, SEX)
    )
    queries = Queries(
        tests={X: 1.0},
        points=({"x": "2", "sex": "M"},),
        along="x",
        held={"sex": "M"},
        expectations={X: Expectation(low=0)},
        important=(X, SEX),
    )
    return Project(
        data,
        (Model(spec, queries), Model(ModelSpec(Y, (X, X2)), id=2)),
        frozenset({1, 3}),
        table(x="7,8", sex="F,M"),
        ReportSpec(shown_terms=(X,)),
    )


class TestTyping:
    def test_numbers_typed_into_an_empty_table_make_a_numeric_column(self):
        (column,) = typed(data_edits.empty_project(), 0, "1.5", "２", "58.9%", "NA", "−3").data.columns
        assert column.kind is Kind.NUMERIC
        np.testing.assert_array_equal(column.values, [1.5, 2, 0.589, np.nan, -3])

    @pytest.mark.parametrize(("text", "kind"), [("Male", Kind.FACTOR), ("2024-03-31", Kind.DATE)])
    def test_a_blank_column_takes_the_kind_of_its_first_cell(self, text, kind):
        assert typed(data_edits.empty_project(), 0, text).data.columns[0].kind is kind

    def test_a_text_among_numbers_is_a_stray(self):
        column = typed(modelled(), 1, "a", "b", "c", "<0.5").data["x"]
        assert (column.kind, column.strays.tolist()) == (Kind.NUMERIC, [0, 1, 2, 3])

    def test_numbers_below_a_typed_heading_stay_numbers_and_the_heading_can_become_the_name(self):
        project = typed(typed(data_edits.empty_project(), 0, "height", "170", "165"), 1, "sex", "F", "M")
        assert project.data.columns[0].strays.tolist() == [0]
        named = data_edits.use_first_row_as_names(project)
        assert named.data["height"].values.tolist() == [170, 165]
        assert named.data["sex"].factor.levels == ("F", "M")

    def test_a_slip_in_the_first_cell_does_not_fix_the_kind(self):
        slip = typed(data_edits.empty_project(), 0, "q", row=2)
        assert typed(slip, 0, "1", row=2).data.columns[0].kind is Kind.NUMERIC
        assert data_edits.clear_cells(slip, np.array([2]), ["Column 1"]).data.columns[0].kind is Kind.NUMERIC

    def test_a_new_column_that_was_made_a_factor_stays_one(self):
        project = data_edits.set_kind(
            data_edits.insert_column(data_edits.empty_project(), 0), "Column 1", Kind.FACTOR
        )
        assert typed(project, 0, "1", "2").data.columns[0].kind is Kind.FACTOR

    def test_typing_past_the_edge_grows_the_table(self):
        project = typed(modelled(), 5, "3", row=6)
        assert (project.data.rows, len(project.data.columns)) == (7, 6)
        assert cells(project, "y") == ["5", "6", "7", "9", "8", "", ""]

    def test_typing_what_is_there_is_no_edit(self):
        project = modelled()
        assert typed(project, 0, "5.0") is project
        assert typed(project, 2, "F") is project
        assert typed(project, 9, "", row=20) is project

    def test_a_label_enters_its_code(self):
        project = data_edits.set_kind(Project(table(g="1,2,2")), "g", Kind.FACTOR)
        project = data_edits.set_labels(project, "g", {"1": "Male", "2": "Female"})
        assert cells(typed(project, 0, "Female", "Male", "1.0"), "g") == ["2", "1", "1"]

    def test_a_level_typed_in_another_case_joins_it_but_a_genotype_does_not(self):
        project = Project(table(sex="Male,Female,Male", gene="AA,Aa,AA"))
        project = typed(typed(project, 0, "female "), 1, "aa")
        assert project.data["sex"].factor.levels == ("Female", "Male")
        assert project.data["gene"].factor.levels == ("AA", "Aa", "aa")

    def test_a_dash_is_a_level_among_levels_and_a_gap_among_numbers(self):
        project = typed(typed(modelled(), 2, "-"), 1, "-")
        assert "-" in project.data["sex"].factor.levels
        assert project.data["x"].missing[0]

    def test_an_overwritten_text_is_gone_from_the_column(self):
        assert "U" not in typed(modelled(), 2, "F", row=4).data["sex"].texts

    def test_a_table_past_the_limit_is_refused(self):
        with pytest.raises(InputError, match="at most 5,000,000 rows"):
            typed(modelled(), 0, "1", row=MAX_ROWS)

    def test_a_stray_marked_missing_keeps_its_text(self):
        project = typed(modelled(), 1, "<0.5", "?x", "<0.5")
        one = data_edits.mark_missing(project, "x", 0)
        assert (one.data["x"].strays.tolist(), cells(one, "x")[0]) == ([1], "<0.5")
        assert data_edits.mark_strays_missing(project, "x").data["x"].missing.tolist() == [1, 1, 1, 0, 0]


class TestPasting:
    def test_a_header_row_names_new_columns(self):
        project = pasted(modelled(), "bmi,x;20,a;21,b", position=4)
        assert list(project.data.by_name)[4:] == ["bmi", "x (2)"]
        assert cells(project, "bmi") == ["20", "21", "", "", ""]

    @pytest.mark.parametrize("text", ["A;B;C;D;E", "<0.5;2;3;4;5", "NA;2;3;4;5", "lost;2;3;4;5"])
    def test_a_first_cell_that_may_be_data_is_data(self, text):
        project = pasted(modelled(), text, position=4)
        assert project.data.columns[4].name == "Column 5"
        assert project.data.columns[4].cell(4) == text[-1]

    def test_levels_with_one_line_more_than_the_table_have_a_name(self):
        assert cells(pasted(modelled(), "arm;A;B;A;B;A", position=4), "arm") == list("ABABA")

    def test_the_tables_own_names_are_not_pasted_as_cells(self):
        assert cells(pasted(modelled(), "y,x;0,0"), "y") == ["0", "6", "7", "9", "8"]

    def test_a_level_that_is_also_a_columns_name_is_pasted_as_a_cell(self):
        assert cells(pasted(modelled(), "x;z", position=2), "sex")[:2] == ["x", "z"]

    def test_a_ragged_block_grows_the_table(self):
        project = pasted(modelled(), "1,2;3", row=4)
        assert (cells(project, "y")[4:], cells(project, "x")[4:]) == (["1", "3"], ["2", ""])


class TestRows:
    def test_exclusions_follow_their_cases(self):
        def excluded(project):
            return sorted(cells(project, "y")[row] for row in project.excluded)

        assert excluded(data_edits.insert_rows(modelled(), 1, 2)) == ["6", "9"]
        assert excluded(data_edits.delete_rows(modelled(), np.array([2, 0]))) == ["6", "9"]
        assert excluded(data_edits.delete_rows(modelled(), np.array([1]))) == ["9"]

    def test_rows_are_excluded_and_included(self):
        assert data_edits.include_rows(data_edits.exclude_rows(modelled(), [0]), [3, 4]).excluded == {0, 1}

    def test_a_row_that_does_not_exist_is_refused(self):
        with pytest.raises(InputError, match=r"no row 6.*1 to 5"):
            data_edits.exclude_rows(modelled(), [5])


class TestColumns:
    def test_a_new_name_reaches_every_mention(self):
        project = data_edits.rename_column(data_edits.rename_column(modelled(), "x", "age<65"), "w", "=1+1")
        assert "'x'" not in repr((project.models, project.report))
        assert repr(project.models).count("age<65") == repr(modelled().models).count("'x'")
        assert project.models[0].spec.weights == "=1+1"
        assert "age<65" in project.new_cases

    @pytest.mark.parametrize(("name", "cause"), [("y", "already a column"), ("  ", "needs a name")])
    def test_a_taken_or_empty_name_is_refused(self, name, cause):
        with pytest.raises(InputError, match=cause):
            data_edits.rename_column(modelled(), "x", name)

    def test_a_new_name_displaces_that_name_among_the_new_cases(self):
        project = data_edits.rename_column(replace(modelled(), new_cases=table(x="1", age="2")), "x", "age")
        assert [(c.name, c.cell(0)) for c in project.new_cases.columns] == [("age", "1"), ("age (2)", "2")]

    def test_a_deleted_column_leaves_the_specification(self):
        first, second = data_edits.delete_columns(modelled(), {"x", "w"}).models
        assert (first.spec, second.spec) == (ModelSpec(Y, (SEX,)), ModelSpec(Y))
        assert first.queries == Queries(points=({"sex": "M"},), held={"sex": "M"}, important=(SEX,))

    def test_a_column_made_a_factor_loses_its_powers_and_its_tests(self):
        first, second = data_edits.set_kind(modelled(), "x", Kind.FACTOR).models
        assert (first.spec.predictors, second.spec.predictors) == ((X, SEX, X_SEX), (X,))
        assert (first.queries.tests, first.queries.expectations) == ({}, {})

    def test_a_factor_made_numeric_keeps_its_texts_as_strays(self):
        project = data_edits.set_kind(Project(table(g="a,b,c,d,1.50,-")), "g", Kind.NUMERIC)
        column = project.data["g"]
        assert (column.strays.tolist(), column.values[4], column.missing[5]) == ([0, 1, 2, 3], 1.5, True)

    def test_a_factor_made_numeric_is_read_with_one_decimal_mark(self):
        data = Dataset((column_from_texts("g", ["a", "b", "c", "1,5", "1,234"]),))
        assert data_edits.set_kind(Project(data), "g", Kind.NUMERIC).data["g"].values[3:].tolist() == [
            1.5,
            1.234,
        ]

    def test_added_columns_get_unique_names_and_no_infinities(self):
        project = data_edits.add_columns(modelled(), {"x": np.array([1, np.inf, np.nan, 2, 3])})
        assert cells(project, "x (2)") == ["1", "", "", "2", "3"]

    def test_missing_codes_can_be_declared_and_withdrawn(self):
        project = data_edits.set_missing_codes(modelled(), "x", ["999.0", " "])
        assert project.data["x"].missing.tolist() == [0, 0, 0, 0, 1]
        assert data_edits.set_missing_codes(project, "x", []).data["x"].values[4] == 999


class TestLevels:
    def test_the_reference_and_typed_levels_follow_a_label(self):
        project = data_edits.set_labels(data_edits.set_reference(modelled(), "sex", "M"), "sex", {"M": "男"})
        assert (
            project.data["sex"].reference
            == project.models[0].queries.held["sex"]
            == project.models[0].queries.points[0]["sex"]
            == "男"
        )

    def test_levels_merge_and_split(self):
        merged = data_edits.set_labels(modelled(), "sex", {"U": "M"})
        assert merged.data["sex"].factor.codes.tolist() == [0, 1, 0, 1, 1]
        assert data_edits.set_labels(merged, "sex", {"U": ""}).data["sex"].factor.levels == ("F", "M", "U")

    def test_an_unknown_reference_is_refused_with_the_levels(self):
        with pytest.raises(InputError, match="F, M, U"):
            data_edits.set_reference(modelled(), "sex", "X")

    def test_a_reference_that_vanishes_is_forgotten(self):
        project = data_edits.set_reference(modelled(), "sex", "U")
        assert data_edits.delete_rows(project, np.array([4])).data["sex"].reference is None
        assert data_edits.set_missing_codes(project, "sex", ["U"]).data["sex"].reference is None


def with_new_data(project, data):
    return rereading.replace_data(project, data).project


class TestNewData:
    def test_what_the_user_set_is_kept(self):
        project = data_edits.set_missing_codes(
            data_edits.set_kind(modelled(), "w", Kind.FACTOR), "x", ["999"]
        )
        project = data_edits.set_reference(data_edits.set_labels(project, "sex", {"M": "Men"}), "sex", "Men")
        new = with_new_data(project, table(w="1,2,1", sex="M,F,F", x="999,2,3", y="1,2,3"))
        assert new.models == project.models
        assert (new.data["w"].kind, new.data["x"].missing[0]) == (Kind.FACTOR, True)
        assert (new.data["sex"].factor.levels, new.data["sex"].reference) == (("F", "Men"), "Men")

    def test_exclusions_stay_when_cases_were_appended(self):
        longer = table(y="5,6,7,9,8,1", x="1,2,3,4,999,1", sex="F,M,F,M,U,A", w="1,1,2,2,3,1")
        assert with_new_data(modelled(), longer).excluded == {1, 3}

    def test_exclusions_never_reach_other_cases_even_if_one_agrees_by_chance(self):
        others = with_new_data(modelled(), table(y="1,6,1,1", x="1,2,3,4", sex="F,M,F,M", w="1,1,2,2"))
        assert others.excluded == frozenset()
        assert "2 excluded rows" in describe(others.data.source.notes[-1])

    def test_data_without_a_column_of_the_model_are_refused(self):
        with pytest.raises(InputError, match="sex, w"):
            with_new_data(modelled(), table(y="1,2", x="3,4"))

    def test_reading_again_mends_a_misread_kind_and_drops_vanished_columns(self):
        misread = replace(
            modelled(), data=table(y="1,2,3,4,5", x="a,b,c,d,e", sex="F,M,F,M,U", w="1,1,1,1,1")
        )
        again = rereading.read_again(misread, table(y="1,2", x="3,4"), None).project
        assert again.data["x"].kind is Kind.NUMERIC
        assert (again.models[0].spec.predictors, again.models[0].spec.weights) == ((X, X2), None)


TEXTS = st.sampled_from(
    ["", "1", "2.5", "01", "999", "M", "male", "Male", "-", "<0.5", "2024-01-02", "x", "年龄"]
)


@given(st.data())
def test_any_series_of_edits_leaves_a_project_that_saves_and_reopens(tmp_path_factory, data):
    project = modelled()
    for _step in range(8):
        if not project.data.rows:
            break
        name = data.draw(st.sampled_from(list(project.data.by_name)))
        row = np.array([data.draw(st.integers(0, project.data.rows - 1))])
        text, other, kind = data.draw(TEXTS), data.draw(TEXTS), data.draw(st.sampled_from(Kind))
        choices = [
            (data_edits.set_cells, row + 1, {data.draw(st.integers(0, 4)): [text]}),
            (data_edits.clear_cells, row, [name]),
            (data_edits.delete_rows, row),
            (data_edits.insert_rows, int(row[0]), 2),
            (data_edits.delete_columns, {name}),
            (data_edits.name_columns, {1: text, 2: other}),
            (data_edits.set_kind, name, kind),
            (data_edits.set_labels, name, {text: other}),
            (data_edits.set_missing_codes, name, [text]),
            (data_edits.use_first_row_as_names,),
        ]
        edit, *arguments = data.draw(st.sampled_from(choices))
        project = edit(project, *arguments)
    path = tmp_path_factory.getbasetemp() / "walk.regdesk"
    file.save(project, path)
    reopened = file.load(path)
    assert (reopened.models, reopened.excluded) == (project.models, project.excluded)
    for column in project.data.columns:
        assert cells(reopened, column.name) == cells(project, column.name)
        assert reopened.data[column.name].factor.levels == column.factor.levels
