"""`run --data` keeps the user's work, and says on standard error what it could not."""

import json

import numpy as np
import pytest

from regdesk.__main__ import main
from regdesk.data.readers import read
from regdesk.project.edits import data_edits
from regdesk.project.specification import Model, ModelSpec, Project
from regdesk.project.storage.file import save
from regdesk.project.terms import Term

ROWS = [(11, 1, 2.1), (12, 2, 39), (13, 3, 6.2), (14, 4, 7.7), (15, 5, 50), (16, 6, 12.4), (17, 7, -3)]


def write(path, rows):
    path.write_text("id,x,y\n" + "".join(",".join(map(str, row)) + "\n" for row in rows))
    return path


@pytest.fixture
def run(tmp_path, capsys):
    """The project has x renamed, patient 12 corrected, 15 excluded and 17 deleted."""
    model = Model(ModelSpec(Term.of("y"), (Term.of("x"),)))
    project = Project(read(write(tmp_path / "a.csv", ROWS)), (model,), frozenset({4}))
    project = data_edits.set_cells(
        data_edits.rename_column(project, "x", "dose"), np.array([1]), {2: ["3.9"]}
    )
    save(data_edits.delete_rows(project, np.array([6])), tmp_path / "p.regdesk")

    def run(name, rows, *options):
        new = write(tmp_path / name, rows)
        assert main(["run", str(tmp_path / "p.regdesk"), "--data", str(new), "--json", *options]) == 0
        output = capsys.readouterr()
        return json.loads(output.out)["coefficients"][1]["estimate"], output.err

    return run


def slope(*points):
    return pytest.approx(
        np.polyfit(*zip(*points, (1, 2.1), (3, 6.2), (4, 7.7), (6, 12.4), strict=True), 1)[0]
    )


def test_the_edits_follow_the_patients(run):
    found, told = run("b.csv", [(18, 8, 15.5), *ROWS[::-1]])
    assert found == slope((2, 3.9), (8, 15.5))
    assert "Rows added: 1" in told and "What is lost" not in told


def test_a_correction_that_the_file_overrules_is_told(run):
    found, told = run("b.csv", [ROWS[0], (12, 2, 4.4), *ROWS[2:]])
    assert found == slope((2, 4.4))
    assert "What is lost" in told and "y, row 2: 3.9 in the table, 4.4 in the file" in told


def test_an_overwritten_file_keeps_the_corrections_and_lists_them(run):
    found, told = run("a.csv", [(18, 8, 15.5), *ROWS])
    assert found == slope((2, 3.9), (8, 15.5))
    assert "3.9 in the table, 39 in the file" in told and "--no-corrections" in told


def test_the_corrections_can_be_given_up(run):
    found, told = run("b.csv", ROWS[::-1], "--no-corrections")
    assert found == slope((2, 39), (7, -3))
    assert "What is lost" in told
