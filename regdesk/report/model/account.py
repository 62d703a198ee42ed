"""What the text has to go on for one model: its results, and the tables and figures that it may cite."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.study import Study
from regdesk.document.text import Text
from regdesk.i18n import _
from regdesk.project.specification import Aim, Model, Project


def titled(project: Project, model: Model, title: str) -> str:
    """With the model's name, where the report describes several."""
    named = _("{name}: {text}").format(name=project.name_of(model), text=title)
    return named if len(project.detailed_models) > 1 else title


@dataclass(frozen=True, eq=False)
class Account:
    """`citations` holds, by section, one for each of its blocks; a block with no number has an empty one.

    `unshared` is the model on all the cases that it could use, where the report has it on fewer.
    """

    study: Study
    model: Model
    citations: Mapping[str, Sequence[Text]]
    unshared: Analysis | None = None

    @property
    def project(self) -> Project:
        return self.study.project

    @property
    def analysis(self) -> Analysis:
        return self.study.analysis(self.model)

    @property
    def decimals(self) -> int:
        return self.project.report.decimals

    @property
    def predicts(self) -> bool:
        return self.project.aim is Aim.PREDICT

    def cite(self, key: str, place: int = 0) -> Text:
        """Empty if the report lacks it, and then the text does not speak of it."""
        return next(iter(self.citations.get(key, ())[place:]), "")

    def cites_any(self, key: str) -> bool:
        return any(self.citations.get(key, ()))

    def titled(self, title: str) -> str:
        return titled(self.project, self.model, title)

    def is_ticked(self, key: str) -> bool:
        return key not in self.project.report.omitted

    def tells_performance(self, section: str = "details") -> bool:
        """Whether the apparent AUC or C is told: not with an exposure, nor in place of a validation.

        `section` is the one that shows it.
        """
        fit = self.analysis.fit
        return bool(fit.terms) and not (fit.spec.exposure or self.predicts) and self.is_ticked(section)
