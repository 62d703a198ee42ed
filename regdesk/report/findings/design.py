"""What a matched, stratified or censored design leaves unused or unsaid, in words."""

from regdesk.analysis.findings.facts import CompetingCodes, IgnoredCensoring, UnusedStrata
from regdesk.document.text import Text
from regdesk.i18n import _, listed
from regdesk.report.findings.scale import Scale
from regdesk.report.names import qualified


def statement(finding: UnusedStrata | CompetingCodes | IgnoredCensoring, scale: Scale) -> tuple[str, Text]:
    match finding:
        case IgnoredCensoring():
            return _ignored_censoring(finding, scale)
        case CompetingCodes():
            return _competing_codes(finding, scale)
        case UnusedStrata():
            return _unused_strata(finding, scale)


def _ignored_censoring(finding: IgnoredCensoring, scale: Scale) -> tuple[str, Text]:
    message = _(
        "{time} looks like a follow-up time, and {status} like its status. This model uses only one of"
        " them, so it cannot allow for those whose follow-up ended with no event, and its ratios may"
        " mislead. Cox regression uses both."
    )
    text = message.format(time=scale.name(finding.time), status=scale.name(finding.status))
    return _("Censoring is ignored"), text


def _competing_codes(finding: CompetingCodes, scale: Scale) -> tuple[str, Text]:
    message = _(
        "Besides the event and censoring, {name} holds {levels}. That is taken for a competing event,"
        " which rules the event out, so the curves are cumulative incidences. If it only means that"
        " follow-up ended, count it as censored."
    )
    text = message.format(name=scale.name(finding.column), levels=listed(finding.levels))
    return _("Are there competing events?"), text


def _unused_strata(finding: UnusedStrata, scale: Scale) -> tuple[str, Text]:
    if finding.matched:
        title = _("Sets with one outcome")
        message = _(
            "In {count} of the {total} sets, all or none had the event{labels}. They say nothing of the"
            " ratios. A missing value or an exclusion may have cost them their case or their controls."
        )
    else:
        title = _("Strata with no event")
        message = _(
            "In {count} of the {total} strata, nobody had the event{labels}. They say nothing of the ratios,"
            " and no survival is predicted in them. Merge small strata, if that makes sense."
        )
    named = ""
    if finding.labels:
        labels = (*finding.labels, "…") if finding.count > len(finding.labels) else finding.labels
        columns = " / ".join(map(scale.name, finding.columns))
        named = _("{name}: {text}").format(name=columns, text=listed(labels))
    return title, message.format(count=finding.count, total=finding.total, labels=qualified("", named))
