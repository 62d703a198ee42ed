"""Every section, once. The window's tabs and the report both come from here."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Flag, auto
from typing import Any

from regdesk.analysis.correlations import correlated_variables, correlations, described_numbers
from regdesk.analysis.model_analysis import Analysis, AnalysisOf, Fitted
from regdesk.analysis.models.cox import CoxModel
from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.analysis.models.linear import LinearModel
from regdesk.analysis.models.logistic import LogisticModel
from regdesk.analysis.study import Study, has_values
from regdesk.document.blocks import Block, Heading, Paragraph, Section
from regdesk.document.table import Table
from regdesk.document.text import Text
from regdesk.errors import InputError
from regdesk.i18n import N_, _
from regdesk.project.specification import FamilyName, Model, Project
from regdesk.project.terms import Part
from regdesk.questions import Unanswered
from regdesk.report.cox import kaplan_meier as cox_kaplan_meier
from regdesk.report.cox import predictions as cox_predictions
from regdesk.report.dataset import correlation, describing, questions
from regdesk.report.effects import section as effects
from regdesk.report.likelihood import coefficients as likelihood_coefficients
from regdesk.report.likelihood import findings as likelihood_findings
from regdesk.report.likelihood import narrative as likelihood_narrative
from regdesk.report.likelihood import residuals as likelihood_residuals
from regdesk.report.likelihood import summary as likelihood_summary
from regdesk.report.linear import anova as linear_anova
from regdesk.report.linear import coefficients as linear_coefficients
from regdesk.report.linear import narrative as linear_narrative
from regdesk.report.linear import residuals as linear_residuals
from regdesk.report.linear import summary as linear_summary
from regdesk.report.logistic import performance as logistic_performance
from regdesk.report.logistic import predictions as logistic_predictions
from regdesk.report.model import comparison, intervals, variables
from regdesk.report.selection import outcome, stability

DRAFTED_CELLS = 500_000


@dataclass(frozen=True)
class Subject:
    """One model of a project, with as much of the results as a section needs."""

    project: Project
    model: Model
    analysis: Analysis | None = None
    study: Study | None = None

    @property
    def decimals(self) -> int:
        return self.project.report.decimals


class Place(Flag):
    TAB = auto()
    REPORT = auto()
    BOTH = TAB | REPORT


class Needs(Flag):
    DATA = auto()
    ANALYSIS = auto()
    STUDY = auto()


Builder = Callable[[Subject], Iterable[Block]]
Build = Callable[[AnalysisOf[Fitted], Subject], Iterable[Block]]


@dataclass(frozen=True)
class Entry:
    """Saved projects know a section by its key. A `draft` is shown while a slow tab is worked out."""

    key: str
    title: str
    place: Place
    build: Builder
    needs: Needs = Needs.ANALYSIS
    applies: Callable[[Project, Model], bool] = lambda project, model: True
    draft: Builder | None = None


def _by_family(
    linear: Build[LinearModel] | None = None,
    likelihood: Build[LikelihoodModel] | None = None,
    logistic: Build[LogisticModel] | None = None,
    cox: Build[CoxModel] | None = None,
) -> Builder:
    """`likelihood` serves both logistic and Cox models."""
    builds: dict[FamilyName, Build[Any] | None] = {
        FamilyName.LINEAR: linear,
        FamilyName.LOGISTIC: logistic or likelihood,
        FamilyName.COX: cox or likelihood,
    }
    return lambda s: build(s.analysis, s) if s.analysis and (build := builds[s.analysis.fit.family]) else ()


def _any(build: Callable[[Analysis], Iterable[Block]]) -> Builder:
    return lambda subject: build(subject.analysis) if subject.analysis else ()


def _only(family: FamilyName) -> Callable[[Project, Model], bool]:
    return lambda project, model: model.spec.outcome(project.data).family is family


def _or_why_not(blocks: Callable[[], Iterable[Block]]) -> tuple[Block, ...]:
    try:
        return tuple(blocks())
    except Unanswered as open_:
        return tuple(questions.blocks(open_.questions))
    except InputError as error:
        return (Paragraph(str(error)),)


def _correlations(project: Project, parts: list[Part]) -> Iterable[Block]:
    return _or_why_not(lambda: correlation.blocks(project, correlations(project, parts))) if parts[1:] else ()


def _description(subject: Subject) -> Iterator[Block]:
    """The tab. What stops the tables is said once, and not again for the correlations."""
    project = subject.project
    if not has_values(project):
        yield Paragraph(_next_step(subject))
        return
    tables = _or_why_not(lambda: describing.blocks(project))
    if not isinstance(tables[-1], Table):
        yield from tables
        return
    yield from (*describing.codes_hint(project), *tables)
    if (parts := described_numbers(project, subject.model.spec))[1:]:
        yield Heading(_("Correlation"))
        yield from _correlations(project, parts)


def _own_correlations(subject: Subject) -> Iterable[Block]:
    """Without two numeric variables of its own, a model's report has no use for the file's other columns."""
    project, spec = subject.project, subject.model.spec
    if subject.analysis is None:
        return _correlations(project, described_numbers(project, spec))
    parts = correlated_variables(project.data, spec)
    names = {part.column for part in parts}
    own = len(names) > 1 and names <= set(replace(spec, weights=None).columns)
    return _correlations(project, parts) if own else ()


def _comparing(subject: Subject) -> Text:
    compared = subject.study if "models" not in subject.project.report.omitted else None
    return comparison.procedure(compared, subject.model) if compared else ""


def _model(subject: Subject) -> Iterator[Block]:
    if subject.study and "models" not in subject.project.report.omitted:
        yield from comparison.other_rows(subject.study, subject.model)
    yield from _by_family(
        lambda a, s: linear_summary.model(a, s.decimals), lambda a, s: likelihood_summary.model(a, s.decimals)
    )(subject)


def _models(subject: Subject) -> Iterable[Block]:
    return comparison.blocks(subject.study, subject.model) if subject.study else ()


def _effects(subject: Subject) -> Iterable[Block]:
    study = subject.study
    return _or_why_not(lambda: effects.tab(study, subject.model)) if study else ()


def _several(project: Project, model: Model) -> bool:
    return len(project.models) > 1


_PREDICTIONS = _by_family(
    lambda a, s: intervals.blocks(a),
    logistic=lambda a, s: logistic_predictions.blocks(a),
    cox=lambda a, s: cox_predictions.blocks(a),
)
# It stands once in a report, however many models there are.
DESCRIPTION = Entry(
    "describe",
    N_("Descriptive tables"),
    Place.REPORT,
    lambda s: describing.blocks(s.project, s.study),
    Needs.DATA,
)
SECTIONS = (
    DESCRIPTION,
    Entry(
        "summary",
        N_("Summary"),
        Place.TAB,
        _by_family(
            lambda a, s: linear_summary.blocks(a, s.decimals),
            lambda a, s: likelihood_summary.blocks(a, s.decimals),
        ),
        draft=_by_family(
            lambda a, s: linear_summary.blocks(a, s.decimals, draft=True),
            lambda a, s: likelihood_summary.draft(a),
        ),
    ),
    Entry("variables", N_("Variables"), Place.REPORT, _any(variables.blocks)),
    Entry(
        "text",
        N_("Text for a manuscript"),
        Place.REPORT,
        _by_family(
            lambda a, s: linear_narrative.blocks(a, s.decimals, _comparing(s)),
            lambda a, s: likelihood_narrative.blocks(a, s.decimals, _comparing(s)),
        ),
    ),
    Entry("models", N_("Models"), Place.REPORT, _models, Needs.STUDY, _several),
    Entry("model", N_("The model"), Place.REPORT, _model),
    Entry(
        "effects",
        N_("Effects"),
        Place.REPORT,
        lambda s: effects.blocks(s.study, s.model) if s.study else (),
        applies=effects.applies,
    ),
    Entry(
        "findings",
        N_("Findings"),
        Place.REPORT,
        _by_family(lambda a, s: linear_summary.findings(a), lambda a, s: likelihood_findings.blocks(a)),
    ),
    Entry("selection", N_("Selection"), Place.REPORT, _any(outcome.chosen)),
    Entry("stability", N_("Stability"), Place.REPORT, _any(stability.blocks)),
    Entry(
        "anova",
        N_("ANOVA"),
        Place.BOTH,
        _by_family(lambda a, s: linear_anova.blocks(a)),
        applies=_only(FamilyName.LINEAR),
    ),
    Entry(
        "roc",
        N_("ROC and calibration"),
        Place.BOTH,
        _by_family(logistic=lambda a, s: logistic_performance.blocks(a, s.decimals)),
        applies=_only(FamilyName.LOGISTIC),
    ),
    Entry(
        "survival",
        N_("Survival curves"),
        Place.BOTH,
        _by_family(cox=lambda a, s: cox_kaplan_meier.blocks(a, s.decimals)),
        applies=_only(FamilyName.COX),
    ),
    Entry(
        "coefficients",
        N_("Coefficients"),
        Place.TAB,
        _by_family(
            lambda a, s: linear_coefficients.blocks(a, s.decimals),
            lambda a, s: likelihood_coefficients.blocks(a),
        ),
    ),
    Entry(
        "coefficients",
        N_("Coefficients in detail"),
        Place.REPORT,
        _by_family(
            lambda a, s: linear_coefficients.details(a), lambda a, s: likelihood_coefficients.blocks(a)
        ),
    ),
    Entry("intervals", N_("Intervals"), Place.TAB, _PREDICTIONS),
    Entry("intervals", N_("Intervals and predictions"), Place.REPORT, _PREDICTIONS),
    Entry(
        "residuals",
        N_("Residuals"),
        Place.TAB,
        _by_family(lambda a, s: linear_residuals.blocks(a), lambda a, s: likelihood_residuals.blocks(a)),
    ),
    Entry(
        "residuals",
        N_("Residual checks"),
        Place.REPORT,
        _by_family(
            lambda a, s: linear_residuals.checks_and_plots(a),
            lambda a, s: likelihood_residuals.checks_and_plots(a),
        ),
    ),
    Entry(
        "cases",
        N_("Row by row"),
        Place.REPORT,
        _by_family(lambda a, s: linear_residuals.cases(a), lambda a, s: likelihood_residuals.cases(a)),
    ),
    Entry("selection", N_("Selection"), Place.TAB, _any(outcome.blocks)),
    Entry("describe", N_("Describe"), Place.TAB, _description, Needs.DATA),
    Entry("correlation", N_("Correlation"), Place.REPORT, _own_correlations, Needs.DATA),
    Entry("effects", N_("Effects"), Place.TAB, _effects, Needs.STUDY, effects.applies),
    Entry("models", N_("Models"), Place.TAB, _models, Needs.STUDY, _several),
)
TABS = {entry.key: entry for entry in SECTIONS if Place.TAB in entry.place}


def report_sections(project: Project) -> list[Entry]:
    printed, models = (entry for entry in SECTIONS if Place.REPORT in entry.place), project.detailed_models
    if not models:
        return [entry for entry in printed if entry.needs is Needs.DATA]
    return [entry for entry in printed if any(entry.applies(project, model) for model in models)]


def tab(key: str, subject: Subject) -> Section:
    entry = TABS[key]
    ready = entry.needs is Needs.DATA or subject.analysis or (subject.study and subject.model.spec.response)
    return Section(
        key, _(entry.title), tuple(entry.build(subject)) if ready else (Paragraph(_next_step(subject)),)
    )


def draft(key: str, subject: Subject) -> Section | None:
    """What to show meanwhile, if the whole tab will take a while."""
    entry, analysis = TABS[key], subject.analysis
    if entry.draft and analysis and analysis.fit.n * analysis.fit.size >= DRAFTED_CELLS:
        return Section(key, _(entry.title), tuple(entry.draft(subject)))
    return None


def asking(key: str, unanswered: Unanswered) -> Section:
    """What a tab shows in place of results."""
    return Section(key, _(TABS[key].title), tuple(questions.blocks(unanswered.questions)))


def _next_step(subject: Subject) -> str:
    if not has_values(subject.project):
        return _("Type or paste your data into the table below, one row for each case.")
    if subject.model.spec.response is None:
        return _("Choose the response (Y) on the left: the variable to be explained or predicted.")
    if not subject.model.spec.predictors:
        return _("Now add predictors (X): double-click them in the list of variables, or add them all.")
    return _("The results appear here once the problem shown on the left is mended.")
