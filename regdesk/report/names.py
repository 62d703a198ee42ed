"""Variables, levels and terms as a paper prints them: by label, with units, and in no program's notation."""

import re

from regdesk.analysis.design.building import Design
from regdesk.data.cells import parse_number
from regdesk.data.dataset import Column, Dataset, number_text
from regdesk.data.outcomes import codes_of
from regdesk.data.units import label_of, unit_of
from regdesk.i18n import _, pgettext
from regdesk.project.terms import CONSTANT, Part, Term
from regdesk.report.words import as_given

_YES, _NO = (
    {"1", "yes", "y", "true", "present", "是", "有"},
    {"0", "no", "n", "false", "absent", "否", "无", "無"},
)
# Names that say nothing of what happened.
_VAGUE = re.compile(
    r"(vital |final )?(status|fu?stat|event|outcome|type|class|group|cens\w*|delta|y)"
    r"|.{0,2}(状态|结局|事件|分组|组别|转归)"
)
_PROPER = re.compile(
    r"(Alzheimer|Apgar|Barthel|Beck|Breslow|Charlson|Child-|Clark|Crohn|Cushing|Doppler|Down|Duke|Framingham"
    r"|Glasgow|Gleason|Gram|Hamilton|Hodgkin|Karnofsky|Killip|Likert|Parkinson|Pittsburgh|Rankin"
    r"|African|Asian|Catholic|Caucasian|Chinese|English|European|Hispanic)"
)
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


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


def noun(column: Column) -> str:
    return mid_sentence(label_of(column))


def mid_sentence(text: str) -> str:
    """Birth weight loses its capital. BMI, Apgar score and Body Mass Index keep theirs."""
    first, _space, rest = text.partition(" ")
    ordinary = re.fullmatch(r"[A-Z][a-z]+(['’]s|-[a-z]+)*", first) and not _PROPER.match(first)
    return (
        text[0].lower() + text[1:]
        if ordinary and not re.match(r"[A-Z][a-z]", rest) and len(first) > 2
        else text
    )


def without_question(noun: str) -> str:
    """是否吸烟 is about 吸烟."""
    return re.sub("是否|有无|[?？]$", "", noun) or noun


def answer(column: Column, level: str) -> bool | None:
    """Whether a level of a yes/no column is the yes. None if the column is not of that sort."""
    levels = {each.casefold() for each in codes_of(column)}
    if len(levels & _YES) == 1 == len(levels & _NO) and len(levels) == 2:
        return level.casefold() in _YES
    return None


def outcome(design: Design) -> str:
    """What the model explains, as it stands in a sentence: the response, or the event."""
    found = design.outcome
    if found.event is None or found.event_column is None:
        return noun(design.data[design.response.columns[0]])
    column, event = design.data[found.event_column], found.event
    name, said = without_question(noun(column)), answer(column, event)
    coded = said is not None or parse_number(event) is not None
    word = name if coded else mid_sentence(event)
    if coded and (said is False or (not said and not _VAGUE.fullmatch(name.casefold()))):
        return f"{name} = {event}"
    if _VAGUE.fullmatch(word.casefold()):
        return _("the event")
    if word.casefold() in ("dead", "died", "deceased"):
        return _("death")
    if word.casefold() in ("positive", "negative", "abnormal", "high", "low", "poor", "good"):
        return f"{word} {name}"
    if word in ("阳性", "阴性", "异常"):
        return name + word
    return _("being {state}").format(state=word) if re.fullmatch("[a-z]{3,}ed", word) else word


def level_name(design: Design, name: str, value: float) -> str:
    """Of a position among a factor's levels, or of a number."""
    if levels := design.coding.levels.get(name):
        return levels[int(value)]
    return design.data[name].labels.get(number_text(value), short(value))


def measured(column: Column, value: float) -> str:
    """Such as 10 kg."""
    return with_unit(short(value), unit_of(column))


def with_unit(number: str, unit: str) -> str:
    unit = singular(unit) if number == "1" else unit
    tight = not unit or unit[0] in "%‰°/" or "\u4e00" <= unit[0] <= "\u9fff"
    return number + unit if tight else f"{number}\u00a0{unit}"


def singular(unit: str) -> str:
    return re.sub(
        r"^(year|yr|month|week|day|hour|minute|second|point|pound|lb|gram|unit|mile)s$", r"\1", unit
    )


def short(value: float) -> str:
    """To four significant digits, but with all its whole ones."""
    return as_given(float(f"{value:.4g}") if abs(value) < 1e4 else round(value))


def _part_name(data: Dataset, part: Part) -> str:
    name = label_of(data[part.column])
    if part.transform:
        name = f"ln({name})" if part.transform == "log" else f"√({name})"
    if part.knots:
        return qualified(name, pgettext("a term", "spline"))
    if part.power == 1:
        return name
    return (name if part.transform or name.isalnum() else f"({name})") + str(part.power).translate(_RAISED)
