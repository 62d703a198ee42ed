"""The JSON of `select` and `compare`."""

from collections.abc import Callable, Iterable
from typing import Any

from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.selection import Selection
from regdesk.cli import model_json
from regdesk.cli.data_json import Json
from regdesk.cli.records_json import statistic_key, term_and_level
from regdesk.errors import InputError
from regdesk.project.specification import Method
from regdesk.records.selection import LassoResult, Move, Screening, Search, Stability, StepwiseResult, Subset

Describe = Callable[[Analysis], Json]


def comparison(
    analysis: Analysis, each: Iterable[tuple[Method, Analysis | InputError]], described: Describe
) -> Json:
    """The lasso stands apart from `methods`, which scripts know as a list of four."""
    methods = {
        method: {"method": method, "selected": None, "error": str(found)}
        if isinstance(found, InputError)
        else one_method(found, described)
        for method, found in each
    }
    lasso = methods.pop(Method.LASSO)
    return {"methods": list(methods.values()), "lasso": lasso} | (
        {"adopted": described(analysis)} if analysis.adopted else {}
    )


def one_method(analysis: Analysis, described: Describe) -> Json:
    selection = analysis.selection
    assert selection
    method, model = selection.method, described(analysis)
    outcome = selection.outcomes[method]
    result = {
        "method": method,
        "selected": [str(term) for term in analysis.terms],
        "adopted": analysis.adopted,
        "seconds": selection.seconds[method],
        **_RESULTS[type(outcome)](analysis, selection, outcome),
        "screening": selection.screening and _screening(selection, selection.screening),
        "model": model,
        "findings": model["findings"],
    }
    if analysis.stability:
        result["stability"] = _stability(selection, analysis.stability)
    return result


def _names(selection: Selection, model: Subset | tuple[int, ...]) -> list[str]:
    return [str(term) for term in selection.terms(model)]


def _path(analysis: Analysis, selection: Selection, path: StepwiseResult) -> Json:
    overall, key = path.overall, statistic_key(selection.design.outcome.family)

    def test(move: Move) -> Json:
        return {
            "term": str(selection.design.terms[move.term]),
            "df": move.df,
            key: move.statistic,
            "p": move.p,
        }

    def action(move: Move) -> Json:
        return {"action": move.action, **test(move)}

    return {
        "steps": [action(step.move) | {"candidates": [*map(action, step.weighed)]} for step in path.steps],
        "excluded": [test(move) for move in path.excluded],
        "overall_test": overall
        and {key: overall.statistic, "df": overall.df, "residual_df": overall.residual_df, "p": overall.p},
        "stopped": "overall_test" if path.stopped_by_overall_test else None,
    }


def _search(analysis: Analysis, selection: Selection, search: Search) -> Json:
    return {
        "subsets": [
            {"terms": _names(selection, m), **model_json.scores(analysis.score(m))} for m in search.subsets
        ],
        "best_by": {
            c: _names(selection, search.winners[c]) if c in search.winners else None
            for c in selection.design.family.criteria
        },
        "proven": search.proven,
        "proven_sizes": sorted(search.proven_sizes),
    }


def _screening(selection: Selection, found: Screening) -> Json:
    key, kept = statistic_key(selection.design.outcome.family), set(found.kept)
    other = "f" if selection.design.family.least_squares else "likelihood-ratio"
    terms = [
        {
            "term": str(term),
            "test": "wald" if found.wald[i] else other,
            "df": int(found.df[i]),
            key: found.statistic[i],
            "p": found.p[i],
            "kept": i in kept,
        }
        for i, term in enumerate(selection.design.terms)
    ]
    return {"limit": found.limit, "terms": terms}


def _lasso(analysis: Analysis, selection: Selection, result: LassoResult) -> Json:
    path, validation = result.path, result.path.validation
    sizes = zip(path.lambdas, path.sizes.tolist(), strict=True)
    steps = [{"lambda": penalty, "size": size, "loss": None, "se": None} for penalty, size in sizes]
    if validation:
        tried = zip(validation.lambdas, validation.loss, validation.se, strict=True)
        losses = {penalty: {"loss": loss, "se": se} for penalty, loss, se in tried}
        steps = [step | losses[step["lambda"]] for step in steps if step["lambda"] in losses]
    slopes = zip(selection.design.coding.regressors, path.slopes[path.chosen], strict=True)
    lasso = {
        "lambda": path.penalty,
        "lambda_min": validation and validation.lambdas[validation.least],
        "lambda_1se": validation and validation.lambdas[validation.within_se],
        "folds": validation and validation.folds,
        "intercept": path.intercepts[path.chosen] if analysis.fit.has_constant else None,
        "coefficients": [term_and_level(each) | {"estimate": slope} for each, slope in slopes],
        "path": steps,
    }
    return {"lasso": lasso}


# The keys of each kind of result. There is no default, so a kind that is missing fails at once.
_RESULTS: dict[type, Callable[[Analysis, Selection, Any], Json]] = {
    Subset: lambda *_given: {},
    StepwiseResult: _path,
    Search: _search,
    LassoResult: _lasso,
}


def _stability(selection: Selection, found: Stability) -> Json:
    """A term with one coefficient has that coefficient's figures as its own."""
    coding, terms = selection.design.coding, []
    by_column = {"estimate": found.estimate, "se": found.se, "median": found.median, "low": found.low}
    by_column |= {"high": found.high, "rmsd_ratio": found.rmsd_ratio, "relative_bias": found.relative_bias}
    for i, (term, columns) in enumerate(coding.columns.items()):
        figures = [{key: values[j] for key, values in by_column.items()} for j in columns]
        levels = [
            {"level": coding.regressors[j].level, **own} for j, own in zip(columns, figures, strict=True)
        ]
        terms.append(
            {
                "term": str(term),
                "inclusion_bootstrap": found.inclusion_bootstrap[i],
                "inclusion_subsample": found.inclusion_subsample[i],
                **(figures[0] if len(figures) == 1 else dict.fromkeys(by_column)),
                **({"levels": levels} if coding.factors_in(term) else {}),
            }
        )
    return {
        "resamples": found.resamples,
        "seconds": found.seconds,
        "selected_share": found.selected_share,
        f"validated_{selection.design.family.performance}": found.validated,
        "folds": found.folds,
        "repeats": found.repeats,
        "lost_level": found.lost_level,
        "failed": found.failed,
        "models": [{"terms": _names(selection, model), "share": share} for model, share in found.models],
        "terms": terms,
    }
