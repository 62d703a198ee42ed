"""Whether the selection would repeat on other samples."""

import math
from collections.abc import Hashable, Iterator

from regdesk.analysis.selection import Selection, selection_key
from regdesk.engine.selection.stability import expected_seconds, resample
from regdesk.project.randomness import require_resamples
from regdesk.project.specification import Model, Project
from regdesk.records.selection import Stability

QUICK_SECONDS = 3.0


def stability_key(project: Project, model: Model, selection: Selection) -> Hashable:
    return (
        selection_key(project, model.spec),
        selection.chosen(selection.method).terms,
        model.resamples,
        model.seed,
    )


def is_quick(model: Model, selection: Selection) -> bool:
    """Whether to run it unasked."""
    procedure = selection.procedure(selection.method)
    searched = procedure.search_seconds(selection.outcomes[selection.method])
    return (
        searched < math.inf
        and expected_seconds(procedure.reselector(), model.resamples, searched) <= QUICK_SECONDS
    )


def assess(model: Model, selection: Selection) -> Iterator[float | Stability]:
    """The share done, again and again, and at last the result."""
    require_resamples(model.resamples, model.seed)
    procedure, terms = selection.procedure(selection.method), selection.chosen(selection.method).terms
    return resample(procedure.reselector(), terms, model.resamples, model.seed, procedure.resampling_threads)
