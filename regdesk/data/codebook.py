"""Level names and missing codes as one line of text, such as "0=No, 1=Yes" and "999, unknown"."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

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

_GAP = rf"[{_COMMAS}/／|。\s]"
_IS = r"\s*(?:[=＝]|[记記]?[为為]|代表|表示)\s*"
_MEANS = rf"(?:{_IS}|\s*[:：]\s*)"
_TITLE = r"((?:[^(（\[【]|[(（\[【][^)）\]】]*[)）\]】])+?)"
# A header's name and its codes, which are in brackets or else follow it.
_HEADERS = [
    re.compile(r"(.+?)\s*[(（\[【]([^(（\[【]+)[)）\]】][.。:：]?"),
    re.compile(rf"{_TITLE}(?:{_GAP}|[:：])*(-?\d+{_IS}.+)"),
    re.compile(rf"{_TITLE}(?:{_GAP}|[:：])+([^\W\d]+{_IS}\d.+)"),
    re.compile(rf"{_TITLE}(?:{_GAP}|[:：])*(\d\D*(?:[是否有无男女死活]|dead|alive)\D*(?:\d\D+)+)"),
]
# One code and its name, as in 1=男, 男=1, 1男 and 男1. The last must not take in T1N0 or "ECOG 0 or 1".
_HEADER_PAIRS = [
    re.compile(rf"(?P<code>-?\d+){_MEANS}(?P<name>.+?){_GAP}*(?=(?<!\d)-?\d+{_MEANS}|$)"),
    re.compile(rf"(?P<name>[^{_EQUALS}]+?){_MEANS}(?P<code>-?\d+){_GAP}*"),
    re.compile(rf"(?P<code>\d)(?:[-.、 ]|是(?=[^\W\d]))?(?P<name>[^\W\d_]+(?: [^\W\d_]+)*){_GAP}*"),
    re.compile(
        rf"(?!and|versus|[或至到和与及比])(?P<name>[A-Za-z]{{3,}}|[Nn]o|[一-鿿]+)[- ]?(?P<code>\d){_GAP}*"
    ),
]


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


def split_codes(header: str, fewest: int = 2) -> tuple[str, dict[str, str]]:
    """Such as 性别 and its level names from 性别(1=男,2=女), 性别(男1女2) or 性别 1=男 2=女."""
    if len(header) <= _LONGEST_HEADER:
        for found in filter(None, (form.fullmatch(header) for form in _HEADERS)):
            if len(names := _header_names(found[2].strip())) >= fewest:
                return found[1], names
    return header, {}


def _header_names(text: str) -> dict[str, str]:
    """The level names in a header, by the reading that finds the most codes."""
    readings = []
    with suppress(InputError):
        readings.append(codes_first(parse_names(text)))
    for form in _HEADER_PAIRS:
        pairs, start = [], 0
        while pair := form.match(text, start):
            pairs.append((pair["code"], pair["name"]))
            start = pair.end()
        readings.append(pairs if start == len(text) else [])
    best: dict[str, str] = {}
    for pairs in readings:
        names = {str(int(code)): name for code, name in pairs if re.fullmatch(r"-?\d+", code)}
        # The 1期 and 2期 of a stage are not two codes for 期.
        if len(best) < len(names) == len(pairs) and (len(names) == 1 or len(set(names.values())) > 1):
            best = names
    return best


def bare_name(header: str) -> str:
    """A header without its codes and its unit."""
    name = split_unit(split_codes(header, 1 if re.search("[=＝为為]", header) else 2)[0])[0]
    return re.sub(r"(?<=\S)\s*[(（\[【](\d ?/.*|.*[=＝].*|[Yy是有]\w*/\w+)[)）\]】]$", "", name)


def codes_first(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """No=0 means 0=No."""
    turned = all(parse_number(code) is None and parse_number(name) is not None for code, name in pairs)
    return [(name, code) for code, name in pairs] if turned else pairs


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, text) else text
