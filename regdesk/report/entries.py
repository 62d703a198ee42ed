"""What the registry knows of a section: where it stands, what it needs, and how it is built."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Flag, auto
from typing import Any

from regdesk.analysis.model_analysis import Analysis, AnalysisOf, Fitted
from regdesk.analysis.models.cox import CoxModel
from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.analysis.models.linear import LinearModel
from regdesk.analysis.models.logistic import LogisticModel
from regdesk.analysis.study import Study
from regdesk.document.blocks import Block, Paragraph
from regdesk.errors import InputError
from regdesk.project.specification import FamilyName, Model, Project
from regdesk.questions import Unanswered
from regdesk.report.dataset import questions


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
    MANUSCRIPT = auto()
    APPENDIX = auto()
    BOTH = TAB | APPENDIX


class Needs(Flag):
    DATA = auto()
    ANALYSIS = auto()
    STUDY = auto()


Applies = Callable[[Project, Model], bool]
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
    applies: Applies = lambda project, model: True
    draft: Builder | None = None


def by_family(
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


def of_analysis(build: Callable[[Analysis], Iterable[Block]]) -> Builder:
    return lambda subject: build(subject.analysis) if subject.analysis else ()


def with_decimals(build: Callable[[Analysis, int], Iterable[Block]]) -> Builder:
    return lambda subject: build(subject.analysis, subject.decimals) if subject.analysis else ()


def only(family: FamilyName) -> Applies:
    return lambda project, model: model.spec.outcome(project.data).family is family


def or_why_not(blocks: Callable[[], Iterable[Block]]) -> tuple[Block, ...]:
    try:
        return tuple(blocks())
    except Unanswered as open_:
        return tuple(questions.blocks(open_.questions))
    except InputError as error:
        return (Paragraph(str(error)),)


def of_study(build: Callable[[Study, Model], Iterable[Block]]) -> Builder:
    return lambda subject: build(subject.study, subject.model) if subject.study else ()


def several(project: Project, model: Model) -> bool:
    return len(project.models) > 1
