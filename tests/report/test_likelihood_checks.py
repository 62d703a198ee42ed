import json
import re

import numpy as np
import pytest
import statsmodels.formula.api as smf

from regdesk.cli.cases_json import likelihood_cases
from regdesk.cli.findings_json import findings as findings_json
from regdesk.document.table import Table
from regdesk.document.text import plain
from regdesk.project.edits.data_edits import set_reference
from regdesk.project.outcomes import Binary
from regdesk.project.specification import Expectation
from regdesk.report.entries import Subject
from regdesk.report.families import part
from regdesk.report.likelihood import residuals
from regdesk.report.linear import summary
from tests.english import texts_in
from tests.events import BOTH_FAMILIES, predictors, sound, study_of, with_outcomes
from tests.projects import analyse, example, project, respecified

NEVER_SAID = re.compile(r"\bnan\b|\binf\b|squares|residual SD|robust|log\(time|log\(event", re.IGNORECASE)


def built(key, analysis):
    return part(key)(Subject(analysis.project, analysis.model, analysis))


def told(study):
    return {str(callout.title): callout for callout in built("findings", analyse(study))}


def text(callout):
    return " ".join(map(plain, callout.paragraphs))


def pressed(block, label, study):
    return next(action for action in block.actions if action.label.startswith(label)).edit(study)


def test_the_all_clear_lists_only_the_checks_that_were_made():
    def checked(family, terms):
        listed = text(told(study_of(family, sound(300), terms))["Nothing unusual"]).split(".")[0]
        return [word in listed for word in ("separation", "collinearity", "curved", "hazards")]

    assert checked("cox", "a + b") == [True, True, True, True]
    assert checked("logistic", "a") == [True, False, True, False]
    assert checked("logistic", "f") == [True, False, False, False]


def test_an_expectation_is_quoted_as_ratios_with_the_digits_that_they_need():
    table = sound(300).assign(a=lambda t: 1000 * t.a)
    study = study_of("logistic", table, "a + b", expectations={"a": Expectation(high=0)})
    ratio = np.exp(smf.logit("event ~ a + b", table).fit(disp=0).params["a"])
    said = text(told(study)["a acts in an unexpected direction"])
    quoted = re.match(r"The odds ratio of a is ([\d.]+) .* below 1", said)
    assert float(quoted[1]) - 1 == pytest.approx(ratio - 1, rel=0.1)


def test_non_proportional_hazards_are_given_their_direction():
    study = project(example("veteran"), "time ~ karno", status="status")
    assert "karno fades with time" in text(told(study)["The hazards are not proportional"])


def test_another_reference_gives_the_sound_levels_their_ratios():
    table = sound(150)
    table.loc[table.f == "p", "died"] = 0
    study = set_reference(study_of("cox", table, "a + f"), "f", "p")
    callout = told(study)["Separation by f"]
    assert "No row where f is p had the event (0 of 50)" in text(callout)
    assert [each.level for each in analyse(pressed(callout, "Make", study)).fit.infinite] == ["p"]


@BOTH_FAMILIES
def test_a_curves_button_mends_it(family):
    table = predictors(500)
    study = study_of(family, with_outcomes(table, 0.6 * table.c**2), "c")
    assert "The relation is curved" not in told(
        pressed(told(study)["The relation is curved"], "Add c^2", study)
    )


def test_a_two_valued_response_is_offered_logistic_regression_with_its_peers():
    study = project(sound(100), "event ~ a + b", earlier=[["a"]], family="linear")
    study = pressed(next(summary.findings(analyse(study), 3)), "Use logistic", study)
    assert {model.spec.outcome for model in study.models} == {Binary()}


def test_predicted_risks_are_added_to_their_own_rows():
    table = sound(120)
    study = study_of("logistic", table, "a + b", excluded=[3])
    added = pressed(next(residuals.cases(analyse(study))), "Add these", study).data["Predicted risk"].values
    assert np.isnan(added[3])
    assert np.delete(added, 3) == pytest.approx(
        smf.logit("event ~ a + b", table.drop(3)).fit(disp=0).predict()
    )


AWKWARD = {
    "a level with no event": lambda t: t.assign(event=t.event * (t.f != "q"), died=t.died * (t.f != "q")),
    "complete separation": lambda t: t.assign(event=1 * (t.a > 5), time=100 - t.a.rank()),
    "a level of one row": lambda t: t.assign(f=["z", *t.f[1:]]),
    "two events": lambda t: t.assign(event=1 * (t.index < 2), died=1 * (t.index < 2)),
    "one time": lambda t: t.assign(time=5),
    "times of zero": lambda t: t.assign(time=(t.time / 100).round()),
    "a copy": lambda t: t.assign(b=1 * (t.f == "q")),
    "gaps": lambda t: t.assign(b=t.b.where(t.time > 30), died=t.died.where(t.c < 1.5)),
}


@BOTH_FAMILIES
@pytest.mark.parametrize("case", [*AWKWARD, "no terms"])
def test_awkward_data_are_described_in_the_familys_own_words(family, case):
    wrong = dict.fromkeys("abf", Expectation(high=0))
    study = study_of(family, AWKWARD.get(case, lambda t: t)(sound(60)), "a + b + f", expectations=wrong)
    analysis = analyse(study if case in AWKWARD else respecified(study, predictors=()))
    blocks = [block for key in ("findings", "checks", "cases") for block in built(key, analysis)]
    assert not NEVER_SAID.findall(" ".join(map(str, texts_in(blocks))))
    assert any(isinstance(block, Table) for block in blocks)
    assert all(each["message"] for each in findings_json(analysis))
    assert (
        len(json.loads(json.dumps(next(likelihood_cases(analysis.fit)), allow_nan=False))) == analysis.fit.n
    )
