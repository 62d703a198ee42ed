"""Variables, groups and amounts as they stand in a sentence."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.analysis.effects.contrasts import Setting, Step
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.models.interface import FittedModel
from regdesk.data.dataset import Column
from regdesk.data.identifiers import is_identifier, name_words, subject_names
from regdesk.data.outcomes import codes_of
from regdesk.data.units import unit_of
from regdesk.document.text import Rich, Text, joined, rich, spans
from regdesk.i18n import _, ngettext, pgettext
from regdesk.report import names
from regdesk.report.lists import enumeration
from regdesk.report.terminology import terminology
from regdesk.report.words import as_given, p_clause

_OF_PEOPLE = re.compile(r"\b(sex|gender|patient|bmi|smok\w+|race)\b|年[龄齡]|性[别別]|患者|吸烟")
_SMOKING = re.compile(r"(current )?smok(e|er|es|ing)( status)?|(目前|现在)?[吸抽][烟菸](情况|状况)?")
_MALE = {"m", "male", "man", "men", "男", "男性"}
_FEMALE = {"f", "female", "woman", "women", "女", "女性"}
_SEXES = _MALE | _FEMALE
_SEX = re.compile(r"sex|gender|性[别別]")
# What people are or do, and not what they have.
_STATE = re.compile(r"[a-z]{3,}(ed|ant)|obese|diabetic|overweight|肥胖|超重|已婚|在职|独居")
_DEED = re.compile(r"(饮酒|患|伴|合并|使用|服用|接受|参加|住院|手术|化疗|放疗).*(?<![史症侧])")
_DEGREE = re.compile(
    r"(very )?(low|high)|medium|mid|mild|moderate|severe|(ab)?normal|positive|negative|poor|good|small|large"
    r"|[阳阴]性|正常|异常|[轻中重]度?|[高中低]"
)
# A level with a word in it can stand without its variable, unlike 2, B, III or <45.
_WORD = re.compile(r"(?![ivx]+\b)[a-z]{3}|^[\u4e00-\u9fff]{2}")


def sentence(clause: Text) -> Text:
    return citing(_recased(clause, str.upper))


def led_by(phrase: Text, sentence: Text) -> Text:
    """The sentence, which must begin with a word of ours, after an opening phrase."""
    return rich(_("{where}, {statement}"), where=phrase, statement=_recased(sentence, str.lower))


def _recased(text: Text, case: Callable[[str], str]) -> Text:
    first, *rest = spans(text)
    return (
        Rich((replace(first, text=case(first.text[:1]) + first.text[1:]), *rest))
        if names.is_english()
        else text
    )


def citing(clause: Text, *citations: Text) -> Text:
    """A whole sentence, with its tables or figures in brackets."""
    cited = enumeration([each for each in citations if str(each)])
    return rich(
        _("{statement} ({citation}).") if str(cited) else _("{statement}."), statement=clause, citation=cited
    )


def in_turn(texts: Iterable[Text]) -> Text:
    """Those that are not empty, as they follow each other within brackets."""
    return joined(filter(str, texts), pgettext("between clauses", "; "))


def overall(p: float, decimals: int) -> Text:
    """The test of a whole variable."""
    return rich(_("overall {p}"), p=p_clause(p, decimals))


def below_alpha(fit: FittedModel) -> Text:
    return rich("<i>P</i>\u00a0<\u00a0{alpha}", alpha=as_given(round(fit.alpha, 10)))


def cases(design: Design, count: int) -> str:
    """Not "cases", which in a medical paper are those who fell ill."""
    message = (
        ngettext("{count} participant", "{count} participants", count)
        if _rows_are_people(design)
        else ngettext("{count} observation", "{count} observations", count)
    )
    return message.format(count=count)


def selection_cases(analysis: Analysis) -> str:
    """Those complete in all the candidates."""
    return cases(analysis.fit.design, analysis.selection.n if analysis.selection else analysis.fit.n)


def _rows_are_people(design: Design) -> bool:
    """Houses and groups have an age too, so it counts only beside an event. An ID must not repeat."""
    data = design.data
    if design.observed.subject:
        return True
    words = [name_words(name) for name in data.by_name]
    aged = design.family.is_ratio and any("age" in each.split() for each in words)
    if design.spec.cluster or not (aged or any(map(_OF_PEOPLE.search, words))):
        return False
    ids = [data[name] for name in subject_names(data) if is_identifier(data[name], data)]
    # A row with a count is as often a whole group.
    if not ids and "person_time" in design.family.settings:
        return False
    return all(len(each.factor.levels) == np.count_nonzero(~each.missing) for each in ids)


def quantity(design: Design) -> str:
    """What rises or falls: the response, or such as the odds of the event."""
    return _(terminology(design).quantity).format(outcome=names.outcome(design))


def group(design: Design, name: str, value: float) -> str:
    """Those who have this value, such as "smokers" or "those with stage 2"."""
    return level(design.data[name], names.level_name(design, name, value))


def level(column: Column, text: str) -> str:
    noun, levels = names.noun(column), codes_of(column) or (text,)
    if (answer := names.answer(column, text)) is not None:
        yes, no = _with_or_without(names.without_question(noun))
        return yes if answer else no
    folded = text.casefold()
    if folded in _SEXES and (len(folded) > 1 or not folded.isascii() or _SEX.search(noun.casefold())):
        return _("females") if folded in _FEMALE else _("males")
    if noun.casefold() in folded:
        return pgettext("a level that names its variable", "those with {level}").format(
            level=names.mid_sentence(text)
        )
    if all(_DEGREE.fullmatch(each.casefold()) for each in levels):
        return _("those with {level} {name}").format(name=noun, level=folded)
    if all(_WORD.search(each.casefold()) for each in levels):
        return _("the {level} group").format(
            level=f"“{text}”" if folded in ("other", "others", "其他", "其它") else text
        )
    return _("those with {name} {level}").format(name=noun, level=text)


def _with_or_without(noun: str) -> tuple[str, str]:
    folded = noun.casefold()
    if _SMOKING.fullmatch(folded):
        return _("smokers"), _("non-smokers")
    if folded in _SEXES and folded not in ("m", "f"):
        return (_("females"), _("males")) if folded in _FEMALE else (_("males"), _("females"))
    if _STATE.fullmatch(folded):
        return _("the {name} group").format(name=noun), _("the non-{name} group").format(name=noun)
    if _DEED.fullmatch(folded):
        return _("those who had {name}").format(name=noun), _("those who had no {name}").format(name=noun)
    return _("those with {name}").format(name=noun), _("those without {name}").format(name=noun)


def setting(design: Design, at: Setting) -> Text:
    """Such as "among smokers" or "with age at 50 years"."""

    def where(name: str, value: float) -> str:
        if design.is_grouping(name):
            return _("among {group}").format(group=group(design, name, value))
        column = design.data[name]
        return _("with {name} at {value}").format(
            name=names.noun(column), value=names.measured(column, value)
        )

    return enumeration([where(name, value) for name, value in at.items()])


def increment(design: Design, step: Step) -> str:
    """What follows "each additional": year, 10 kg, standard deviation (6.1 kg)."""
    column = design.data[step.column]
    unit, amount = unit_of(column), names.measured(column, step.end)
    if step.per.of != "unit":
        spread = (
            pgettext("each additional", "standard deviation")
            if step.per.of == "sd"
            else pgettext("each additional", "interquartile range")
        )
        return names.qualified(spread, amount)
    if not unit:
        return (
            pgettext("each additional", "unit")
            if step.end == 1
            else _("{amount} units").format(amount=amount)
        )
    return names.singular(unit) if step.end == 1 and names.is_english() else amount
