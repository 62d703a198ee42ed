"""Each cause in a sentence or two, with the user's own names and numbers, and its next steps."""

import math
from collections.abc import Iterable, Iterator
from functools import partial

from regdesk.analysis.findings.facts import (
    Cause,
    Collinearity,
    Confounding,
    InfluentialRows,
    NarrowRange,
    SmallSample,
)
from regdesk.analysis.model_analysis import Analysis
from regdesk.document.action import Action
from regdesk.document.text import Text, joined, rich
from regdesk.i18n import _, ngettext, pgettext
from regdesk.project.edits.data_edits import exclude_rows
from regdesk.project.edits.model_edits import add_term, remove_predictors
from regdesk.project.edits.study_edits import add_simpler_model
from regdesk.project.terms import Term
from regdesk.report.actions import model_action, show_rows
from regdesk.report.findings.scale import Scale
from regdesk.report.words import (
    as_given,
    quantity,
    row_numbers,
    sentences,
    statistic,
)


def cause_text(cause: Cause, scale: Scale) -> Text:
    match cause:
        case InfluentialRows():
            counted = _("By the case counts, that is {count} cases.").format(count=cause.cases)
            return _influential_rows(cause, scale, counted if cause.cases > len(cause.rows) else "")
        case Collinearity():
            return _collinearity(cause, scale)
        case Confounding():
            return _confounding(cause, scale)
        case NarrowRange():
            return _narrow_range(cause, scale)
        case SmallSample():
            return _small_sample(cause) if cause.events is None else _few_events(cause, cause.events, scale)


def next_steps(cause: Cause, analysis: Analysis) -> Iterator[Action]:
    match cause:
        case InfluentialRows(rows=rows):
            yield show_rows(rows)
            label = ngettext("Refit without it", "Refit without them", len(rows))
            yield Action(label, partial(exclude_rows, rows=rows))
        case Collinearity(term=term, partners=partners):
            yield from drop_steps((term, *partners[:1]), analysis)
        case Confounding(omitted=False, terms=(term, *_rest)) if _can_leave(term, analysis):
            compare = partial(
                add_simpler_model, model_id=analysis.model.id, terms=[t for t in analysis.terms if t != term]
            )
            yield Action(_("Compare with a model without {name}").format(name=term), compare, tab="models")
        case Confounding(omitted=True, terms=(term,)):
            yield model_action(
                _("Adjust for {name}").format(name=term), analysis, partial(add_term, term=term)
            )


def drop_steps(terms: Iterable[Term], analysis: Analysis) -> Iterator[Action]:
    for term in terms:
        if _can_leave(term, analysis):
            yield model_action(
                _("Drop {name}").format(name=term), analysis, partial(remove_predictors, terms=[term])
            )


def _can_leave(term: Term, analysis: Analysis) -> bool:
    return term in analysis.terms and not any(other.needs(term) for other in analysis.terms)


def _influential_rows(cause: InfluentialRows, scale: Scale, counted: str) -> Text:
    count = len(cause.rows)
    values: dict[str, Text] = {
        "rows": row_numbers(cause.rows),
        "name": scale.name(cause.regressor),
        "measure": scale.measure,
    }
    if cause.regressor and cause.regressor.term.has_spline:
        effect = _("The shape of the curve of {name} depends much on {rows}.")
    elif cause.after is None:
        effect = _("The {measure} of {name} rests on {rows} alone, and cannot be estimated otherwise.")
    else:
        effect = _("Without {rows}, the {measure} of {name} is {after} ({interval}) instead of {before}.")
        values |= {
            "before": scale.estimate(cause.before),
            "after": scale.estimate(cause.after),
            "interval": scale.interval(cause.after),
        }
    scatter: Text = ""
    if cause.sigma_before > 1.2 * cause.sigma_after:
        sigmas = {
            "before": quantity(cause.sigma_before, scale.decimals),
            "after": quantity(cause.sigma_after, scale.decimals),
        }
        scatter = rich(_("The residual SD falls from {before} to {after}."), **sigmas)
    advice = ngettext(
        "Check that row against the records: correct an error, but if it is real, keep it and report"
        " both fits.",
        "Check those rows against the records: correct errors, but if they are real, keep them and report"
        " both fits.",
        count,
    )
    return sentences(rich(effect, **values), counted, scatter, advice)


def _collinearity(cause: Collinearity, scale: Scale) -> Text:
    names = {"name": scale.name(cause.term), "partners": scale.names(cause.partners)}
    if math.isinf(cause.vif):
        return _("{name} follows exactly from {partners}, so it can add nothing.").format(**names)
    message = _(
        "{name} overlaps with {partners} (VIF {vif}), which makes its standard error {times} times as large:"
        " the data can hardly tell their effects apart."
    )
    others = [term for term in cause.affected if term != cause.term and term not in cause.partners]
    return sentences(
        rich(message, **names, vif=statistic(cause.vif, 1), times=statistic(cause.vif**0.5, 1)),
        _("Also affected: {names}.").format(names=scale.names(others, most=8)) if others else "",
    )


def _confounding(cause: Confounding, scale: Scale) -> Text:
    scale = scale.suited_to(cause.crude, cause.adjusted)
    values = {
        "name": scale.name(cause.regressor),
        "measure": scale.measure,
        "crude": scale.value(cause.crude),
        "adjusted": scale.value(cause.adjusted),
    }
    if cause.omitted:
        message = _(
            "{other} is not in the model, but goes with both {name} and the response: adjusting for it moves"
            " the {measure} from {crude} to {adjusted}. Add it only if it can be a cause of the"
            " response, never if it is a consequence."
        )
        return rich(message, **values, other=scale.name(cause.terms[0]))
    shifts = [(scale.name(term), amount) for term, amount in cause.shifts if term in cause.terms]
    if scale.is_ratio:
        move = _("{value} for {name} alone")
        moves = [rich(move, name=name, value=scale.value(cause.crude - amount)) for name, amount in shifts]
        message = _(
            "{name} goes together with other predictors. Its {measure} is {crude} unadjusted and {adjusted}"
            " adjusted for them all. Adjusted for one at a time, it is {moves}. These shifts need not add"
            " up, and a ratio can move a little on adjustment even with no confounding."
        )
    else:
        moves = [
            rich(_("{name} by {amount}"), name=name, amount=quantity(-amount, scale.decimals))
            for name, amount in shifts
        ]
        message = _(
            "{name} goes together with other predictors. Adjusting for them moves its coefficient from"
            " {crude} to {adjusted}: {moves}."
        )
    return rich(message, **values, moves=joined(moves, pgettext("list separator", ", ")))


def _narrow_range(cause: NarrowRange, scale: Scale) -> Text:
    values = {"name": scale.name(cause.regressor), "times": statistic(cause.cost, 1)}
    if cause.others is not None:
        message = _(
            "{name} barely varies: the comparison rests on {others} of {n} cases. That makes its standard"
            " error {times} times what two equal groups would give."
        )
        return rich(message, **values, others=cause.others, n=cause.n)
    message = _(
        "{name} barely varies: it runs only from {low} to {high}. That makes its standard error {times} times"
        " what an SD of a tenth of its mean would give."
    )
    return rich(message, **values, low=as_given(cause.low), high=as_given(cause.high))


def _small_sample(cause: SmallSample) -> Text:
    if cause.candidates:
        few = ngettext(
            "{n} cases are few for {size} candidate coefficient, so chance weighs heavily.",
            "{n} cases are few for choosing among {size} candidate coefficients, so chance weighs heavily.",
            cause.size,
        )
    else:
        few = ngettext(
            "{n} cases are few for {size} coefficient, so chance weighs heavily.",
            "{n} cases are few for {size} coefficients, so chance weighs heavily.",
            cause.size,
        )
    needed = _("About {needed} cases would give a firmer answer.").format(needed=cause.needed)
    return sentences(few.format(n=cause.n, size=cause.size), needed)


def _few_events(cause: SmallSample, events: int, scale: Scale) -> Text:
    if not scale.family.predicts_risks:
        counted = _("Precision depends on the events, and there are {events} in {n} cases.")
    else:
        counted = _("Precision depends on the rarer outcome, which occurs in {events} of {n} cases.")
    if cause.candidates:
        few = ngettext(
            "That is few for {size} candidate coefficient, so chance weighs heavily.",
            "That is few for choosing among {size} candidate coefficients, so chance weighs heavily.",
            cause.size,
        )
    else:
        few = ngettext(
            "That is few for {size} coefficient, so chance weighs heavily.",
            "That is few for {size} coefficients, so chance weighs heavily.",
            cause.size,
        )
    needed = _("About {needed} cases would give a firmer answer.").format(needed=cause.needed)
    return sentences(counted.format(events=events, n=cause.n), few.format(size=cause.size), needed)
