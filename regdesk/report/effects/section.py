"""Every effect that was asked for, each with its own problem in its place."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from regdesk.analysis.effects.asked import Effects
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.study import Study
from regdesk.data.dataset import Kind
from regdesk.document.blocks import Block, Paragraph
from regdesk.document.text import Text, rich
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.specification import Model, Project
from regdesk.report.dataset import questions
from regdesk.report.effects import curves, means, sizes, subgroups
from regdesk.report.effects import trend as trend_table
from regdesk.report.effects.measure import Measure
from regdesk.report.lists import nouns
from regdesk.report.model.cautions import inference_notes

MOST_CURVES = 12


@dataclass(frozen=True)
class _Request:
    """`effects` are those of the model that conclusions about this variable come from."""

    study: Study
    model: Model
    effects: Effects
    name: str
    measure: Measure
    notes: tuple[Text, ...]


_Build = Callable[[_Request], Iterable[Block]]


def applies(project: Project, model: Model) -> bool:
    """Whether the model has an Effects tab: any does but a lone linear one of a single measurement."""
    spec = model.spec
    lone = (
        len(spec.predictors) == 1 and spec.predictors[0].is_plain and spec.response and spec.response.is_plain
    )
    straight = (
        lone
        and not spec.outcome_in(project.data).family.is_ratio
        and project.data[spec.predictors[0].columns[0]].kind is Kind.NUMERIC
    )
    return bool(spec.predictors) and not (straight and not spec.exposure and len(project.models) == 1)


def tab(study: Study, model: Model) -> Iterator[Block]:
    """Each variable's effect comes last, since what was asked for is what the user looks for."""
    kinds = curves_of, splines, trends, in_subgroups, subgroup_table, adjusted_means
    asked = [block for kind in kinds for block in kind(study, model)]
    hint = _(
        "Choose above what to show: the exposure in subgroups, quartiles with a trend, a spline, an effect"
        " per 10 units, or adjusted means."
    )
    yield from asked or [Paragraph(hint)]
    yield from (*_left_out(study.analysis(model)), *_every_effect(study, model))


def _left_out(analysis: Analysis) -> Iterator[Paragraph]:
    if absent := analysis.effects.left_out:
        message = _("What was asked of {names} cannot be shown, because the final model has no such term.")
        yield Paragraph(rich(message, names=nouns(analysis.project.data, absent)))


def _request(
    study: Study, model: Model, basis: Analysis, name: str, refit: Effects | None = None
) -> _Request:
    effects = refit or basis.effects
    notes = tuple(inference_notes(basis, effects.fit))
    if basis is not study.analysis(model):
        notes += (
            _("This is from the model with every candidate, since selection makes intervals too narrow."),
        )
    measure = Measure(effects.fit.design, effects.fit.level, study.project.report.decimals)
    return _Request(study, model, effects, name, measure, notes)


def _each(
    asked: Callable[[Effects], Iterable[str]],
) -> Callable[[_Build], Callable[[Study, Model], Iterator[Block]]]:
    """Build one effect for each variable asked about. One that fails has its reason in its place."""

    def decorate(build: _Build) -> Callable[[Study, Model], Iterator[Block]]:
        def every(study: Study, model: Model) -> Iterator[Block]:
            analysis = study.analysis(model)
            for name in () if analysis.fit.exact else asked(analysis.effects):
                try:
                    yield from list(build(_request(study, model, analysis.for_conclusions(name), name)))
                except InputError as error:
                    yield from questions.in_place_of_result(error, _("This effect cannot be shown"))

        return every

    return decorate


def _exposure(effects: Effects) -> list[str]:
    """Subgroups with no exposure are asked of no variable, so that the reason is told."""
    if not effects.queries.subgroups:
        return []
    exposure = effects.fit.spec.exposure
    return [exposure.columns[0] if exposure else ""]


@_each(lambda effects: [""])
def _every_effect(r: _Request) -> Iterator[Block]:
    """The amounts are sought first, so that one that cannot be had is told of."""
    _amounts = r.effects.amounts
    yield from sizes.table(
        r.effects.fit, r.effects.queries, sizes.in_order(r.effects.fit), r.measure, r.notes
    )


@_each(lambda effects: [""])
def beyond_coefficients(r: _Request) -> Iterator[Block]:
    """After a selection, the exposure's come from the model with every candidate."""
    analysis = r.study.analysis(r.model)
    shown = sizes.beyond_coefficients(analysis.fit)
    if basis := next((b for name in shown if (b := analysis.for_conclusions(name)) is not analysis), None):
        r = _request(r.study, r.model, basis, "")
        shown = sizes.beyond_coefficients(basis.fit)
    yield from sizes.table(r.effects.fit, r.effects.queries, shown, r.measure, r.notes)


@_each(lambda effects: effects.curved[:MOST_CURVES])
def curves_of(r: _Request) -> Iterator[Block]:
    yield curves.figure(r.effects.curve(r.name), r.measure, r.notes)


@_each(lambda effects: effects.with_trend)
def trends(r: _Request) -> Iterator[Block]:
    yield trend_table.table(r.study.trends(r.model, r.name), r.measure, r.notes)


@_each(lambda effects: effects.with_spline)
def splines(r: _Request) -> Iterator[Block]:
    """The curve and its comparisons, from a refit whose own cautions stand under them."""
    refit = r.effects.spline(r.name)
    r = _request(r.study, r.model, r.study.analysis(r.model).for_conclusions(r.name), r.name, refit)
    notes = (_("The model was refitted with this spline, which no other estimate uses."), *r.notes)
    yield curves.figure(refit.curve(r.name), r.measure, notes)
    yield from sizes.of_spline(refit.fit, refit.queries, r.name, r.measure, notes)


@_each(_exposure)
def in_subgroups(r: _Request) -> Iterator[Block]:
    if found := r.effects.subgroups:
        yield subgroups.figure(found, r.measure, r.notes)


@_each(_exposure)
def subgroup_table(r: _Request) -> Iterator[Block]:
    """The figure beside it has told of any problem."""
    with suppress(InputError):
        if found := r.effects.subgroups:
            yield subgroups.table(found, r.measure, r.notes)


@_each(lambda effects: effects.with_means)
def adjusted_means(r: _Request) -> Iterator[Block]:
    yield from means.tables(r.effects.means(r.name), r.measure, r.notes)
