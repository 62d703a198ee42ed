"""Models of one response side by side, on the rows that all of them use."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise

from regdesk.analysis.design.rows import shared_rows
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.models.interface import FittedModel
from regdesk.arrays import Indices
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.records.inference import JointTest


@dataclass(frozen=True, eq=False)
class Comparison:
    """`steps` has each model's test against the one before it, where either is nested in the other."""

    analyses: tuple[Analysis, ...]
    fits: tuple[FittedModel, ...]
    steps: tuple[JointTest | None, ...]
    rows: Indices

    @property
    def n(self) -> int:
        return self.fits[0].n


def compare(analyses: Sequence[Analysis]) -> Comparison:
    rows = reduce(shared_rows, (each.use.rows for each in analyses))
    if not len(rows):
        raise InputError(_("No rows are complete in all the models, so they cannot be compared."))
    fits = tuple(a.fit if len(a.use.rows) == len(rows) else a.fit.refit(a.terms, rows) for a in analyses)
    return Comparison(tuple(analyses), fits, (None, *(nested_test(*pair) for pair in pairwise(fits))), rows)


def nested_test(one: FittedModel, other: FittedModel) -> JointTest | None:
    return one.test_against(other) if one.size > other.size else other.test_against(one)
