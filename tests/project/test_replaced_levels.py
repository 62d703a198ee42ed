"""A project reads new data as it read its own, and follows its levels to other spellings."""

from dataclasses import replace

import numpy as np
import pytest

from regdesk.analysis.design.rows import inclusion_of
from regdesk.data.dataset import Kind
from regdesk.data.notes import standing
from regdesk.data.readers import read_text
from regdesk.project.edits import data_edits, formula_edits
from regdesk.project.edits.rereading import read_again, replace_data
from regdesk.project.specification import Project
from tests.projects import example


def file(cells, name="s"):
    return read_text(f"id\t{name}\n" + "".join(f"{101 + row}\t{cell}\n" for row, cell in enumerate(cells)))


def unlabelled(data, **settings):
    """As a release that neither merged synonyms nor read codes in a header saved it."""
    return Project(data.with_column(replace(data.columns[1], labels={}, **settings)))


def levels(project, name="s"):
    factor = project.data[name].factor
    return [factor.levels[code] for code in factor.codes]


@pytest.fixture(params=["replace", "again", "options"])
def renewed(request):
    def with_file(project, new, old):
        if request.param == "replace":
            return replace_data(project, new, old).project
        return read_again(project, new, new if request.param == "options" else None, old).project

    return with_file


def test_codes_in_a_header_do_not_turn_the_event_round(renewed):
    name, cells = "死亡(0=是,1=否)", [0, 1, 1] * 4
    project = unlabelled(file(cells, name), kind=Kind.NUMERIC)
    assert renewed(project, file([*cells, 1], name), file(cells, name)).data[name].factor.levels == ("0", "1")


def test_synonyms_that_were_apart_stay_apart(renewed):
    cells = ["M", "male", "F"] * 4
    found = renewed(unlabelled(file(cells)), file([*cells, "F", "female"]), file(cells))
    assert levels(found) == [*cells, "F", "F"]
    assert not any("M" in str(note.values.get("spellings")) for note in standing(found.data))


@pytest.mark.parametrize(
    ("old", "new"),
    [("Y N", "yes no"), ("yes no", "Y N"), ("dead alive", "Died living"), ("M F", "男 女")],
)
def test_rules_formulas_and_the_reference_follow_other_words(renewed, old, new):
    (first, _second), rows = old.split(), [0, 1, 1] * 4
    old, new = (file(np.take(words.split(), rows)) for words in (old, new))
    project = formula_edits.add_variable(Project(old), "k", f's = "{first}"')
    project = formula_edits.set_rules(data_edits.set_reference(project, "s", first), [f's != "{first}"'])
    found = renewed(project, new, old)
    assert inclusion_of(found).count() == 8 and found.data["k"].values.tolist() == [1, 0, 0] * 4
    assert found.data["s"].reference == levels(found)[0]


def test_a_level_takes_the_new_spelling_unless_the_user_named_it(renewed):
    old = file(["Y", "N"] * 4)
    project = data_edits.set_labels(Project(old), "s", {"Y": "Smoker"})
    assert levels(renewed(project, file(["yes", "no"] * 4), old)) == ["Smoker", "no"] * 4


@pytest.mark.parametrize("new", [["1", "2"], ["N", "S"]])
def test_other_codes_are_not_taken_for_the_old_words(new):
    assert levels(replace_data(Project(file(["yes", "no"] * 4)), file(new * 4)).project) == new * 4


def test_1_and_0_are_yes_and_no():
    assert levels(replace_data(Project(file(["是", "否"] * 4)), file([1, 0] * 4)).project) == ["是", "否"] * 4


def test_a_typed_synonym_joins_its_level():
    project = data_edits.set_cells(Project(file(["Y", "N", "N"])), np.array([2]), {1: ["yes"]})
    assert levels(project) == ["Y", "N", "Y"]


def test_the_events_follow(tmp_path, answer):
    table = example("veteran")
    for word in ("dead", "died"):
        status = np.where(table.status, np.where(table.karno < 60, word, "relapse"), "alive")
        table.assign(status=status).to_csv(tmp_path / f"{word}.csv", index=False)
    saved, model = str(tmp_path / "a.regdesk"), ["-y", "time", "--status", "status", "-x", "karno"]
    answer("fit", str(tmp_path / "dead.csv"), *model, "--event", "relapse", "dead", "--save", saved)
    assert answer("run", saved, "--data", str(tmp_path / "died.csv"))["events"] == 128


@pytest.mark.parametrize(
    ("cells", "count"),
    [
        (["Y", "yes", "N", "no", "not sure"], 3),
        (["Y", "是", "N", "否", "未查", "拒答"], 4),
        (["M", "male", "F", "female", "intersex"], 3),
        (["+", "阳性", "-", "阴性", "未做"], 3),
        (["+", "++", "阳性", "阴性"], 4),
        (["T", "Y", "control"], 3),
        (["F", "female", "no"], 3),
        (["1", "2", "yes", "no"], 4),
    ],
)
def test_beside_other_words_a_sign_joins_an_answer_that_is_spelled_out(cells, count):
    assert len(file(cells * 3)["s"].factor.levels) == count
