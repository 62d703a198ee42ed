"""What tables and texts say of repeated measures."""

from collections.abc import Iterator

from regdesk.analysis.design.building import Design
from regdesk.analysis.design.clusters import repeated_id
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.models.interface import FittedModel
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.report import names
from regdesk.report.words import sentences


def cluster_notes(fit: FittedModel) -> Iterator[Text]:
    """Under a table of the model's tests or intervals."""
    if not (count := fit.cluster_count):
        return
    if fit.is_pooled:
        yield _pooled_errors(fit)
        return
    errors = _(
        "Standard errors are cluster-robust, by {name} ({count} clusters), with <i>t</i> on {df} <i>df</i>."
    )
    if fit.family.least_squares:
        joint = _("<i>F</i> tests are Wald tests on {df} denominator <i>df</i>.")
    else:
        joint = _(
            "Terms have Wald tests, with <i>P</i> from <i>F</i> = <i>χ</i><sup>2</sup>/<i>df</i> on {df}"
            " denominator <i>df</i>."
        )
    yield sentences(
        *(rich(message, name=_cluster(fit.design), count=count, df=count - 1) for message in (errors, joint)),
        _("Cluster-robust errors take the place of HC3.") if fit.spec.robust else "",
    )


def uncorrected_notes(design: Design) -> Iterator[str]:
    """Under a table or figure whose own tests or intervals know nothing of the clusters."""
    if name := _cluster(design):
        message = _(
            "The tests and limits here ignore the clusters of {name}, so they may overstate the evidence."
        )
        yield message.format(name=name)


def answer_sentence(analysis: Analysis) -> str:
    """What the user has said of the rows' independence."""
    spec = analysis.model.spec
    if count := analysis.fit.cluster_count:
        message = _("Rows with the same {name} were treated as one cluster, which gave {count} clusters.")
        return message.format(name=_cluster(analysis.fit.design), count=count)
    if spec.independent and (found := repeated_id(analysis.project, spec)):
        message = _("By the user's choice, the rows count as independent, although {name} repeats.")
        return message.format(name=names.noun(analysis.project.data[found.name]))
    return ""


def procedure(analysis: Analysis) -> Iterator[Text]:
    """For the methods paragraph."""
    yield answer_sentence(analysis)
    if count := analysis.fit.cluster_count:
        message = _(
            "Standard errors were cluster-robust (sandwich), with Wald tests and intervals on {df} degrees of"
            " freedom."
        )
        yield _pooled_errors(analysis.fit) if analysis.fit.is_pooled else message.format(df=count - 1)
        yield selection_sentence(analysis)


def selection_sentence(analysis: Analysis) -> str:
    message = _("Selection used the ordinary tests and criteria, which treat the rows as independent.")
    return message if analysis.selection and analysis.fit.cluster_count else ""


def _pooled_errors(fit: FittedModel) -> str:
    message = _("Within each imputation, standard errors were cluster-robust, by {name} ({count} clusters).")
    return message.format(name=_cluster(fit.design), count=fit.cluster_count)


def _cluster(design: Design) -> str:
    return names.noun(design.data[design.spec.cluster]) if design.spec.cluster else ""
