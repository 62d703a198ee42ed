"""What a matched, stratified or censored design leaves unused or unsaid."""

from collections.abc import Iterator

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.analysis.findings.facts import CompetingCodes, IgnoredCensoring, UnusedStrata
from regdesk.data.cells import parse_number
from regdesk.data.designs import censoring_columns
from regdesk.data.identifiers import is_private, subject_names
from regdesk.data.outcomes import is_named_follow_up
from regdesk.project.outcomes import Binary, Count, Ordered, Survival

MOST_NAMED = 8
# Follow-up matters if this share of those with no event left it before the latest event.
CENSORED_EARLY = 0.1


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


def ignored_censoring(design: Design) -> Iterator[IgnoredCensoring]:
    """A status fitted as yes or no despite unequal follow-up, or a time fitted as a count or as grades."""
    response = design.response_column
    if isinstance(design.outcome, Count | Ordered):
        yield from (
            IgnoredCensoring(response.name, each) for each in censoring_columns(response, design.data)[:1]
        )
    elif isinstance(design.outcome, Binary):
        for column in (each for each in design.data.columns if is_named_follow_up(each, response)):
            times, event = column.values[design.rows], design.events == 1
            if np.mean(times[~event] < np.fmax.reduce(times[event])) >= CENSORED_EARLY:
                yield IgnoredCensoring(column.name, response.name)
                return
