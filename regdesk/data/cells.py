"""What the text of one cell means. This file imports nothing heavy."""

import math
import re
import unicodedata
from collections.abc import Sequence

DASHES = frozenset({"-", "--", "---", "–", "—", "——", "−", "－", "/", "\\"})

# These say that a value is absent, whatever the column holds. Case matters: Na is sodium.
_GAPS = frozenset(
    {"", ".", "．", "NA", "na", "N/A", "n/a", "N/a", "N.A.", "n.a.", "NaN", "nan", "NAN", "NaT", "<NA>"}
    | {"NULL", "null", "Null", "\\N", "missing", "Missing", "MISSING", "缺失", "缺失值", "遺漏", "遗漏"}
    | {form.format(word) for form in ("({})", "（{}）") for word in ("空", "空白", "跳过", "跳過", "blank")}
)
_SHEET_ERROR = re.compile(r"#(N/A|NV|NAME\?|[A-Z/0_]{3,12}!|GETTING_DATA)|Err:\d{3}")
# Among numbers these are gaps too, but among words they can be answers.
_GAPS_AMONG_NUMBERS = DASHES | {"none", "nil", "?", "？", "..", "...", "…", "无", "無", "缺", "未测", "未查"}

_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|_x000D_|[\x00-\x08\x0e-\x1b\u200b\u200e\u200f\u202a-\u202e\ufeff]")
# NFKC would do this too, but it also turns 10² into 102.
_TO_ASCII = str.maketrans(
    "０１２３４５６７８９．。，＋－−–﹣％ｅＥ’\xa0\u2009\u202f", "0123456789..,+----%eE'   "
)
_PLAIN = re.compile(r"-?[0-9]{1,99}(\.(?:[0-9]{1,2}|[0-9]{4,}))?")  # 1.234 is left out: it has two readings
_DRESSED = re.compile(
    r"'?(?P<sign>[-+]?)(?:[$€£¥￥] ?(?P<late_sign>-?))?(?P<digits>[0-9.,][0-9.,' ]*?)"
    r"(?:(?:[eE]| ?[×x*] ?10\^)(?P<exponent>[-+]?[0-9]{1,4}))? ?(?P<suffix>[%‰€]?)"
)
_DIGITS = {
    mark: re.compile(
        rf"(?P<whole>[0-9]*|[1-9][0-9]{{0,2}}(?P<group>[{other}' ])[0-9]{{3}}(?:(?P=group)[0-9]{{3}})*)"
        rf"(?:[{mark}](?P<fraction>[0-9]{least}))?"
    )
    for mark, other, least in ((".", ",", "*"), (",", ".", "+"))
}
_SHIFTS = {"%": 2, "‰": 3}

_MONTH = (
    r"(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?"
    r"|nov(ember)?|dec(ember)?)\.?"
)
_DAY, _YEAR = r"([012]?\d|3[01])", r"(1[89]|2[01])\d\d"
_CLOCK = r"\d{1,3}:[0-5]\d(:[0-5]\d([.,]\d+)?)?( ?[ap]m)?(z| ?utc| ?[-+]\d\d:?\d\d)?"
_DATE = re.compile(
    rf"(\d{{4}}[-/.]{_DAY}[-/.]{_DAY}|{_DAY}[-/]{_DAY}[-/](\d\d){{1,2}}|{_DAY}\. ?{_DAY}\. ?\d{{4}}"
    rf"|[0-3]\d\.[01]\d\.\d\d|[3-9]\d[-/]{_DAY}[-/]{_DAY}"
    rf"|{_YEAR}[-/](0?[1-9]|1[012])|(0?[1-9]|1[012])/{_YEAR}"
    rf"|\d{{2,4}} ?年 ?\d\d? ?月( ?\d\d? ?[日号]?)?|\d\d?月\d\d?[日号]"
    rf"|{_DAY}(st|nd|rd|th)?[-/ ]?{_MONTH}([-/, ]*\d{{2,4}})?"
    rf"|{_MONTH}[-/ ]\d\d?(st|nd|rd|th)?(,? \d{{4}}|, \d\d)?"
    rf"|{_MONTH}[-/ ]{_YEAR})([t, ]+([上下]午 ?)?{_CLOCK})?|{_CLOCK}",
    re.IGNORECASE,
)
_END = r"(\d+(?:\.\d+)?)"
_RANGE = re.compile(
    rf"{_END} ?(?:[-–—~～至]|to) ?[<＜]?{_END}|[<≤＜≦]=? ?{_END}|[>≥＞≧]=? ?{_END}|{_END} ?(?:\+|及?以上)"
)


def tidy(text: str) -> str:
    """The text as it looks: no invisible characters, single spaces, and accents joined to their letters."""
    if not (text.isascii() and text.isprintable()) or "_x" in text:
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    if text.startswith('="') and text.endswith('"'):  # how exports keep Excel from dropping leading zeros
        text = text[2:-1]
    return " ".join(text.split())


def tidy_all(texts: Sequence[str]) -> Sequence[str]:
    """One look at them all shows whether any needs tidying, and seldom does one."""
    joined = f"|{'|'.join(texts)}|"
    untidy = any(sign in joined for sign in ("  ", " |", "| ", "_x", '="'))
    if untidy or not (joined.isprintable() and unicodedata.is_normalized("NFC", joined)):
        return [tidy(text) for text in texts]
    return texts


def readings(text: str) -> tuple[float, float]:
    """A tidy text's value if the decimal mark is a point, and if it is a comma. NaN is no number."""
    if plain := _PLAIN.fullmatch(text):
        return float(text), math.nan if plain[1] else float(text)
    parts = _DRESSED.fullmatch(text if text.isascii() else text.translate(_TO_ASCII))
    if not parts:
        return math.nan, math.nan
    sign, late_sign, digits, exponent, suffix = parts.groups("")
    # Moving the exponent is exact, where dividing by 100 would round a second time.
    power = int(exponent or 0) - _SHIFTS.get(suffix, 0)
    return _value(sign + late_sign, digits, power, "."), _value(sign + late_sign, digits, power, ",")


def _value(sign: str, digits: str, power: int, mark: str) -> float:
    parts = _DIGITS[mark].fullmatch(digits)
    if not parts or digits == mark or len(sign) > 1:
        return math.nan
    whole, group, fraction = parts.groups("")
    value = float(f"{sign}{whole.replace(group, '')}.{fraction}e{power}")
    return value if math.isfinite(value) else math.nan


def parse_number(text: str) -> float | None:
    """One typed value. A comma is a decimal mark only where it cannot mark thousands."""
    return next((value for value in readings(tidy(text)) if not math.isnan(value)), None)


def split_numbers(text: str) -> list[str]:
    """The parts of a typed list such as 12, 36, 60. A comma here is never a decimal mark."""
    return re.findall(r"[^\s,;、]+", unicodedata.normalize("NFKC", text))


def is_broken_number(part: str) -> bool:
    """Whether a part of such a list is the rest of a number, as the 095 of 1,095 is."""
    return re.match(r"0\d", part) is not None


def is_gap(text: str) -> bool:
    """Whether a tidy text means a missing value in any column."""
    return text in _GAPS or (text[0] in "#E" and _SHEET_ERROR.fullmatch(text) is not None)


def is_missing_mark(text: str) -> bool:
    """Whether the text means a missing value in a column of numbers."""
    text = tidy(text)
    return is_gap(text) or text.lower() in _GAPS_AMONG_NUMBERS


def is_date(text: str) -> bool:
    """Whether a tidy text is a date, a time of day or both."""
    return _DATE.fullmatch(text) is not None


def parse_range(text: str) -> tuple[float, float] | None:
    """The least and the greatest number that a tidy text such as 45-59, <45 or 3+ takes in."""
    if not (match := _RANGE.fullmatch(text)):
        return None
    low, high, below, above, least = match.groups()
    start, end = float(low or above or least or "-inf"), float(high or below or "inf")
    if text[0] in "<>＜＞" and text[1] != "=":
        return math.nextafter(start, end), math.nextafter(end, start)
    return (start, end) if start < end else None
