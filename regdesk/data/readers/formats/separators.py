"""What parts the fields of a text table."""

import re
from collections.abc import Sequence

from regdesk.data.cells import is_date, parse_number, parse_range

SPACES = " "
SEPARATORS = ("\t", ";", ",", "|", "，", "；")
SAMPLE_CHARACTERS = 65_536
_SAMPLE_LINES = 200

_QUOTED = re.compile(r'"[^"]*"')
_QUOTED_LINE = re.compile(r'^"((?:[^"\n]|"")*+)"[,;]*$', re.MULTILINE)
_PARTING_COMMA = re.compile(r"(?<!\d),|,(?!\d)")
_DIGIT = re.compile(r"\d")
_AMOUNT = re.compile(r"[\d.,]+ \D+")


def has_quoted_lines(sample: str) -> bool:
    """Whether rows are quoted as single cells, as a spreadsheet saves a file that it could not split."""
    lines = sample.split("\n")[:_SAMPLE_LINES]
    inner = [unquoted_lines(line) for line in lines if _QUOTED_LINE.fullmatch(line)]
    names = _QUOTED.sub("q", unquoted_lines(lines[0]))
    marks = [mark for mark in SEPARATORS if mark in names and f"{mark} " not in names]
    rows = [_QUOTED.sub("q", line) for line in inner]
    return any(2 * sum(row.count(mark) == names.count(mark) for row in rows) > len(lines) for mark in marks)


def unquoted_lines(text: str) -> str:
    return _QUOTED_LINE.sub(lambda line: line[1].replace('""', '"'), text)


def find_separator(sample: str, quoted_lines: bool) -> str:
    """The separator of the text that starts so. For a single column, one that it does not contain."""
    sample = unquoted_lines(sample) if quoted_lines else sample
    lines = [line for line in _QUOTED.sub("q", sample).split("\n") if line.strip()][:_SAMPLE_LINES]
    usual = [mark for mark in SEPARATORS if _is_usual(mark, lines)]
    if "," in usual and _commas_are_in_numbers(lines, others=len(usual) > 1):
        usual.remove(",")
    if "\t" in usual and len(usual) > 1 and _tabs_are_padding(lines, usual[1]):
        usual.remove("\t")
    if len(usual) > 1:
        import clevercsv  # slow to import, and seldom needed

        dialect = clevercsv.Detector().detect(sample, delimiters=usual)
        return str(dialect.delimiter) if dialect and dialect.delimiter in usual else usual[0]
    if usual:
        return usual[0]
    return SPACES if _are_spaced(lines) else "\t"


def _is_usual(mark: str, lines: Sequence[str]) -> bool:
    """Titles and notes have no separators, and in a short file they may outnumber the cases."""
    with_digits = [mark in line for line in lines if _DIGIT.search(line)]
    return 3 * sum(mark in line for line in lines) > len(lines) or 2 * sum(with_digits) > max(
        2, len(with_digits)
    )


def _commas_are_in_numbers(lines: Sequence[str], others: bool) -> bool:
    parting = sum(_PARTING_COMMA.search(line) is not None for line in lines)
    if others:
        return 2 * parting < sum("," in line for line in lines)
    if parting or "," in lines[0]:
        return False
    with_commas = [line for line in lines if "," in line]
    return all(parse_number(line) is not None for line in with_commas) or all(
        len(line.split()) > 1 and all(part.count(",") < 2 for part in line.split()) for line in with_commas
    )


def _tabs_are_padding(lines: Sequence[str], other: str) -> bool:
    """Hospital systems put a tab beside long numbers, to keep Excel from rounding them."""
    padding = re.compile(rf"\t*{re.escape(other)}\t*|^\t|\t$")
    return not any("\t" in padding.sub("", line) for line in lines)


def _are_spaced(lines: Sequence[str]) -> bool:
    def is_row(line: str) -> bool:
        parts = line.split()
        if len(parts) < 2 or not any(parse_number(part) is not None for part in parts):
            return False
        one_value = parse_number(line) is not None or _AMOUNT.fullmatch(line.strip()) or len(parts) == 2
        return not (is_date(line) or parse_range(line) or (one_value and len(lines[0].split()) == 1))

    return 2 * sum(map(is_row, lines)) >= len(lines) > 0
