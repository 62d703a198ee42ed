"""Variables, levels and terms as a paper prints them: by label, with units, and in no program's notation."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from regdesk.analysis.design.building import Design
from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.models.interface import FittedModel
from regdesk.data.cells import parse_number
from regdesk.data.dataset import Column, Dataset, number_text
from regdesk.data.outcomes import codes_of
from regdesk.data.periods import PER_YEAR, Period, period_of
from regdesk.data.units import label_of, unit_of
from regdesk.i18n import _, alternatives, current_language, listed, ngettext, pgettext
from regdesk.project.specification import Per
from regdesk.project.terms import CONSTANT, Part, Term
from regdesk.report.words import as_given

_YES = {"1", "yes", "y", "true", "present", "是", "有"}
_NO = {"0", "no", "n", "false", "absent", "否", "无", "無"}
# Coded 0 and 1, these are two kinds, and nobody is "with sex".
_CLASSIFYING = re.compile(
    r"(?!smok)(.*\b)?(sex|gender|group|grp|arm|type|class|category|race|side|site|cent(er|re)|method|status|level)"
    r"|(?![吸抽]烟).*(性[别別]|[组組]|[组組][别別]|类型|类别|分类|方式|方法|部位|状态|状况|情况|程度|民族|种族|居住地|城乡|婚姻)"
)
# Names that say nothing of what happened.
_VAGUE = re.compile(
    r"(vital |final )?(status|fu?stat|event|outcome|type|class|group|cases?|cens\w*|delta|y)"
    r"|.{0,2}(状态|结局|事件|分组|组别|转归)|病例组?"
)
_NOUN = re.compile(
    r"[a-z ]*([st]ion|[ae]nce|ure|ment|sis|itis|emia|oma|relapse|stroke|cancer|disease|diabetes)"
)
_PROPER = re.compile(
    r"(Alzheimer|Apgar|Barthel|Beck|Breslow|Charlson|Child-|Clark|Crohn|Cushing|Doppler|Down|Duke|Framingham"
    r"|Glasgow|Gleason|Gram|Hamilton|Hodgkin|Karnofsky|Killip|Likert|Parkinson|Pittsburgh|Rankin"
    r"|African|Asian|Catholic|Caucasian|Chinese|English|European|Hispanic)"
)
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def is_english() -> bool:
    """English has capitals, and leaves out a subject that it has just named and the 1 of "per 1 year"."""
    return current_language() == "en"


def variable(column: Column) -> str:
    """Such as Weight (kg)."""
    return qualified(label_of(column), unit_of(column))


def qualified(name: str, remark: str) -> str:
    return (
        pgettext("a name and its unit", "{name} ({remark})").format(name=name, remark=remark)
        if remark
        else name
    )


def term_name(data: Dataset, term: Term) -> str:
    """Such as age², ln(dose) or age × sex. Only a plain column has its unit."""
    if term == CONSTANT:
        return _("Constant")
    if term.is_plain:
        return variable(data[term.columns[0]])
    return " × ".join(_part_name(data, part) for part in term.parts)


def term_noun(data: Dataset, term: Term) -> str:
    """As it stands in a sentence or a list, with no unit."""
    return " × ".join(_part_name(data, part, noun(data[part.column])) for part in term.parts) or _("Constant")


def terms(data: Dataset, named: Iterable[Term], most: int = 0) -> str:
    return listed((term_noun(data, term) for term in named), most)


def model_name(named: Iterable[Term], design: Design) -> str:
    has_mean = design.spec.intercept and design.family.least_squares
    return terms(design.data, named) or (_("(the mean alone)") if has_mean else _("(no terms)"))


def response(design: Design) -> str:
    """For an axis or a column, with its unit."""
    return term_name(design.data, design.response)


def response_noun(design: Design) -> str:
    """As it stands in a sentence, with its unit."""
    if design.response.is_plain:
        return mid_sentence(response(design))
    return term_noun(design.data, design.response)


def coefficient(design: Design, regressor: Regressor, per: Mapping[str, str] | None = None) -> str:
    """Such as Age (years), Race (black vs white) or Age × Sex (male). `per` has such as "per 10 years"."""
    term, per = regressor.term, per or {}
    if not term.is_plain:
        return product(design, regressor, per)
    name = term.columns[0]
    if compared := per.get(name) or _comparison(design, regressor):
        return qualified(label_of(design.data[name]), compared)
    return variable(design.data[name])


def coefficient_noun(design: Design, regressor: Regressor) -> str:
    """As it stands in a sentence, with no unit."""
    if regressor.term.is_plain:
        return qualified(term_noun(design.data, regressor.term), _comparison(design, regressor))
    return mid_sentence(product(design, regressor, {}))


def coefficients(fit: FittedModel) -> list[str]:
    named = [coefficient(fit.design, each) for each in fit.positions]
    return [_("Constant"), *named] if fit.has_constant else named


def product(design: Design, regressor: Regressor, per: Mapping[str, str], brief: bool = False) -> str:
    """Each part with its level. A `brief` one stands under its term's name, so a level needs no label."""
    levels, pieces, said = iter(regressor.levels), iter(regressor.pieces), []
    for part in regressor.term.parts:
        column, name = design.data[part.column], _part_name(design.data, replace(part, spline=None))
        if part.column in design.coding.levels:
            level = next(levels)
            speaks = brief and parse_number(level) is None and answer(column, level) is None
            said.append(level if speaks else qualified(name, level))
        elif part.knots:
            said.append(qualified(name, _("spline piece {number}").format(number=next(pieces) + 1)))
        elif column.labels and design.is_indicator(Term.of(part.column)):
            said.append(qualified(name, level_name(design, part.column, 1)))
        else:
            said.append(qualified(name, per.get(part.column, "")))
    return " × ".join(said) or _("Constant")


def _comparison(design: Design, regressor: Regressor) -> str:
    """What a plain term's coefficient compares. Nothing for a measurement, or a bare 0 and 1."""
    name, versus = regressor.term.columns[0], _("{one} vs {zero}")
    if regressor.levels:
        reference = design.coding.reference_of(regressor.term)
        level = regressor.levels[0]
        return level if reference is None else versus.format(one=level, zero=reference)
    values, column = design.values[name], design.data[name]
    low, high = float(values.min()), float(values.max())
    if high - low != 1 or unit_of(column) or not design.is_grouping(name) or not (low or column.labels):
        return ""
    return versus.format(one=level_name(design, name, high), zero=level_name(design, name, low))


def per_name(column: Column, per: Per, size: float) -> str:
    """Such as "per 10 kg"."""
    amount = measured(column, size)
    if per.of == "unit":
        if size == 1 and unit_of(column) and is_english():
            amount = singular(unit_of(column))
        plain = _("per unit") if size == 1 else _("per {amount} units")
        return (_("per {amount}") if unit_of(column) else plain).format(amount=amount)
    return (_("per SD of {amount}") if per.of == "sd" else _("per IQR of {amount}")).format(amount=amount)


def setting(column: Column, text: str) -> str:
    """A column at a level or a number, in a sentence: such as sex (male), or age = 50 years."""
    text = column.labels.get(text, text)
    if parse_number(text) is None:
        return qualified(noun(column), text)
    return f"{noun(column)} = {with_unit(text, unit_of(column))}"


def legend(column: Column, text: str) -> str:
    """A level stands alone if it speaks for itself, as "male" does and "yes" or "2" does not."""
    text = column.labels.get(text, text)
    if parse_number(text) is not None:
        return f"{label_of(column)} = {with_unit(text, unit_of(column))}"
    if text.casefold() in _YES | _NO or (len(text) == 1 and text.isascii()):
        return _("{name}: {text}").format(name=label_of(column), text=text)
    return text


def noun(column: Column) -> str:
    return mid_sentence(label_of(column))


def mid_sentence(text: str) -> str:
    """Birth weight loses its capital. BMI, Column 2, Apgar score and Body Mass Index keep theirs."""
    if not is_english():
        return text
    first, _space, rest = text.partition(" ")
    ordinary = re.fullmatch(r"[A-Z][a-z]+(['’]s|-[a-z]+)*", first) and not _PROPER.match(first)
    return (
        text[0].lower() + text[1:]
        if ordinary and not re.match(r"[A-Z][a-z]|\d+$", rest) and len(first) > 2
        else text
    )


def sentence_case(text: str) -> str:
    """Chinese leaves a Latin word as it is."""
    return text[:1].upper() + text[1:] if is_english() else text


def without_question(noun: str) -> str:
    """是否吸烟 is about 吸烟."""
    return re.sub("是否|有无|[?？]$", "", noun) or noun


def answer(column: Column, level: str) -> bool | None:
    """Whether a level of a yes/no column is the yes. None if the column is not of that sort."""
    levels = {each.casefold() for each in codes_of(column)}
    if levels == {"0", "1"} and _CLASSIFYING.fullmatch(noun(column).casefold().replace("_", " ")):
        return None
    if len(levels & _YES) == 1 == len(levels & _NO) and len(levels) == 2:
        return level.casefold() in _YES
    return None


def in_words(column: Column, level: str) -> str:
    """No and Yes for the bare codes of a yes/no column, or of one whose event the user has named."""
    if named := named_event(column):
        return _("Yes") if level == named[0] else _("No")
    if level.casefold() in ("0", "1", "n", "y") and (said := answer(column, level)) is not None:
        return _("Yes") if said else _("No")
    return level


def named_event(column: Column) -> tuple[str, str] | None:
    """Of a column of two levels: the one that the user has named as an event, and that name."""
    codes = codes_of(column) if len(column.event_names) == 1 else ()
    named = ((level, column.event_names.get((level,), "")) for level in codes if len(codes) == 2)
    return next(((level, words) for level, words in named if words), None)


def grouping(column: Column) -> str:
    """What its levels are `in_words` of, as it stands in a sentence."""
    named = named_event(column)
    return mid_sentence(named[1]) if named else without_question(noun(column))


def heading(column: Column) -> str:
    """What stands over its levels `in_words`."""
    named = named_event(column)
    return sentence_case(named[1]) if named else variable(column)


def outcome(design: Design) -> str:
    """What the model explains, as it stands in a sentence: the response, or the event."""
    if not (events := design.outcome.events) or design.event_column is None:
        return noun(design.response_column)
    column = design.data[design.event_column]
    if words := column.event_names.get(events):
        return mid_sentence(words)
    name, said = without_question(noun(column)), answer(column, events[0])
    if said is None and all(parse_number(event) is None for event in events):
        return alternatives([*dict.fromkeys(_named_event(name, event) for event in events)])
    if said is False or not (said or is_vague(name)):
        return f"{name} = {alternatives(events)}"
    return _("death") if _is_death(name) else _("the event") if is_vague(name) else name


def is_of_death(design: Design) -> bool:
    """Whether the event is death, so that being free of it is survival."""
    return _is_death(outcome(design))


def has_named_event(design: Design) -> bool:
    """Whether `outcome` has real words for it, and not a code, a quoted level or "the event"."""
    said = outcome(design)
    return design.outcome.events in design.data[design.event_column or ""].event_names or not any(
        sign in said for sign in (_("the event"), " = ", "“")
    )


def _named_event(name: str, level: str) -> str:
    """An English level may be any part of speech, so it is quoted unless it ends as a noun does."""
    word = mid_sentence(level)
    if is_vague(word):
        return _("the event")
    if _is_death(word):
        return _("death")
    if word.casefold() in ("positive", "negative", "abnormal", "high", "low", "poor", "good"):
        return f"{word} {name}"
    if word in ("阳性", "阴性", "异常", "不良", "良好"):
        return name + word
    return f"“{word}”" if word.isascii() and not _NOUN.fullmatch(word.casefold()) else word


def is_vague(name: str) -> bool:
    return bool(_VAGUE.fullmatch(name.casefold()))


def _is_death(word: str) -> bool:
    return word.casefold() in ("dead", "died", "deceased", "death", "死亡")


def level_name(design: Design, name: str, value: float) -> str:
    """Of a position among a factor's levels, or of a number."""
    if levels := design.coding.levels.get(name):
        return levels[int(value)]
    return design.data[name].labels.get(number_text(value), short(value))


def measured(column: Column, value: float) -> str:
    """Such as 10 kg."""
    return with_unit(short(value), unit_of(column))


def duration(column: Column, value: float) -> str:
    """As `measured`, but in the reader's words. A column named followup_days needs no unit stated."""
    period = period_of(column)
    return measured(column, value) if period is None else periods(short(value), period)


def time(design: Design, value: float) -> str:
    """Such as "90 days", "5 years" for 60 months, or with no unit "time 5"."""
    column, number = design.response_column, as_given(value)
    if (period := period_of(column)) is None:
        unit = unit_of(column)
        return with_unit(number, unit) if unit else _("time {number}").format(number=number)
    if period in PER_YEAR and value and not value % PER_YEAR[period]:
        return periods(as_given(value / PER_YEAR[period]), Period.YEAR)
    return periods(number, period)


def periods(number: str, period: Period) -> str:
    count = 1 if number == "1" else 2
    templates = {
        Period.HOUR: ngettext("{number} hour", "{number} hours", count),
        Period.DAY: ngettext("{number} day", "{number} days", count),
        Period.WEEK: ngettext("{number} week", "{number} weeks", count),
        Period.MONTH: ngettext("{number} month", "{number} months", count),
        Period.YEAR: ngettext("{number} year", "{number} years", count),
    }
    return templates[period].format(number=number).replace(" ", "\u00a0")


def with_unit(number: str, unit: str) -> str:
    unit = singular(unit) if number == "1" else unit
    unit = "个月" if unit == "月" and not is_english() else unit
    tight = not unit or unit[0] in "%‰°/" or ("\u4e00" <= unit[0] <= "\u9fff" and not is_english())
    return number + unit if tight else f"{number}\u00a0{unit}"


def singular(unit: str) -> str:
    return re.sub(
        r"^(year|yr|month|week|day|hour|minute|second|point|pound|lb|gram|unit|mile)s$", r"\1", unit
    )


def short(value: float) -> str:
    """To four significant digits, but with all its whole ones."""
    return as_given(float(f"{value:.4g}") if abs(value) < 1e4 else round(value))


def _part_name(data: Dataset, part: Part, label: str = "") -> str:
    name = label or label_of(data[part.column])
    if part.transform:
        name = f"ln({name})" if part.transform == "log" else f"√({name})"
    if part.knots:
        return qualified(name, pgettext("a term", "spline"))
    if part.power == 1:
        return name
    return (name if part.transform or name.isalnum() else f"({name})") + str(part.power).translate(_RAISED)
