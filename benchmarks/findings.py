"""How often the findings name a planted cause, and how often they stay silent on sound data.

    python benchmarks/findings.py [DATA_SETS] [--family linear|logistic|cox] [--seed N]

In every data set with a planted cause x1 truly raises y or its risk, the user expects that, and the estimate
comes out negative; sets in which it does not are drawn again. Sizes, strengths, units, the number of
predictors and the share of events vary.
"""

import argparse
from collections import Counter
from dataclasses import dataclass

import numpy as np

from measuring import print_header, print_row
from regdesk.analysis.model_analysis import analyse
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.errors import InputError
from regdesk.project.outcomes import stated
from regdesk.project.specification import Expectation, Model, ModelSpec, Project, Queries
from regdesk.project.terms import Term

SOUND_SIZES = (30, 100, 300, 1_000, 10_000, 100_000)
EVENT_SHARES = {"linear": (1, 1), "logistic": (0.15, 0.5), "cox": (0.3, 0.9)}


@dataclass
class Study:
    """Data are made as a linear predictor plus the family's own noise. The highest values are the events."""

    family: str
    random: np.random.Generator

    def __post_init__(self):
        self.share = 1 if self.family == "linear" else self.random.uniform(*EVENT_SHARES[self.family])

    def log_uniform(self, low, high):
        return float(np.exp(self.random.uniform(np.log(low), np.log(high))))

    def ordinary(self, events, p):
        """Mildly correlated predictors, with an SD of 1 and a mean of 2 to 6."""
        random, n = self.random, round(events / self.share)
        shared = random.uniform(0, 0.3)
        z = np.sqrt(1 - shared) * random.normal(size=(n, p)) + np.sqrt(shared) * random.normal(size=(n, 1))
        return z + random.uniform(2, 6, p)

    def roomy(self):
        p = int(self.random.integers(2, 7))
        return self.ordinary(int(self.log_uniform(max(40, 12 * p), 2000)), p)

    def respond(self, x, first):
        """Logistic noise gives a logistic model, and Gumbel noise in −ln(time) proportional hazards."""
        random, others = self.random, x.shape[1] - 1
        slopes = np.r_[first, random.uniform(0.2, 0.8, others) * random.choice([-1, 1], others)]
        noise = {
            "linear": random.normal,
            "logistic": random.logistic,
            "cox": random.gumbel,
        }
        return x @ slopes + noise[self.family](size=len(x))

    def outcome(self, y):
        if self.family == "linear":
            return {"y": y}
        if self.family == "logistic":
            return {"y": 1.0 * (y > np.quantile(y, 1 - self.share))}
        time, entry = np.exp(np.median(y) - y), self.random.uniform(0.2, 1, len(y))
        end = entry * np.quantile(time / entry, self.share)
        return {"y": np.minimum(time, end), "status": 1.0 * (time <= end)}

    def analyse(self, x, y, expectations):
        names = [f"x{j + 1}" for j in range(x.shape[1])]
        units = 10.0 ** self.random.integers(-2, 4, x.shape[1])
        values = dict(zip(names, (x * units).T, strict=True)) | self.outcome(y)
        data = Dataset(tuple(Column(name, Kind.NUMERIC, v.copy()) for name, v in values.items()))
        status = "status" if "status" in values else None
        spec = ModelSpec(Term.of("y"), tuple(map(Term.of, names)), outcome=stated(self.family, status=status))
        model = Model(spec, Queries(expectations=expectations))
        return analyse(Project(data, (model,)), model)


def with_bad_rows(study, x, count):
    random = study.random
    y = study.respond(x, random.uniform(0.3, 1))
    rows = random.choice(len(x), count, replace=False)
    # Far enough out, together, to outweigh the sound rows.
    reach = np.sqrt(len(x) / count) * random.uniform(0.7, 3)
    x[rows, 0] += reach + random.normal(0, 0.2, count)
    y[rows] -= reach * random.uniform(0.3, 2)
    return x, y


def one_outlier(study):
    return with_bad_rows(study, study.roomy(), 1)


def masked_outliers(study):
    x = study.roomy()
    return with_bad_rows(study, x, int(study.random.integers(2, min(len(x) // 10, 12) + 1)))


def collinearity(study):
    x, random = study.roomy(), study.random
    x[:, 1] = x[:, 0] + random.normal(size=len(x)) / np.sqrt(study.log_uniform(10, 3000))
    return x, study.respond(x, random.uniform(0.1, 0.6))


def confounding(study):
    """x1 goes with x2, which raises y more: x1 rises with y, but its own effect is negative."""
    x, random = study.roomy(), study.random
    x[:, 0] = x[:, 1] * random.uniform(0.6, 1.3) + random.normal(size=len(x))
    y = study.respond(x, -random.uniform(0.3, 0.8)) + random.uniform(3, 5) * x[:, 1]
    return x, y


def narrow_range(study):
    x = study.roomy()
    x[:, 0] = 37 + study.random.normal(size=len(x)) * 37 * study.log_uniform(0.0002, 0.01)
    return x, study.respond(x, study.random.uniform(0.1, 0.6))


def rare_value(study):
    x = study.roomy()
    x[:, 0] = np.arange(len(x)) < study.random.integers(2, max(len(x) // 20, 3) + 1)
    return x, study.respond(x, study.random.uniform(0.1, 0.6))


def small_sample(study):
    p = int(study.random.integers(2, 13))
    x = study.ordinary(int(study.random.integers(p + 4, 4 * p + 4)), p)
    return x, study.respond(x, study.random.uniform(0.1, 0.5))


PLANTED = {
    "One outlying row": (one_outlier, "influential_rows"),
    "2 to 12 rows that mask each other": (masked_outliers, "influential_rows"),
    "Collinearity, VIF 10 to 3,000": (collinearity, "collinearity"),
    "Confounding, VIF below 3": (confounding, "confounding"),
    "Narrow range, CV 0.02% to 1%": (narrow_range, "narrow_range"),
    "Nearly all rows share a value": (rare_value, "narrow_range"),
    "Under 4 rows or events a coefficient": (small_sample, "small_sample"),
}


def planted_causes(family, random, plant):
    while True:
        study = Study(family, random)
        try:
            analysis = study.analyse(*plant(study), {Term.of("x1"): Expectation(low=0)})
            first, *_others = analysis.fit.estimates.values()
        except InputError:
            continue
        if first.value < 0:
            (found,) = (finding for finding in analysis.findings if finding.code == "unexpected_sign")
            return [cause.code for cause in found.causes]


def sound_findings(family, random, n):
    """A third of the predictors are uniform, and a third are binary. At least 10 rows or events for each."""
    study = Study(family, random)
    x = study.ordinary(n * study.share, int(random.integers(1, min(int(n * study.share) // 10, 10) + 1)))
    for j in range(x.shape[1]):
        x[:, j] = [x[:, j], random.uniform(0, 3.5, n), random.random(n) < random.uniform(0.3, 0.7)][j % 3]
    return {finding.code for finding in study.analyse(x, study.respond(x, 0.5), {}).findings}


def main(family, count, seed):
    random = np.random.default_rng(seed)
    print_header(f"Planted cause, {family} ({count} data sets each)", "Named", "Listed first")
    for label, (plant, code) in PLANTED.items():
        found = [planted_causes(family, random, plant) for _ in range(count)]
        named, first = (sum(code in causes[:most] for causes in found) / count for most in (None, 1))
        print_row(label, f"{named:.1%}", f"{first:.1%}")
    print()
    print_header(f"Rows of sound data, {family} ({count} sets each)", "No finding", "Commonest false one")
    # Thirty rows are too few for any model of events.
    for n in SOUND_SIZES[family != "linear" :]:
        found = [sound_findings(family, random, n) for _ in range(count)]
        false = Counter(code for codes in found for code in codes).most_common(1)
        commonest = "".join(f"{code}, {times / count:.1%}" for code, times in false) or "none"
        print_row(f"{n:,}", f"{found.count(set()) / count:.1%}", commonest)
    print()


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("count", nargs="?", type=int, default=300)
    parser.add_argument("--family", choices=EVENT_SHARES, action="append")
    parser.add_argument("--seed", type=int, default=2027)
    arguments = parser.parse_args()
    for each in arguments.family or EVENT_SHARES:
        main(each, arguments.count, arguments.seed)
