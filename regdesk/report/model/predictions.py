"""Tables of predictions in any family: the cases, their problems, and a warning of extrapolation."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from regdesk.analysis.design.coding import Values
from regdesk.analysis.design.linear_predictor import LinearPredictor
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.predictions import Origin, PredictionProblem, Predictions, explain
from regdesk.document.blocks import Block, Callout, Tone
from regdesk.document.figure import Band, Mark, Role
from regdesk.document.table import Format, Table, TableColumn
from regdesk.document.text import Text
from regdesk.i18n import _
from regdesk.report import names, stats
from regdesk.report.model.cautions import inference_notes
from regdesk.report.words import as_given, sentences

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


def prediction_notes(analysis: Analysis) -> Iterable[Text]:
    message = _("The predictions use the lasso’s shrunken coefficients, and so have no intervals.")
    return [message] if analysis.shrunken else inference_notes(analysis)


def drawn(marks: Iterable[Mark], shrunken: LinearPredictor | None) -> tuple[Mark, ...]:
    """Shrunken coefficients give no intervals, so nothing may tell of any."""
    if shrunken is None:
        return tuple(marks)
    kept = (mark for mark in marks if not isinstance(mark, Band) and mark.role is not Role.PREDICTION)
    return tuple(replace(mark, note="") for mark in kept)


def problem_text(origin: Origin, problem: PredictionProblem) -> str:
    if problem.row is None:
        return explain(problem)
    places = {
        Origin.TYPED: _("Case {row}: {problem}"),
        Origin.FILE: _("Row {row} of the new cases: {problem}"),
        Origin.BLANK: _("Row {row}: {problem}"),
    }
    return places[origin].format(row=problem.row + 1, problem=explain(problem))


def table(
    analysis: Analysis,
    found: Predictions,
    what: str,
    predicted: Iterable[TableColumn],
    said: Iterable[Text],
    of_limits: Text = "",
) -> Table:
    """The cases with their `predicted` columns, any limits of those, and a warning of extrapolation."""
    if analysis.shrunken:
        limits, of_limits = (stats.LOWER.name, stats.UPPER.name), ""
        predicted = [column for column in predicted if column.header not in limits]
    number = TableColumn(
        _("Case") if found.origin is Origin.TYPED else _("Row"), found.rows + 1, Format.COUNT
    )
    columns, notes = [number, *_given(analysis, found), *predicted], [of_limits, *said]
    if found.extrapolation.any():
        cautions = np.array(["", _("Extrapolation")], object)[found.extrapolation.astype(int)]
        columns.append(TableColumn(_("Caution"), cautions))
        notes.append(_("An extrapolation lies beyond the fitted rows, where the model may not hold."))
    titles = {
        Origin.TYPED: _("Predicted {response} for the typed cases"),
        Origin.FILE: _("Predicted {response} for the new cases"),
        Origin.BLANK: _("Predicted {response} for the rows with no response"),
    }
    return Table(
        titles[found.origin].format(response=what),
        tuple(columns),
        tuple(filter(str, (sentences(*notes), *prediction_notes(analysis)))),
        sortable=found.origin is not Origin.TYPED,
        data_rows=found.rows if found.origin is Origin.BLANK else None,
        printed_rows=PRINTED_ROWS,
    )


def _given(analysis: Analysis, found: Predictions) -> Iterator[TableColumn]:
    """The predictors' values. A file's row number stands for them where they are many."""
    if found.origin is not Origin.TYPED and len(found.values) > MOST_COLUMNS_SHOWN:
        return
    yield from value_columns(analysis, found.values)


def value_columns(analysis: Analysis, cases: Values) -> Iterator[TableColumn]:
    """Numbers as they were given, and levels by their names."""
    for name, values in cases.items():
        label = names.variable(analysis.project.data[name])
        if levels := analysis.fit.design.levels_of(name):
            yield TableColumn(
                label, np.array([*levels, ""], object)[np.nan_to_num(values, nan=-1).astype(int)]
            )
        elif len(values) <= PRINTED_ROWS:
            yield TableColumn(label, [None if np.isnan(v) else as_given(v) for v in values], Format.QUANTITY)
        else:
            yield TableColumn(label, values, Format.QUANTITY)
