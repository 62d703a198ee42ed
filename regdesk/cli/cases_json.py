"""The JSON of each row's residuals and influence."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np

from regdesk.analysis.models.interface import FittedModel
from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.analysis.models.likelihood_diagnostics import LikelihoodDiagnostics
from regdesk.arrays import Floats, Indices
from regdesk.cli.data_json import Json
from regdesk.cli.json_text import in_runs


def by_row(
    model: FittedModel, measures: Mapping[str, Floats], dfbetas: Callable[[Indices], Floats]
) -> Iterator[list[Json]]:
    """A row that stands for several cases is listed once, with its count and the measures of one of them."""
    first = model.design.distinct
    counts = {"count": np.diff(first, append=model.design.n)} if model.design.data.counts else {}
    whole = {"row": model.design.rows[first] + 1, **counts} | {
        key: each[first] for key, each in measures.items()
    }
    return in_runs(whole, lambda rows: dfbetas(first[rows]))


def likelihood_cases(model: LikelihoodModel) -> Iterator[list[Json]]:
    """`fitted` is the predicted risk or count, and a Cox model's `residual` the martingale residual."""
    diagnostics = LikelihoodDiagnostics(model)
    cases, fitted, eta = diagnostics.cases, diagnostics.fitted, diagnostics.linear_predictors
    whole = {
        **({} if fitted is None else {"fitted": fitted}),
        "linear_predictor": np.full(model.design.n, np.nan) if eta is None else eta,
        "residual": cases.residual,
        "deviance_residual": cases.deviance_residual,
        "leverage": cases.leverage,
        "cooks_d": cases.cooks_d,
    }
    return by_row(model, whole, cases.dfbetas)
