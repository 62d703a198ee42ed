"""What a matched, stratified or competing design leaves unused or unsaid."""

from collections.abc import Iterator

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.analysis.findings.facts import CompetingCodes, UnusedStrata
from regdesk.data.cells import parse_number
from regdesk.data.identifiers import is_private, subject_names
from regdesk.project.outcomes import Survival

MOST_NAMED = 8


def unused_strata(design: Design) -> Iterator[UnusedStrata]:
    """The strata with no event, or the matched sets with one outcome."""
    strata, matched = design.observed.strata, design.spec.roles.get("matched")
    if strata is None:
        return
    events = np.bincount(strata, design.events)
    unused = (events == 0) | ((events == np.bincount(strata)) & bool(matched))
    if unused.any():
        columns = [design.data[name] for name in ([matched] if matched else design.spec.strata)]
        firsts = design.rows[np.unique(strata, return_index=True)[1][unused][:MOST_NAMED]].tolist()
        labels = (
            " / ".join(each.factor.levels[each.factor.codes[row]] for each in columns) for row in firsts
        )
        ids = subject_names(design.data)
        private = any(each.name in ids or is_private(each, design.data) for each in columns)
        yield UnusedStrata(
            tuple(each.name for each in columns),
            bool(matched),
            int(unused.sum()),
            len(unused),
            () if private else tuple(labels),
            tuple(np.unique(design.rows[unused[strata]]).tolist()),
        )


def competing_codes(design: Design) -> Iterator[CompetingCodes]:
    outcome = design.outcome
    bare = tuple(level for level in design.competing_levels if parse_number(level) is not None)
    if bare and isinstance(outcome, Survival) and not (outcome.censored or outcome.fine_gray):
        yield CompetingCodes(outcome.status or "", bare)
