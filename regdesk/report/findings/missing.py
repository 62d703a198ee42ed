"""What missing values cost, in words."""

from regdesk.analysis.findings.facts import (
    Difference,
    MissingData,
)
from regdesk.document.text import Text, joined, rich
from regdesk.i18n import _, listed, pgettext
from regdesk.report.findings.scale import Scale
from regdesk.report.words import (
    quantity,
    sentences,
    share,
)


def statement(finding: MissingData, scale: Scale) -> tuple[str, Text]:
    lost = len(finding.rows)
    title = _("Missing values cost {share} of the rows").format(share=share(lost / finding.total))
    cost = _("{lost} of {total} cases were left out for missing values (by variable: {gaps}).").format(
        lost=lost,
        total=finding.total,
        gaps=listed((f"{scale.name(name)} {count}" for name, count in finding.gaps), most=8),
    )
    if finding.differences:
        clauses = joined(
            (_difference(each, scale) for each in finding.differences[:3]), pgettext("between clauses", "; ")
        )
        message = _("They differ from the rows used, so the results may not hold for them: {differences}.")
        return title, sentences(cost, rich(message, differences=clauses))
    if not finding.compared:
        return title, sentences(cost, _("Too little is known of them to compare them with the rows used."))
    alike = _("They do not differ significantly from the rows used in {names}, but may in what is missing.")
    return title, sentences(cost, alike.format(names=scale.names(finding.compared, most=8)))


def _difference(found: Difference, scale: Scale) -> Text:
    if found.censored:
        message = _("events per unit of {name} are {left_out} against {used} (log-rank {p})")
    elif found.median:
        message = _("median {name} is {left_out} against {used} ({p})")
    elif found.level is None:
        message = _("mean {name} is {left_out} against {used} ({p})")
    else:
        message = _("{name} is {level} in {left_out} against {used} ({p})")
    left_out, used = (
        quantity(x, scale.decimals) if found.level is None else share(x) for x in (found.left_out, found.used)
    )
    return rich(
        message,
        name=scale.name(found.column),
        level=found.level or "",
        left_out=left_out,
        used=used,
        p=scale.p(found.p),
    )
