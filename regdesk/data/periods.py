"""The unit of a column of durations."""

import re
from enum import Enum

from regdesk.data.dataset import Column
from regdesk.data.identifiers import name_words
from regdesk.data.units import label_of, unit_of


class Period(Enum):
    """A unit of time, known by these spellings of a unit, or else by these words in a name."""

    HOUR = r"h|hrs?|hours?|小[时時]", r"\bhours?\b|小[时時]数?$"
    DAY = r"d|days?|[天日]", r"\bdays?\b|天(数|$)"
    WEEK = r"wks?|weeks?|[周週]", r"\bweeks?\b|周(数|$)"
    MONTH = r"mos?|months?|[个個]?月", r"\bmonths?\b|月(数|$)"
    YEAR = r"y|yrs?|years?|年", r"\byears?\b|年(数|$)"


PER_YEAR = {Period.DAY: 365, Period.WEEK: 52, Period.MONTH: 12, Period.YEAR: 1}


def period_of(column: Column) -> Period | None:
    """The unit of a column's durations. A name with two, such as days_in_5_years, tells nothing."""
    unit, words = unit_of(column).casefold(), name_words(label_of(column))
    found = [p for p in Period if (re.fullmatch(p.value[0], unit) if unit else re.search(p.value[1], words))]
    return found[0] if len(found) == 1 else None
