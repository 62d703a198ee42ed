"""How wide text is, and how the columns of a table share a width or split into parts."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from regdesk.document.text import Text, spans

# A line may break at a space or beside a Chinese character.
_WORD = re.compile(r"[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]|[^ \u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]+")
# Widths in a Times face, in ems, rounded up.
_EMS = {
    character: width
    for characters, width in {
        " \u00a0.,": 0.25,
        "ijlt:;/|'": 0.28,
        "frI()[]-!": 0.34,
        "acesz": 0.45,
        "<>=+−×±≤≥": 0.57,
        "ABCDEFGHJKLNOPQRSTUVXYZw": 0.73,
        "m&%": 0.84,
        "MW@—": 1.0,
    }.items()
    for character in characters
}


@dataclass(frozen=True)
class ColumnWidth:
    """A column's width with nothing wrapped, and the least at which it still reads well."""

    natural: float
    least: float


@dataclass(frozen=True)
class ColumnGroup:
    """Some columns of a table, beginning with the one that names the rows."""

    columns: tuple[int, ...]
    widths: tuple[float, ...]


def is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


def words(text: str) -> list[re.Match[str]]:
    return list(_WORD.finditer(text))


def printed_width(text: Text) -> float:
    """The width on paper, in ems."""
    if isinstance(text, str):
        return _ems(text)
    return sum(_ems(span.text) * (0.65 if span.styles & {"sub", "sup"} else 1) for span in spans(text))


@lru_cache(maxsize=4096)
def _ems(text: str) -> float:
    return sum(_EMS.get(c) or (0.5 if c.isascii() else 1.0 if is_wide(c) else 0.62) for c in text)


def split_columns(needs: Sequence[ColumnWidth], groups: Sequence[Text], room: float) -> list[ColumnGroup]:
    """Wrap text until the table fits; failing that, split it evenly, keeping grouped columns together."""
    first = min(needs[0].least, room / 2)
    units: list[list[int]] = []
    for column in range(1, len(needs)):
        joins = units and groups[column] and groups[column] == groups[column - 1]
        if joins and first + sum(needs[each].least for each in [*units[-1], column]) <= room:
            units[-1].append(column)
        else:
            units.append([column])

    def pack(limit: float) -> list[list[int]]:
        parts, used = [[0]], first
        for unit in units:
            width = sum(needs[column].least for column in unit)
            if used + width > limit and len(parts[-1]) > 1:
                parts.append([0])
                used = first
            parts[-1] += unit
            used += width
        return parts

    # The tightest limit that needs no more parts makes them the most even.
    fewest = len(pack(room))
    packings = (pack(room * (percent / 100)) for percent in range(50, 101, 5))
    parts = next(packing for packing in packings if len(packing) == fewest)
    return [ColumnGroup(tuple(part), _share([needs[column] for column in part], room)) for part in parts]


def _share(needs: list[ColumnWidth], room: float) -> tuple[float, ...]:
    """Every column gets its least; the rest goes first to those that need little to stay on one line."""
    widths = [need.least for need in needs]
    spare = room - sum(widths)
    if spare < 0:
        return tuple(width * room / sum(widths) for width in widths)
    wanting = sorted(range(len(needs)), key=lambda column: needs[column].natural - needs[column].least)
    for place, column in enumerate(wanting):
        wants = [max(needs[each].natural - needs[each].least, 0) ** 0.5 for each in wanting[place:]]
        extra = min(wants[0] ** 2, spare * wants[0] / sum(wants)) if wants[0] else 0
        widths[column] += extra
        spare -= extra
    return tuple(widths)
