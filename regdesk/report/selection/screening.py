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
    """Which were used."""
    if (found := selection.screening) is None:
        return ""
    candidates, ratios = selection.candidates, ~found.wald & (found.df > 0)
    if selection.imputations:
        used = [rich(_("Screening used pooled Wald tests."))]
        if ratios.any():
            used.append(
                rich(
                    _(
                        "A term with an infinite coefficient had the median of the imputations'"
                        " likelihood-ratio tests."
                    )
                )
            )
    elif selection.design.family.least_squares:
        used = [rich(_("Screening used <i>F</i> tests."))]
    elif not ratios.any():
        used = [rich(_("Screening used Wald tests."))]
    elif (ratios & (found.df == 1)).any():
        message = _(
            "Screening used Wald tests, or likelihood-ratio tests for a term with several coefficients or an"
            " infinite one."
        )
        used = [rich(message)]
    else:
        used = [
            rich(
                _(
                    "Screening used Wald tests, or likelihood-ratio tests for a term with several"
                    " coefficients."
                )
            )
        ]
    beside = _("A power or interaction was tested beside its lower terms.") if any(candidates.parents) else ""
    return sentences(*used, beside)


def result(selection: Selection) -> Text:
    if (found := selection.screening) is None:
        return ""
    message = _("Of the {count} candidates, {passed} had a univariable <i>P</i> below {limit}.")
    passed = int((found.p < found.limit).sum())
    return rich(message, count=len(found.p), passed=passed, limit=p_limit(found.limit))


def p_limit(alpha: float) -> str:
    return f"{alpha:.2f}" if round(alpha, 2) == alpha else as_given(alpha)
