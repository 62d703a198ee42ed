"""A model's predictions as a new variable, for every row that has its predictors."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from regdesk.analysis.design.coding import Values
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.prediction.equation import Equation, equation_of
from regdesk.analysis.prediction.outputs import Output, outputs_of
from regdesk.analysis.prediction.times import times_of
from regdesk.arrays import Floats
from regdesk.data.dataset import number_text
from regdesk.errors import InputError
from regdesk.i18n import _, listed, pgettext
from regdesk.project.edits.prediction_edits import add_predictions
from regdesk.project.specification import Project
from regdesk.report.prediction import equation_words as words

LINEAR_PREDICTOR = "lp"


@dataclass(frozen=True, eq=False)
class Variable:
    """One that can be saved. `name` is on offer, and `values` are worked out from the rows' inputs."""

    name: str
    label: str
    equation: Equation
    values: Callable[[Floats, Values], Floats]

    def added_to(self, project: Project, name: str) -> Project:
        inputs = self.equation.values_in(np.arange(project.data.rows))
        eta = self.equation.eta_at(inputs, project.data.rows)
        return add_predictions(project, name, self.label, self.values(eta, inputs))


def variables(analysis: Analysis) -> dict[str, Variable]:
    """The prediction under "", or else the risk under each stated time, and then the linear predictor."""
    equation = equation_of(analysis)
    design = equation.design
    if design.spec.starts:
        message = _("{names} starts during follow-up, so a row has no one prediction to save.")
        raise InputError(message.format(names=listed(design.spec.starts)), field="saved")
    found = {_key(each): _variable(each) for each in outputs_of(equation, times_of(analysis))}
    linear = Variable(
        pgettext("a new column", "lp"), _("Linear predictor"), equation, lambda eta, _values: eta
    )
    is_the_same = design.family.least_squares and not design.response_transform
    return found if is_the_same else found | {LINEAR_PREDICTOR: linear}


def with_saved(project: Project, analysis: Analysis, name: str, which: str = "") -> Project:
    """`which` is a key of `variables`. With none, it is the only prediction that there is."""
    found = variables(analysis)
    if len(predictions := [key for key in found if key != LINEAR_PREDICTOR]) == 1 and not which:
        which = predictions[0]
    elif which == LINEAR_PREDICTOR and which not in found:
        which = ""
    if which not in found:
        message = _("Say what to save as {name}. This model has: {choices}.")
        choices = (f"{name}={key}" if key else name for key in found)
        raise InputError(message.format(name=name, choices=listed(choices)), field="saved")
    return found[which].added_to(project, name)


def _key(output: Output) -> str:
    return "" if output.time is None else number_text(output.time)


def _variable(output: Output) -> Variable:
    equation, risk = output.equation, pgettext("a new column", "risk")
    if output.time is None:
        name = risk if output.is_chance else pgettext("a new column", "predicted")
        return Variable(name, words.output(output), equation, lambda eta, _values: output.values(eta))
    label = words.risk_by(equation.design, output.time)
    return Variable(f"{risk}_{_key(output)}", label, equation, partial(_risks, equation, output.time))


def _risks(equation: Equation, time: float, eta: Floats, values: Values) -> Floats:
    return equation.risks(eta, np.array([time]), equation.strata_at(values, len(eta)))[:, 0]
