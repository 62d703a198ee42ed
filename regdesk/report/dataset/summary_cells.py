"""Names and summaries as a journal's table prints them."""

import math
from collections.abc import Sequence

import numpy as np

from regdesk.analysis.descriptive.tables import Described
from regdesk.arrays import Floats
from regdesk.data.dataset import Column
from regdesk.data.outcomes import plain_event
from regdesk.data.summary import ColumnSummary
from regdesk.data.units import label_of
from regdesk.document.numbers import UNDEFINED, Notation
from regdesk.document.table import Format
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.project.tables import Shown
from regdesk.report import names

MOST_DECIMALS = 6
# Summaries often fall exactly half-way, as 6.25% does, and readers who check them round up.
_HALF_UP = 1 + 1e-15


def single_row(column: Column) -> tuple[str, str] | None:
    """The title and level of a yes/no variable's one row. The title names any level but a plain yes."""
    if named := names.named_event(column):
        return names.sentence_case(named[1]), named[0]
    if (event := plain_event(column)) is None:
        return None
    name = label_of(column)
    if names.answer(column, event):
        return name, event
    return (
        f"{name}\u00a0=\u00a01" if event == "1" else _("{name}: {text}").format(name=name, text=event)
    ), event


def notation_of(variable: Described, groups: Sequence[ColumnSummary]) -> Notation:
    """The data's own decimals, at least one, as far as that gives their spread two or three digits.

    The quartiles of whole numbers take a decimal only where they need it and lie close together.
    """
    column, summary, by_rank = variable.column, variable.overall, variable.shown is Shown.MEDIAN
    spreads = (summary.q3 - summary.q1 if by_rank else 0, summary.sd, abs(summary.mean))
    spread = next((each for each in spreads if each > 1e-14 * abs(summary.mean)), 1)
    least = 1 - math.floor(math.log10(spread))
    if least > MOST_DECIMALS:
        return Notation(Format.QUANTITY, 2, scientific=True)
    glance = column.values[~column.missing][:1000]
    if by_rank and _are_exact(glance, 0):
        quartiles = np.array([(each.q1, each.median, each.q3) for each in (summary, *groups)])
        return Notation(Format.QUANTITY, int(least > 0 and not _are_exact(quartiles, 0)))
    return Notation(Format.QUANTITY, max(0, least + (least < 1 or not _are_exact(glance, least))))


def _are_exact(values: Floats, decimals: int) -> bool:
    """But for the rounding of single precision, in which some files store them."""
    return np.allclose(values, values.round(decimals), rtol=1e-7, atol=0, equal_nan=True)


def measured(summary: ColumnSummary, shown: Shown, notation: Notation) -> Text:
    def write(value: float) -> Text:
        return notation.write(value * _HALF_UP)

    if not summary.n:
        return UNDEFINED
    if summary.n == 1:
        return write(summary.mean)
    if shown is Shown.MEAN:
        return rich("{mean}\u00a0±\u00a0{sd}", mean=write(summary.mean), sd=write(summary.sd))
    return rich(
        "{median} ({q1},\u00a0{q3})", median=write(summary.median), q1=write(summary.q1), q3=write(summary.q3)
    )


def counted(summary: ColumnSummary, level: str) -> str:
    if not summary.n:
        return UNDEFINED
    count = dict(summary.levels).get(level, 0)
    share = counted_share(count, summary.n)
    return f"{count}\u00a0({str(share).removesuffix('%')})"


def counted_share(count: int, total: int) -> Text:
    return Notation(Format.SHARE, 1).write(count / total * _HALF_UP)


def form_of(shown: Shown) -> Text:
    forms = {
        Shown.MEAN: _("mean ± SD"),
        Shown.MEDIAN: _("median (<i>Q</i><sub>1</sub>, <i>Q</i><sub>3</sub>)"),
        Shown.COUNT: _("<i>n</i> (%)"),
    }
    return rich(forms[shown])
