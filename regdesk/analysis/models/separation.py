"""The fewest terms, and their levels, that leave a likelihood model with no finite estimate."""

from bisect import bisect_left
from collections.abc import Iterator

import numpy as np

from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.analysis.models.violations import SeparatedLevel, Separation
from regdesk.arrays import Indices
from regdesk.data.dataset import number_text
from regdesk.errors import InputError
from regdesk.project.families import Link
from regdesk.project.outcomes import Matched
from regdesk.project.terms import Term

# So many terms separate by their sheer number, and a fit for each would name hardly fewer.
MOST_PRUNED = 30


def separation(fit: LikelihoodModel) -> Separation | None:
    """One term that separates completely makes every estimate infinite, so each is tried by itself."""
    suspects = list(dict.fromkeys(regressor.term for regressor in fit.infinite))
    if not suspects:
        return None
    alone = [term for term in suspects if _separates(fit, [term])]
    alone = [term for term in alone if not any(map(term.needs, alone))]
    levels = tuple(level for term in alone for level in _levels(fit, term))
    return Separation(tuple(alone or _together(fit, suspects)), not alone, levels, tuple(fit.infinite))


def _separates(fit: LikelihoodModel, terms: list[Term]) -> bool:
    try:
        return bool(fit.alone(tuple(term for term in fit.terms if term in terms)).infinite)
    except InputError:
        return True


def _together(fit: LikelihoodModel, suspects: list[Term]) -> list[Term]:
    """Terms join, those that have run furthest first, until they separate. Then the needless ones leave."""
    coefficients = fit.result.to_coefficients @ fit.result.ordinary.coefficients
    sizes = dict.fromkeys(suspects, 0.0)
    for each in fit.infinite:
        sizes[each.term] += abs(coefficients[fit.positions[each]]) * fit.standardizing_scales[each]
    ranked = sorted(suspects, key=lambda term: -sizes[term])
    count = bisect_left(range(len(ranked)), True, lo=2, key=lambda count: _separates(fit, ranked[:count]))
    chosen = ranked[:count]
    for term in chosen[-2::-1] if count <= MOST_PRUNED else ():
        if len(chosen) > 2 and _separates(fit, fewer := [other for other in chosen if other != term]):
            chosen = fewer
    return [term for term in suspects if term in chosen]


def _levels(fit: LikelihoodModel, term: Term) -> Iterator[SeparatedLevel]:
    """The levels, or their combinations, with no event; in a logistic model, also those with nothing else."""
    coded = [_coded(fit, name) for name in term.columns]
    if fit.design.events is None or not all(names for _codes, names in coded):
        return
    shape = [len(names) for _codes, names in coded]
    places, which = np.unique(
        np.ravel_multi_index([codes for codes, _names in coded], shape), return_inverse=True
    )
    cells = np.array(np.unravel_index(places, shape))
    labels = [
        ":".join(names[code] for (_codes, names), code in zip(coded, cell, strict=True)) for cell in cells.T
    ]
    counts, events = np.bincount(which), np.bincount(which, fit.design.events).astype(int)
    of_odds = fit.family.link is Link.LOGIT or isinstance(fit.design.outcome, Matched)
    uniform = (events == 0) | ((events == counts) & of_odds)
    # With one sound level, there is nothing to compare a new reference with.
    best = labels[np.argmax(np.where(uniform, -1, events))] if np.count_nonzero(~uniform) > 1 else None
    for cell in np.flatnonzero(uniform):
        rows = tuple(fit.design.rows[which == cell].tolist())
        is_reference = labels[cell] == fit.design.coding.reference_of(term)
        yield SeparatedLevel(
            term, labels[cell], int(events[cell]), rows, is_reference, best if is_reference else None
        )


def _coded(fit: LikelihoodModel, name: str) -> tuple[Indices, tuple[str, ...]]:
    """Each case's level, and the levels. A number has levels only if it takes two values."""
    values = fit.design.values[name]
    if name in fit.design.coding.levels:
        return values, fit.design.coding.levels[name]
    distinct, codes = np.unique(values, return_inverse=True)
    return codes, tuple(map(number_text, distinct.tolist())) if len(distinct) == 2 else ()
