"""The passes over the design. Z stands for its columns as one fit has standardized them."""

from regdesk.arrays import Floats, Indices
from regdesk.engine.lasso.kernel.layout import BETA, ETA, MEMBERS, RAW, SPARE, Fits, Terms, Work
from regdesk.engine.likelihood.subsets.kernel import products
from regdesk.engine.selection.subsets.kernel.layout import LANES
from regdesk.engine.selection.subsets.kernel.simd import compiled, load, spread, store, total

# Keeps a step finite along a column that has no information.
RIDGE = 1e-12


@compiled
def predict(terms: Terms, fits: Fits, fit: int, work: Work) -> None:
    """Write Zβ to ETA, and the coefficients of the design's own columns to RAW."""
    bounds, beta, raw = fits.bounds[fit], fits.vectors[fit, BETA], work.vectors[RAW]
    count = 0
    for m in range(fits.counts[fit, MEMBERS]):
        start, width, square = bounds[m], bounds[m + 1] - bounds[m], terms.squares[fits.order[fit, m]]
        for j in range(width):
            value = 0.0
            for k in range(width):
                value += terms.transforms[fit, square + j * width + k] * beta[start + k]
            raw[count], work.active[count] = value, fits.columns[fit, start + j]
            count += value != 0
    products.predict(terms.x, work.active, count, work.vectors, RAW, terms.x.shape[1], work.cases, ETA)
    for j in range(count, bounds[fits.counts[fit, MEMBERS]]):
        raw[j], work.active[j] = 0.0, 0


@compiled
def project(
    terms: Terms, fits: Fits, fit: int, work: Work, first: int, last: int, row: int, scale: float, out: Floats
) -> None:
    """Write `scale`·Zᵀv for these of the fit's terms, where v is a row of the cases."""
    bounds, raw = fits.bounds[fit], work.vectors[RAW]
    _dots(terms.x, fits.columns[fit], bounds[first], bounds[last], work.cases, row, raw)
    for m in range(first, last):
        start, width, square = bounds[m], bounds[m + 1] - bounds[m], terms.squares[fits.order[fit, m]]
        for k in range(width):
            value = 0.0
            for j in range(width):
                value += terms.transforms[fit, square + j * width + k] * raw[start + j]
            out[start + k] = scale * value


@compiled
def extend_gram(terms: Terms, fits: Fits, fit: int, work: Work, first: int, scale: float) -> None:
    """Fill in the rows and columns of the members from this one on."""
    bounds, gram = fits.bounds[fit], fits.gram[fit]
    for m in range(first, fits.counts[fit, MEMBERS]):
        start, width, square = bounds[m], bounds[m + 1] - bounds[m], terms.squares[fits.order[fit, m]]
        for k in range(width):
            for i in range(0, terms.x.shape[1], LANES):
                z = spread(0.0)
                for j in range(width):
                    share = spread(terms.transforms[fit, square + j * width + k])
                    z = z + share * load(terms.x, fits.columns[fit, start + j], i)
                store(work.cases, SPARE, i, z * load(fits.frozen, fit, i))
            project(terms, fits, fit, work, 0, m + 1, SPARE, scale, gram[start + k])
            for j in range(start + k):
                gram[j, start + k] = gram[start + k, j]
            gram[start + k, start + k] += RIDGE


@compiled
def _dots(x: Floats, columns: Indices, start: int, stop: int, cases: Floats, row: int, out: Floats) -> None:
    """Write each column's dot product with a row of the cases. Four at once share each reading."""
    end = stop - 1
    for j in range(start, stop, 4):
        second, third, fourth = min(j + 1, end), min(j + 2, end), min(j + 3, end)
        p, q, r, s = columns[j], columns[second], columns[third], columns[fourth]
        a = b = c = d = spread(0.0)
        for i in range(0, x.shape[1], LANES):
            v = load(cases, row, i)
            a, b = a + v * load(x, p, i), b + v * load(x, q, i)
            c, d = c + v * load(x, r, i), d + v * load(x, s, i)
        out[j], out[second], out[third], out[fourth] = total(a), total(b), total(c), total(d)
