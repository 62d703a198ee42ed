"""Internal validation: the whole procedure that gave the model, repeated on bootstrap samples."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import cycle

from regdesk.analysis.design.building import Design
from regdesk.analysis.design.clusters import units_of
from regdesk.analysis.model_analysis import Analysis, analysis_key
from regdesk.analysis.models.interface import FittedModel
from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.analysis.models.linear_selector import LinearSelector
from regdesk.analysis.prediction import cohorts
from regdesk.analysis.prediction.cohorts import likelihood_of
from regdesk.analysis.selection import Selection
from regdesk.analysis.selection_methods import PROCEDURES, Stepping
from regdesk.engine.selection.pausing import pausing
from regdesk.engine.threads import cores
from regdesk.engine.validation import bootstrap
from regdesk.engine.validation.refitting import Refitter, Reselected, SameTerms
from regdesk.project.families import CAUSE_SPECIFIC
from regdesk.project.randomness import require_resamples
from regdesk.project.specification import Aim, Conventions, Method, Model, Queries
from regdesk.records.performance import Optimism
from regdesk.records.rules import Candidates, Direction, StepRules

# Progress is told by the batch. Stepping spends much of its time between steps, which a larger one shares.
USUAL_BATCH, STEPPING_BATCH = 125, 250


def optimism_key(analysis: Analysis) -> Hashable | None:
    """Everything but what cannot change the bootstrap, or None if there is none to run."""
    project, model, queries = analysis.project, analysis.model, analysis.model.queries
    if project.aim is not Aim.PREDICT:
        return None
    asked = Queries(times=queries.times, thresholds=queries.thresholds, cutoff=queries.cutoff)
    bare = replace(project, conventions=Conventions(), new_cases=None)
    return analysis_key(bare, replace(model, queries=asked, resamples=Model.resamples)), analysis.terms


def repeated_selection(analysis: Analysis) -> Selection | None:
    """The one that the bootstrap repeats. A model with no predictors owes nothing to its selection."""
    return analysis.selection if analysis.fit.terms else None


def validate(analysis: Analysis) -> Iterator[float | Optimism]:
    """The share done, again and again, and at last the result."""
    model, equation, level = analysis.model, cohorts.measurable(analysis), analysis.project.conventions.level
    require_resamples(model.bootstraps, model.seed)
    asked = cohorts.asked_of(equation, analysis)
    grid = cohorts.development(analysis.fit, equation, asked.times).grid(asked)
    refitters = _refitters(analysis)
    # The selection's rows are fewer, where the model was refitted on all that it can use.
    selection = repeated_selection(analysis)
    design = selection.design if selection else equation.design
    method = selection.method if selection else Method.ENTER
    usual = STEPPING_BATCH if PROCEDURES[method] is Stepping else USUAL_BATCH
    batch = min(usual, refitters[0].largest_batch, math.ceil(model.bootstraps / len(refitters)))
    draws = bootstrap.draws(design.n, units_of(design), model.bootstraps, model.seed, batch)
    batches = zip(cycle(refitters), draws)
    threads = selection.procedure(method).resampling_threads if selection else cores()
    work = bootstrap.assess(cohorts.measures_of(design, level), grid, batches, threads)
    yield 0.0
    assessed = yield from pausing(work, lambda done: done / model.bootstraps)
    yield bootstrap.optimism(assessed, grid, design.n)


def _refitters(analysis: Analysis) -> list[Refitter]:
    """A pooled model with no selection has one for each imputed set, and they share the resamples."""
    if selection := repeated_selection(analysis):
        design, reselector = selection.design, selection.procedure(selection.method).reselector()
        refitted, shrunken = design.family is CAUSE_SPECIFIC, analysis.shrunken is not None
        return [Reselected(design.sample, likelihood_of(design), reselector, refitted, shrunken)]
    return [_same_terms(fit) for fit in analysis.fit.predictor.fits]


def _same_terms(fit: FittedModel) -> Refitter:
    design = fit.design
    if isinstance(fit, LikelihoodModel):
        return SameTerms(design.sample, fit.result, _all_forced(design), units_of(design))
    reselector = LinearSelector(design, _all_forced(design)).reselector(StepRules(Direction.FORWARD))
    return Reselected(design.sample, None, reselector, fewest=fit.size)


def _all_forced(design: Design) -> Candidates:
    columns = tuple(design.coding.columns.values())
    return Candidates(columns, (frozenset(),) * len(columns), frozenset(range(len(columns))))
