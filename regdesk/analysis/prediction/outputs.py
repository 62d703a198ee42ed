"""What an equation's linear predictor is turned into for its reader, and the way back."""

from dataclasses import dataclass

import numpy as np

from regdesk.analysis.design.coding import back_transformed, transformed
from regdesk.analysis.models.links import linked
from regdesk.analysis.observed_survival import stated_times
from regdesk.analysis.prediction.equation import Equation
from regdesk.arrays import Floats


@dataclass(frozen=True, eq=False)
class Output:
    """A response on its own scale, a risk, or at one `time` in one `stratum` the survival.

    Where events compete it is the risk by that time. `log_hazard` is ln H₀ there.
    """

    equation: Equation
    time: float | None = None
    stratum: int = 0
    log_hazard: float = 0.0

    @property
    def is_chance(self) -> bool:
        return not self.equation.design.family.least_squares

    @property
    def is_survival(self) -> bool:
        return self.time is not None and not self.equation.design.competing_count

    def values(self, eta: Floats) -> Floats:
        if self.time is None:
            return back_transformed(self.equation.means(eta), self.equation.design.response_transform)
        risks = self.equation.risks(eta, np.array([self.time]), np.full(len(eta), self.stratum))[:, 0]
        return 1 - risks if self.is_survival else risks

    def eta(self, values: Floats) -> Floats:
        design = self.equation.design
        if self.time is None:
            return linked(design.family.link, transformed(values, design.response_transform))[0]
        return np.asarray(np.log(-np.log(values if self.is_survival else 1 - values)) - self.log_hazard)


def outputs_of(equation: Equation, times: tuple[float, ...]) -> list[Output]:
    """Time by time. There is none before a stratum's first event, or past its follow-up."""
    if not equation.is_survival:
        return [Output(equation)]
    stated = np.sort(stated_times(equation.design, times))
    return [
        Output(equation, float(stated[place]), stratum, float(log_hazard))
        for (place, stratum), log_hazard in np.ndenumerate(equation.log_hazards(stated).T)
        if np.isfinite(log_hazard)
    ]
