"""The JSON of one fitted model."""

import math
from collections.abc import Iterator, Mapping

from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.effects.asked import Effects
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.models.linear import LinearModel
from regdesk.analysis.predictions import Origin
from regdesk.cli import data_json, effects_json, findings_json, imputation_json, likelihood_json
from regdesk.cli.cases_json import by_row
from regdesk.cli.data_json import Json
from regdesk.cli.records_json import joint_test, term_and_level
from regdesk.project.terms import CONSTANT
from regdesk.project.usable import unused_columns
from regdesk.records.criteria import Scores
from regdesk.records.inference import Estimate


def fit(analysis: Analysis, with_cases: bool) -> Json:
    model, use = analysis.fit, analysis.use
    unused = unused_columns(model.design.data, model.spec)
    answer = {
        "family": model.family.name,
        "response": str(model.design.response),
        "n": model.n,
        "clusters": model.cluster_count,
        "cluster": model.spec.cluster,
        "n_left_out": use.total - len(use.rows),
        "missing": dict(use.gaps),
        "excluded_rows": [row + 1 for row in use.excluded],
        "filtered": data_json.filtered(use.inclusion),
        "unused_columns": [{"name": name, "reason": reason} for name, reason in unused.items()],
        "notes": data_json.notes(analysis.project.data),
        "computed": data_json.computed(analysis.project.data),
        "aic": model.scores.aic,
        "bic": model.scores.bic,
        "aliased": list(dict.fromkeys(str(regressor.term) for regressor in model.aliased)),
        "coefficients": coefficients(analysis.effects, analysis.unadjusted),
        "tests": list(_tests(analysis)),
        "predictions": list(_predictions(analysis)),
        "findings": findings_json.findings(analysis),
        "terms": [
            {"term": str(term), **joint_test(test, model.family), "vif": model.vifs[term]}
            | effects_json.of_term(model, term)
            for term, test in model.tests.items()
        ],
        **effects_json.effects(analysis.effects),
    }
    answer |= imputation_json.of_model(analysis, lambda complete: fit(complete, with_cases=False))
    if isinstance(model, LinearModel):
        return answer | _linear(model, with_cases)
    return answer | likelihood_json.fit(analysis, with_cases)


def coefficients(effects: Effects, unadjusted: Mapping[Regressor, Estimate]) -> list[Json]:
    """With their effects per amount, and any unadjusted estimates."""
    model = effects.fit
    linear = not model.family.is_ratio
    described = _estimate if linear else likelihood_json.estimate
    rows = []
    for regressor, e in {Regressor(CONSTANT): model.constant, **model.estimates}.items():
        if e:
            beta = {"beta": model.betas.get(regressor)} if linear else {}
            rows.append({**term_and_level(regressor), **described(e), **beta})
            rows[-1] |= effects_json.of_coefficient(effects, regressor, e)
            if alone := unadjusted.get(regressor):
                rows[-1]["unadjusted"] = described(alone)
    return rows


def scores(s: Scores) -> Json:
    own: Json = {"deviance": s.deviance}
    if math.isnan(s.deviance):
        own = {"rss": s.rss, "r2": s.r2, "mse": s.mse, "adj_r2": s.adj_r2, "cp": s.cp}
    return {"size": s.size, **own, "aic": s.aic, "bic": s.bic}


def _linear(model: LinearModel, with_cases: bool) -> Json:
    variance, checks, sums, size = model.error_variance, model.checks, model.anova, model.size
    named_checks = {
        "shapiro_wilk": checks.shapiro_wilk,
        "breusch_pagan": checks.breusch_pagan,
        "reset": checks.reset,
        "durbin_watson": checks.durbin_watson,
    }
    answer = {
        "r2": model.scores.r2,
        "adj_r2": model.scores.adj_r2,
        "sigma": model.sigma,
        "press": model.cases.press,
        "anova": {
            "regression": {"df": size, "ss": sums.ess, "ms": sums.ess / size if size else math.nan},
            "residual": {"df": model.residual_df, "ss": sums.rss, "ms": sums.mse},
            "total": {"df": size + model.residual_df, "ss": sums.tss},
            "f": model.overall.statistic,
            "p": model.overall.p,
        },
        "variance": {"unbiased": variance.unbiased, "ml": variance.maximum_likelihood}
        | {"ci_low": variance.low, "ci_high": variance.high},
        "checks": {name: {"statistic": c.statistic, "p": c.p} for name, c in named_checks.items()},
    }
    if line := model.sums_of_squares:
        answer["simple"] = {"lxx": line.lxx, "lxy": line.lxy, "lyy": line.lyy}
    return answer | ({"cases": _cases(model)} if with_cases else {})


def _estimate(e: Estimate) -> Json:
    answer = {"estimate": e.value, "se": e.se, "t": e.statistic, "p": e.p, "ci_low": e.low, "ci_high": e.high}
    return answer | imputation_json.of_estimate(e)


def _tests(analysis: Analysis) -> Iterator[Json]:
    key = "t" if analysis.fit.family.least_squares else "z"
    for term, value in analysis.model.queries.tests.items():
        if term in analysis.untested:
            yield {**term_and_level(Regressor(term)), "value": value, key: None, "p": None}
        for regressor, _value, e in analysis.tests:
            if regressor.term == term:
                yield {**term_and_level(regressor), "value": value, key: e.statistic, "p": e.p}


def _predictions(analysis: Analysis) -> Iterator[Json]:
    for found in analysis.predictions:
        p = found.prediction
        columns = {"fit": p.fit, "mean_low": p.mean_low, "mean_high": p.mean_high}
        if analysis.fit.family.least_squares:
            columns |= {"prediction_low": p.low, "prediction_high": p.high}
        own = likelihood_json.predictions(analysis, found) or columns
        for i, row in enumerate(found.rows):
            yield {
                "source": found.origin,
                "row": None if found.origin is Origin.TYPED else row + 1,
                **{key: values[i] for key, values in own.items()},
                "extrapolation": found.extrapolation[i],
            }


def _cases(model: LinearModel) -> Iterator[list[Json]]:
    cases = model.cases
    whole = {
        "fitted": cases.fitted,
        "residual": cases.residual,
        "standardized": cases.standardized,
        "studentized": cases.studentized,
        "deleted": cases.externally_studentized,
        "leverage": cases.leverage,
        "cooks_d": cases.cooks_d,
    }
    return by_row(model, whole, model.dfbetas)
