"""Telling a unit from the other things that a column's name may end in, and setting it for print."""

import re
import unicodedata

_TIME = r"m?s|sec(ond)?s?|min(ute)?s?|h|hrs?|hours?|d|days?|wks?|weeks?|mos?|months?|y|yrs?|years?"
_CHINESE_TIME = r"周?[岁歲]|年|[个個]?月|[周週天日秒]|小[时時]|分[钟鐘]?"
_MEASURE = (
    r"([kmμunp]|mc)?g|[kcmμun]?m|[dmμuf]?l|[mμunpf]?mol|[kmμu]?i?u|m?(eq|osm)|[kh]?pa|mm ?hg|cm ?h2o|k?cal|kj"
    r"|k?hz|[mμ]v|c?gy|db|cc|lbs?|oz|ft|inch(es)?|pounds|(kilo)?grams?|[%‰]|°[cf]?|deg(rees)?|bpm|ppm|percent"
    r"|points?|beats|breaths|cells|copies|units|hpf?|pack[- ]?years?|usd|eur|cny|rmb|[$€£¥]"
    r"|[次个個支度]|万?元|包年|[千公毫微]?[克斤升米]|[厘釐]米|公分|毫米汞柱|毫?摩尔|千卡|拷贝"
)
_ATOM = rf"({_MEASURE}|{_TIME}|{_CHINESE_TIME})(\^?-?[123])?"
_POWER = r"[x×*]? ?10(\^\d+|[*e]?\d+(?=/))"
_UNIT = re.compile(
    rf"({_POWER} ?({_ATOM})?|/?{_ATOM})(( ?[/·•⋅*.] ?| per | )([\d.]+ ?)?{_ATOM})*", re.IGNORECASE
)
# A capital alone is a grade or a sex, and y/m/d is the form of a date.
_LOOKALIKE = re.compile(r"[A-KM-TV-Z]\d?|MS|(?i:[ymd]+([/.][ymd]+){2})|年/月(/日)?|[日月]/[日月]/年")
_FUNCTION = re.compile(r"(.*\W)?(log\d*|ln|lg|exp|sqrt|abs|sin|cos|[fg])", re.IGNORECASE | re.ASCII)
_RATE = re.compile(rf"(.*[ -~数量次支])/({_TIME}|{_CHINESE_TIME})|.*[ -~]/[a-z]", re.IGNORECASE)
_FORMS = [
    re.compile(r"(?P<label>.*?[^\s/,，])[\s/,，]*[(（\[【](单位[:：])?(?P<unit>.+)[)）\]】]"),
    re.compile(r"(?P<label>.+)[(（\[【](?P<unit>.+)[)）\]】]"),
    re.compile(r"(?P<label>.+)[,，](?P<unit>.+)"),
    re.compile(r"(?P<label>.+?)[/／](?P<unit>.+)"),
]
_RAISED = re.compile("[⁻⁰¹²³⁴-⁹]+")
# A superscript that was lost leaves 109/L.
_POWER_OF_TEN = re.compile(r"^[xX×*]? ?10(?:[\^*eE]|(?=(?:3|6|9|12)/|[⁰¹²³⁴-⁹]))(?P<power>[\d⁰¹²³⁴-⁹]+)")
_EXPONENT = re.compile(r"(?<=[A-Za-z])\^?(?P<power>-?[123])(?![\dOo.])")
_MICRO = re.compile(r"\bu(?=(g|mol|[lLm]|I?U)\b)")
_RAISE = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LONGEST_UNIT = 30
_LONGEST_NAME = 300


def is_unit(text: str) -> bool:
    plain = unicodedata.normalize("NFKC", _RAISED.sub(r"^\g<0>", text)).replace("−", "-")
    plain = plain.replace("(", "").replace(")", "") if plain.count("(") == plain.count(")") else plain
    return len(plain) <= _LONGEST_UNIT and bool(_UNIT.fullmatch(plain)) and not _LOOKALIKE.fullmatch(plain)


def typeset(unit: str) -> str:
    """With its powers raised, and the signs that a keyboard lacks: ×10⁹/L for 10^9/L, μg/m³ for ug/m3."""
    if not is_unit(unit):
        return unit
    unit = _POWER_OF_TEN.sub(lambda found: "×10" + found["power"].translate(_RAISE), unit)
    unit = _EXPONENT.sub(lambda found: found["power"].translate(_RAISE), unit)
    return _MICRO.sub("μ", unit)


def split_unit(name: str) -> tuple[str, str]:
    """Such as 体重 and kg from 体重(kg), 体重/kg or "体重, kg". The unit is empty if the name holds none."""
    # The slash of cigarettes/day or N/L divides.
    if len(name) > _LONGEST_NAME or (_RATE.fullmatch(name) and name.count("/") == 1 and "," not in name):
        return name, ""
    for found in filter(None, (form.fullmatch(name) for form in _FORMS)):
        label, unit = found["label"].strip(), found["unit"].strip()
        is_part = found.re is _FORMS[-1] and is_unit(name)
        if label and is_unit(unit) and not is_part and not _FUNCTION.fullmatch(label):
            return label, unit
    return name, ""
