"""The outcome that version 2 took for granted. Its words are fixed here, since today's go on growing."""

import re
import unicodedata
from dataclasses import replace

from regdesk.data.dataset import Column, Dataset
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
