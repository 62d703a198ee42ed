"""The model with every candidate, beside the selected one."""

from collections.abc import Iterator

from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.models.interface import FittedModel
from regdesk.document.blocks import Block, Paragraph
from regdesk.document.table import Format, Table, TableColumn
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.project.specification import FamilyName, ReportSpec
from regdesk.report import stats
from regdesk.report.model.cautions import aliasing_notes, firth_notes, inference_notes
from regdesk.report.model.coefficient_rows import CoefficientRows
from regdesk.report.terminology import terminology
from regdesk.report.words import percent, ratio, sentences


def blocks(analysis: Analysis, report: ReportSpec) -> Iterator[Block]:
    """Nothing where selection has kept every candidate."""
    if len(analysis.terms) == len(analysis.model.spec.predictors):
        return
    if (full := analysis.full_model) is None:
        yield Paragraph(
            _("The model with every candidate cannot be fitted to these data, so it is not shown.")
        )
        return
    rows, fit = CoefficientRows(full.fit), analysis.fit
    selected, every = _("Selected model"), _("Full model")
    why = _(
        "Selection makes the kept estimates look larger and surer than they are, so base conclusions about an"
        " effect on the full model, which holds every candidate."
    )
    counts = _("The limits are those of the {level} confidence interval.").format(level=percent(fit.level))
    sizes = rich(
        _("<i>n</i> = {n}.") if fit.n == full.fit.n else _("<i>n</i> = {n}, and {full} in the full model."),
        n=fit.n,
        full=full.fit.n,
    )
    penalised: dict[Text, str] = {}
    for name, each in (selected, fit), (every, full.fit):
        for note in firth_notes(each):
            penalised[note] = "" if note in penalised else name
    yield Table(
        _("The selected model beside the full model"),
        (rows.labels, *_side(fit, rows, selected), *_side(full.fit, rows, every)),
        (
            why,
            sentences(sizes, counts, _("A blank marks a term that was not selected.")),
            *(
                rich(_("{name}: {text}"), name=name, text=note) if name else note
                for note, name in penalised.items()
            ),
            *aliasing_notes(full.fit),
            *(note for note in inference_notes(full) if note not in penalised),
        ),
        indented=rows.indented,
    )


def _side(fit: FittedModel, rows: CoefficientRows, group: str) -> Iterator[TableColumn]:
    linear = fit.family is FamilyName.LINEAR
    scale, format = (float, Format.QUANTITY) if linear else (ratio, Format.RATIO)
    found = {each: e for each, e in fit.estimates.items() if each.term not in fit.inseparable}
    values = rows.estimates(found, scale)
    present = rows.by_level(lambda term, _level: term in fit.terms)
    yield terminology(fit.design).effect(
        (v if has else None for v, has in zip(values, present, strict=True)), group
    )
    lows, highs = rows.of(found, lambda e: scale(e.low)), rows.of(found, lambda e: scale(e.high))
    yield from stats.limits(lows, highs, group, format)
    yield stats.P(rows.of(found, lambda e: e.p), group)
