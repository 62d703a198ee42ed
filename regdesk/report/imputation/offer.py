"""The one click from rows left out for their gaps to multiple imputation."""

from collections.abc import Iterator
from functools import partial

from regdesk.analysis.design.rows import use_rows
from regdesk.analysis.model_analysis import Analysis
from regdesk.document.action import Action
from regdesk.i18n import _
from regdesk.project.edits.imputation_edits import set_imputation
from regdesk.project.specification import Imputation


def offer(analysis: Analysis) -> Iterator[Action]:
    """The button that imputes, where that would keep some of those rows."""
    project, spec = analysis.project, analysis.model.spec
    if spec.imputation or project.imputed or project.data.counts or not analysis.use.incomplete:
        return
    if count := len(use_rows(project, spec, ()).rows) - len(analysis.use.rows):
        label = _("Impute the gaps, to use {count} more cases").format(count=count)
        yield Action(label, partial(set_imputation, model_id=analysis.model.id, imputation=Imputation()))
