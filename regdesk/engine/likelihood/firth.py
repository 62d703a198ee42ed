"""Firth's penalised logistic likelihood, and its profiles (Firth 1993; Heinze and Schemper 2002)."""

import math

import numpy as np

from regdesk.arrays import Floats, spans
from regdesk.engine.likelihood.independent import IndependentCases
from regdesk.engine.likelihood.newton import (
    BLOCK_ROWS,
    NOISE,
    Derivatives,
    Maximum,
    NotConverged,
    cross_products,
    maximize,
)
from regdesk.engine.linear.qr import triangular_inverse

# The penalty's exact curvature takes n·k³ products, or n²·k by way of the hat matrix. It is a small part of
# the whole, and not worth so many products, with so many rows for each coefficient.
MOST_PRODUCTS = (2e8, 4), (5e6, 40)
# Up to this n·k³, a fit is cheap enough to repeat from another start.
SMALL = 2e7
# Of starts between zero and the estimates, this one most often finds a better maximum.
SHRINKAGE = 0.25
NOTABLE_LEVERAGE = 0.01
MAX_PROFILE_STEPS = 60
# How close a limit comes, in standard errors.
CLOSE = 1e-7


class Firth:
    """A logistic ln L + ½ ln det I, whose maximum is always finite."""

    def __init__(self, likelihood: IndependentCases) -> None:
        self.likelihood, self.n = likelihood, likelihood.n

    def derivatives(self, x: Floats, coefficients: Floats) -> Derivatives:
        """The information is exact where that is cheap, and need not then be positive definite.

        Elsewhere it is that of the data augmented by h/2 events and non-events in rows of high leverage h.
        """
        eta, (n, k) = x @ coefficients, x.shape
        variances, skew = self.likelihood.curvatures(eta), -np.tanh(eta / 2)
        weights = self.likelihood.weighted(variances)
        ordinary = cross_products(x, weights)
        if (root := _inverse_root(ordinary)) is None:
            return Derivatives(math.inf, np.zeros(k), np.eye(k))
        blocks = (x[rows] @ root for rows in spans(n, BLOCK_ROWS))
        leverage = weights * np.concatenate([np.vecdot(block, block) for block in blocks])
        deviance = self.likelihood.deviance(eta) + 2 * float(np.log(root.diagonal()).sum())
        score = (self.likelihood.weighted(self.likelihood.residuals(eta)) + leverage * skew / 2) @ x
        if any(n * k * min(n, k * k) > most and n > rows * k for most, rows in MOST_PRODUCTS):
            heavy = leverage > NOTABLE_LEVERAGE
            return Derivatives(
                deviance, score, ordinary + cross_products(x[heavy], (variances * leverage)[heavy])
            )
        # The curvature only guides the steps, so its dearest part is taken in single precision.
        whitened = (x @ root * np.sqrt(weights)[:, None]).astype(np.float32)
        slopes = (x * skew[:, None]).astype(np.float32)
        if n < k * k:
            hat = whitened @ whitened.T.copy()
            products = slopes.T @ np.square(hat, out=hat) @ slopes
        else:
            changes = (whitened[:, :, None] * whitened[:, None]).reshape(n, -1).T @ slopes
            products = changes.T @ changes
        own = (x.T * (weights - leverage * (0.5 - 3 * variances))) @ x
        return Derivatives(deviance, score, own + products / 2)


class Profile:
    """The least penalised deviance, as a function of one combination of the coefficients of z."""

    def __init__(self, objective: Firth, z: Floats, best: Maximum, combination: Floats) -> None:
        self._objective, self._z, self._best, self._row = objective, z, best, combination
        self._estimate = float(combination @ best.coefficients)
        self._free = np.linalg.svd(combination[None]).Vh[1:].T
        self._se = math.sqrt(combination @ np.linalg.solve(best.derivatives.information, combination))

    def signed_root(self, value: float) -> float:
        """±√χ² of the penalised likelihood-ratio test of this value."""
        rise = self._lowest(value, self._held(value, self._best)).deviance - self._best.deviance
        return math.copysign(math.sqrt(max(rise, 0)), self._estimate - value)

    def limit(self, critical: float) -> float:
        """The value, on the side of its sign, at which the deviance has risen by the square of `critical`."""
        direct = self._direct_limit(critical)
        return self._bracketed_limit(critical) if direct is None else direct

    def _direct_limit(self, critical: float) -> float | None:
        """Go to the limit of each quadratic approximation in turn (Venzon and Moolgavkar 1988).

        None if that does not converge quickly, as it does wherever the profile is close to a parabola.
        """
        coefficients, here, last = self._best.coefficients, self._best.derivatives, math.inf
        while math.isfinite(here.deviance):
            newton, along = np.linalg.solve(here.information, np.column_stack([here.score, self._row])).T
            room = self._best.deviance + critical**2 - (here.deviance - here.score @ newton)
            if room <= 0 or self._row @ along <= 0:
                break
            step = newton + along * math.copysign(math.sqrt(room / (self._row @ along)), critical)
            coefficients, size = coefficients + step, step @ self._best.derivatives.information @ step
            if size < CLOSE:
                return float(self._row @ coefficients)
            if size > last / 4:
                break
            here, last = self._objective.derivatives(self._z, coefficients), size
        return None

    def _bracketed_limit(self, critical: float) -> float:
        """Newton's method on the root of the rise in deviance, within a bracket.

        A fit may stop at a lesser maximum, so the outer end is tried again from within if a step passes it.
        """
        row, target = self._row, abs(critical)
        fits = {0.0: self._best}
        inside, outside, distance = 0.0, math.inf, target * self._se
        for _step in range(MAX_PROFILE_STEPS):
            value = self._estimate + math.copysign(distance, critical)
            nearer = outside if outside in fits and 0 < outside - distance < distance - inside else inside
            held = self._held(value, fits[nearer])
            if abs(self._root(held) - target) < CLOSE or outside - inside < CLOSE * self._se:
                if (lowest := self._lowest(value, held)) is held:
                    return value
                held, outside = lowest, math.inf
            root = self._root(held)
            if math.isfinite(root):
                fits[distance] = held
            slope = abs(float(held.derivatives.score @ row / (row @ row))) / root
            guess = distance + (target - root) / slope if slope > 0 and root > CLOSE else math.inf
            if root < target:
                inside, outside = distance, outside if outside > distance else math.inf
                distance = min(guess, outside, 3 * distance)
            else:
                outside, distance = distance, guess if inside < guess < distance else (inside + distance) / 2
        raise NotConverged

    def _root(self, held: Maximum) -> float:
        return math.sqrt(max(held.deviance - self._best.deviance, 1e-300))

    def _held(self, value: float, near: Maximum) -> Maximum:
        """A best fit with the combination held at `value`, from the better of two starts."""
        row, z = self._row, self._z
        along = np.asarray(np.linalg.solve(self._best.derivatives.information, row), float)
        starts = self._moved(near.coefficients, along, value), self._moved(0 * row, row, value)
        start = min(starts, key=lambda each: self._objective.likelihood.deviance(z @ each))
        return maximize(self._objective, z, start, self._free)

    def _lowest(self, value: float, held: Maximum) -> Maximum:
        """This fit or a better one, since in a small sample the penalty can make more than one maximum."""
        if self._z.size * self._z.shape[1] ** 2 > SMALL:
            return held
        start = self._moved(SHRINKAGE * self._best.coefficients, self._row, value)
        other = maximize(self._objective, self._z, start, self._free)
        return other if other.deviance < held.deviance - CLOSE else held

    def _moved(self, coefficients: Floats, along: Floats, value: float) -> Floats:
        """Until the combination has this value."""
        return coefficients + along * float((value - self._row @ coefficients) / (self._row @ along))


def _inverse_root(information: Floats) -> Floats | None:
    """The triangular S with SSᵀ = I⁻¹, or None if rounding hides the information in some direction."""
    try:
        root = triangular_inverse(np.asarray(np.linalg.cholesky(information, upper=True), float))
    except np.linalg.LinAlgError:
        return None
    return root if NOISE * information.max() * np.vdot(root, root) < 1 else None
