"""The outcome and the order of levels that version 2 took for granted. Its words are fixed here."""

import re
import unicodedata
from dataclasses import replace

from regdesk.data.dataset import Column, Dataset
from regdesk.data.level_order import MAX_ORDERED, parse_scales, scale_order
from regdesk.data.outcomes import codes_of
from regdesk.project.outcomes import Continuous, Outcome, Survival, with_events
from regdesk.project.specification import ModelSpec

_EVENT = re.compile(
    r"y|yes|t|true|positive|pos|\+|present|dead|died|death|deceased|expired|event|case|abnormal"
    r"|relapsed?|recurr(ed|ence)|progress(ed|ion)"
    r"|是|有|[阳陽]性?|死亡?|已死亡|[发發]生|[复復][发發]|[进進]展|患病|病例[组組]?|[异異]常"
)
_NO_EVENT = re.compile(
    r"n|no|f|false|negative|neg|[-−]|absent|none|alive|living|survived|censored|control|normal"
    rf"|(no|not|non)[- ]?({_EVENT.pattern})|否|[无無]|[没沒]有|[阴陰]性?"
    r"|存活|生存|[删刪]失|截尾|[对對]照[组組]?|正常"
    rf"|[未无無非不]({_EVENT.pattern})"
)

_ENDPOINT = r"os|pfs|dfs|rfs|efs|dss|css|dmfs"
_TIME_WORD = rf"{_ENDPOINT}|times?|(fu|f|s|d|surv|rfs|os)time|surv|survival|fu|follow|followup|lenfol|tte"
_UNIT = r"days?|weeks?|months?|years?|yrs?|mo|mos|[dmy]|天|日|周|週|个?月|個月|年"
_ENDING = r"events?|death|relapse|recurrence|progression|failure"
_QUALIFIER = rf"{_UNIT}|{_ENDING}|overall|disease|free|up|to|last|in|of|length|duration|observation|obs"
_CHINESE_TIME = r"(.*(生存|存活|[随隨][访訪])|[观觀]察|[复復][发發])?([时時][间間长長]|期|[天周月年][数數]?)"
_TIME = re.compile(
    rf"(({_QUALIFIER}) )*({_TIME_WORD}|{_CHINESE_TIME})( ({_TIME_WORD}|{_QUALIFIER}|[时時][间間]))*"
    rf"|(days|weeks|months|years)( to( ({_ENDING}|last follow ?up)))?"
)
_CENSORING = r"cens|censor|censored|censoring|cnsr|alive|survived|survival|(是否)?([删刪]失|截尾|存活|生存)"
_STATUS_WORD = (
    rf"{_ENDPOINT}|{_ENDING}|{_CENSORING}|status|fu?stat|dead|died|delta|outcome"
    r"|(是否|生存|存活|[随隨][访訪]|[终終][点點])?([状狀][态態况況]|[结結]局|事件|死亡|[复復][发發]|[转轉][归歸])+"
)
_STATUS = re.compile(
    rf"((vital|overall|surv|fu|follow up|final|is) )?({_STATUS_WORD})"
    rf"( ({_STATUS_WORD}|indicator|flag))*( (dead|death|alive|censored|yes|no|死亡|存活|删失|是|否))*"
)
_NONE = "none|no|never|absent|nil|not|无|無|否|不|没有|沒有|从不|從不|未"
_SCALES = parse_scales(
    "-|negative|neg|阴性|陰性|阴 < ±|+/-|+-|trace|borderline|equivocal|可疑|微量 < 弱阳性|弱陽性"
    " < +|1+|positive|pos|阳性|陽性|阳 < ++|2+|强阳性|強陽性 < +++|3+ < ++++|4+",
    f"{_NONE}|n|false < yes|y|true|present|ever|是|有",
    f"{_NONE} < very low|lowest|极低|很低 < low|lower|低|较低|偏低 < lower middle|中低|中下"
    " < medium|middle|mid|med|moderate|intermediate|average|normal|中|一般|正常 < upper middle|中高|中上"
    " < high|higher|upper|高|较高|偏高 < very high|highest|极高|很高",
    f"{_NONE}|normal|正常 < minimal|轻微 < mild|slight|light|some|轻|輕 < moderate|medium|marked|中|普通"
    " < severe|heavy|重|严重|嚴重 < very severe|critical|极重|極重|危重",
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
    "无效|無效 < 有效|好转|好轉 < 显效|顯效 < 痊愈|治愈|痊癒",
    "first|1st < second|2nd < third|3rd < fourth|4th < fifth|5th",
)


def with_its_order(column: Column) -> Column:
    """The factor with its levels' order stated, if words that are known only since would move them."""
    if len(column.texts) > MAX_ORDERED or (column.computation and column.computation.ordered):
        return column
    plain = column.factor_by_code_point()
    then, now = scale_order(plain.levels, _SCALES), scale_order(plain.levels)
    if then == now or list(replace(column, order=()).factor.levels) != now:
        return column
    levels = plain.reordered(then or ()).reordered(column.order).levels
    return column if levels == column.factor.levels else replace(column, order=levels)


def outcome(spec: ModelSpec, data: Dataset) -> Outcome | None:
    """The spec's own, or else what must be stated for it to be fitted as it was: no event competed."""
    stated = _with_event(spec, data)
    found = replace(spec, outcome=stated).outcome_in(data)
    if isinstance(stated, Survival) and isinstance(found, Survival) and found.events:
        status = data.by_name.get(found.status or "")
        if status is not None and found.competing(status) != ():
            return replace(
                stated, censored=tuple(each for each in codes_of(status) if each not in found.events)
            )
    return stated


def _with_event(spec: ModelSpec, data: Dataset) -> Outcome | None:
    found = spec.outcome_in(data)
    if spec.response and isinstance(found, Continuous):
        return spec.outcome if _asked_for_status(spec.response.columns[0], data) else found
    column = data.by_name.get(spec.event_column(data) or "")
    if column is None or (spec.outcome and spec.outcome.events):
        return spec.outcome
    event = _event(column, isinstance(found, Survival))
    return with_events(found, (event,)) if event and found.events != (event,) else spec.outcome


def _event(column: Column, status: bool) -> str | None:
    levels = codes_of(column)
    if not 0 < len(levels) <= 2:
        return None
    reversible = status and re.search(rf"\b({_CENSORING})$", _words(column.name))
    words = {level: unicodedata.normalize("NFKC", level).casefold().strip() for level in levels}
    events = [level for level in levels if _EVENT.fullmatch(words[level])]
    others = [level for level in levels if _NO_EVENT.fullmatch(words[level])]
    if len(events) == 1 == len(levels) - len(others):
        return None if reversible and not re.search("d|死|event", words[events[0]]) else events[0]
    zero, one = (column.labels.get(cell, cell) for cell in "01")
    coded = set(levels) <= {zero, one} and not reversible and one not in others and zero not in events
    return one if coded else None


def _asked_for_status(time: str, data: Dataset) -> bool:
    named = (c for c in data.columns if c.name != time and _STATUS.fullmatch(_words(c.name)))
    return bool(_TIME.fullmatch(_words(time))) and any(len(codes_of(column)) in (2, 3) for column in named)


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return " ".join(re.findall(r"[a-z]+|[^\W_a-z]+|#", spaced.casefold()))
