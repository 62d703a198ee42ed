"""The fitted mean and a new observation at given points."""

import numpy as np

from regdesk.engine.linear.inference import Inference
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.records.inference import Prediction


def predict(inference: Inference, points: ModelMatrix) -> Prediction:
    """The mean lies in ŷ₀ ± t·SE(ŷ₀), and a new observation in ŷ₀ ± t·√(SE(ŷ₀)² + s²/w₀).

    With ordinary errors SE(ŷ₀) = s√h₀. The points' `y` may be any finite numbers.
    """
    fit, variance, distance = np.empty((3, points.n))
    for rows, coordinates, residuals in inference.solution.projector.blocks(points):
        fit[rows] = points.y[rows] - residuals
        distance[rows] = np.sum(coordinates**2, axis=1)
        variance[rows] = inference.errors(coordinates) ** 2
    scatter = inference.solution.mse / (1 if points.weights is None else points.weights)
    critical = inference.critical if inference.solution.rss else np.nan
    mean, single = critical * np.sqrt(variance), critical * np.sqrt(variance + scatter)
    return Prediction(fit, fit - mean, fit + mean, fit - single, fit + single, distance)
