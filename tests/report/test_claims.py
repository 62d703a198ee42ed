"""On seeded studies of every family, what the results claim against statsmodels and scipy."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.duration.survfunc import survdiff

from regdesk.analysis.findings.facts import rows_named
from regdesk.document.blocks import Document, Heading
from regdesk.project.edits import effect_edits
from regdesk.project.terms import Term
from regdesk.report import assembly
from tests.projects import project, study
from tests.report.test_manuscript import results

FAMILIES = ("linear", "logistic", "cox")
SEEDS = range(36)
STUDIES = pytest.mark.parametrize(("family", "seed"), [(f, seed) for f in FAMILIES for seed in SEEDS])
COLUMNS = {"dose": ["dose"], "load": ["load"], "fever": ["fever"], "ward": ["ward_q", "ward_r"]}
CHANGES = {
    "reversed": r"direction was reversed|changed direction",
    "lost": r"it was no longer clear \((?!overall)|comparisons? w\w+ no longer clear",
    "gained": r"there was an association \((?!overall)|became clear",
    "weaker": r"was weaker|w\w+ smaller",
    "stronger": r"was stronger|w\w+ larger",
    "lost overall": r"no longer clear \(overall",
    "gained overall": r"there was an association \(overall",
}


def simulated(family, seed):
    """Effects near the limit of detection, a few wild rows, and gaps that depend on the other columns."""
    random, n = np.random.default_rng(seed), 90 if family == "linear" else 200
    dose, noise = random.normal(size=(2, n))
    load, fever, ward = 0.6 * dose + noise, random.integers(2, size=n), random.choice(list("pqr"), n)
    b = random.normal(0, 0.35, 5)
    eta = b[0] * dose + b[1] * load + b[2] * fever + 1.5 * (b[3] * (ward == "q") + b[4] * (ward == "r"))
    table = pd.DataFrame({"dose": dose, "load": load, "fever": fever, "ward": ward})
    wild = random.choice(n, seed % 4, replace=False)
    if family == "linear":
        table["y"] = eta + random.normal(size=n)
        table.loc[wild, "y"] += random.choice([-6, 6], len(wild))
    elif family == "logistic":
        table["y"] = (eta + random.logistic(size=n) > 0) * 1
    else:
        time, end = random.exponential(100 * np.exp(-eta)), random.uniform(50, 400, n)
        table["y"], table["died"] = np.minimum(time, end), (time <= end) * 1
    table.loc[wild, "dose"] += random.uniform(2, 14)
    table.loc[random.random(n) < 0.35 * (seed % 2) * stats.norm.cdf(dose + eta), "load"] = np.nan
    return table


def refit(family, table, columns):
    """The estimates and their P values by column, and twice the log likelihood."""
    x = pd.get_dummies(table, columns=["ward"], dtype=float)[columns]
    if family == "cox":
        fit = sm.PHReg(table.y, x, table.died, ties="efron").fit()
        return pd.Series(fit.params, columns), pd.Series(fit.pvalues, columns), fit
    model = sm.OLS if family == "linear" else sm.Logit
    fit = model(table.y, sm.add_constant(x)).fit(**{} if family == "linear" else {"disp": 0})
    return fit.params, fit.pvalues, fit


def verdicts(family, table):
    """By variable: its P, and the estimate and P of each of its coefficients."""
    every = [column for own in COLUMNS.values() for column in own]
    (b, p, fit), smaller = refit(family, table, every), refit(family, table, every[:3])[2]
    if family == "linear":
        overall = fit.compare_f_test(smaller)[1]
    else:
        overall = stats.chi2.sf(2 * (fit.llf - smaller.llf), 2)
    return {
        name: (overall if own[1:] else p[name], [(b[column], p[column]) for column in own])
        for name, own in COLUMNS.items()
    }


@dataclass
class Written:
    table: pd.DataFrame
    used: pd.DataFrame
    told: list[str]
    unusual: list[int]
    document: Document

    @property
    def text(self):
        return adjusted_results(self.document)


def adjusted_results(document):
    """Without the subsection of unadjusted associations, whose verdicts may differ."""
    methods, told, *rest = document.sections
    starts = [place for place, block in enumerate(told.blocks) if isinstance(block, Heading)]
    assert "Unadjusted" in told.blocks[starts[1]].text
    kept = replace(told, blocks=told.blocks[: starts[1]] + told.blocks[starts[2] :])
    return results(replace(document, sections=(methods, kept, *rest)))


@cache
def written(family, seed):
    table, exposure = simulated(family, seed), (None, "dose", "ward")[seed % 3]
    made = project(table, "y ~ dose + load + fever + ward", **{"status": "died"} if family == "cox" else {})
    made = effect_edits.set_exposure(made, 1, Term.of(exposure)) if exposure else made
    whole = study(replace(made, report=replace(made.report, appendix=False)))
    unusual = sorted(rows_named(whole.analysis(made.models[0]).findings))
    told = [exposure] if exposure else list(COLUMNS)
    return Written(table, table.dropna(), told, unusual, assembly.document(whole))


def sentence(text, opening):
    return next((each for each in re.split(r"(?<=\.) (?=[A-Z])", text) if re.search(opening, each)), "")


def named(text):
    return set(re.findall(r"\b(?:dose|load|fever|ward|y)\b", text))


@STUDIES
def test_counts(family, seed):
    found = written(family, seed)
    total, n = len(found.table), len(found.used)
    flow = f"Of {total} observations, {total - n} had missing values, leaving {n} for analysis"
    assert found.text.startswith(flow if n < total else f"The analysis included {n} observations.")
    if family != "linear":
        events = found.used["died" if family == "cox" else "y"].sum()
        assert f"occurred in {events} ({100 * events / n:.1f}%)" in found.text
    for count in re.findall(r"(\d+) unusual", found.text):
        assert int(count) == len(found.unusual)


@STUDIES
def test_significance_and_direction(family, seed):
    found = written(family, seed)
    expected = verdicts(family, found.used)
    unclear = named(sentence(found.text, "no clear evidence of an association")) - {"y"}
    assert unclear == {name for name in found.told if expected[name][0] >= 0.05}
    # The word that last precedes the variable's figures gives its direction.
    claims = re.sub(r"The result for .*?\)\.|Without adjustment.*?\)\.", "", found.text)
    places = {"dose": [r"dose \("], "load": [r"load \("], "fever": ["in those with fever"]}
    places["ward"] = ["in those with ward q", "in those with ward r"]
    for name in set(found.told) - unclear:
        for place, (b, p) in zip(places[name], expected[name][1], strict=True):
            before = re.split(rf"{place}(?=(?: than in those without \(| \()?(?:B|OR|HR) =)", claims)[0]
            word = re.findall("higher|lower|no clear difference", before)[-1]
            assert word == ("no clear difference" if p >= 0.05 else "higher" if b > 0 else "lower")


def expected_changes(before, after):
    (p, coefficients), (q, refitted) = before, after
    found = []
    for (b, own), (c, other) in zip(coefficients, refitted, strict=True):
        if min(own, other) < 0.05 and (p < 0.05 or len(coefficients) == 1):
            kinds = {
                "reversed": b * c < 0,
                "lost": other >= 0.05,
                "gained": own >= 0.05,
                "weaker": c / b < 0.8,
                "stronger": c / b > 1.25,
            }
            found += [kind for kind, holds in kinds.items() if holds][:1]
    found = sorted(found, key=list(CHANGES).index)[:1]
    if len(coefficients) > 1 and (p < 0.05) != (q < 0.05):
        found.append("lost overall" if p < 0.05 else "gained overall")
    return set(found)


@pytest.mark.parametrize("family", FAMILIES)
def test_what_leaving_out_unusual_rows_changes(family):
    seen = Counter()
    for found in (written(family, seed) for seed in SEEDS):
        if not found.unusual:
            assert "unusual" not in found.text
            continue
        before, after = verdicts(family, found.used), verdicts(family, found.used.drop(found.unusual))
        changes = {name: expected_changes(before[name], after[name]) for name in found.told}
        for name, expected in changes.items():
            said = sentence(found.text, f"The result for {name} was sensitive")
            assert {kind for kind, words in CHANGES.items() if re.search(words, said)} == expected, said
        assert ("did not change the" in found.text) == (not any(changes.values()))
        seen[any(changes.values())] += 1
    assert min(seen[True], seen[False]) > 0


def differ(one, other):
    """By the rank test where the values are skewed within the groups, and else by Welch's."""
    if abs(stats.skew(np.r_[one - one.mean(), other - other.mean()], bias=False)) > 1:
        return stats.mannwhitneyu(one, other, use_continuity=False, method="asymptotic").pvalue < 0.05
    return stats.ttest_ind(one, other, equal_var=False).pvalue < 0.05


@pytest.mark.parametrize("family", FAMILIES)
def test_how_those_left_out_differ(family):
    seen = Counter()
    for found in (written(family, seed) for seed in SEEDS):
        lost, said = found.table.drop(found.used.index), sentence(found.text, "Those left out")
        if len(lost) <= len(found.table) / 10:
            assert not said
            continue
        assert ("dose" in named(said)) == differ(lost.dose, found.used.dose)
        if family == "cox":
            p = survdiff(found.table.y, found.table.died, found.table.load.isna())[1]
            assert ("time to the event" in said) == (p < 0.05)
        seen[bool(said)] += 1
    assert seen[True]


def test_the_exposures_curve_is_told_when_its_own_test_fails():
    seen = Counter()
    for found in (written("linear", seed) for seed in SEEDS[1::3]):
        columns = ["dose", "load", "fever", "ward_q", "ward_r", "square"]
        p = refit("linear", found.used.assign(square=found.used.dose**2), columns)[1].square
        assert ("the association with dose is curved" in found.text) == (p < 0.05)
        seen[p < 0.05] += 1
    assert min(seen[True], seen[False]) > 0


def test_curves_say_when_every_row_would_give_another_conclusion():
    seen = Counter()
    for seed, found in ((seed, written("cox", seed)) for seed in SEEDS):
        if "Kaplan–Meier curves" in (whole := results(found.document)):
            by = "ward" if seed % 3 == 2 else "fever"
            own, every = (survdiff(t.y, t.died, t[by])[1] < 0.05 for t in (found.used, found.table))
            said = sentence(whole, f"among all {len(found.table)} with follow-up and {by} recorded")
            assert (bool(said), "the groups differed" in said) == (own != every, every and not own)
            seen[own != every] += 1
    assert seen[True]
