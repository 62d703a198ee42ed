import json

import numpy as np
import pytest

from regdesk.__main__ import main
from regdesk.data.detection_limits import Substitution
from regdesk.data.readers import read_text
from regdesk.gui.data_panel.table_model import is_stray
from regdesk.gui.widgets.cell_texts import brief_text
from regdesk.project.edits.cleaning_edits import set_below_limit
from regdesk.project.edits.rereading import read_again, reread
from regdesk.project.specification import Project
from regdesk.project.storage.file import load

Y = [3.1, 4.2, 2.8, 6.5, 5.1, 8.7, 4.4, 3.3]
CRP = ["<0.5", "1.2", "<0.5", "3.4", "2.2", ">8", "1.9", "0.7"]


def table(crp):
    return "y,crp,sex\n" + "".join(
        f"{y},{x},{row % 2 + 1}\n" for row, (y, x) in enumerate(zip(Y, crp, strict=True))
    )


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    def run(line):
        status = main(line.split())
        output = capsys.readouterr()
        return " ".join((output.err if status else output.out).split())

    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text(table(CRP))
    (tmp_path / "b.csv").write_text(table(["<1"] * 6 + ["2", "2"]))
    return run


def slope(output):
    return json.loads(output)["coefficients"][1]["estimate"]


def test_a_limit_is_refused_until_settled_and_then_follows_new_data(run):
    fit = "fit a.csv -y y -x crp"
    assert "--below-limit" in run(fit)
    assert "Choose from: half, limit, none" in run(f"{fit} --below-limit crp=zero")
    assert "2 cells below a limit were set to half" in run(f"{fit} --below-limit crp=half --save p.regdesk")
    for options, x in (
        ("", [0.25, 1.2, 0.25, 3.4, 2.2, 8, 1.9, 0.7]),
        ("--below-limit crp=limit", [0.5, 1.2, 0.5, 3.4, 2.2, 8, 1.9, 0.7]),
        ("--data b.csv", [0.5] * 6 + [2, 2]),
    ):
        assert slope(run(f"run p.regdesk --json {options}")) == pytest.approx(np.polyfit(x, Y, 1)[0])


def test_the_choice_survives_rereading_and_shows_in_the_table():
    base, again = read_text(table(CRP)), read_text(table(CRP))
    project = set_below_limit(Project(base), ["crp"], Substitution.HALF)
    mostly = read_text(table(["<0.5"] * 6 + ["2", "2"]))
    for each in (project, reread(project, base, again).project, read_again(project, mostly, None).project):
        assert (brief_text(each.data["crp"], 0), is_stray(each.data["crp"], 0)) == ("<0.5 → 0.25", False)


def test_labels_units_and_level_names_are_shown_and_saved(run, tmp_path):
    options = "--label y=a=b --unit y=g/L --level-names sex=1:M,2:F --reference sex=F --save p.regdesk"
    assert "(M vs F)" in run(f"fit a.csv -y y -x sex {options}")
    y = load(tmp_path / "p.regdesk").data["y"]
    assert (y.description, y.unit) == ("a=b", "g/L")
