"""What the registry knows of a section: where it stands, what it needs, and how it is built."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Flag, auto
from typing import Any

from regdesk.analysis.model_analysis import Analysis, AnalysisOf
from regdesk.analysis.study import Study
from regdesk.document.blocks import Block, Paragraph
from regdesk.errors import InputError
from regdesk.project.reports import ReportSpec
from regdesk.project.specification import Aim, Model, ModelSpec, Project
from regdesk.questions import Unanswered
from regdesk.report.dataset import questions
from regdesk.report.styling import with_settings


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
    """A TAB is one model's, whereas a STUDY_TAB tells of the data or of all the models.

    Chinese journals print in the text some tables that others leave to an appendix.
    """

    TAB = auto()
    STUDY_TAB = auto()
    MANUSCRIPT = auto()
    APPENDIX = auto()
    CHINESE_MANUSCRIPT = auto()
    BOTH = TAB | APPENDIX


class Needs(Flag):
    DATA = auto()
    ANALYSIS = auto()
    STUDY = auto()


Applies = Callable[[Project, Model], bool]
Builder = Callable[[Subject], Iterable[Block]]


@dataclass(frozen=True)
class Entry:
    """Saved projects know a section by its key. A `draft` is shown while a slow tab is worked out."""

    key: str
    title: str
    place: Place
    build: Builder
    needs: Needs = Needs.ANALYSIS
    applies: Applies = lambda project, model: True
    draft: Builder | None = None

    def blocks(self, subject: Subject, drafted: bool = False) -> tuple[Block, ...]:
        """With the user's settings for its figures."""
        build = self.draft if drafted and self.draft else self.build
        return tuple(with_settings(block, subject.project.report) for block in build(subject))


def of_analysis(build: Callable[[AnalysisOf[Any]], Iterable[Block]]) -> Builder:
    return lambda subject: build(subject.analysis) if subject.analysis else ()


def with_decimals(build: Callable[[AnalysisOf[Any], int], Iterable[Block]]) -> Builder:
    return lambda subject: build(subject.analysis, subject.decimals) if subject.analysis else ()


def with_report(build: Callable[[AnalysisOf[Any], ReportSpec], Iterable[Block]]) -> Builder:
    return lambda subject: build(subject.analysis, subject.project.report) if subject.analysis else ()


def in_turn(*builders: Builder) -> Builder:
    return lambda subject: (block for build in builders for block in build(subject))


def or_why_not(blocks: Callable[[], Iterable[Block]]) -> tuple[Block, ...]:
    try:
        return tuple(blocks())
    except Unanswered as open_:
        return tuple(questions.blocks(open_.questions))
    except InputError as error:
        return (Paragraph(str(error)),)


def of_study(build: Callable[[Study, Model], Iterable[Block]]) -> Builder:
    return lambda subject: build(subject.study, subject.model) if subject.study else ()


def can_select(spec: ModelSpec) -> bool:
    """Whether there are predictors to choose among, or a method has been chosen all the same."""
    return len(spec.predictors) > 1 or spec.selection.selects


def imputes(project: Project, model: Model) -> bool:
    return bool(model.spec.imputation or project.imputed)


def predicts(project: Project, model: Model) -> bool:
    return project.aim is Aim.PREDICT


def several(project: Project, model: Model) -> bool:
    return len(project.models) > 1
