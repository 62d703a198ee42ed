"""One model's whole analysis. Each part is computed when something first asks for it."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import numpy as np

from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.design.linear_predictor import LinearPredictor
from regdesk.analysis.design.rows import RowUse, shared_rows, use_rows
from regdesk.analysis.effects.asked import Effects
from regdesk.analysis.findings.detect import detect
from regdesk.analysis.findings.evidence import Evidence
from regdesk.analysis.findings.facts import Finding
from regdesk.analysis.imputation.complete_cases import on_complete_cases
from regdesk.analysis.imputation.fitting import fit_model
from regdesk.analysis.models.cox import CoxModel
from regdesk.analysis.models.diagnostics import Diagnostics
from regdesk.analysis.models.families import diagnostics_of
from regdesk.analysis.models.interface import FittedModel
from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.analysis.models.linear import LinearModel
from regdesk.analysis.models.logistic import LogisticModel
from regdesk.analysis.predictions import Predictions, predict_all
from regdesk.analysis.questions import require_answers
from regdesk.analysis.selection import Selection, select, selection_key
from regdesk.analysis.shrunken import shrunken_of
from regdesk.caching import cached_property
from regdesk.errors import InputError
from regdesk.project.imputing import imputed_beside
from regdesk.project.reports import ReportSpec
from regdesk.project.specification import Method, Model, Project, SelectionSpec
from regdesk.project.tables import TableSpec
from regdesk.project.terms import CONSTANT, Term
from regdesk.records.criteria import Scores
from regdesk.records.inference import Estimate
from regdesk.records.performance import Optimism
from regdesk.records.selection import Stability, Subset

Fitted = TypeVar("Fitted", bound=FittedModel, covariant=True)
# A larger full model that predicts every outcome says nothing, and its profile intervals are very slow.
MOST_SEPARATED = 12
MOST_LISTED = 100


@dataclass(frozen=True, eq=False)
class AnalysisOf(Generic[Fitted]):
    """`project` holds only what bears on this model, so the analysis outlives edits of the rest."""

    project: Project
    use: RowUse
    fit: Fitted
    selection: Selection | None = None
    stability: Stability | None = None
    optimism: Optimism | None = None

    @property
    def model(self) -> Model:
        return self.project.models[0]

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.fit.design.terms

    @property
    def adopted(self) -> bool:
        """Whether the user took another model than the selection's."""
        return self.selection is not None and self.terms != _winner(self.selection)

    @property
    def unproven(self) -> bool:
        """Whether the model comes from a search that has not, or not yet, run to its end."""
        if self.selection is None or (search := self.selection.search) is None or search.proven:
            return False
        return self.terms != _winner(self.selection) or self.selection.method is Method.SUBSETS

    @cached_property
    def is_refitted(self) -> bool:
        """Whether it was selected on other rows than it is fitted to."""
        return self.selection is not None and not np.array_equal(self.use.rows, self.selection.use.rows)

    @cached_property
    def rows_within_reach(self) -> int:
        """How many rows the model could use, were it not for gaps in the candidates left out."""
        return len(use_rows(self.project, self.model.spec, self.terms).rows)

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        candidates = self.selection.design.coding.width if self.selection else None
        return detect(Evidence(self.project, self.model.queries, self.fit, candidates), self.use)

    @cached_property
    def diagnostics(self) -> Diagnostics:
        return diagnostics_of(self.fit)

    @cached_property
    def predictions(self) -> tuple[Predictions, ...]:
        return predict_all(self.project, self.model.queries.points, self.fit, self.shrunken)

    @cached_property
    def shrunken(self) -> LinearPredictor | None:
        """The lasso's own coefficients, if they are to predict."""
        return shrunken_of(self.selection, self.fit)

    @cached_property
    def unadjusted(self) -> Mapping[Regressor, Estimate]:
        """Each term fitted alone, or with the powers and interactions that it belongs to."""
        return {
            regressor: e
            for group in self.fit.term_groups
            for regressor, e in self.fit.unadjusted(group).items()
        }

    @property
    def factors_alone(self) -> Iterator[Fitted]:
        """The unadjusted fit of each variable with a term of several coefficients, for the test of that."""
        fit = self.fit
        for group in fit.term_groups:
            if fit.spec.intercept and any(len(fit.terms[term]) > 1 for term in group):
                with suppress(InputError):
                    yield fit.refit(group, fit.design.rows)

    def without(self, rows: Sequence[int]) -> "AnalysisOf[Fitted] | None":
        """The same terms without these data rows, if something is left to test."""
        rest = self.fit.without(np.flatnonzero(np.isin(self.fit.design.rows, rows)))
        return None if rest is None or rest.exact else replace(self, fit=rest)

    @property
    def lists_candidates(self) -> bool:
        """Whether the model's tables also have the candidates left out, which they cannot for very many."""
        return self.selection is not None and len(self.selection.design.terms) <= MOST_LISTED

    @cached_property
    def passed_over(self) -> list[Fitted]:
        """Each variable that selection left out, fitted by itself on the model's rows if it has them all."""
        selection, spec = self.selection, self.model.spec
        if (
            selection is None
            or not self.lists_candidates
            or not spec.intercept
            or len(shared_rows(self.use.rows, selection.use.rows)) < len(self.use.rows)
        ):
            return []
        fits = []
        for term in spec.predictors:
            if term.is_simple and term.columns[0] not in self.fit.design.values:
                with suppress(InputError):
                    fits.append(self.fit.refit([term], self.use.rows))
        return fits

    @cached_property
    def full_model(self) -> "AnalysisOf[Fitted] | None":
        """After a selection, the analysis that enters every candidate on its rows, if that can be fitted."""
        if self.selection is None:
            return None
        spec = replace(self.model.spec, selection=SelectionSpec(), adopted=None, refit_on_all_rows=False)
        project, use = replace(self.project, models=(replace(self.model, spec=spec),)), self.selection.use
        try:
            fit = self.fit.refit(spec.predictors, use.rows, spec)
            if fit.infinite and not fit.scores.deviance and fit.size > MOST_SEPARATED:
                return None
            # Firth's intervals are sought only on demand, and the search can fail.
            _estimates = fit.estimates
        except InputError:
            return None
        return AnalysisOf(project, use, fit)

    @cached_property
    def complete_cases(self) -> "Analysis":
        """A pooled model's terms on the rows with no gap. Raises InputError if they cannot be fitted."""
        fit, use = on_complete_cases(self.fit, self.use)
        return AnalysisOf(self.project, use, fit)

    @cached_property
    def effects(self) -> Effects:
        return Effects(self.project, self.model.queries, self.fit)

    def for_conclusions(self, name: str) -> "AnalysisOf[Fitted]":
        """Those about the exposure come from the model with every candidate, which selection cannot bias."""
        exposure = self.model.spec.exposure
        return (self.full_model if exposure and name in exposure.columns else None) or self

    @cached_property
    def tests(self) -> list[tuple[Regressor, float, Estimate]]:
        """Coefficients against the user's values."""
        values = self.model.queries.tests
        positions = (
            {Regressor(CONSTANT): 0, **self.fit.positions} if self.fit.constant else self.fit.positions
        )
        return [
            (regressor, value, self.fit.estimate(position, value))
            for term, value in values.items()
            for regressor, position in positions.items()
            if regressor.term == term
        ]

    @property
    def untested(self) -> list[Term]:
        """The terms given a value to be tested against, for which the model has no coefficient."""
        tested = {regressor.term for regressor, _value, _test in self.tests}
        return [term for term in self.model.queries.tests if term not in tested]

    @cached_property
    def apparent_performance(self) -> float:
        """The selected model's R², AUC, C or deviance explained, on the rows that chose it."""
        assert self.selection
        design = self.selection.design
        if not self.adopted and not self.is_refitted and design.family is self.fit.design.family:
            return self.fit.performance
        return fit_model(self.project, design.spec, _winner(self.selection), design.rows).performance

    def score(self, subset: Subset) -> Scores:
        """The criteria of one of the selection's models."""
        assert self.selection
        return self.selection.selector.score(subset, self.project.conventions.aic_form)


Analysis = AnalysisOf[FittedModel]
LinearAnalysis = AnalysisOf[LinearModel]
LikelihoodAnalysis = AnalysisOf[LikelihoodModel]
LogisticAnalysis = AnalysisOf[LogisticModel]
CoxAnalysis = AnalysisOf[CoxModel]


def analysis_key(project: Project, model: Model) -> object:
    """Everything but what cannot change the analysis."""
    return tuple(vars(_narrowed(project, model)).values())


def analyse(
    project: Project, model: Model, selection: Selection | None = None, stability: Stability | None = None
) -> Analysis:
    """Fit one model. A selection that it calls for is run here unless it is handed in."""
    spec, project = model.spec, _narrowed(project, model)
    require_answers(project, spec.columns, [spec])
    if selection_key(project, spec) is None:
        selection, stability, terms = None, None, spec.predictors
    else:
        selection = selection or deque(select(project, spec), maxlen=1)[0]
        terms = _winner(selection)
        if spec.adopted is not None:
            terms = tuple(term for term in spec.predictors if term in spec.adopted)
    use = selection.use if selection and not spec.refit_on_all_rows else use_rows(project, spec, terms)
    fit = fit_model(project, spec, terms, use.rows)
    return Analysis(project, use, fit, selection, stability)


def _narrowed(project: Project, model: Model) -> Project:
    # The rows left out are compared by the tests that the user chose for the tables.
    table = TableSpec(shown=project.table.shown, equal_variance=project.table.equal_variance)
    models = (replace(model, name=""), *imputed_beside(project, model.spec))
    return replace(project, models=models, report=ReportSpec(), table=table, curves=None, markers=None)


def _winner(selection: Selection) -> tuple[Term, ...]:
    return selection.terms(selection.chosen(selection.method))
