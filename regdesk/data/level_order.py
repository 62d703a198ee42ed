"""The default order of a factor's levels: that of the scale on which they all lie, if there is one."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile

Rank = tuple[float, ...]

# More levels than this are names or codes, and no model could hold them.
MAX_ORDERED = 1000

_NONE = "none|no|never|absent|nil|not|无|無|否|不|没有|沒有|从不|從不|未"
Scales = list[list[frozenset[str]]]


def parse_scales(*scales: str) -> Scales:
    """Each scale runs upward. Synonyms share a step."""
    return [[frozenset(step.split("|")) for step in scale.split(" < ")] for scale in scales]


_SCALES = parse_scales(
    "-|negative|neg|阴性|陰性|阴 < ±|+/-|+-|trace|borderline|equivocal|可疑|微量 < 弱阳性|弱陽性"
    " < +|1+|positive|pos|阳性|陽性|阳 < ++|2+|强阳性|強陽性 < +++|3+ < ++++|4+",
    f"{_NONE}|n|false < yes|y|true|present|ever|是|有",
    f"{_NONE} < very low|lowest|极低|很低 < low|lower|低|较低|偏低 < lower middle|中低|中下"
    " < medium|middle|mid|med|moderate|intermediate|average|normal|中|一般|正常 < upper middle|中高|中上"
    " < high|higher|upper|高|较高|偏高 < very high|highest|极高|很高",
    f"{_NONE}|normal|正常 < minimal|轻微 < mild|slight|light|some|轻|輕 < moderate|medium|marked|中|普通"
    " < severe|heavy|重|严重|嚴重 < very severe|extreme|critical|极重|極重|危重",
    f"{_NONE} < small|short|小|少|少量|短 < medium|中|中量 < large|long|big|大|多|大量|长",
    "normal|正常 < abnormal|异常|異常",
    "underweight|偏瘦|消瘦|过轻|低体重 < normal|normal weight|正常"
    " < overweight|超重|过重 < obese|obesity|肥胖",
    f"{_NONE}|non|non-smoker|不吸烟|从不吸烟"
    " < former|ex|ex-smoker|past|quit|既往|曾经|已戒|戒烟|已戒烟"
    " < current|smoker|现在|目前|吸烟|现在吸烟",
    f"{_NONE} < rarely|seldom|很少 < occasionally|occasional|偶尔|偶爾 < sometimes|有时|有時"
    " < monthly|每月 < often|frequently|regular|weekly|经常|經常|每周"
    " < usually < always|daily|总是|總是|每天",
    "very poor|very bad|很差|非常差 < poor|bad|差|较差 < fair|average|moderate|一般|中|可"
    " < good|良|良好|好|较好 < very good|很好 < excellent|优|優|优秀|非常好",
    "strongly disagree|very dissatisfied|非常不同意|很不同意|完全不同意"
    "|非常不满意|很不满意 < disagree|dissatisfied|不同意|不满意|不太同意|不太满意"
    " < somewhat disagree"
    " < neutral|neither agree nor disagree|一般|中立|不确定 < somewhat agree|比较同意|比较满意|基本满意"
    " < agree|satisfied|同意|满意"
    " < strongly agree|very satisfied|非常同意|很同意|完全同意|非常满意|很满意",
    f"{_NONE}|illiterate|文盲|未上学 < primary|primary school|elementary|小学|小學"
    " < middle school|junior high|初中|國中|中学 < secondary|high school|高中|中专|高中/中专|高中或中专"
    " < some college|大专|大專|专科 < college|university|tertiary|bachelor|大学|大學|本科"
    " < graduate|postgraduate|master|研究生|硕士|碩士 < doctorate|phd|博士",
    "infant|婴儿 < child|children|儿童 < adolescent|teen|青少年|少年 < young|青年"
    " < adult|middle|middle-aged|成人|中年 < old|older|elderly|老年",
    "early|早|早期 < middle|mid|中|中期 < late|advanced|晚|晚期",
    "baseline|before|pre|前 < during|中 < after|post|后|後",
    "恶化|加重 < 无效|無效 < 有效|好转|好轉 < 显效|顯效 < 痊愈|治愈|痊癒",
    "pd|progressive disease|进展|疾病进展 < sd|stable disease|稳定|疾病稳定"
    " < pr|partial response|部分缓解 < cr|complete response|完全缓解",
    f"{_NONE}|not at all|nothing|完全没有|完全沒有|完全不|一点也不|一點也不|毫无|毫無"
    " < very little|very few|very slightly|minimal|极少|極少|很少|非常少"
    " < little|a little|a bit|a little bit|few|a few|less|slight|slightly|mild|mildly"
    "|少|较少|較少|少量|少许|少許|一点|一點|有点|有點|有一点|有一點|稍微|轻微|輕微"
    " < some|somewhat|several|partial|partly|一些|有些|部分"
    " < moderate|moderately|medium|average|fairly|中|中量|一般|适中|適中|适量|適量"
    " < quite|quite a bit|quite a lot|considerable|considerably|more"
    "|较多|較多|比较多|比較多|相当|相當|明显|明顯"
    " < much|many|a lot|lots|very|marked|多|大量|许多|許多"
    " < very much|very many|a great deal|很多|非常|非常多 < extreme|extremely|most|极多|極多|极其|極其"
    " < all|complete|completely|全部|完全",
    f"{_NONE} < very weak|很弱 < weak|弱|较弱|較弱 < medium|moderate|中|一般 < strong|强|強|较强|較強"
    " < very strong|很强|很強",
    "much worse < worse|worsened|恶化|惡化|加重|变差|變差"
    " < same|unchanged|no change|不变|不變|无变化|無變化 < better|improved|好转|好轉|改善 < much better",
    "first|1st < second|2nd < third|3rd < fourth|4th < fifth|5th",
)
# These lie on no scale, and follow the levels that do.
_OFF_SCALE = re.compile(r"other|others|unknown|not known|don't know|其他|其它|不详|不詳|未知|不清楚|不知道")
_QUALIFIER = re.compile(r"(?<=.)(及?以[上下]|[度危等级級型]| risk| or (above|below|higher|less))$")
_NEGATION = re.compile(r"(non|not|no|un)[- ]?|[不无無未非]")

_NUMBER = re.compile(r"((?<![\w.%~-])-)?(\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:\.\d+)?) ?(万|萬|千|k\b)?")
_MULTIPLES = {"万": 1e4, "萬": 1e4, "千": 1e3, "k": 1e3}
_BELOW = re.compile(
    r"[<≤≦⩽]=?|^~|-inf|\b(under|below|less|fewer|up to|younger)\b|以[下内內]|[小低少][于於]|不[足满到]|未满"
)
_ABOVE = re.compile(r"[>≥≧⩾]=?|\+|\b(over|above|more|greater|at least|older)\b|以上|[大高多][于於]|超[过過]")
_FILLER = re.compile(r"\b(to|and|or|than|inf)\b|[至到及]|等于|[\W_]")
_DAYS = {
    "hours?|h|小时": 1 / 24,
    "days?|d|天|日": 1,
    "weeks?|周|週": 7,
    "months?|个?月": 30.4,
    "years?|年": 365.25,
}
_ROMAN = re.compile(r"(?<![a-z])(x{0,2}(?:ix|iv|v?i{1,3}|v)|x{1,2})(?=[a-c]?(?![a-z]))")
_ROMAN_VALUES = [
    tens + units
    for tens in ("", "x", "xx")
    for units in ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
]
_CHINESE = re.compile("[一二三四五六七八九]?十[一二三四五六七八九]?|[零一二三四五六七八九]")


def scale_order(levels: Sequence[str], scales: Scales = _SCALES) -> list[str] | None:
    """The levels from lowest to highest, or None if they do not all lie on one scale."""
    if len(levels) > MAX_ORDERED:
        return None
    folded = {level: _folded(level) for level in levels}
    scaled = [level for level in levels if not _OFF_SCALE.fullmatch(folded[level])]
    rankers: tuple[Callable[[list[str]], list[Rank] | None], ...] = (
        partial(_by_words, scales),
        _by_numbers,
        _by_numerals,
    )
    for ranker in rankers if len(scaled) > 1 else ():
        if ranks := ranker([folded[level] for level in scaled]):
            rank_of = dict(zip(scaled, ranks, strict=True))
            return sorted(levels, key=lambda level: rank_of.get(level, (math.inf,)))
    return None


def is_off_scale(level: str) -> bool:
    """Such as "other" or "unknown"."""
    return bool(_OFF_SCALE.fullmatch(_folded(level)))


def _folded(level: str) -> str:
    return re.sub("[−–—]", "-", unicodedata.normalize("NFKC", level).casefold().replace("_", " ")).strip()


def _by_words(scales: Scales, texts: list[str]) -> list[Rank] | None:
    """Words of one scale, also with a part in common, as in low dose and high dose."""
    start = _shared_letters(texts)
    end = _shared_letters([text[start:][::-1] for text in texts])
    forms = (
        [text.strip("()") for text in texts],
        [_QUALIFIER.sub("", text) for text in texts],
        [text[start : len(text) - end].strip(" -()") or text[start : len(text) - end] for text in texts],
    )
    for words in forms:
        for scale in scales:
            steps = [next((i for i, step in enumerate(scale) if word in step), -1) for word in words]
            if min(steps) >= 0:
                return [(step,) for step in steps]
    if len(texts) == 2 and "" in forms[-1] and not start and _NEGATION.fullmatch("".join(forms[-1])):
        return [(not word,) for word in forms[-1]]
    return None


def _shared_letters(texts: list[str]) -> int:
    return sum(1 for _same in takewhile(lambda letters: len(set(letters)) == 1, zip(*texts, strict=False)))


def _by_numbers(texts: list[str]) -> list[Rank] | None:
    """Ranges, and numbers among the same words. A word such as none comes before them all."""
    ranks: list[Rank] = []
    wordings = set()
    for text in texts:
        numbers = [_value(match) for match in _NUMBER.finditer(text)]
        if not numbers and text not in _NONE.split("|"):
            return None
        words = _FILLER.sub("", _ABOVE.sub("", _BELOW.sub("", _NUMBER.sub(" ", text)))) if numbers else ""
        # A letter after a stage, as in T2a, is a finer step.
        letter = re.search(r"\d([a-c])(?![a-z])", text)
        words = "".join(words.rsplit(letter[1], 1)) if letter else words
        days = next((days for unit, days in _DAYS.items() if re.fullmatch(unit, words)), None)
        wordings.add("time" if days else words)
        # 45~<60 is a range, not a bound.
        side = (bool(_ABOVE.search(text)) - bool(_BELOW.search(text))) if len(numbers) == 1 else 0
        first, *rest = [number * (days or 1) for number in numbers] or [-math.inf]
        ranks.append((first, side, *rest, ord(letter[1]) / 1e9 if letter else -math.inf))
    if "time" in wordings and "" in wordings:
        return _by_numbers([re.sub("|".join(_DAYS), "", text) for text in texts])
    return ranks if len(wordings - {""}) <= 1 else None


def _value(match: re.Match[str]) -> float:
    sign, digits, multiple = match.groups("")
    # In 1-2万 the multiple serves both ends.
    later = re.match(r" ?[-~至到] ?[\d.]+ ?(万|萬|千|k\b)", match.string[match.end() :])
    number = float(sign + digits.replace(",", ""))
    return number * _MULTIPLES.get(multiple or (later[1] if later and number < 100 else ""), 1)


def _by_numerals(texts: list[str]) -> list[Rank] | None:
    """Roman and Chinese numerals, as in Stage IIb and 三级."""
    roman = [_ROMAN.sub(lambda match: str(_ROMAN_VALUES.index(match[0])), text) for text in texts]
    return _by_numbers(roman) or _by_numbers([_CHINESE.sub(_chinese_value, text) for text in texts])


def _chinese_value(match: re.Match[str]) -> str:
    tens, ten, units = match[0].rpartition("十")
    digits = "零一二三四五六七八九"
    return str((10 * digits.index(tens or "一") if ten else 0) + digits.index(units or "零"))
