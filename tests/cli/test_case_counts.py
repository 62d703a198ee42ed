"""Counted rows against the same rows written out."""

import json

import numpy as np
import pytest

from regdesk.__main__ import main
from regdesk.project.edits.data_edits import exclude_rows
from regdesk.project.edits.formula_edits import set_counts
from tests.projects import analyse, project, tab
from tests.repeated import FAMILIES, visits

TABLE = visits().assign(f=lambda table: np.arange(len(table)) % 4)
OUTCOMES = {"linear": ["-y", "y"], "logistic": ["-y", "ill"], "cox": ["-y", "t", "--status", "dead"]}
# These name data rows, follow their order, or are timings.
OF_ROWS = {"seconds", "rows", "message", "durbin_watson", "notes"}


def leaves(value, path=""):
    if isinstance(value, dict | list):
        pairs = value.items() if isinstance(value, dict) else enumerate(value)
        return {
            k: v
            for key, each in pairs
            if key not in OF_ROWS
            for k, v in leaves(each, f"{path}.{key}").items()
        }
    return {path: value}


@pytest.mark.parametrize("outcome", OUTCOMES.values(), ids=OUTCOMES)
@pytest.mark.parametrize("rows", [["--cluster", "id"], []])
@pytest.mark.parametrize("command", [["fit"], ["compare", "--resamples", "10"]])
def test_counts_give_what_repeated_rows_give(tmp_path, capsys, outcome, rows, command):
    table = TABLE[["x", "arm", "other", "f", *outcome[1::2], *["id"] * bool(rows)]].copy()
    table.loc[2, "x"] = 9.5
    table.loc[40:60, "other"] = np.nan
    table.to_csv(tmp_path / "counted.csv", index=False)
    table.loc[table.index.repeat(table.f)].drop(columns="f").to_csv(tmp_path / "repeated.csv", index=False)

    def run(name, *options):
        arguments = [command[0], str(tmp_path / name), *outcome, "-x", "x", "arm", "other", *command[1:]]
        assert main([*arguments, *rows, *options, "--json"]) == 0
        return leaves(json.loads(capsys.readouterr().out))

    counted, repeated = run("counted.csv", "--counts", "f"), run("repeated.csv")
    assert counted.keys() == repeated.keys()
    for key, value in repeated.items():
        assert counted[key] == (pytest.approx(value, abs=1e-6) if isinstance(value, float) else value), key


@pytest.mark.parametrize(("response", "settings"), FAMILIES.values(), ids=FAMILIES)
def test_a_row_is_listed_and_labelled_once(response, settings):
    model = set_counts(project(TABLE.drop(columns="id"), f"{response} ~ x", **settings), "f")
    blocks = tab("residuals", model).blocks
    for table in blocks[-2:]:
        assert sorted(table.data_rows) == np.flatnonzero(TABLE.f).tolist()
        assert list(table.columns[1].values) == TABLE.f[table.data_rows].tolist()
    marks = [mark for block in blocks for plot in getattr(block, "plots", ()) for mark in plot.marks]
    named = [[*filter(None, mark.names)] for mark in marks if getattr(mark, "names", None)]
    assert named
    assert all(len(set(names)) == len(names) == 3 for names in named)


def test_refitting_without_a_counted_row_gives_what_its_finding_said():
    table = TABLE.drop(columns="id")
    table.loc[3, ["x", "y"]] = 9.5, -20
    model = set_counts(project(table, "y ~ x"), "f")
    analysis = analyse(model)
    finding = next(each for each in analysis.findings if each.code == "influential_rows")
    assert (finding.rows, finding.cases) == ((3,), 3)
    (after,) = analyse(exclude_rows(model, finding.rows)).fit.estimates.values()
    assert (after.value, after.se) == pytest.approx((finding.after.value, finding.after.se))
    assert np.isnan(analysis.fit.checks.durbin_watson.statistic)


def test_counts_do_not_make_an_id_repeat():
    table = TABLE.assign(id=np.arange(len(TABLE)))
    analysis = analyse(set_counts(project(table, "y ~ x"), "f"))
    assert "repeated_rows" not in [finding.code for finding in analysis.findings]
