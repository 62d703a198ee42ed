"""Small published tables that open with a model already set."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from regdesk.i18n import N_
from regdesk.resources import RESOURCES

if TYPE_CHECKING:
    from regdesk.project.specification import Project


@dataclass(frozen=True)
class Example:
    key: str
    title: str
    description: str
    response: str
    predictors: str
    method: str = "enter"
    references: tuple[tuple[str, str], ...] = ()
    status: str | None = None
    events: tuple[str, ...] = ()
    # The file, where it is another example's.
    data: str = ""

    @property
    def path(self) -> Path:
        return RESOURCES / "examples" / f"{self.data or self.key}.csv"

    def load(self) -> Project:
        # Not at the top: the start page lists the examples before numpy is imported.
        from regdesk.data.readers import read
        from regdesk.project.edits.data_edits import set_reference
        from regdesk.project.outcomes import Survival
        from regdesk.project.specification import Method, Model, ModelSpec, Project, SelectionSpec
        from regdesk.project.terms import Term

        spec = ModelSpec(
            Term.of(self.response),
            tuple(Term.of(name) for name in self.predictors.split()),
            selection=SelectionSpec(Method(self.method)),
            outcome=Survival(self.status, self.events) if self.status else None,
        )
        project = Project(read(self.path))
        for name, level in self.references:
            project = set_reference(project, name, level)
        return replace(project, models=(Model(spec),))


EXAMPLES = (
    Example(
        "vital_capacity",
        N_("Vital capacity"),
        N_("Every subset of three body measurements, for ten schoolgirls. After a textbook exercise."),
        "Y",
        "X1 X2 X3",
        "subsets",
    ),
    Example(
        "birthwt",
        N_("Birth weight"),
        N_("Stepwise selection with a categorical predictor. Hosmer and Lemeshow, 1989."),
        "bwt",
        "age lwt race smoke ptl ht ui ftv",
        "stepwise",
        (("race", "white"),),
    ),
    Example(
        "lowbwt",
        N_("Low birth weight"),
        N_("Logistic regression, with odds ratios and a ROC curve. Hosmer and Lemeshow, 1989."),
        "low",
        "age lwt race smoke ptl ht ui",
        references=(("race", "white"),),
        data="birthwt",
    ),
    Example(
        "veteran",
        N_("Lung cancer survival"),
        N_("Cox regression, with hazard ratios and survival curves. Kalbfleisch and Prentice, 1980."),
        "time",
        "trt celltype karno age",
        references=(("celltype", "squamous"),),
        status="status",
    ),
    Example(
        "pbc",
        N_("Liver disease and transplants"),
        N_("Competing risks, with cumulative incidence and Fine–Gray ratios. Fleming and Harrington, 1991."),
        "time",
        "sex age bili albumin",
        status="status",
        events=("death",),
    ),
    Example(
        "cement",
        N_("Cement"),
        N_("A significant equation with no significant coefficient. Woods, Steinour and Starke, 1932."),
        "y",
        "x1 x2 x3 x4",
    ),
    Example(
        "swiss",
        N_("Swiss fertility"),
        N_("A coefficient whose sign reverses on adjustment. Mosteller and Tukey, 1977."),
        "Fertility",
        "Agriculture Examination Education Catholic Infant.Mortality",
    ),
    Example(
        "cars",
        N_("Stopping distance"),
        N_("A straight line with its bands and the worked calculation. Ezekiel, 1930."),
        "dist",
        "speed",
    ),
)
