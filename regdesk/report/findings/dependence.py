"""Rows that resemble each other, and too few clusters, in words."""

from regdesk.analysis.findings.dependence import ENOUGH_CLUSTERS
from regdesk.analysis.findings.facts import FewClusters, RepeatedRows
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.report.findings.scale import Scale
from regdesk.report.words import sentences, statistic


def statement(finding: RepeatedRows | FewClusters, scale: Scale) -> tuple[str, Text]:
    return (
        _repeated_rows(finding, scale) if isinstance(finding, RepeatedRows) else _few_clusters(finding, scale)
    )


def _repeated_rows(finding: RepeatedRows, scale: Scale) -> tuple[str, Text]:
    message = _(
        "The residuals are alike within the {count} groups of {name} (intraclass correlation {value}, {p})."
        " If each group is one subject, family or centre, the rows are not independent, and the <i>P</i>"
        " values and intervals are wrong until they allow for it. If {name} is an ordinary variable,"
        " consider it as a predictor."
    )
    name, value = scale.name(finding.column), statistic(finding.correlation, 2)
    text = rich(message, name=name, count=finding.groups, value=value, p=scale.p(finding.p))
    return _("Rows with the same {name} resemble each other").format(name=name), text


def _few_clusters(finding: FewClusters, scale: Scale) -> tuple[str, Text]:
    few = _(
        "{name} makes only {count} clusters. With fewer than {enough}, cluster-robust intervals tend to be"
        " too narrow, and <i>P</i> values too small. A mixed model, which RegDesk does not fit, or an"
        " analysis of one summary for each cluster, is safer."
    )
    untested = _(
        "No test can be made of {names}: a coefficient rests on one cluster alone, or the clusters vary too"
        " little for so many coefficients."
    )
    return _("Too few clusters"), sentences(
        rich(few, name=scale.name(finding.column), count=finding.count, enough=ENOUGH_CLUSTERS)
        if finding.few
        else "",
        untested.format(names=scale.names(finding.untested, most=8)) if finding.untested else "",
    )
