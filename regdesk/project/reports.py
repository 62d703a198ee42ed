"""What the user has chosen for the report: its contents, layout and figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Literal

from regdesk.project.terms import Term
from regdesk.records.figures import FigureKey, FigureSettings, Look


class Contents(StrEnum):
    ALL = "all"
    MANUSCRIPT = "manuscript"
    EXERCISE = "exercise"


@dataclass(frozen=True)
class ReportSpec:
    """`omitted` holds section keys. An empty title and no language mean the defaults.

    `detailed` holds the ids of the models reported in full; by default, the last of each response.
    `shown_terms` are the terms in the table of models; by default, all.
    """

    title: str = ""
    author: str = ""
    omitted: tuple[str, ...] = ()
    paper: Literal["a4", "letter"] = "a4"
    decimals: int = 3
    language: str | None = None
    detailed: tuple[int, ...] = ()
    shown_terms: tuple[Term, ...] = ()
    # The model's table has each estimate with its interval in one cell.
    compact: bool = False
    # It also has the tolerance, the VIF and the Durbin–Watson statistic.
    collinearity: bool = False
    # Without it, the report is the manuscript alone. None leaves the contents to suit the model.
    appendix: bool | None = None
    # The exercise takes the place of the manuscript and its appendix.
    exercise: bool = False
    figures: tuple[FigureSettings, ...] = ()
    # That of every figure which has none of its own.
    look: Look = field(default_factory=Look)
    # The tables and figures that the user has moved, by a section's key or a name such as roc.figure1.
    in_manuscript: Mapping[str, bool] = field(default_factory=dict)

    def figure(self, key: FigureKey) -> FigureSettings:
        return next((each for each in self.figures if each.key == key), FigureSettings(key))

    def with_contents(self, contents: Contents) -> "ReportSpec":
        return replace(self, appendix=contents != Contents.MANUSCRIPT, exercise=contents == Contents.EXERCISE)

    def contents_among(self, offered: Sequence[Contents]) -> Contents:
        """The user's choice if it is offered, and by default the first."""
        if self.appendix is None:
            return offered[0]
        if not self.appendix:
            return Contents.MANUSCRIPT
        return Contents.EXERCISE if self.exercise and Contents.EXERCISE in offered else Contents.ALL
