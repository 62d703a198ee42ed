"""What was put in place of cells such as <0.5."""

from collections.abc import Iterator

import numpy as np

from regdesk.data.dataset import Column
from regdesk.data.detection_limits import Substitution
from regdesk.data.inclusion import Inclusion
from regdesk.i18n import _, listed, ngettext
from regdesk.report.words import as_given

MOST_LIMITS = 6


def substitutions(column: Column, inclusion: Inclusion) -> Iterator[str]:
    for below in (True, False):
        values = {t: x for t, x in column.substitutes.items() if column.limits[t].below is below}
        if not values:
            continue
        rows = np.array([*(text in values for text in column.texts), False])[column.text_codes]
        count, included = int(rows.sum()), int(rows[inclusion.rows].sum())
        pairs = (f"{text} → {as_given(values[text])}" for text in sorted(values, key=values.__getitem__))
        message = _sentence(below, column.below_limit is Substitution.HALF, count)
        yield message.format(name=column.name, count=count, values=listed(pairs, MOST_LIMITS))
        if included < count:
            yield _("The included cases account for {count} of them.").format(count=included)


def _sentence(below: bool, halved: bool, count: int) -> str:
    if not below:
        return ngettext(
            "In {name}, {count} cell above a limit was set to the limit ({values}).",
            "In {name}, {count} cells above a limit were set to the limit ({values}).",
            count,
        )
    if halved:
        return ngettext(
            "In {name}, {count} cell below a limit was set to half the limit ({values}).",
            "In {name}, {count} cells below a limit were set to half the limit ({values}).",
            count,
        )
    return ngettext(
        "In {name}, {count} cell below a limit was set to the limit ({values}).",
        "In {name}, {count} cells below a limit were set to the limit ({values}).",
        count,
    )
