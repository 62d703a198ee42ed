"""Univariable screening: every candidate's test, and the sentences on it."""

import math
from collections.abc import Iterator

from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.selection import Selection
from regdesk.document.blocks import Block
from regdesk.document.table import Table, TableColumn
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.records.selection import Screening
from regdesk.report import names, stats
from regdesk.report.terminology import terminology
from regdesk.report.words import as_given, sentences

# On paper, a longer table has only the candidates that were kept, and so many of the least P.
PRINTED_IN_FULL, LEADING = 200, 30


def blocks(analysis: Analysis) -> Iterator[Block]:
    selection = analysis.selection
    if selection is None or (found := selection.screening) is None:
        return
    design = selection.design
    columns = (
        stats.VARIABLE(names.term_name(design.data, term) for term in design.terms),
        stats.DF(found.df.tolist()),
        terminology(design).test(found.statistic),
        stats.P(found.p),
        TableColumn(_("Result"), [_verdict(selection, found, term) for term in range(len(design.terms))]),
    )
    limit = rich(
        _("Bold: <i>P</i> < {limit}, before rounding. All the tests use the same {n} cases."),
        limit=p_limit(found.limit),
        n=selection.n,
    )
    leading = found.p.argsort()[:LEADING].tolist()
    yield Table(
        _("Univariable screening"),
        columns,
        (sentences(limit, tests(selection)),),
        frozenset((term, 3) for term in found.kept if found.p[term] < found.limit),
        sortable=True,
        printed_rows=tuple(sorted({*found.kept, *leading})) if len(design.terms) > PRINTED_IN_FULL else None,
    )


def _verdict(selection: Selection, found: Screening, term: int) -> str:
    if found.p[term] < found.limit:
        return _("Passed")
    if term in selection.candidates.forced:
        return _("Forced in")
    if term in found.kept:
        return _("Kept for a higher term")
    return _("Cannot be tested") if math.isnan(found.p[term]) else _("Left out")


def rule(selection: Selection) -> Text:
    if (found := selection.screening) is None:
        return ""
    message = _("Candidates were first screened, and passed if their univariable <i>P</i> was below {limit}.")
    return rich(message, limit=p_limit(found.limit))


def tests(selection: Selection) -> Text:
    """The sentences that say which tests were used."""
    if (found := selection.screening) is None:
        return ""
    has_parents = any(selection.candidates.parents)
    beside = _("A power or interaction was tested beside its lower terms.") if has_parents else ""
    return sentences(*map(rich, _tests_used(selection, found)), beside)


def _tests_used(selection: Selection, found: Screening) -> Iterator[str]:
    by_likelihood_ratio = ~found.wald & (found.df > 0)
    if selection.imputations:
        yield _("Screening used pooled Wald tests.")
        if by_likelihood_ratio.any():
            yield _(
                "A term with an infinite coefficient had the median of the imputations' likelihood-ratio"
                " tests."
            )
    elif selection.design.family.least_squares:
        yield _("Screening used <i>F</i> tests.")
    elif not by_likelihood_ratio.any():
        yield _("Screening used Wald tests.")
    elif (by_likelihood_ratio & (found.df == 1)).any():
        yield _(
            "Screening used Wald tests, or likelihood-ratio tests for a term with several coefficients or an"
            " infinite one."
        )
    else:
        yield _("Screening used Wald tests, or likelihood-ratio tests for a term with several coefficients.")


def result(selection: Selection) -> Text:
    if (found := selection.screening) is None:
        return ""
    message = _("Of the {count} candidates, {passed} had a univariable <i>P</i> below {limit}.")
    passed = int((found.p < found.limit).sum())
    return rich(message, count=len(found.p), passed=passed, limit=p_limit(found.limit))


def p_limit(alpha: float) -> str:
    return f"{alpha:.2f}" if round(alpha, 2) == alpha else as_given(alpha)
