"""What names and values say of a column: an event, a count, a grade, a frequency or a time."""

import re
import unicodedata

import numpy as np

from regdesk.arrays import Indices
from regdesk.caching import cached_on_argument
from regdesk.data.cells import parse_number
from regdesk.data.codebook import split_codes
from regdesk.data.dataset import Blank, Column, Dataset, Kind
from regdesk.data.identifiers import name_words
from regdesk.data.level_order import is_off_scale, scale_order

MAX_CODES = 20
# In fewer rows, two numbers other than 0 and 1 are likely to be measurements that happen to repeat.
FEWEST_CODED_ROWS = 10
FEWEST_COUNTS = 20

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
# Words for what befell a patient, which stay events under any name and within a longer label.
_HARM = re.compile(
    r"dead|died|death|deceased|expired|event|relaps|recur|progress|死|去世|[复復][发發]|[进進]展"
)

_ENDPOINT = r"os|pfs|dfs|rfs|efs|dss|css|dmfs"
_TIME_WORD = rf"{_ENDPOINT}|times?|(fu|f|s|d|surv|rfs|os)time|surv|survival|fu|follow|followup|lenfol|tte"
_UNIT = r"days?|weeks?|months?|years?|yrs?|mo|mos|[dmy]|天|日|周|週|个?月|個月|年"
_ENDING = r"events?|death|relapse|recurrence|progression|failure"
_QUALIFIER = rf"{_UNIT}|{_ENDING}|overall|disease|free|up|to|last|in|of|length|duration|observation|obs"
_CHINESE_TIME = r"(.*(生存|存活|[随隨][访訪])|[观觀]察|[复復][发發])?([时時][间間长長]|期|[天周月年][数數]?)"
_TIME = re.compile(
    rf"(({_QUALIFIER}) )*({_TIME_WORD}|{_CHINESE_TIME})( ({_TIME_WORD}|{_QUALIFIER}|[时時][间間]))*"
    rf"|t?stop( time)?|exit( time| age)?|age at exit|[随隨][访訪]|生存"
    rf"|(days|weeks|months|years)( to( ({_ENDING}|last follow ?up)))?"
)
_LIVING = (
    r"cens|censor|censored|censoring|cnsr|alive|living|live[ds]?|surviv(e|ed|ing|or)"
    r"|(是否|仍然?)?([删刪]失|截尾|存活|生存|健在|在世)(与否)?"
)
# Under such a name, 1 may well mean that nothing happened.
_REVERSED = re.compile(
    r"alive|living|\blive[ds]?\b|surviv(e|ing|or)|cens(?!e|us)|cnsr|lost to|free$|\bfree (of|from)\b"
    r"|\bsurv(ival)?\b(?! (stat|event|outcome|ind))|^(no|not|non|without) |^(是否)?[未无無]"
    r"|存活|生存(?![状狀情结結事])|健在|在世|活[着著]|[删刪]失|截尾|失[访訪]"
)
_STATUS_WORD = (
    rf"{_ENDPOINT}|{_ENDING}|{_LIVING}|survival|status|fu?stat|dead|died|delta|outcome"
    r"|(是否|生存|存活|[随隨][访訪]|[终終][点點])?([状狀][态態况況]|[结結]局|事件|死亡|[复復][发發]|[转轉][归歸])+"
    r"|(生存|存活|死亡|[复復][发發]|[随隨][访訪])(情[况況]|[结結]果)|[\d一三五十]+年(生存|存活)|(is|still)alive"
)
_STATUS = re.compile(
    rf"((vital|overall|surv|fu|follow up|final|is|still) )?({_STATUS_WORD})( at .+| \d+ ({_UNIT}))?"
    rf"( ({_STATUS_WORD}|indicator|flag))*( (dead|death|alive|censored|yes|no|死亡|存活|删失|是|否))*"
)
_PERSON_TIME = re.compile(
    r"(.* )?((person|patient|pt|catheter|bed) ?(time|years?|yrs?|months?|weeks?|days?)|at risk)( .*)?"
    r"|p ?(y|yrs?|years?|time)|follow ?up"
    r"|(follow ?up|fu|exposure|observation) ?(time|years|yrs|months|weeks|days)"
    r"|(time|years|yrs|months|weeks|days) (of )?(follow ?up|followed|fu|observed|observation)"
    r"|.*(人[年月周天日时時]|([随隨][访訪]|暴露|[观觀]察)([时時][间間长長]|[年月天][数數])).*"
)
# These may be what a count is set against, though they are often something else.
_SIZE = re.compile(r"exposure|offset|service|pop|population|holders|duration|人口数?|人数")
_CENSORED = re.compile(
    r"censor|alive|living|lost|withdr[ae]w|drop(ped)?[- ]?out|ongoing|end of (study|follow)|surviv"
    r"|(event|disease|relapse|recurrence|progression)[- ]?free$|^ned$|no evidence|(in|under) follow"
    r"|[删刪]失|截尾|失[访訪联聯]|存活|生存|健在|在[世访訪]|[随隨][访訪](中|[结結]束)|退出|[脱脫]落"
)
_FREQUENCY = re.compile(
    r"freq|frequency|frequencies|counts?|n|f|num|number|(no |number )?(of )?(cases|patients|subjects)"
    r"|weights?|wt|[频頻][数數次]|[例人计計个][数數]|(病例|病人|患者|[样樣]本)例?[数數]|[权權]重"
)
_ENTRY = re.compile(
    r".*(\b(entry|enter(ed)?|t?start(time)?|begin|enrol\w*)\b|入[组組列]|[进進]入|起始|[开開]始|起[点點]).*"
)
_AGE = re.compile(r"\b(age|exit)\b|年[龄齡]")
_ANY_TIME = re.compile(r"time|wait|delay|start|onset|\b(day|week|month|year)s?\b|[时時][间間]|[天周月年日]")
_FOLLOW_UP = re.compile(
    rf"(({_QUALIFIER}|time) )*({_ENDPOINT}|(fu|f|s|d|surv|rfs|os)time|surv|survival"
    rf"|fu|follow|followup|lenfol|tte)( ({_TIME_WORD}|{_QUALIFIER}))*|(time|{_UNIT}) to ({_ENDING})"
    r"|.*(生存|存活|[随隨][访訪])([时時][间間长長]|期|[天周月年][数數]?)"
)
_TIME_ENDING = re.compile(r"(.+?) ?(time|days|weeks|months|years|[时時][间間])")
_STATUS_ENDING = r" ?(stat|status|event|cens|censor|ind|[状狀][态態]|[结結]局)"
# Numbered like this, levels are kinds and not grades.
_NOMINAL = re.compile(r"type|group|arm|cent(er|re)|site|cluster|region|categor|[型组組类類区區]|中心")


@cached_on_argument
def codes_of(column: Column) -> tuple[str, ...]:
    """The column's levels, if they are few enough to be codes for what happened."""
    # A glance at the top spares a measurement from being sorted whole.
    if column.kind is Kind.DATE or len(np.unique(column.values[:500])) > MAX_CODES + 1:
        return ()
    factor = column.factor
    strays = set(factor.codes[column.strays].tolist())
    levels = tuple(level for code, level in enumerate(factor.levels) if code not in strays)
    return levels if len(levels) <= MAX_CODES else ()


def is_binary(column: Column, data: Dataset) -> bool:
    if len(codes_of(column)) != 2:
        return False
    return bool(
        column.kind is Kind.FACTOR or plain_event(column) or data.cases_in(column) >= FEWEST_CODED_ROWS
    )


def plain_event(column: Column, status: bool = False) -> str | None:
    """The event of a plain yes/no or 0/1 column. Labels count before the numbers behind them.

    A status called "censored" or "alive" has none: packages disagree on what its 1 means.
    """
    levels = codes_of(column)
    if not 0 < len(levels) <= 2:
        return None
    headers = column.name, column.description
    reversible = status and any(map(_is_reversed, headers))
    events = [level for level in levels if _EVENT.fullmatch(_plain(level))]
    others = [level for level in levels if is_no_event(level)]
    if len(events) == 1 == len(levels) - len(others):
        return None if reversible and not is_harm(events[0]) else events[0]
    zero, one = (column.labels.get(cell, cell) for cell in "01")
    if column.blank is Blank.NO and len(levels) == 2:
        zero, one = levels
    # A code that only the header explains, as in status (1=censored), can cast doubt on the usual reading.
    stated = {code: name for header in headers for code, name in split_codes(header, 1)[1].items()}
    low, high = (_plain(stated.get(level, level)) for level in (zero, one))
    if is_no_event(high) or _EVENT.fullmatch(low):
        return None
    if status and (reversible or _REVERSED.search(high) or is_harm(low)):
        return None
    return one if set(levels) <= {zero, one} else None


def is_no_event(level: str) -> bool:
    return _NO_EVENT.fullmatch(_plain(level)) is not None


def is_harm(level: str) -> bool:
    """Whether it tells of a death, a relapse or the like, and not of being spared one."""
    words = _plain(level)
    return bool(_HARM.search(words)) and not (is_no_event(level) or _REVERSED.search(words))


def _plain(level: str) -> str:
    return unicodedata.normalize("NFKC", level).casefold().strip()


def _is_reversed(header: str) -> bool:
    """Whether its 1 may mean no event: by its name, or by codes in it that could not be read."""
    return bool(_REVERSED.search(name_words(header))) or "=" in _plain(split_codes(header, 1)[0])


def is_status(column: Column) -> bool:
    if not any(_STATUS.fullmatch(name_words(header)) for header in (column.name, column.description)):
        return False
    levels = codes_of(column)
    codes = len(levels) + (len(levels) == 1 and bool(column.missing.any()))
    return codes in (2, 3) or any(map(is_harm, levels))


def status_columns(time: str, data: Dataset) -> list[str]:
    """If this is named like a follow-up time, the columns that look like its status, the likeliest first."""
    if not _TIME.fullmatch(words := name_words(time)):
        return []
    found = [column.name for column in data.columns if column.name != time and is_status(column)]
    return sorted(found, key=lambda name: set(words.split()).isdisjoint(name_words(name).split()))


def person_time_columns(count: str, data: Dataset, surely: bool = False) -> list[str]:
    """The columns that are named like a count's person-time, the likeliest first."""
    varied = (c for c in data.columns if c.name != count and c.kind is Kind.NUMERIC and not c.counts)
    patterns = [_PERSON_TIME] if surely else [_PERSON_TIME, _TIME, _SIZE]
    ranked = [(column, name_words(column.name)) for column in varied]
    named = [column for pattern in patterns for column, words in ranked if pattern.fullmatch(words)]
    return list(
        dict.fromkeys(
            column.name
            for column in named
            if np.fmin.reduce(column.values) >= 0 and len(codes_of(column)) not in (1, 2)
        )
    )


def is_count(column: Column, data: Dataset, rows: Indices) -> bool:
    """Whole numbers whose least is 0, with a skewness over 1 or beside a column named as person-time."""
    values = column.values[rows]
    values = values[~np.isnan(values)]
    if column.kind is not Kind.NUMERIC or len(values) < FEWEST_COUNTS or values.min() != 0:
        return False
    if not 0 < values.max() < 2**53 or (values % 1).any():
        return False
    centred = values - values.mean()
    return bool(
        np.mean(centred**3) > np.mean(centred**2) ** 1.5 or person_time_columns(column.name, data, True)
    )


def is_censoring(column: Column, level: str) -> bool:
    """Whether this level of a status says that follow-up ended with no event: 0, alive, lost and the like."""
    says_so = is_no_event(level) or _CENSORED.search(_plain(level)) or level == column.labels.get("0", "0")
    return bool(says_so) and not is_harm(level)


def is_scale(column: Column) -> bool:
    """Whether its levels are three or more words that run up or down one scale, such as mild to severe."""
    levels = list(codes_of(column)) if column.kind is Kind.FACTOR else []
    if len(levels) < 3 or any(parse_number(level) is not None or is_off_scale(level) for level in levels):
        return False
    if column.computation and column.computation.ordered:
        return True
    nominal = all(
        _NOMINAL.search(_plain(level)) and re.search(r"\d|\bi+\b|[一二三]", _plain(level)) for level in levels
    )
    return not nominal and scale_order(levels) in (levels, levels[::-1])


def is_named_frequency(column: Column) -> bool:
    return bool(_FREQUENCY.fullmatch(name_words(column.name)))


def is_named_entry(column: Column, time: Column) -> bool:
    """Whether it is named as an entry time. An age at entry is one only if the time is an age too."""
    own, other = (name_words(each.name).rstrip(" 0123456789") for each in (column, time))
    numbered = own == other and column.name < time.name
    return bool(numbered or (_ENTRY.fullmatch(own) and (_AGE.search(other) or not _AGE.search(own))))


def is_named_time(column: Column) -> bool:
    return bool(_ANY_TIME.search(name_words(column.name)))


def is_named_follow_up(column: Column, status: Column) -> bool:
    """Whether it is named as this status's time. A bare "time" needs an outcome named like a status."""
    if column.kind is not Kind.NUMERIC or 0 < len(codes_of(column)) < 5:
        return False
    words = name_words(column.name)
    ending = _HARM.search(name_words(status.name)) or name_words(status.name) == "status"
    return bool(_FOLLOW_UP.fullmatch(words) or (words == "time" and ending) or share_a_stem(column, status))


def share_a_stem(time: Column, status: Column) -> bool:
    """Whether a time and a two-valued status are named alike: pgtime and pgstat, rtime and recurred."""
    stem, words = _TIME_ENDING.fullmatch(name_words(time.name)), name_words(status.name)
    if not stem or not words.startswith(stem[1]):
        return False
    named = re.fullmatch(_STATUS_ENDING, words.removeprefix(stem[1])) or _HARM.match(words)
    return bool(named) and len(codes_of(status)) == 2
