"""The user's work follows its rows and columns to a new data file."""

import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regdesk.analysis.design.rows import inclusion_of
from regdesk.data.dataset import Blank, DateOrder, Kind
from regdesk.data.readers import read_text
from regdesk.data.searching import Search
from regdesk.data.source import Changes
from regdesk.errors import InputError
from regdesk.project.edits import cleaning_edits, data_edits, formula_edits
from regdesk.project.edits.rereading import read_again, replace_data
from regdesk.project.outcomes import Binary
from regdesk.project.specification import Model, ModelSpec, Project, Queries
from regdesk.project.storage.file import load, save
from regdesk.project.terms import Term
from tests.data.readers.saved import table

HEADER = ["id", "age", "bp", "arm"]
ROWS = [[101 + n, 30 + 3 * n, 170 - 7 * n % 50, "ab"[n % 2]] for n in range(12)]


def file(rows=ROWS, header=HEADER, without=()):
    kept = [at for at, name in enumerate(header) if name not in without]
    return read_text("".join("\t".join(str(row[at]) for at in kept) + "\n" for row in [header, *rows]))


def shuffled(rows):
    return random.Random(1).sample(rows, len(rows))


def changed(row, position, value):
    rows = [list(each) for each in ROWS]
    rows[row][position] = value
    return rows


def typed(project, name, row, text):
    return data_edits.set_cells(project, np.array([row]), {[*project.data.by_name].index(name): [text]})


def modelled(data, **queries):
    return Project(
        data, (Model(ModelSpec(Term.of("bp"), (Term.of("age"), Term.of("arm"))), Queries(**queries)),)
    )


def by_age(project, name):
    cells = table(project.data)
    return dict(zip(cells["age"], cells[name], strict=True))


def excluded(project, name="age"):
    return sorted(project.data[name].values[list(project.excluded)])


def told(lines):
    return "\n".join(lines)


@pytest.fixture
def reopened(tmp_path):
    def again(project):
        save(project, tmp_path / "a.regdesk")
        return load(tmp_path / "a.regdesk")

    return again


def unrecorded(project):
    """As a version before 3 saved it."""
    columns = tuple(replace(column, source_name=None) for column in project.data.columns)
    source = replace(project.data.source, changes=Changes(complete=False))
    return replace(project, data=replace(project.data, columns=columns, source=source))


class TestColumns:
    @pytest.mark.parametrize("name", ["bp", "SBP"])
    def test_a_renamed_column_goes_by_either_name(self, reopened, name):
        project = data_edits.rename_column(data_edits.rename_column(modelled(file()), "bp", "x"), "x", "SBP")
        new = replace_data(reopened(project), file([[1, 2, 3, "a"]] * 2, ["id", "age", name, "arm"])).project
        assert (table(new.data)["SBP"], new.models) == ([3, 3], project.models)

    @pytest.mark.parametrize("header", [HEADER, ["id", "bp", "age", "arm"]])
    def test_swapped_names_stay_on_their_cells_whichever_the_file_uses(self, header):
        project = data_edits.name_columns(modelled(file()), {1: "bp", 2: "age"})
        new = replace_data(project, file(ROWS[::-1], header)).project
        assert table(new.data)["bp"] == [row[1] for row in ROWS[::-1]]

    @pytest.mark.parametrize("names", [{2: "SBP"}, {1: "bp", 2: "age"}, dict(enumerate("wxyz"))])
    def test_the_cells_tell_a_name_that_an_earlier_version_did_not_record(self, names):
        project = unrecorded(data_edits.name_columns(modelled(file()), names))
        found = replace_data(project, file([[200, 90, 100, "a"], *ROWS[::-1]]))
        assert {name: cells[:0:-1] for name, cells in table(found.project.data).items()} == table(
            project.data
        )
        assert "which has the same cells" in told(found.changes)

    def test_a_refusal_gives_both_names(self):
        with pytest.raises(InputError, match=r"SBP \(bp\)"):
            replace_data(data_edits.rename_column(modelled(file()), "bp", "SBP"), file(without=["bp"]))

    def test_a_deleted_column_stays_deleted_and_another_may_have_its_name(self, reopened):
        project = data_edits.rename_column(data_edits.delete_columns(Project(file()), ["age"]), "bp", "age")
        new = replace_data(reopened(project), file(ROWS[1:])).project
        assert table(new.data) == {name: cells[1:] for name, cells in table(project.data).items()}

    def test_added_columns_follow_their_rows(self):
        project = data_edits.add_columns(Project(file()), {"own": np.arange(12.0)})
        project = formula_edits.keep_values(formula_edits.add_variable(project, "twice", "2 * age"), "twice")
        found = replace_data(project, file(shuffled([*ROWS, [200, 90, 100, "a"]])))
        for name in ("own", "twice"):
            assert by_age(found.project, name) == by_age(project, name) | {90: None}
        assert found.losses == ("Columns that you added are blank in the new rows: own, twice",)


class TestRows:
    @pytest.mark.parametrize("without", [[], ["id"]])
    def test_every_edit_follows_its_row(self, reopened, without):
        project = typed(data_edits.exclude_rows(Project(file(without=without)), [2, 4]), "bp", 4, "99")
        project = typed(data_edits.delete_rows(project, np.array([0])), "age", 11, "77")
        new = file(shuffled([*ROWS, [200, 90, 100, "a"]]), without=without)
        found = replace_data(reopened(project), new, file(without=without))
        assert by_age(found.project, "bp") == by_age(project, "bp") | {90: 100}
        assert (excluded(found.project), found.losses, found.unsure) == ([36, 42], (), False)
        assert by_age(found.uncorrected, "bp") == by_age(Project(new), "bp")
        again = replace_data(reopened(found.project), file(without=without), new).project
        assert by_age(again, "bp") == by_age(project, "bp")

    @pytest.mark.parametrize("without", [[], ["id"]])
    def test_corrections_need_no_earlier_file(self, reopened, without):
        project = typed(data_edits.exclude_rows(Project(file(without=without)), [4]), "bp", 4, "99")
        found = replace_data(reopened(project), file(shuffled(ROWS), without=without))
        assert (by_age(found.project, "bp"), excluded(found.project)) == (by_age(project, "bp"), [42])
        assert found.unsure and "bp, row 5: 99 in the table, 142 in the file" in told(found.kept)

    def test_an_id_finds_a_row_that_has_changed_and_moved(self):
        project = data_edits.exclude_rows(Project(file()), [3])
        found = replace_data(project, file(shuffled(changed(3, 1, 88)[1:])))
        assert excluded(found.project) == [88]
        assert found.changes[1:] == (
            "Rows were matched by id.",
            "Rows gone: 1 (row 1)",
            "Rows changed: 1 (row 4)",
            "    age, row 4: 39 in the table, 88 in the file",
        )

    def test_no_name_of_a_patient_is_told(self):
        header, rows = [*HEADER, "name"], [[*row, f"Ann {'abcdefghijkl'[n]}"] for n, row in enumerate(ROWS)]
        found = replace_data(Project(file(rows, header)), file([[*ROWS[0], "Ann Lee"], *rows[1:]], header))
        assert "name, row 1" in told(found.changes) and "Ann" not in told(found.changes)

    def test_without_an_id_a_changed_row_is_known_by_its_neighbours(self):
        project = data_edits.exclude_rows(Project(file(without=["id"])), [3])
        assert excluded(replace_data(project, file(changed(3, 1, 88)[1:], without=["id"])).project) == [88]

    def test_a_new_value_in_the_file_overrules_a_correction_and_says_so(self):
        found = replace_data(typed(Project(file()), "bp", 4, "99"), file(changed(4, 2, 101)), file())
        assert by_age(found.project, "bp")[42] == 101
        assert "bp, row 5: 99 in the table, 101 in the file" in told(found.losses)

    def test_a_correction_that_the_file_has_taken_over_is_none(self):
        found = replace_data(typed(Project(file()), "bp", 4, "99"), file(changed(4, 2, 99)))
        assert (found.losses, found.kept, found.project.data.source.changes) == ((), (), Changes())

    def test_an_earlier_file_that_has_changed_is_not_trusted(self):
        new = file([*changed(4, 2, 101), [200, 90, 100, "a"]])
        assert replace_data(typed(Project(file()), "bp", 4, "99"), new, new).unsure

    def test_one_new_value_does_not_hide_among_many_replacements(self):
        rows = np.arange(0, 12, 2)
        project = cleaning_edits.replace_cells(Project(file()), {"arm": rows}, Search("a"), "c")
        found = replace_data(project, file(changed(8, 3, "d")))
        assert found.kept[1] == "    arm, row 9: c in the table, d in the file"

    def test_a_corrected_id_still_finds_its_row(self):
        found = replace_data(typed(Project(file()), "id", 4, "500"), file(shuffled(ROWS)))
        assert (by_age(found.project, "id")[42], found.project.data.rows) == (500, 12)

    def test_without_the_earlier_file_a_deleted_row_is_known_by_its_place_or_told_of(self, reopened):
        project = reopened(data_edits.delete_rows(Project(file()), np.array([5])))
        found = replace_data(project, file([[200, 90, 100, "a"], *ROWS]))
        assert (45 in by_age(found.project, "bp"), found.project.data.rows, found.unsure) == (False, 12, True)
        assert "may be back" in told(replace_data(project, file(shuffled(ROWS))).losses)

    def test_a_deleted_duplicate_does_not_take_its_twin_along(self):
        project = data_edits.delete_rows(Project(old := file([*ROWS, ROWS[3]])), np.array([3]))
        for rows in (ROWS, [*ROWS, ROWS[3]]):
            new = replace_data(project, file(shuffled(rows)), old).project
            assert sorted(table(new.data)["id"]) == [row[0] for row in ROWS]

    def test_repeated_measures_are_known_by_id_and_visit(self):
        header = ["id", "visit", "age", "bp"]
        rows = [[row[0], visit, row[1], row[2] + visit] for row in ROWS for visit in (1, 2)]
        project = data_edits.exclude_rows(Project(file(rows, header)), [5])
        rows[4][3], rows[5][3] = 1, 2
        found = replace_data(project, file(shuffled(rows), header))
        assert (excluded(found.project, "bp"), found.changes[0]) == ([2], "Rows were matched by id, visit.")

    @pytest.mark.parametrize("rows", [ROWS[::-1], ROWS[:8] + ROWS[9:]])
    def test_a_serial_number_that_was_counted_afresh_is_no_id(self, rows):
        def numbered(rows):
            return file([[n, *row[1:]] for n, row in enumerate(rows, 1)], ["序号", *HEADER[1:]])

        project = data_edits.exclude_rows(Project(numbered(ROWS)), [9])
        assert excluded(replace_data(project, numbered(rows)).project) == [57]

    def test_another_study_with_the_same_ids_gets_none_of_the_edits(self):
        project = typed(data_edits.exclude_rows(Project(file()), [3]), "bp", 4, "99")
        other = file([[row[0], 20 + n, 100 + n, "aab"[n % 3]] for n, row in enumerate(ROWS)])
        found = replace_data(typed(project, "age", 12, "77"), other)
        assert (table(found.project.data), found.project.excluded) == (table(other), set())
        assert found.losses == (
            "Excluded rows not found in the file: 1 (row 4)",
            "Rows that you edited, not found in the file: 2 (rows 5, 13)",
        )


class TestLevels:
    def test_settings_on_a_level_that_is_gone_are_told_of(self):
        project = modelled(file(changed(0, 3, "c")), held={"arm": "c"}, points=({"arm": "c", "age": "40"},))
        project = data_edits.set_order(data_edits.set_reference(project, "arm", "c"), "arm", ["c", "b", "a"])
        found = replace_data(project, file(ROWS[1:]))
        assert (found.project.data["arm"].factor.levels, found.project.models[0].queries) == (
            ("b", "a"),
            Queries(),
        )
        assert "reference level of arm changes from c to b" in told(found.losses)
        assert "typed for predictions" in told(found.losses) and "Levels gone from arm: c" in found.changes

    def test_a_level_that_the_new_reading_takes_for_missing_stays_a_level(self):
        data = file([[*row[:3], ["Male", "Female"][row[0] % 2]] for row in ROWS * 4] + [[1, 2, 3, "-"]])
        project = data_edits.set_missing_codes(Project(data), "arm", [])
        assert "-" in replace_data(project, data).project.data["arm"].factor.levels

    def test_a_number_that_the_new_file_declares_missing_is_told_of(self):
        declared = file().with_column(replace(file()["age"], missing_codes=frozenset({"30"})))
        assert replace_data(Project(file()), declared).losses == ("Now read as missing in age: 30",)

    def test_a_rule_about_a_level_that_is_gone_is_no_error(self, reopened):
        project = formula_edits.set_rules(modelled(file(changed(0, 3, "c"))), ['arm != "c"'])
        found = replace_data(reopened(project), file())
        assert inclusion_of(found.project).count() == 12 and 'arm != "c" stays' in told(found.losses)
        more = formula_edits.set_rules(found.project, [*project.rules, "age > 30"])
        assert inclusion_of(more).count() == 11

    def test_codes_stay_codes_though_the_header_now_names_them(self):
        data = file([[1], [2], [1]], ["sex (1=male, 2=female)"])
        (named,) = data.columns
        assert named.labels
        saved = replace(data, columns=(replace(named, labels={}, order=("2", "1")),))
        assert replace_data(Project(saved), data).project.data.columns[0].factor.levels == ("2", "1")

    def test_no_other_level_takes_the_place_of_the_event(self):
        spec = ModelSpec(Term.of("arm"), (Term.of("age"),), outcome=Binary(("b",)))
        found = replace_data(
            Project(file(), (Model(spec),)), file([[*r[:3], r[3].replace("b", "c")] for r in ROWS])
        )
        assert found.project.models[0].spec == spec and "event arm = b" in told(found.losses)


class TestSettingsThatRewriteCells:
    DATES = ("13/01/2020", "2020-03-02", "25/04/2020", "2020-06-05", "17/08/2020", "2020-11-09")

    @pytest.fixture
    def rows(self):
        return [[n + 101, date, "1" if n % 2 else "无", n] for n, date in enumerate(self.DATES)]

    @pytest.mark.parametrize("way", ["replace", "options"])
    def test_they_reach_the_new_rows_and_count_as_no_change(self, reopened, rows, way):
        header = ["id", "seen", "died", "y"]
        old, new = file(rows, header), file([*rows, [200, "2020-02-01", "", 9]], header)
        project = cleaning_edits.set_date_order(Project(old), "seen", DateOrder.DMY)
        project = reopened(typed(cleaning_edits.set_blanks(project, "died", Blank.NO), "y", 0, "7"))
        found = replace_data(project, new, old) if way == "replace" else read_again(project, new, old, old)
        data = found.project.data
        assert [data["seen"].cell(row) for row in (1, 6)] == ["03/02/2020", "02/01/2020"]
        assert not data["died"].missing.any() and data["died"].blank is Blank.NO
        assert (found.losses, found.unsure) == ((), False) and "Rows changed" not in told(found.changes)
        assert [each.column for each in data.source.changes.corrections] == ["y"]

    def test_blanks_that_no_longer_mean_no_are_told_of(self):
        project = Project(file([[101, 1], [102, ""], [103, 1]], ["id", "died"]))
        project = cleaning_edits.set_blanks(project, "died", Blank.NO)
        found = replace_data(project, file([[101, 1], [102, ""], [103, 1], [104, 0]], ["id", "died"]))
        assert "no longer stand for no" in told(found.losses)


@given(st.data(), st.sampled_from([[], ["id"]]), st.booleans())
def test_after_any_edits_the_same_file_changes_nothing_and_its_order_does_not_matter(data, without, known):
    old = file(without=without)
    project = Project(old)
    for _step in range(4):
        row = data.draw(st.integers(0, project.data.rows - 1))
        name = data.draw(st.sampled_from([*project.data.by_name]))
        text = data.draw(st.sampled_from(["", "5", "1.234", "01", "B", "?"]))
        choices = [
            (typed, name, row, text),
            (data_edits.clear_cells, np.array([row]), [name]),
            (data_edits.delete_rows, np.array([row])),
            (data_edits.insert_rows, row, 1),
            (data_edits.insert_column, 1),
            (data_edits.exclude_rows, [row]),
            (data_edits.name_columns, {1: "new"}),
            (data_edits.set_kind, name, Kind.FACTOR),
            (data_edits.set_missing_codes, name, [text]),
        ]
        edit, *arguments = data.draw(st.sampled_from(choices))
        project = edit(project, *arguments)

    def rows(project):
        columns = [project.data[name] for name in sorted(project.data.by_name)]
        return sorted(
            (*(c.cell(n) for c in columns), n in project.excluded) for n in range(project.data.rows)
        )

    assert read_again(project, file(without=without), None, old if known else None).project is project
    found = replace_data(project, file(shuffled(ROWS), without=without), old if known else None)
    assert rows(found.project) == rows(project) or (found.losses and not known)
