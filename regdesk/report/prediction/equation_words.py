"""The words that the nomogram, the equation and the calculator share."""

from collections.abc import Iterator

from regdesk.analysis.design.building import Design
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.observed_survival import stated_times
from regdesk.analysis.prediction.equation import Equation
from regdesk.analysis.prediction.outputs import Output, outputs_of
from regdesk.analysis.prediction.times import times_of
from regdesk.data.dataset import number_text
from regdesk.data.periods import period_of
from regdesk.data.units import label_of, unit_of
from regdesk.document.graduation import Graduation
from regdesk.i18n import _, alternatives, pgettext
from regdesk.report import names
from regdesk.report.words import as_given


def predicted(equation: Equation) -> str:
    """As it stands in a sentence, such as "survival" or "risk of death"."""
    design = equation.design
    if design.family.least_squares:
        return names.noun(design.response_column)
    if equation.is_survival and not design.competing_count:
        return _("survival")
    return _("risk of {event}").format(event=names.outcome(design))


def output(of: Output) -> str:
    design = of.equation.design
    if not of.is_chance:
        name = names.mid_sentence(names.variable(design.response_column))
        return (_("Predicted median {name}") if design.response_transform else _("Predicted {name}")).format(
            name=name
        )
    if of.time is None:
        return names.sentence_case(predicted(of.equation))
    if not of.is_survival:
        return risk_by(design, of.time)
    template = _("Survival at {time}") if _has_unit(design) else _("Survival at time {number}")
    return template.format(time=names.time(design, of.time), number=as_given(of.time))


def risk_by(design: Design, value: float) -> str:
    template = _("Risk of {event} by {time}") if _has_unit(design) else _("Risk of {event} by time {number}")
    return template.format(
        event=names.outcome(design), time=names.time(design, value), number=as_given(value)
    )


def _has_unit(design: Design) -> bool:
    return bool(unit_of(design.response_column) or period_of(design.response_column))


def level(design: Design, name: str, value: float) -> str:
    """Of a position among a factor's or a stratum's levels, or of a number."""
    column, levels = design.data[name], design.levels_of(name)
    text = levels[int(value)] if levels else column.labels.get(number_text(value), as_given(value))
    return names.in_words(column, text)


def setting(design: Design, name: str, value: float) -> str:
    column, text = design.data[name], level(design, name, value)
    if design.is_grouping(name) and not text[:1].isdigit():
        return _("{name}: {text}").format(name=label_of(column), text=text)
    return names.legend(column, text)


def stratum(of: Output) -> str:
    design, codes = of.equation.design, of.equation.strata[of.stratum] if of.time is not None else ()
    return clauses(*(setting(design, *each) for each in zip(design.spec.strata, codes, strict=True)))


def span(numbers: Graduation) -> str:
    low, high = numbers.text(numbers.low), numbers.text(numbers.high)
    return low if low == high else _("{low} to {high}").format(low=low, high=high).replace(" ", "\u00a0")


def clauses(*texts: str) -> str:
    return pgettext("between short clauses", ", ").join(filter(None, texts))


def notes(analysis: Analysis, equation: Equation) -> Iterator[str]:
    """Where the predictions come from, and which of them there cannot be."""
    design = equation.design
    if equation.shrunken:
        yield _("The predictions use the lasso’s shrunken coefficients.")
    if design.family is not analysis.fit.family:
        yield _("The risks come from the Fine–Gray model of the same terms.")
    if design.observed.subjects is not None:
        yield _("Each prediction is for values that hold from the start and never change.")
    if equation.is_survival:
        stated = times_of(analysis)
        given = [each.time for each in outputs_of(equation, stated)]
        if lost := [
            t for t in stated_times(design, stated).tolist() if given.count(t) < len(equation.strata)
        ]:
            message = _("Nothing is predicted at {times}, before the first event or past the follow-up.")
            if design.spec.strata:
                message = _(
                    "Nothing is predicted at {times} in a stratum that has had no event by then, or whose"
                    " follow-up has ended."
                )
            yield message.format(times=alternatives([names.time(design, each) for each in lost]))
