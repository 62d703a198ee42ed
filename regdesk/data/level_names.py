"""Level names and missing codes as one line of text, such as "0=No, 1=Yes" and "999, unknown"."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from regdesk.data.cells import parse_number
from regdesk.data.dataset import Column, Kind, number_text
from regdesk.data.levels import with_labels
from regdesk.data.names import folded
from regdesk.errors import InputError
from regdesk.i18n import _, listed

MOST_CODES = 20

_COMMAS, _EQUALS = ",;，；、", "=＝:："
_QUOTED = r'"(?:[^"]|"")*"'
_CODE = rf"{_QUOTED}|[^{_COMMAS}{_EQUALS}\n]{{1,200}}"
# A name runs on, commas and all, until the next code begins.
_PAIR = re.compile(
    rf"\s*({_CODE})\s*[{_EQUALS}]\s*({_QUOTED}|.*?)"
    rf"(?:\s*[{_COMMAS}\n]\s*(?=(?:{_CODE})\s*[{_EQUALS}]|$)|\s+(?=-?\d+\s*[=＝])|$)"
)
_BRACKETED = re.compile(r"(.+?)\s*[(（\[【]([^(（\[【]+)[)）\]】]")
_TERSE = re.compile(rf"(\d)[-.、 ]?([^\W\d_]+)[{_COMMAS}/ ]*")
_SAMPLE_ROWS = 2_000


def codes_text(codes: Iterable[str]) -> str:
    return ", ".join(code if parse_codes(code) == [code] else _quoted(code) for code in sorted(codes))


def parse_codes(text: str) -> list[str]:
    """Commas, semicolons and their Chinese forms part the codes, except within quotes."""
    codes: list[str] = []
    for quoted, bare in re.findall(rf"\s*({_QUOTED})|([^{_COMMAS}]+)", text):
        # Numbers may also be parted by spaces alone, as in 98 99.
        codes += bare.split() if re.fullmatch(r"[-\d.\s]+", bare) else [_unquoted(quoted) or bare]
    return codes


def names_text(labels: Mapping[str, str]) -> str:
    def safe(text: str) -> str:
        return _quoted(text) if re.search(f'[{_COMMAS}{_EQUALS}"\n]', text) else text

    cells = sorted(labels, key=lambda cell: ((number := parse_number(cell)) is None, number or 0))
    return ", ".join(f"{safe(cell)}={safe(labels[cell])}" for cell in cells if labels[cell] != cell)


def parse_names(text: str) -> list[tuple[str, str]]:
    """Each code with its name."""
    text, pairs, start = text.strip(), [], 0
    while start < len(text):
        if not (pair := _PAIR.match(text, start)):
            raise InputError(_("Write level names as code=name, such as 0=No, 1=Yes."))
        pairs.append((_unquoted(pair[1]), _unquoted(pair[2])))
        start = pair.end()
    return pairs


def split_codes(header: str) -> tuple[str, dict[str, str]]:
    """Such as 性别 and its level names from 性别(1=男,2=女), 性别(男=1,女=2) or 性别(1男2女)."""
    if not (found := _BRACKETED.fullmatch(header)):
        return header, {}
    try:
        pairs = _codes_first(parse_names(found[2]))
    except InputError:
        pairs = [] if _TERSE.sub("", found[2]) else _TERSE.findall(found[2])
    are_codes = len(dict(pairs)) == len(pairs) > 1 and all(
        re.fullmatch(r"-?\d+", code) for code, _name in pairs
    )
    return (found[1], dict(pairs)) if are_codes else (header, {})


def suggested_names(column: Column) -> Mapping[str, str]:
    """The level names that the column's label or name spells out."""
    return split_codes(column.description)[1] or split_codes(column.name)[1]


def few_cells(column: Column) -> list[str] | None:
    """The distinct cells that are not missing, or None if they are too many to be codes."""
    texts = sorted(set(column.texts[: 2 * MOST_CODES]) - column.missing_codes)
    measured = column.measured
    for values in (measured[:_SAMPLE_ROWS], measured):
        numbers = np.unique(values[~np.isnan(values)])
        if len(numbers) + len(texts) > MOST_CODES:
            return None
    return [*map(number_text, numbers), *texts]


def with_level_names(column: Column, text: str) -> Column:
    """Give these names and no others. Numbers that get names become categorical, so that the names show."""
    if text.strip() == names_text(column.labels) and (column.kind is Kind.FACTOR or not column.labels):
        return column
    pairs = parse_names(text) if column.texts else _codes_first(parse_names(text))
    names = {_cell(column, code): name for code, name in pairs}
    if len(names) < len(pairs):
        raise InputError(_("A code can have only one name."))
    if names:
        _require_codes(column, names)
        column = replace(column, kind=Kind.FACTOR)
    labels = {**dict.fromkeys(column.labels, ""), **names}
    # Another spelling, such as male beside Male, stays in its level under any name.
    for cell, usual in column.labels.items():
        if cell != usual and folded(cell) == folded(usual) and names.get(cell, usual) == usual:
            labels[cell] = names.get(usual, usual)
    return with_labels(column, labels)


def _require_codes(column: Column, names: Mapping[str, str]) -> None:
    cells = few_cells(column)
    if cells is None and column.kind is not Kind.FACTOR and len(names) <= MOST_CODES:
        message = _("{name} has over {most} different values. If they are groups, make it categorical first.")
        raise InputError(message.format(name=column.name, most=MOST_CODES))
    if cells and names.keys().isdisjoint([*cells, *column.missing_codes]):
        message = _("{name} holds none of these codes. Its values are: {values}.")
        raise InputError(message.format(name=column.name, values=listed(cells)))


def _cell(column: Column, code: str) -> str:
    number = parse_number(code)
    return code if number is None or code in column.texts else number_text(number)


def _codes_first(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """No=0 means 0=No."""
    turned = all(parse_number(code) is None and parse_number(name) is not None for code, name in pairs)
    return [(name, code) for code, name in pairs] if turned else pairs


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, text) else text
