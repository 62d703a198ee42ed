"""Centring each term's columns and making them orthonormal: once in the sample, and again in every fit."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from regdesk.arrays import Floats, Indices, Mask, spans
from regdesk.engine.lasso.kernel.layout import Terms, padded
from regdesk.engine.likelihood.subsets.kernel.layout import zeros
from regdesk.engine.linear.qr import ALIASED
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.records.rules import Candidates

# A direction that keeps less than this share of its variance in a fit's rows is constant there.
CONSTANT = 1e-12
# Standardized columns that differ by less than this are the same.
REPEATED = 1e-10
BLOCK_CELLS = 2**18


@dataclass(frozen=True, eq=False)
class Basis:
    """The standardized design, and the way back to the data's units.

    `x` is by [column, case]: the constant, then each term's columns less `means`, times its matrix. Term 0 is
    the constant, and term t has its columns from `starts[t]`. `groups` holds, for each width, the terms that
    have it and their matrices. `columns` are the sample's that the others came from.
    """

    x: Floats
    starts: Indices
    columns: Indices
    means: Floats
    groups: list[tuple[Indices, Floats]]
    forced: Mask

    @classmethod
    def of(cls, sample: ModelMatrix, candidates: Candidates, order: Indices) -> Self:
        """With the sample's rows in this order."""
        widths = np.array([1, *map(len, candidates.columns)])
        starts, columns = np.r_[0, widths.cumsum()], np.concatenate(candidates.columns)
        weights = np.ones(sample.n) if sample.weights is None else sample.weights[order]
        weights = weights / weights.sum()
        table = zeros(len(columns) + 1, padded(sample.n))
        x = table[1:, : sample.n]
        for row, j in zip(x, columns, strict=True):
            row[:] = sample.columns[j][order]
        table[0, : sample.n] = sample.intercept
        means = x @ weights * sample.intercept
        x -= means[:, None]
        spreads = np.sqrt(np.einsum("ji,ji,i->j", x, x, weights))
        scales = _reciprocal(spreads, spreads > ALIASED * np.abs(means))
        x *= scales[:, None]
        groups = []
        for width in np.unique(widths[1:]):
            terms = np.flatnonzero(widths[1:] == width) + 1
            matrices = np.eye(width) * scales[starts[terms, None] + np.arange(width) - 1, None]
            if width > 1:
                for matrix, start in zip(matrices, starts[terms], strict=True):
                    block = x[start - 1 : start - 1 + width]
                    turn = _orthonormalizer(block * np.sqrt(weights))
                    block[:], matrix[:] = turn @ block, matrix @ turn.T
            groups.append((terms, matrices))
        forced = np.isin(np.arange(len(widths)) - 1, [-1, *candidates.forced])
        singles = np.flatnonzero(widths[1:] == 1) + 1
        _clear_repeats(table, starts[singles[np.argsort(~forced[singles], kind="stable")]])
        return cls(table, starts, columns, means, groups, forced)

    def in_fits(self, x: Floats, weights: Floats) -> Terms:
        """The kernel's terms, standardized anew for each fit's weights of the cases of x."""
        shares, widths = weights / weights.sum(axis=1, keepdims=True), np.diff(self.starts)
        squares = np.concatenate([[0], (widths**2).cumsum()])
        transforms, penalties = np.ones((len(shares), squares[-1])), np.zeros((len(shares), len(widths)))
        means, moments = shares @ x.T * x[0, 0], np.zeros((len(shares), len(x)))
        for cases in spans(x.shape[1], max(1, BLOCK_CELLS // len(x))):
            moments += shares[:, cases] @ (x[:, cases] ** 2).T
        for terms, matrices in self.groups:
            width = matrices.shape[1]
            own = self.starts[terms, None] + np.arange(width)
            if width == 1:
                variances, turns = moments[:, own] - means[:, own] ** 2, np.ones(1)
            else:
                products = np.array([[(x[at] * each) @ x[at].T for at in own] for each in shares])
                variances, turns = np.linalg.eigh(products - means[:, own, None] * means[:, own[:, None]])
            varies = variances > CONSTANT * np.maximum(moments[:, own].sum(axis=2, keepdims=True), CONSTANT)
            turns = turns * _reciprocal(np.sqrt(np.abs(variances)), varies)[:, :, None]
            transforms[:, squares[terms, None] + np.arange(width**2)] = turns.reshape(
                len(shares), -1, width**2
            )
            penalties[:, terms] = np.sqrt(varies.sum(axis=2))
        penalties[penalties == 0] = np.inf
        penalties[:, self.forced] = 0
        return Terms(x, self.starts, squares, transforms, penalties)

    def in_units(self, coefficients: Floats) -> Floats:
        """From rows of coefficients of x, the intercept and then the slopes of the sample's own columns."""
        slopes = np.zeros_like(coefficients)
        for terms, matrices in self.groups:
            own = self.starts[terms, None] + np.arange(matrices.shape[1])
            slopes[:, self.columns[own - 1] + 1] = np.matvec(matrices, coefficients[:, own])
        slopes[:, 0] = coefficients[:, 0] * self.x[0, 0] - slopes[:, self.columns + 1] @ self.means
        return slopes


def _orthonormalizer(block: Floats) -> Floats:
    """The square matrix that makes these rows orthonormal, and zero where they are aliased."""
    _left, lengths, turn = np.linalg.svd(np.linalg.qr(block.T, "r"))
    turn[: len(lengths)] *= _reciprocal(lengths, lengths > ALIASED)[:, None]
    turn[len(lengths) :] = 0
    return np.asarray(turn)


def _clear_repeats(x: Floats, columns: Indices) -> None:
    """Of columns that are equal but for their sign, keep the first. The lasso would share their effect."""
    marks = np.abs(x @ np.random.default_rng(0).normal(size=x.shape[1]))[columns]
    order = marks.argsort()
    ends = np.flatnonzero(np.diff(marks[order]) > REPEATED * x.shape[1]) + 1
    if len(ends) + 1 >= len(order):
        return
    for alike in np.split(order, ends):
        first, *others = columns[np.sort(alike)]
        for later in others:
            if min(np.abs(x[first] - sign * x[later]).max() for sign in (1, -1)) < REPEATED:
                x[later] = 0


def _reciprocal(values: Floats, wanted: Mask) -> Floats:
    return np.asarray(1 / np.where(wanted, values, np.inf))
