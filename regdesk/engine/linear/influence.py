"""What each row contributes to a fit. Nothing here builds an n × n matrix."""

from dataclasses import dataclass

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.caching import cached_property
from regdesk.engine.linear.least_squares import Solution
from regdesk.engine.model_matrix import ModelMatrix

# A leverage this close to 1 is 1: the row alone settles a coefficient, and its residual says nothing.
FULL_LEVERAGE = 1 - 1e-10
# A difference that is less than this share of its parts has lost too many digits.
SMALLEST_SHARE = 1e-6


@dataclass(frozen=True, eq=False)
class Influence:
    """Per row: the residual e = y − ŷ, and the uncentred leverage h. Undefined values are NaN."""

    sample: ModelMatrix
    solution: Solution
    residual: Floats
    leverage: Floats

    @cached_property
    def fitted(self) -> Floats:
        return self.sample.y - self.residual

    @cached_property
    def weighted(self) -> Floats:
        """√w·e, which has equal variance if the weights are right."""
        return self.residual * root_weights(self.sample)

    @property
    def unit_leverage(self) -> Mask:
        return self.leverage >= FULL_LEVERAGE

    @cached_property
    def one_minus_h(self) -> Floats:
        """NaN where h is 1."""
        return np.where(self.unit_leverage, np.nan, 1 - self.leverage)

    @cached_property
    def standardized(self) -> Floats:
        """e/s."""
        return self.weighted / (self.solution.sigma or np.nan)

    @cached_property
    def studentized(self) -> Floats:
        """e/(s√(1 − h))."""
        return self.standardized / np.sqrt(self.one_minus_h)

    @cached_property
    def externally_studentized(self) -> Floats:
        """The studentized residual with s from the fit without the row; infinite if that fit is exact."""
        df = self.solution.residual_df
        rest = df - self.studentized**2
        with np.errstate(divide="ignore", invalid="ignore"):
            t: Floats = self.studentized * np.sqrt((df - 1) / np.where(rest < 1e-13 * df, 0, rest))
        return t

    @cached_property
    def cooks_d(self) -> Floats:
        """r²h/(k(1 − h)), with r the studentized residual."""
        k = len(self.solution.coefficients) or np.nan
        return self.studentized**2 * self.leverage / (k * self.one_minus_h)

    @property
    def press(self) -> float:
        """Σ(e/(1 − h))², the squared error of predicting each row from the others."""
        return float(np.sum((self.weighted / self.one_minus_h) ** 2))

    def take(self, rows: Indices) -> "Influence":
        """Some of the rows, still measured against the whole fit."""
        return Influence(self.sample.take(rows), self.solution, self.residual[rows], self.leverage[rows])

    def dfbetas(self, positions: list[int]) -> Floats:
        """(b − b without the row)/SE, the SE using s without the row: one column for each position."""
        values = self.pulls(positions)
        with np.errstate(invalid="ignore"):
            values *= (self.externally_studentized / np.sqrt(self.one_minus_h))[:, None]
        values /= np.linalg.norm(self.solution.r_inverse[positions], axis=1)
        return values

    def joint_dfbetas(self, rows: Indices, position: int) -> float:
        """(b − b without all these rows)/SE, by the smaller s of the two fits.

        It is NaN if the other rows fit all but exactly, or can hardly estimate every coefficient.
        """
        solution, e = self.solution, self.weighted[rows]
        z = self.take(rows).coordinates()
        shares, vectors = np.linalg.eigh(np.eye(len(rows)) - z @ z.T)
        if shares.min() < SMALLEST_SHARE or len(rows) >= solution.residual_df:
            return np.nan
        errors = vectors @ (e @ vectors / shares)
        if (rss := solution.rss - e @ errors) <= SMALLEST_SHARE * solution.rss:
            return np.nan
        root, mse = solution.r_inverse[position], min(solution.mse, rss / (solution.residual_df - len(rows)))
        return float(errors @ z @ root / np.sqrt(mse * root @ root))

    def coordinates(self) -> Floats:
        """The weighted rows of Q, where X = QR."""
        blocks = [z for _rows, z, _residuals in self.solution.projector.blocks(self.sample)]
        return np.concatenate(blocks) * root_weights(self.sample)[:, None]

    def pulls(self, positions: list[int]) -> Floats:
        """√w·(XᵀWX)⁻¹x: how far each coefficient moves for one unit of a row's weighted response."""
        pulls = np.empty((self.sample.n, len(positions)), order="F")
        for rows, coordinates, _residuals in self.solution.projector.blocks(self.sample):
            pulls[rows] = coordinates @ self.solution.r_inverse[positions].T
        pulls *= root_weights(self.sample)[:, None]
        return pulls


def influence(sample: ModelMatrix, solution: Solution) -> Influence:
    residual, leverage = np.zeros((2, sample.n))
    for rows, coordinates, residuals in solution.projector.blocks(sample):
        leverage[rows] = np.einsum("ij,ij->i", coordinates, coordinates)
        if solution.rss:
            residual[rows] = residuals
    if sample.weights is not None:
        leverage *= sample.weights
    return Influence(sample, solution, residual, np.minimum(leverage, 1))


def root_weights(sample: ModelMatrix) -> Floats:
    return np.ones(sample.n) if sample.weights is None else np.sqrt(sample.weights)


def added_variable(influence: Influence, positions: list[int]) -> list[tuple[Floats, Floats]]:
    """For each coefficient, the weighted residuals of its column and of y on all the other columns."""
    solution = influence.solution
    alone = influence.pulls(positions) / np.sum(solution.r_inverse[positions] ** 2, axis=1)
    return [
        (x, influence.weighted + solution.coefficients[j] * x)
        for j, x in zip(positions, alone.T, strict=True)
    ]
