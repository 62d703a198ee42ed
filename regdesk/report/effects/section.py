"""Every effect that was asked for, each with its own problem in its place."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.study import Study
from regdesk.data.dataset import Kind
from regdesk.document.blocks import Block, Callout, Paragraph, Tone
from regdesk.document.text import Text
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.specification import FamilyName, Model, Project
from regdesk.questions import Unanswered
from regdesk.report.dataset import questions
from regdesk.report.effects import curves, means, sizes, subgroups
from regdesk.report.effects import trend as trend_table
from regdesk.report.effects.measure import Measure
from regdesk.report.model.cautions import inference_notes

MOST_CURVES = 12


def applies(project: Project, model: Model) -> bool:
    """Not to one straight line."""
    spec = model.spec
    lone = (
        len(spec.predictors) == 1 and spec.predictors[0].is_plain and spec.response and spec.response.is_plain
    )
    straight = (
        lone
        and spec.outcome(project.data).family is FamilyName.LINEAR
        and project.data[spec.predictors[0].columns[0]].kind is Kind.NUMERIC
    )
    return bool(spec.predictors) and not (straight and not spec.exposure and len(project.models) == 1)


def tab(study: Study, model: Model) -> Iterator[Block]:
    found = list(blocks(study, model))
    yield from found or [
        Paragraph(
            _(
                "Choose above what to show: the exposure in subgroups, quartiles with a trend, a spline, an"
                " effect per 10 units, or adjusted means."
            )
        )
    ]


def blocks(study: Study, model: Model) -> Iterator[Block]:
    analysis, decimals = study.analysis(model), study.project.report.decimals
    if analysis.fit.exact:
        return
    parts: list[Callable[[], Iterable[Block]]] = [partial(effect_sizes, analysis, decimals)]
    parts += (partial(curve, analysis, name, decimals) for name in analysis.effects.curved[:MOST_CURVES])
    parts += (partial(trends, study, model, name) for name in analysis.effects.with_trend)
    parts.append(partial(in_subgroups, analysis, decimals))
    parts += (partial(adjusted_means, analysis, name, decimals) for name in analysis.effects.with_means)
    for part in parts:
        try:
            yield from list(part())
        except Unanswered as open_:
            yield from questions.blocks(open_.questions)
        except InputError as error:
            yield Callout(Tone.WARNING, _("This effect cannot be shown"), (str(error),))


def effect_sizes(analysis: Analysis, decimals: int) -> Iterator[Block]:
    queries = analysis.model.queries
    if analysis.effects.amounts or sizes.adds_something(analysis.fit):
        yield from sizes.table(analysis.fit, queries, *_manner(analysis, decimals))


def curve(analysis: Analysis, name: str, decimals: int) -> Iterator[Block]:
    basis = analysis.for_conclusions(name)
    yield curves.figure(basis.effects.curve(name), *_manner(basis, decimals, analysis))


def trends(study: Study, model: Model, name: str) -> Iterator[Block]:
    analysis = study.analysis(model)
    basis = analysis.for_conclusions(name)
    yield trend_table.table(
        study.trends(model, name), *_manner(basis, study.project.report.decimals, analysis)
    )


def in_subgroups(analysis: Analysis, decimals: int) -> Iterator[Block]:
    exposure = analysis.model.spec.exposure
    basis = analysis.for_conclusions(exposure.columns[0] if exposure else "")
    if found := basis.effects.subgroups:
        yield subgroups.figure(found, *_manner(basis, decimals, analysis))
        yield subgroups.table(found, *_manner(basis, decimals, analysis))


def adjusted_means(analysis: Analysis, name: str, decimals: int) -> Iterator[Block]:
    basis = analysis.for_conclusions(name)
    yield from means.tables(basis.effects.means(name), *_manner(basis, decimals, analysis))


def _manner(basis: Analysis, decimals: int, own: Analysis | None = None) -> tuple[Measure, tuple[Text, ...]]:
    """How the effects of an analysis are measured, and the notes that they need."""
    notes = list(inference_notes(basis))
    if own and own is not basis:
        notes.append(
            _("This is from the model with every candidate, since selection makes intervals too narrow.")
        )
    return Measure(basis.fit.design, basis.fit.level, decimals), tuple(notes)
