"""The JSON of `describe` and `correlate`."""

from typing import Any

from regdesk.analysis.correlations import Correlations
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.data.identifiers import is_identifier
from regdesk.data.inclusion import Inclusion
from regdesk.data.notes import describe as describe_note
from regdesk.data.summary import summarise

Json = dict[str, Any]


def describe(data: Dataset, inclusion: Inclusion) -> Json:
    read = data.source.options
    options = {"sheet": read.sheet, "header_row": read.header_row, "encoding": read.encoding}
    options |= {"separator": read.separator, "decimal": read.decimal, "skip_hidden": read.skip_hidden}
    return {
        "rows": inclusion.count(),
        "columns": [_column(column, data, inclusion) for column in data.columns],
        "read": {**options, "sheets": data.source.sheets},
        "notes": notes(data),
        "filtered": filtered(inclusion),
        "computed": computed(data),
    }


def notes(data: Dataset) -> list[Json]:
    return [{"code": note.code, "message": describe_note(note)} for note in data.source.notes]


def filtered(inclusion: Inclusion) -> Json:
    steps = inclusion.steps
    rules = [{"rule": s.rule, "kept": s.kept, "failed": s.failed, "unknown": s.unknown} for s in steps]
    return {"failed": sum(s.failed for s in steps), "unknown": sum(s.unknown for s in steps), "rules": rules}


def computed(data: Dataset) -> list[Json]:
    return [
        {
            "name": c.name,
            "formula": c.formula,
            "undefined": c.computation.undefined,
            "cuts": c.computation.cuts,
        }
        for c in data.columns
        if c.computation
    ]


def correlate(found: Correlations) -> Json:
    pairs = [
        {"a": a, "b": b, "n": c.n, "covariance": c.covariance, "r": c.r, "t": c.t, "df": c.df, "p": c.p}
        | {"ci_low": c.low, "ci_high": c.high}
        for (a, b), c in found.pairs.items()
    ]
    return {"method": "spearman" if found.spearman else "pearson", "pairs": pairs}


def _column(column: Column, data: Dataset, inclusion: Inclusion) -> Json:
    summary = summarise(column.take(inclusion.cases()))
    facts = {"name": column.name, "kind": column.kind, "n": summary.n, "missing": summary.missing}
    facts |= {"identifier": is_identifier(column, data)}
    if column.kind is Kind.NUMERIC:
        facts |= {"mean": summary.mean, "sd": summary.sd, "minimum": summary.minimum, "q1": summary.q1}
        facts |= {"median": summary.median, "q3": summary.q3, "maximum": summary.maximum}
        strays = [{"row": row + 1, "text": column.cell(row)} for row in column.strays if inclusion.rows[row]]
        return facts | {"strays": strays}
    return facts | {"levels": [{"level": level, "n": count} for level, count in summary.levels]}
