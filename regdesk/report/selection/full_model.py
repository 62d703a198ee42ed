"""The model with every candidate, beside the selected one."""

from collections.abc import Iterator

from regdesk.analysis.model_analysis import Analysis
from regdesk.document.blocks import Block, Paragraph
from regdesk.document.table import Table
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.project.reports import ReportSpec
from regdesk.report.model import estimate_columns
from regdesk.report.model.cautions import aliasing_notes, firth_notes, inference_notes
from regdesk.report.model.coefficient_rows import Amounts, CoefficientRows, overall_p, whole_term_notes
from regdesk.report.words import sentences


def blocks(analysis: Analysis, report: ReportSpec) -> Iterator[Block]:
    """Nothing where selection has kept every candidate."""
    if len(analysis.terms) == len(analysis.model.spec.predictors):
        return
    if (full := analysis.full_model) is None:
        yield Paragraph(
            _("The model with every candidate cannot be fitted to these data, so it is not shown.")
        )
        return
    rows, fit = CoefficientRows(Amounts.of(analysis, full.fit), full.fit), analysis.fit
    selected, every = _("Selected model"), _("Full model")
    why = _(
        "The selected model's estimates and intervals do not allow for the selection. The full model holds"
        " every candidate, and needs no such allowance."
    )
    limits = estimate_columns.limits_note(fit, report)
    sizes = rich(
        _("<i>n</i> = {n}.") if fit.n == full.fit.n else _("<i>n</i> = {n}, and {full} in the full model."),
        n=fit.n,
        full=full.fit.n,
    )
    penalised: dict[Text, str] = {}
    columns, overall = [rows.labels], {}
    for name, each in (selected, fit), (every, full.fit):
        for note in firth_notes(each):
            penalised[note] = "" if note in penalised else name
        cells, overall = estimate_columns.adjusted_cells(each, rows), overall_p(each)
        columns += estimate_columns.side(each, cells, rows.p_values(cells, overall), report, name)
    yield Table(
        _("The selected model beside the full model"),
        tuple(columns),
        (
            why,
            sentences(
                sizes,
                limits,
                _("A blank marks a term that was not selected."),
                *whole_term_notes(fit, rows.rows, overall),
            ),
            *(
                rich(_("{name}: {text}"), name=name, text=note) if name else note
                for note, name in penalised.items()
            ),
            *aliasing_notes(full.fit),
            *(note for note in inference_notes(full) if note not in penalised),
        ),
        indented=rows.indented,
    )
