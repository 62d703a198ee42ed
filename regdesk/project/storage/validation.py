"""What the rest of the program takes for granted, checked in a project that was read from a file.

Settings that a user can get wrong and still save are left to the analysis: such a project must open.
"""

from collections.abc import Sequence

import numpy as np

from regdesk.data.changes import file_length
from regdesk.data.dataset import Column, Dataset
from regdesk.i18n import LANGUAGES
from regdesk.project.edits import references
from regdesk.project.specification import MAX_MODELS, Project
from regdesk.project.storage.codec import Malformed
from regdesk.project.terms import CONSTANT, Term

_MAX_DECIMALS = 17


def check_column(column: Column, place: str) -> None:
    codes = np.full(len(column), -1) if column.text_codes is None else column.text_codes
    if (
        np.isinf(column.numbers).any()
        or ((codes < -1) | (codes >= len(column.texts))).any()
        or not np.isnan(column.numbers[codes >= 0]).all()
        or (column.texts and column.text_codes is None)
    ):
        raise Malformed(place)


def check_project(project: Project) -> None:
    data, report, models = project.data, project.report, project.models

    def known(name: str) -> str:
        if name not in data:
            raise Malformed(f"models: {name}")
        return name

    def valid(term: Term) -> Term:
        if not all(known(part.column) and part.is_valid for part in term.parts):
            raise Malformed(f"models: {term}")
        return term

    references.mapped(project, valid, known)
    terms = [term for model in models for term in (model.spec.response, *model.spec.predictors)]
    conditions = {
        "data.columns.counts": sum(column.counts for column in data.columns) <= 1,
        "data.source.changes": _are_valid_changes(data),
        "models": 0 < len({model.id for model in models}) == len(models) <= MAX_MODELS
        and CONSTANT not in terms,
        "models.spec.selection.threads": all((m.spec.selection.threads or 1) > 0 for m in models),
        "conventions.level": 0 < project.conventions.level < 1,
        "report.decimals": 0 <= report.decimals <= _MAX_DECIMALS,
        "report.language": report.language is None or report.language in LANGUAGES,
    }
    for place, holds in conditions.items():
        if not holds:
            raise Malformed(place)


def _are_valid_changes(data: Dataset) -> bool:
    def are_rows(rows: Sequence[int], count: int) -> bool:
        return not rows or (len(set(rows)) == len(rows) and min(rows) >= 0 and max(rows) < count)

    changes, in_file = data.source.changes, file_length(data)
    return (
        are_rows(changes.added_rows, data.rows)
        and are_rows(changes.deleted_rows, in_file)
        and all(are_rows(each.rows, in_file) for each in changes.corrections)
    )
