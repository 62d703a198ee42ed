"""On seeded studies of every family, each claim about the further analyses holds in an independent refit."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from regdesk.document.blocks import Paragraph
from regdesk.document.captions import captions_of
from regdesk.document.figure import Figure
from regdesk.document.text import plain
from regdesk.project.terms import Term
from regdesk.report import registry
from tests.oracle import RESPONSES, Oracle, cardinal, dummies
from tests.projects import project, study

SEEDS = range(16)
ALPHA = 0.05
ASKED = {"subgroups": ("site",), "trend": ("x", "dose"), "curves": {"z": 0}, "means": ("dose",)}
DOSES = {"low": 1, "medium": 2, "high": 3}
NUMBER = r"−?\d+\.\d+"


@pytest.fixture(params=RESPONSES)
def family(request):
    return request.param


@cache
def cohort(seed):
    """In site B, which may be small, w goes with x and has another effect, so the two analyses may part."""
    rng = np.random.default_rng(seed)
    n = 400
    in_b = np.arange(n) < (22 if seed % 3 == 0 else 190)
    x, z, dose = rng.normal(size=n), rng.normal(size=n), rng.choice([*DOSES], n)
    w = np.where(in_b, 0.8, 0.3) * x + rng.normal(0, 0.7, n)
    slope, gap, shift, rise, line, bend = rng.choice([-1, 0, 1], 6) * [0.4, 0.4, 1.2, 0.35, 0.4, 0.25]
    eta = (slope + gap * in_b) * x + shift * (in_b - 0.3) * w + line * z + bend * (z**2 - 1)
    eta += rise * (pd.Series(dose).map(DOSES).to_numpy() - 2)
    return pd.DataFrame(
        {"x": x, "z": z, "w": w, "dose": dose, "site": np.where(in_b, "B", "A")}
        | {"y": 20 + eta + rng.normal(size=n), "yes": (rng.random(n) < expit(eta)) * 1}
        | {"wait": np.ceil(8 * rng.exponential(np.exp(-eta))), "ended": (rng.random(n) < 0.75) * 1}
    )


def planned(family, seed, **settings):
    status = {"status": "ended"} if family == "cox" else {}
    return project(cohort(seed), f"{RESPONSES[family]} ~ x + z + w + dose", **status, **settings)


def text_of(sections):
    paragraphs = (b for each in sections for b in each.blocks if isinstance(b, Paragraph))
    return " ".join(plain(block.text) for block in paragraphs).replace("\u00a0", " ")


@cache
def manuscript(family, seed):
    return list(registry.manuscript(study(planned(family, seed, exposure=Term.of("x"), **ASKED))))


def sentence(sections, opening):
    """The one that begins so, or nothing."""
    found = re.search(rf"{opening}.*?\.(?= |$)", text_of(sections))
    return found[0] if found else ""


def others(table, *without):
    columns = {"x": table.x, "z": table.z, "w": table.w, "dose": dummies(table.dose.map(DOSES))}
    return [values for name, values in columns.items() if name not in without]


def printed(value, family):
    return pytest.approx(value if family == "linear" else np.exp(value), abs=6e-4, rel=6e-4)


def number(text):
    return float(text.replace("−", "-"))


def verdict(estimate, up, down, neither):
    value, _low, _high, p = estimate
    return neither if p >= ALPHA else up if value > 0 else down


def test_subgroups_differ_and_rank_as_the_model_with_the_interaction_has_it(family):
    met = set()
    for seed in SEEDS:
        table, sections = cohort(seed), manuscript(family, seed)
        in_b, rest = table.site == "B", others(table, "x")
        crossed = Oracle(table, family, table.x * ~in_b, table.x * in_b, in_b, *rest)
        common = Oracle(table, family, table.x, in_b, *rest)
        parts = [part for _site, part in table.groupby("site")]
        b = parts[1]
        size = {"linear": len(b), "logistic": min(b.yes.sum(), (1 - b.yes).sum()), "cox": b.ended.sum()}
        small = size[family] < 5 * 5
        figure = next(block for each in sections if each.key == "subgroups" for block in each.blocks)
        assert ("whole-sample model" in plain(figure.note)) == small
        assert ("whole-sample model" in text_of(sections)) == small
        assert ("refitted in subgroups" in text_of(sections)) != small

        said = sentence(sections, "It differed by site")
        differs = crossed.p_against(common) < ALPHA
        assert bool(said) == differs != bool(sentence(sections, "no clear evidence that it differed"))
        if not differs:
            met.add("alike")
            continue
        modelled = [crossed.of(1)[0], crossed.of(0, 1)[0]]
        own = modelled if small else [Oracle(part, family, *others(part)).of(1)[0] for part in parts]
        told = [*map(number, re.findall(rf"({NUMBER}) \(95%", said))]
        if (own[0] < own[1]) == (modelled[0] < modelled[1]):
            assert told == [printed(value, family) for value in own]
            met.add("small" if small else "refitted")
        else:
            assert not told and "order is uncertain" in said
            met.add("opposed")
    assert met == {"alike", "small", "refitted", "opposed"}


def test_trends_rise_and_fall_with_the_ranks(family):
    met = set()
    for seed in SEEDS:
        table, sections = cohort(seed), manuscript(family, seed)
        cuts = np.quantile(table.x, [0.25, 0.5, 0.75], method="weibull")
        quartile = np.searchsorted(cuts, table.x)
        for name, opening, ranks in (
            ("x", "Across quartiles of x", quartile),
            ("dose", "Across the levels of dose", table.dose.map(DOSES)),
        ):
            slope = Oracle(table, family, ranks, *others(table, name)).of(1)
            met.add(expected := verdict(slope, "a rising trend", "a falling trend", "no clear trend"))
            assert expected in sentence(sections, opening)
        top = Oracle(table, family, dummies(quartile), *others(table, "x")).of(0, 0, 1)
        said = sentence(sections, "In the highest quartile")
        assert verdict(top, "higher (", "lower (", "no clear difference (") in said
        assert number(re.search(rf"= ({NUMBER})", said)[1]) == printed(top[0], family)
    assert len(met) == 3


def test_a_curve_bends_and_differs_from_its_reference_as_the_spline_does(family):
    met = set()
    for seed in SEEDS:
        table, sections = cohort(seed), manuscript(family, seed)
        knots, rest = np.quantile(table.z, [0.05, 0.35, 0.65, 0.95]), others(table, "z")
        curved = Oracle(table, family, cardinal(table.z, knots), *rest)
        if curved.p_against(Oracle(table, family, *rest)) >= ALPHA:
            expected = "no clear evidence of an association"
        elif curved.p_against(Oracle(table, family, table.z, *rest)) < ALPHA:
            expected = "was not linear"
        else:
            expected = "no clear sign of a curve"
        met.add(expected)
        assert expected in sentence(sections, "With a spline")
        if "evidence" in expected:
            continue
        clauses = re.findall(
            r"(higher|lower|difference|or) at (−?[\d.]+) \(", sentence(sections, "Compared with z")
        )
        assert len(clauses) == 2
        for word, at in clauses:
            weights = np.diff(cardinal([table.z.median(), number(at)], knots), axis=0)[0]
            assert word in verdict(curved.of(*weights), ["higher"], ["lower"], ["difference", "or"])
    assert len(met) == 3


def test_the_tables_cited_for_adjusted_means_differ_as_the_levels_do(family):
    for seed in SEEDS:
        table, sections = cohort(seed), manuscript(family, seed)
        cited = re.search(r"(Table \d+) gives adjusted estimates by dose, and (Table \d+)", text_of(sections))
        tables = {caption.label: block for block, caption in captions_of(sections).items()}
        means, pairs = (
            [number(re.match(NUMBER, plain(cell))[0]) for cell in tables[label].columns[place].values]
            for label, place in zip(cited.groups(), (2, 1), strict=True)
        )
        fit = Oracle(table, family, dummies(table.dose.map(DOSES)), *others(table, "dose"))
        for told, (earlier, later) in zip(pairs, ((0, 1), (0, 2), (1, 2)), strict=True):
            difference = fit.of(*(np.eye(3)[later] - np.eye(3)[earlier])[1:])[0]
            assert (means[later] - means[earlier]) * difference >= 0
            assert told * difference >= 0 if family == "logistic" else told == printed(difference, family)


def test_added_terms_improve_the_fit_only_by_their_test(family):
    met = set()
    for seed in SEEDS[:8]:
        table = cohort(seed)
        sections = registry.manuscript(study(planned(family, seed, earlier=[["x", "z", "w"]])))
        full, fewer = (Oracle(table, family, *others(table, *without)) for without in ((), ("dose",)))
        met.add(improved := full.p_against(fewer) < ALPHA)
        expected = "2 improved the fit" if improved else "2 did not clearly improve"
        assert expected in sentence(sections, "Adding dose")
    assert len(met) == 2


def test_an_added_interaction_is_not_told_as_its_variables():
    both = project(cohort(1), "y ~ x + w + x:w", earlier=[["x", "w"]])
    assert "Adding x × w in Model 2" in text_of(registry.manuscript(study(both)))


def test_an_effect_per_doubling_is_not_set_beside_one_per_unit():
    table = cohort(1).assign(x=lambda t: t.x + 5)
    models = project(table, "y ~ x + z + w", earlier=[["log(x)"], ["x", "z"]], exposure=Term.of("x"))
    said = sentence(registry.manuscript(study(models)), "For x, the")
    assert re.findall(r"Model \d", said) == ["Model 2"]


def test_groups_that_ties_have_merged_are_not_called_quartiles():
    table = cohort(1).assign(x=lambda t: t.x.clip(lower=0.4))
    sections = list(registry.manuscript(study(project(table, "y ~ x + z", trend=("x",)))))
    assert sentence(sections, "Across the levels of x")
    assert not sentence(sections, "highest quartile")


def test_the_trend_told_is_that_of_the_model_reported():
    rng = np.random.default_rng(0)
    w = rng.normal(size=200)
    x = w + rng.normal(0, 0.7, 200)
    table = pd.DataFrame({"x": x, "w": w, "y": 3 * w - x + rng.normal(size=200)})
    both = project(table, "y ~ x + w", earlier=[["x"]], trend=("x",))
    crude, adjusted = both.models
    models = replace(crude, queries=adjusted.queries), adjusted
    for model, expected in ((crude, "rising"), (adjusted, "falling")):
        one = replace(both, models=models, report=replace(both.report, detailed=(model.id,)))
        assert expected in sentence(registry.manuscript(study(one)), "Across quartiles")


def test_the_histogram_under_a_curve_does_not_call_participants_cases():
    blocks = (block for each in manuscript("logistic", 1) if each.key == "spline" for block in each.blocks)
    figure = next(block for block in blocks if isinstance(block, Figure))
    assert figure.plots[1].y.label == "Frequency"
