"""What the Prediction tab, the table of models and the manuscript show of performance."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from regdesk import i18n
from regdesk.analysis.prediction.assessment import assessment_of
from regdesk.analysis.prediction.comparison import side_by_side
from regdesk.analysis.prediction.risk_groups import risk_groups
from regdesk.document.blocks import Callout
from regdesk.document.figure import Figure, Line
from regdesk.document.table import Table
from regdesk.project.outcomes import Survival
from regdesk.project.specification import Imputation
from regdesk.records.performance import Metric
from regdesk.records.rules import Ties
from regdesk.report.model.account import Account
from regdesk.report.prediction import comparison, manuscript, performance
from tests.analysis.test_performance import MODELS
from tests.projects import analyse, example, study
from tests.validated import bootstrapped, every_third, predicting, simulated

pytestmark = pytest.mark.filterwarnings("error")


def tab(analysis):
    return list(performance.blocks(analysis, 3))


def cells(table):
    return {
        str(column.header): [str(each).replace("\u00a0", " ") for each in column.values]
        for column in table.columns
    }


def paper(project, finished=True):
    """The exhibits, and the text that cites them."""
    whole, model = study(project), project.models[-1]
    if not finished:
        whole = replace(
            whole, outcomes={key: replace(each, optimism=None) for key, each in whole.outcomes.items()}
        )
    built = {
        key: list(build(whole.analysis(model), 3)) for key, (_title, build) in manuscript.EXHIBITS.items()
    }
    account = Account(whole, model, {key: ["it"] * len(blocks) for key, blocks in built.items()})
    return built, " ".join(map(str, (*manuscript.methods(account), *manuscript.results(account))))


def test_the_table_has_the_validation_figures_before_the_bootstrap_has_run():
    project = predicting(every_third(example("birthwt")), "low ~ lwt + race + smoke + ht", bootstraps=20)
    before, after = (
        next(b for b in tab(each(project)) if isinstance(b, Table)) for each in (analyse, bootstrapped)
    )
    assert list(cells(before)) == ["Measure", "Apparent", "Validation set"]
    assert "not corrected for optimism" in str(before.notes[-1])
    assert list(cells(after)) == ["Measure", "Apparent", "Corrected for optimism", "Validation set"]
    # As pROC gives it.
    assert cells(before)["Validation set"][2] == cells(after)["Validation set"][2] == "0.537 (0.383 to 0.691)"


@pytest.mark.parametrize("name", MODELS)
def test_the_manuscript_never_has_the_apparent_figure_alone(name):
    response, stated = MODELS[name]
    project = predicting(every_third(simulated()), f"{response} ~ a + b + g", bootstraps=20, **stated)
    built, text = paper(project)
    assert "Corrected for optimism" in cells(built["performance"][0])
    assert "after correction for optimism" in text
    assert "less precise than the bootstrap's" in text
    built, text = paper(project, finished=False)
    assert list(cells(built["performance"][0])) == ["Measure", "Validation set"]
    assert "In the development set" not in text
    assert "was not completed" in text


def test_the_manuscript_claims_nothing_for_noise():
    noise = (
        pd.DataFrame(np.random.default_rng(3).normal(size=(150, 8)))
        .add_prefix("x")
        .assign(y=np.arange(150) % 2)
    )
    text = paper(predicting(noise, "y ~ " + " + ".join(noise.columns[:8]), bootstraps=100))[1]
    assert "includes the value of a model with no predictors" in text
    assert "no clear net benefit" in text
    assert "suggests overfitting" in text


def test_a_selection_that_often_keeps_nothing_is_told():
    table = simulated()
    project = predicting(table.assign(d=table.d + 0.4 * table.yes), "yes ~ c + d", "forward", bootstraps=100)
    analysis = bootstrapped(project)
    assert f"kept no predictor in {analysis.optimism.empty} of the 100" in paper(project)[1]
    assert "keeps nothing" in str(tab(analysis)[0].title)


def test_a_new_level_is_named_in_the_tab_and_the_manuscript():
    table = every_third(simulated())
    table.loc[[2, 5], "g"] = "Zeta"
    project = predicting(table, "yes ~ a + g", bootstraps=10)
    callouts = [str(each.paragraphs[0]) for each in tab(analyse(project)) if isinstance(each, Callout)]
    for text in callouts[0], paper(project)[1]:
        assert "cannot predict them: 2." in text
        assert "“Zeta” (2)" in text


def test_the_decision_curve_is_a_count_at_each_threshold():
    table = simulated()
    analysis = analyse(predicting(table, "yes ~ a + b"))
    figure = next(
        each for each in tab(analysis) if isinstance(each, Figure) and "Decision" in str(each.title)
    )
    model, everyone = (
        mark for mark in figure.marks if isinstance(mark, Line) and mark.label in ("Model", "Treat all")
    )
    gains = np.where(table.yes, 1, -(model.x / (1 - model.x))[:, None])
    assert model.y == pytest.approx(np.mean(gains * (analysis.fit.risks >= model.x[:, None]), axis=1))
    assert everyone.y == pytest.approx(gains.mean(axis=1))


def test_risk_groups_are_cut_on_the_development_rows_and_can_be_applied_as_printed():
    table = every_third(simulated(300))
    table.loc[table.aside == 1, "a"] += 1
    found = assessment_of(analyse(predicting(table, "time ~ a + b", status="died", times=(5,))))
    groups = risk_groups(found, 4)
    assert groups.of(found.development).n.tolist() == [50] * 4
    assert groups.cuts.tolist() == groups.cuts.round(5).tolist()
    validation = found.validated.cohort
    assert (
        groups.of(validation).n.tolist()
        == np.histogram(validation.predicted.risks, [0, *groups.cuts, 1])[0].tolist()
    )
    assert groups.of(validation).n[-1] > 40
    assert np.all(np.diff(groups.points) > 0)


def test_models_side_by_side_have_the_test_of_riskregression():
    project = predicting(
        every_third(example("veteran")),
        "time ~ karno + celltype",
        earlier=[["karno"]],
        status="status",
        ties=Ties.BRESLOW,
        times=(100,),
        bootstraps=20,
    )
    whole, model = study(project), project.models[-1]
    found = side_by_side(whole.comparison(model), whole.analysis(model))
    (test,) = found.validation.differences[0, 1][Metric.AUC]
    assert (test.value, test.se * (45 / 44) ** 0.5) == pytest.approx((0.05517460317, 0.05341644101), rel=1e-3)
    # The earlier model has other times of its own.
    assert [each.grid.times.tolist() for each in found.corrected] == [[100], [100]]
    assert [type(each) for each in comparison.blocks(whole, model)] == [Table] * 2 + [Figure] * 3


def test_models_side_by_side_share_their_rows_and_are_corrected_on_those():
    table = every_third(simulated())
    table.loc[:29, "b"] = np.nan
    project = predicting(table, "yes ~ a + b", earlier=[["a"]], bootstraps=500)
    whole, model = study(project), project.models[-1]
    found = side_by_side(whole.comparison(model), whole.analysis(model))
    alone = assessment_of(bootstrapped(predicting(table[30:], "yes ~ a")))
    assert found.corrected[0].of(Metric.SLOPE).estimate == pytest.approx(
        alone.corrected.of(Metric.SLOPE).estimate
    )
    assert (
        found.validation.performances[0].of(Metric.AUC, 0).estimate
        == alone.validation.of(Metric.AUC, 0).estimate
    )
    assert "DeLong" in str(list(comparison.blocks(whole, model))[1].notes[0])


@pytest.mark.parametrize("name", MODELS)
def test_performance_is_pooled_over_imputations(name):
    response, stated = MODELS[name]
    table = every_third(simulated())
    table.loc[::4, "a"] = np.nan
    project = predicting(table, f"{response} ~ a + b", imputation=Imputation(4), bootstraps=20, **stated)
    analysis = bootstrapped(project)
    found = assessment_of(analysis)
    metric = next(
        each for each in (Metric.R2, Metric.CONCORDANCE, Metric.AUC) if each in found.apparent.metrics
    )
    assert found.apparent.metrics[metric][..., 0] == pytest.approx(analysis.fit.predictor.performance)
    cohort = found.validated.cohort
    slopes = np.array(
        [
            cohort.measures.performance(each, found.validation.grid).metrics[Metric.SLOPE]
            for each in cohort.sets
        ]
    )
    total = np.mean(slopes[:, 1] ** 2) + 1.25 * slopes[:, 0].var(ddof=1)
    assert found.validation.metrics[Metric.SLOPE][:2] == pytest.approx([slopes[:, 0].mean(), total**0.5])
    assert (found.validation.n, found.optimism.resamples) == (50, 20)
    assert "imputed apart" in paper(project)[1]


def awkward():
    table = every_third(simulated(90))
    return table.assign(
        two=(table.a > 0).astype(int),
        twice=2 * table.a,
        sure=table.yes + table.a / 100,
        positive=np.exp(table.y),
        late=np.where(table.time > 12, "late", "early"),
        calm=np.where(table.died, "all", table.centre),
    )


@pytest.mark.parametrize("language", ["en", "zh_CN"])
@pytest.mark.parametrize(
    ("formula", "stated", "aside"),
    [
        ("yes ~ two", {}, None),
        ("y ~ two", {}, None),
        ("time ~ two", {"status": "died"}, None),
        ("yes ~ a + twice", {"cutoff": 0.999, "risk_groups": 10}, None),
        ("yes ~ sure", {}, None),
        ("twice ~ a", {}, None),
        ("log(positive) ~ a + g", {"intercept": False}, None),
        ("time ~ a", {"status": "died", "times": (0.5, 5, 1000), "risk_groups": 10}, None),
        ("time ~ a", {"status": "died", "times": (1000,)}, None),
        ("time ~ a", {"status": "died", "times": (2, 4, 6, 8, 10)}, None),
        (
            "time ~ a",
            {"outcome": Survival("died", strata=("late",)), "times": (5, 20), "baseline": ("late",)},
            None,
        ),
        ("time ~ a", {"outcome": Survival("died", strata=("calm",))}, None),
        ("y ~ a", {}, 1),
        ("y ~ a", {}, 2),
        ("yes ~ a", {}, 4),
        ("time ~ a", {"status": "died"}, 2),
        ("yes ~ a", {"cluster": "ward"}, 4),
    ],
)
def test_awkward_models_are_reported_without_undefined_numbers(formula, stated, aside, language):
    table = awkward() if aside is None else awkward().assign(aside=(np.arange(90) < aside).astype(int))
    project = predicting(table, formula, earlier=[["b"]], bootstraps=20, **stated)
    project = replace(project, models=tuple(replace(each, bootstraps=20) for each in project.models))
    with i18n.language(language):
        whole, model = study(project), project.models[-1]
        blocks, text = [*tab(whole.analysis(model)), *comparison.blocks(whole, model)], paper(project)[1]
    assert any(isinstance(each, Table) for each in blocks)
    assert "nan" not in text
    assert "—" not in text
