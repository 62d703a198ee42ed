"""Tables of predictions, with both intervals and a warning of extrapolation."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.analysis.design.coding import back_transformed
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.predictions import Origin, PredictionProblem, Predictions, explain
from regdesk.arrays import Floats
from regdesk.document.blocks import Block, Callout, Tone
from regdesk.document.table import Format, Linked, Table, TableColumn
from regdesk.document.text import Text
from regdesk.i18n import _
from regdesk.project.terms import Transform
from regdesk.report import names, stats
from regdesk.report.model.cautions import inference_notes
from regdesk.report.words import as_given, percent, sentences

MOST_COLUMNS_SHOWN = 6
PRINTED_ROWS = 100


def blocks(
    analysis: Analysis, tables: Callable[[Predictions], Iterable[Table]], asked_for: bool
) -> Iterator[Block]:
    """The cases that the user typed or opened, or else the rows with a blank response."""
    for found in analysis.predictions:
        if asked_for == (found.origin is Origin.BLANK):
            continue
        if found.problems:
            texts = tuple(problem_text(found.origin, problem) for problem in found.problems)
            yield Callout(Tone.WARNING, _("Some cases cannot be predicted"), texts)
        yield from tables(found)


def responses(analysis: Analysis, found: Predictions) -> Iterator[Table]:
    """A linear model's, also transformed back."""
    yield _responses(analysis, found, "")
    if transform := analysis.fit.design.response_transform:
        yield _responses(analysis, found, transform)


def problem_text(origin: Origin, problem: PredictionProblem) -> str:
    if problem.row is None:
        return explain(problem)
    places = {
        Origin.TYPED: _("Case {row}: {problem}"),
        Origin.FILE: _("Row {row} of the new cases: {problem}"),
        Origin.BLANK: _("Row {row}: {problem}"),
    }
    return places[origin].format(row=problem.row + 1, problem=explain(problem))


def mean_weight_note(weight: float) -> str:
    message = _("A new case with no weight of its own is given the mean weight, {weight}.")
    return message.format(weight=as_given(float(f"{weight:.4g}")))


def medians_note(design: Design) -> str:
    message = _("The values are transformed back from {response}, so they estimate medians, not means.")
    return message.format(response=names.term_noun(design.data, design.response))


def _responses(analysis: Analysis, found: Predictions, undone: Transform) -> Table:
    design, level = analysis.fit.design, percent(analysis.fit.level)
    p = found.prediction
    fit, mean_low, mean_high, low, high = _alike(
        [back_transformed(values, undone) for values in (p.fit, p.mean_low, p.mean_high, p.low, p.high)]
    )
    centre = _("{level} CI of the median") if undone else _("{level} CI of the mean")
    single = stats.limits(low, high, _("{level} prediction interval").format(level=level))
    about = _("A limit of the prediction interval: the range in which one new case is likely to fall.")
    columns = [
        TableColumn(
            _("Predicted median") if undone else _("Predicted"),
            fit,
            Format.QUANTITY,
            help=_("The response that the equation gives for this case."),
        ),
        *stats.limits(mean_low, mean_high, centre.format(level=level)),
        *(replace(limit, help=about) for limit in single),
    ]
    notes: list[Text] = [_("The prediction interval is for one new case, and so is the wider.")]
    if found.mean_weight is not None:
        notes.append(mean_weight_note(found.mean_weight))
    if undone:
        notes.append(medians_note(design))
    what = names.variable(design.response_column) if undone else names.response(design)
    return table(analysis, found, names.mid_sentence(what), columns, notes)


def _alike(columns: list[Floats]) -> Sequence[Floats | list[Linked]]:
    """A prediction shares its decimals with all its limits. A long table stays as arrays, for speed."""
    if len(columns[0]) > PRINTED_ROWS:
        return columns
    estimates = [(value, low, high) for value, low, high in np.transpose(columns[:3]).tolist()]
    return [[*map(Linked, column.tolist(), estimates)] for column in columns]


def table(
    analysis: Analysis, found: Predictions, what: str, predicted: Iterable[TableColumn], said: Iterable[Text]
) -> Table:
    """The cases with their `predicted` columns, and a warning of extrapolation."""
    number = TableColumn(
        _("Case") if found.origin is Origin.TYPED else _("Row"), found.rows + 1, Format.COUNT
    )
    columns, notes = [number, *_given(analysis, found), *predicted], list(said)
    if found.extrapolation.any():
        columns.append(
            TableColumn(_("Caution"), np.array(["", _("Extrapolation")], object)[found.extrapolation * 1])
        )
        notes.append(_("An extrapolation lies beyond the fitted rows, where the model may not hold."))
    titles = {
        Origin.TYPED: _("Predicted {response} for the typed cases"),
        Origin.FILE: _("Predicted {response} for the new cases"),
        Origin.BLANK: _("Predicted {response} for the rows with no response"),
    }
    return Table(
        titles[found.origin].format(response=what),
        tuple(columns),
        (sentences(*notes), *inference_notes(analysis)),
        sortable=found.origin is not Origin.TYPED,
        data_rows=found.rows if found.origin is Origin.BLANK else None,
        printed_rows=PRINTED_ROWS,
    )


def _given(analysis: Analysis, found: Predictions) -> Iterator[TableColumn]:
    """The predictors' values. A file's row number stands for them where they are many."""
    if found.origin is not Origin.TYPED and len(found.values) > MOST_COLUMNS_SHOWN:
        return
    for name, values in found.values.items():
        label = names.variable(analysis.project.data[name])
        if levels := analysis.fit.design.coding.levels.get(name):
            yield TableColumn(
                label, np.array([*levels, ""], object)[np.nan_to_num(values, nan=-1).astype(int)]
            )
        elif len(values) <= PRINTED_ROWS:
            yield TableColumn(label, [None if np.isnan(v) else as_given(v) for v in values], Format.QUANTITY)
        else:
            yield TableColumn(label, values, Format.QUANTITY)
