"""How well single measurements tell the two outcomes apart, with no model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from regdesk.analysis.design.building import Design, build_design, why_no_predictor
from regdesk.analysis.design.clusters import clusters_of, repeated_id
from regdesk.analysis.design.rows import RowUse, use_rows
from regdesk.analysis.imputation.gaps import gaps_in
from regdesk.analysis.models.binary import auc
from regdesk.analysis.models.refusals import require_confidence
from regdesk.analysis.questions import require_answers
from regdesk.arrays import Floats, Indices, Mask
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.data.identifiers import is_private
from regdesk.data.levels import is_ordered
from regdesk.engine.likelihood import concordance
from regdesk.engine.validation.errors import Errors
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.edits.study_edits import as_only_model, edit_as_model
from regdesk.project.specification import ModelSpec, Project
from regdesk.project.terms import Term, columns_of
from regdesk.questions import Unanswered
from regdesk.records.inference import Estimate
from regdesk.records.performance import Concordance, RocCurve
from regdesk.rounding import tied

MOST_MARKERS = 50
# A share with its lower and upper limits.
Share = tuple[float, float, float]


@dataclass(frozen=True, eq=False)
class Marker:
    """One column's ROC curve, with its accuracy at the best cut-off.

    Its curve runs over its values or its levels' positions, from the top if it is `higher` with the event.

    `best` is the place in the curve of the greatest Youden index.
    """

    column: Column
    design: Design
    higher: bool
    roc: RocCurve
    auc: Concordance
    best: int
    sensitivity: Share
    specificity: Share
    ppv: Share
    npv: Share

    def cutoff(self, place: int) -> float | str:
        """Midway between neighbouring values, or else the last level that is positive."""
        values = self.roc.cutoffs[place : place + 2]
        if self.column.kind is Kind.FACTOR:
            return self.column.factor.levels[int(values[0])]
        return float(f"{values.mean():.15g}")


@dataclass(frozen=True, eq=False)
class Markers:
    """Several markers, each on every row that has it. Pairs are compared on the `shared` cases."""

    use: RowUse
    each: tuple[Marker, ...]
    shared: int
    comparisons: tuple[tuple[Marker, Marker, Estimate], ...]


def is_marker(column: Column, data: Dataset) -> bool:
    """Whether its values put the cases in order."""
    if column.kind is not Kind.FACTOR or len(column.factor.levels) <= 2:
        return True
    return is_ordered(column) and not is_private(column, data)


def markers_of(project: Project) -> Markers:
    alone, level = as_only_model(project, "markers"), project.conventions.level
    spec = alone.models[0].spec
    require_confidence(level)
    if not 0 < len(names := columns_of(spec.predictors)) <= MOST_MARKERS:
        raise InputError(_("Choose from 1 to {most} markers.").format(most=MOST_MARKERS))
    _require_answers(alone, spec)
    each = tuple(_marker(alone, spec, project.data[name]) for name in names)
    use = use_rows(alone, spec, ())
    try:
        design = build_design(alone.data, spec, (), _observed(alone, spec, spec.predictors))
        clusters = clusters_of(design)
    except InputError:
        # No cases of both outcomes have them all.
        return Markers(use, each, 0, ())
    scores = {m: _ranks(_values(m.column, design), m.higher) for m in each}
    comparisons = tuple(
        (a, b, _difference(scores[a], scores[b], design.has_event, Errors(level, clusters)))
        for a, b in combinations(each, 2)
    )
    return Markers(use, each, design.n, comparisons)


def _require_answers(alone: Project, spec: ModelSpec) -> None:
    """Ask about the event and repeated subjects, since no other design bears on a curve."""
    independent = spec.independent or repeated_id(alone, replace(spec, predictors=())) is None
    bare = replace(spec, baseline=columns_of(spec.predictors), independent=independent)
    try:
        require_answers(alone, spec.columns, [bare])
    except Unanswered as open_:
        own = (
            replace(each, answers=tuple(a for a in each.answers if "--model" not in a.arguments))
            for each in open_.questions
        )
        raise Unanswered([each.applied_by(edit_as_model("markers")) for each in own]) from None


def _marker(project: Project, spec: ModelSpec, column: Column) -> Marker:
    term, level = Term.of(column.name), project.conventions.level
    if refusal := why_no_predictor(spec, term):
        raise InputError(refusal)
    if not is_marker(column, project.data):
        message = _("The levels of {name} have no order, so it has no ROC curve. Put them in order first.")
        raise InputError(message.format(name=column.name))
    try:
        design = build_design(project.data, spec, (), _observed(project, spec, [term]))
    except InputError as error:
        raise InputError(_("{name}: {text}").format(name=column.name, text=error), cell=error.cell) from None
    values, event, clusters = _values(column, design), design.has_event, clusters_of(design)
    if not np.ptp(values):
        raise InputError(
            _("{name} has one value in these rows, so it has no ROC curve.").format(name=column.name)
        )
    higher = bool(concordance.placements(_ranks(values), event)[event].mean().round(12) >= 0.5)
    score, distinct = _ranks(values, higher), np.unique(values)
    roc = replace(concordance.roc_curve(score, event), cutoffs=distinct[::-1] if higher else distinct)
    best = roc.best_place
    positive = score >= score.max() - best
    errors = Errors(level, clusters)
    found = (
        errors.share(positive == event, among).tolist() for among in (event, ~event, positive, ~positive)
    )
    shares = ((share, low, high) for share, _se, low, high in found)
    return Marker(column, design, higher, roc, auc(score, event, level, clusters), best, *shares)


def _observed(project: Project, spec: ModelSpec, terms: Sequence[Term]) -> Indices:
    """The rows that have these markers. A model would also keep those whose gaps a stacked file fills."""
    rows = use_rows(project, spec, terms).rows
    return rows[gaps_in(project.data, columns_of(terms), rows).complete]


def _difference(first: Floats, second: Floats, event: Mask, errors: Errors) -> Estimate:
    """The difference of two AUCs, by DeLong's test or with clusters its sandwich form (Obuchowski 1997)."""
    plain = concordance.auc_difference(first, second, event, errors.level)
    if errors.clusters is None:
        return plain
    gained = concordance.placements(first, event) - concordance.placements(second, event) - plain.value
    return errors.test(plain.value, gained / np.where(event, event.sum(), (~event).sum()))


def _values(column: Column, design: Design) -> Floats:
    if column.kind is Kind.FACTOR:
        return column.factor.codes[design.rows].astype(float)
    return tied(column.values[design.rows])


def _ranks(values: Floats, rising: bool = True) -> Floats:
    """Dense ranks, which keep one enormous value from making the others seem tied."""
    return np.unique(values if rising else -values, return_inverse=True)[1].astype(float)
