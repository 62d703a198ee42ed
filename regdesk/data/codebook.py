"""Level names and missing codes as one line of text, such as "0=No, 1=Yes" and "999, unknown"."""

import re
from collections.abc import Iterable, Mapping

from regdesk.data.cells import parse_number
from regdesk.data.unit_names import split_unit
from regdesk.errors import InputError
from regdesk.i18n import _

_LONGEST_HEADER = 500
_COMMAS, _EQUALS = ",;，；、", "=＝:："
_QUOTED = r'"(?:[^"]|"")*"'
_CODE = rf"{_QUOTED}|[^{_COMMAS}{_EQUALS}\n]{{1,200}}"
# A name runs on, commas and all, until the next code begins.
_PAIR = re.compile(
    rf"\s*({_CODE})\s*[{_EQUALS}]\s*({_QUOTED}|.*?)"
    rf"(?:\s*[{_COMMAS}\n]\s*(?=(?:{_CODE})\s*[{_EQUALS}]|$)|\s+(?=-?\d+\s*[=＝])|$)"
)
_BRACKETED = re.compile(r"(.+?)\s*[(（\[【]([^(（\[【]+)[)）\]】]")
_TRAILING = re.compile(rf"(.+?)[\s{_COMMAS}:：]+(-?\d+\s*[=＝].+)")
_TERSE = re.compile(rf"(\d)[-.、 ]?([^\W\d_]+)[{_COMMAS}/ ]*")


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
    """Such as 性别 and its level names from 性别(1=男,2=女), 性别(1男2女) or 性别 1=男 2=女."""
    if len(header) > _LONGEST_HEADER or not (
        found := _BRACKETED.fullmatch(header) or _TRAILING.fullmatch(header)
    ):
        return header, {}
    try:
        pairs = codes_first(parse_names(found[2]))
    except InputError:
        pairs = [] if _TERSE.sub("", found[2]) else _TERSE.findall(found[2])
    are_codes = len(dict(pairs)) == len(pairs) > 1 and all(
        re.fullmatch(r"-?\d+", code) for code, _name in pairs
    )
    return (found[1], dict(pairs)) if are_codes else (header, {})


def bare_name(header: str) -> str:
    """Without its codes and its unit."""
    name = split_unit(split_codes(header)[0])[0]
    return re.sub(r"(?<=\S)\s*[(（\[【](\d ?[=＝/].*|.*[=＝] ?\d|[Yy是有]\w*/\w+)[)）\]】]$", "", name)


def codes_first(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """No=0 means 0=No."""
    turned = all(parse_number(code) is None and parse_number(name) is not None for code, name in pairs)
    return [(name, code) for code, name in pairs] if turned else pairs


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, text) else text
