"""Imputed sets as one stacked table, which SPSS, mice and Stata can pool."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from regdesk.analysis.imputation.fitting import imputations_behind
from regdesk.analysis.models.interface import FittedModel
from regdesk.data import stacks
from regdesk.data.dataset import MAX_CELLS, Column, Dataset, Kind
from regdesk.errors import InputError
from regdesk.i18n import _

NUMBERING = "Imputation_"


def stacked_table(fit: FittedModel) -> Dataset:
    """The original rows as number 0, and then each imputation. A row that no model uses keeps its gaps."""
    if (imputations := imputations_behind(fit)) is None:
        raise InputError(_("Nothing has been imputed, so there are no sets to export."), field="imputation")
    data, length, m = imputations.observed, imputations.length, imputations.m
    if (m + 1) * length * len(data.columns) > MAX_CELLS:
        message = _("The {m} imputed sets would have more than {most:,} cells. Use fewer imputations.")
        raise InputError(message.format(m=m, most=MAX_CELLS), field="imputation")
    columns = (
        _joined([column.take(np.arange(length)), *(each[column.name] for each in imputations.sets)])
        for column in data.columns
        if column.name.casefold() not in stacks.NAMES
    )
    return Dataset(
        (Column(NUMBERING, Kind.NUMERIC, np.arange(m + 1.0).repeat(length)), *columns), data.source
    )


def _joined(parts: Sequence[Column]) -> Column:
    """The columns one after the other, as plain cells."""
    texts = tuple(dict.fromkeys(text for part in parts for text in part.texts))
    places = {text: place for place, text in enumerate(texts)}
    codes = [np.array([*map(places.get, part.texts), -1])[part.dense_text_codes] for part in parts]
    return replace(
        parts[0],
        numbers=np.concatenate([part.numbers for part in parts]),
        text_codes=np.concatenate(codes).astype(np.int32) if texts else None,
        texts=texts,
        formula="",
        computation=None,
    )
