"""The flow of cases from the file to the analysis, as a diagram and in a sentence."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from regdesk.analysis.design.rows import most_first, validation_rows
from regdesk.analysis.model_analysis import Analysis
from regdesk.document.figure import Axis, Boxes, Figure, Plot
from regdesk.document.text import Text, rich
from regdesk.errors import InputError
from regdesk.i18n import _, listed, ngettext
from regdesk.report import names
from regdesk.report.dataset import conditions
from regdesk.report.lists import Items, enumeration
from regdesk.report.model import phrases
from regdesk.report.model.rows import weightless_clause
from regdesk.report.styling import figure_key

_LEFT, _RIGHT, _WIDTH = 0.22, 0.72, 0.44
# The gaps of more variables than this are left to the appendix.
_MOST_GAPS = 8


@dataclass(frozen=True)
class _Loss:
    """`clause` tells it with its count, and `detail` is for the diagram."""

    count: int
    clause: str
    detail: str = ""


def figure(analysis: Analysis) -> Iterator[Figure]:
    """Nothing if every case was analysed."""
    if not (losses := _losses(analysis)):
        return
    left = [analysis.use.total - lost for lost in accumulate((loss.count for loss in losses), initial=0)]
    stages = [_("In the data"), *[_("Remaining")] * (len(losses) - 1), _("Analysed")]
    if analysis.project.validation:
        stages[-1] = _("Development set")
    kept = tuple(
        rich(_("{stage} (<i>n</i> = {count})").replace(" = ", "\u00a0=\u00a0"), stage=stage, count=n)
        for stage, n in zip(stages, left, strict=True)
    )
    lost = tuple(names.qualified(loss.clause, loss.detail) for loss in losses)
    rows = np.arange(float(len(kept)))
    trunk, between = np.full(len(kept), _LEFT), -rows[:-1] - 0.5
    marks = (
        Boxes(trunk, -rows, kept, 0.7 * _WIDTH, (trunk, np.minimum(1 - rows, 0))),
        Boxes(np.full(len(lost), _RIGHT), between, lost, 1.2 * _WIDTH, (trunk[1:], between)),
    )
    down = Axis(span=(-rows[-1] - 0.35, 0.35), hidden=True)
    plot = Plot(Axis(span=(0.05, 0.95), hidden=True), down, marks)
    yield Figure(
        _("Study flow diagram"),
        (plot,),
        key=figure_key(analysis.fit.design, "flow"),
    )


def sentence(analysis: Analysis, citation: Text) -> Text:
    design, use = analysis.fit.design, analysis.use
    total = phrases.cases(design, use.total)
    if design.observed.subject:
        total = _("{count} intervals of follow-up").format(count=use.total)
    if not (losses := _losses(analysis)):
        return rich(_("The analysis included {cases}."), cases=total)
    told = enumeration([loss.clause for loss in losses], Items.CLAUSES)
    said = rich(
        _("Of {cases}, {losses}, leaving {count} to develop the model")
        if use.inclusion.division
        else _("Of {cases}, {losses}, leaving {count} for analysis"),
        cases=total,
        losses=told,
        count=len(use.rows),
    )
    return phrases.citing(said, citation)


def _losses(analysis: Analysis) -> list[_Loss]:
    use, data = analysis.use, analysis.project.data
    count = use.inclusion.excluded
    message = ngettext(
        "{count} was excluded by the investigators", "{count} were excluded by the investigators", count
    )
    found = [_Loss(count, message.format(count=count))]
    for number, step in enumerate(use.inclusion.steps, 1):
        rule = conditions.in_words(step.rule, data)
        which = (
            _("criterion {number}").format(number=number)
            if use.inclusion.steps[1:]
            else _("the inclusion criteria")
        )
        failed = _("{count} did not meet {criterion}").format(count=step.failed, criterion=which)
        unknown = _("{count} lacked the data for {criterion}").format(count=step.unknown, criterion=which)
        found += [_Loss(step.failed, failed, rule), _Loss(step.unknown, unknown, "" if step.failed else rule)]
    if sets := use.inclusion.division:
        unknown = _("{count} could be assigned to neither set").format(count=sets.unknown)
        aside = _("{count} were set aside for validation").format(count=sets.failed)
        found += [
            _Loss(sets.unknown, unknown),
            _Loss(sets.failed, names.qualified(aside, _validated(analysis))),
        ]
    found.append(_Loss(use.weightless, weightless_clause(analysis.model.spec, use)))
    count, gaps = use.incomplete, most_first(use.gaps)
    each = _("{name}: {text}") if gaps[1:] or (gaps and gaps[0][1] != count) else "{name}"
    detail = (
        ""
        if gaps[_MOST_GAPS:]
        else listed(each.format(name=names.noun(data[name]), text=n) for name, n in gaps)
    )
    found.append(_Loss(count, _("{count} had missing values").format(count=count), detail))
    return [loss for loss in found if loss.count]


def _validated(analysis: Analysis) -> str:
    """How many of those set aside could be used, if not all."""
    with suppress(InputError):
        use = validation_rows(analysis.project, analysis.model.spec, analysis.terms)
        if use and use.incomplete:
            return _("{count} of them with complete data").format(count=len(use.rows))
    return ""
