"""All the findings of one model, those about the user's own questions first."""

from collections.abc import Callable, Iterator

from regdesk.analysis.design.rows import RowUse
from regdesk.analysis.findings import anomalies, assumptions, dependence
from regdesk.analysis.findings.design import competing_codes, ignored_censoring, unused_strata
from regdesk.analysis.findings.evidence import Evidence
from regdesk.analysis.findings.facts import Finding, rows_named
from regdesk.analysis.findings.missing import missing_data
from regdesk.analysis.findings.response import response_kind

Detector = Callable[[Evidence], Iterator[Finding]]

_ANOMALIES: tuple[Detector, ...] = (
    anomalies.unexpected,
    anomalies.reversed_signs,
    anomalies.nothing_significant,
    anomalies.not_selected,
)


def detect(evidence: Evidence, use: RowUse) -> tuple[Finding, ...]:
    found: list[Finding] = [*response_kind(evidence.fit.design), *evidence.fit.not_estimable]
    found += ignored_censoring(evidence.fit.design)
    found += (*competing_codes(evidence.fit.design), *unused_strata(evidence.fit.design))
    found += (*dependence.repeated_rows(evidence.fit), *dependence.few_clusters(evidence.fit))
    if separation := evidence.diagnostics.separation:
        found.append(separation)
    found += [finding for detector in _ANOMALIES for finding in detector(evidence)]
    if not evidence.fit.exact:
        found += assumptions.influential_rows(evidence)
        named = rows_named(found)
        violations = assumptions.violations(evidence, named)
        # Large residuals are to be expected of a wrong shape, an unequal spread or long tails.
        found += violations or [
            each for each in assumptions.outlying_rows(evidence) if named.isdisjoint(each.rows)
        ]
    found += (*assumptions.collinearity(evidence), *assumptions.small_sample(evidence))
    return (*found, *missing_data(evidence.project, use, evidence.fit.design))
