"""Whether the selection would repeat on other samples."""

import math
from collections.abc import Hashable, Iterator

from regdesk.analysis.selection import Selection, selection_key
from regdesk.engine.selection.stability import expected_seconds, resample
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.specification import MAX_RESAMPLES, Model, Project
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
    if not 1 <= model.resamples <= MAX_RESAMPLES:
        message = _("The number of resamples must be from 1 to {most}, not {count}.")
        raise InputError(message.format(most=MAX_RESAMPLES, count=model.resamples))
    if model.seed < 0:
        raise InputError(_("The seed must be zero or more, not {seed}.").format(seed=model.seed))
    reselector = selection.procedure(selection.method).reselector()
    return resample(reselector, selection.chosen(selection.method).terms, model.resamples, model.seed)
