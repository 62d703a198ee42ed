"""Whether the selection would repeat: inclusion frequencies, frequent models and validated performance."""

import math
from collections.abc import Iterator

import numpy as np

from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.models.interface import FittedModel
from regdesk.analysis.selection import Selection
from regdesk.arrays import Floats
from regdesk.document.blocks import Block, Paragraph
from regdesk.document.figure import Axis, Bars, Figure, Plot, Role, Rule
from regdesk.document.table import Format, Table, TableColumn
from regdesk.document.text import Text, rich
from regdesk.i18n import N_, _
from regdesk.project.specification import Method
from regdesk.records.selection import Stability
from regdesk.report import names, stats
from regdesk.report.selection.screening import LEADING, PRINTED_IN_FULL
from regdesk.report.selection.subsets import subset_name
from regdesk.report.stats import Statistic
from regdesk.report.styling import figure_key
from regdesk.report.terminology import terminology
from regdesk.report.words import first_only, linked, sentences, share, statistic

MOST_BARS = 30
STABLE_SHARE = 0.5
UNSTABLE_SHARE = 0.1

SUBSAMPLE = Statistic(
    N_("Subsamples"), Format.SHARE, N_("The share of half-size subsamples in which this term was selected.")
)
BOOTSTRAP = Statistic(
    N_("Bootstrap"),
    Format.SHARE,
    N_("The share of bootstrap samples in which it was selected; it runs high."),
)
RMSD_RATIO = Statistic(
    N_("RMSD ratio"),
    Format.STATISTIC,
    N_("The estimate's spread under selection over its SE in the full model. Above 1, selection adds noise."),
)
BIAS = Statistic(
    N_("Bias"),
    Format.SHARE,
    N_("Relative conditional bias: how much the estimate is overstated when selected."),
)


def blocks(analysis: Analysis, decimals: int) -> Iterator[Block]:
    selection, found = analysis.selection, analysis.stability
    if selection is None or found is None:
        return
    yield Paragraph(verdict(analysis, selection, found, decimals))
    if found.models:
        yield _chart(selection, found.inclusion_subsample, _("Selected in subsamples (%)"))
    elif not np.isnan(found.inclusion_bootstrap).any():
        yield _chart(selection, found.inclusion_bootstrap, _("Selected in bootstrap samples (%)"))
    yield _coefficients(analysis, selection, found)
    if found.models:
        yield _models(selection, found)


def verdict(analysis: Analysis, selection: Selection, found: Stability, decimals: int) -> Text:
    if math.isnan(found.selected_share):
        repeat = _("Half of the rows are too few for this method, so only the bootstrap figures are given.")
    elif found.selected_share >= STABLE_SHARE:
        repeat = _("The selection is stable: {share} of half-size subsamples chose the same model.")
    elif found.selected_share >= UNSTABLE_SHARE:
        repeat = _(
            "The selection is only partly stable: {share} of half-size subsamples chose the same model."
        )
    else:
        repeat = _(
            "The selection is unstable: {share} of half-size subsamples chose the same model, so another"
            " study would likely choose other variables."
        )
    validated = not math.isnan(found.validated)
    which = _("Stability was checked for stepwise selection.")
    return sentences(
        which if selection.spec.method is Method.COMPARE else "",
        rich(repeat, share=share(found.selected_share)),
        _validation(analysis, selection, found.validated, decimals) if validated else "",
    )


def _validation(analysis: Analysis, selection: Selection, validated: float, decimals: int) -> Text:
    linear = analysis.fit.family.least_squares
    message = _("On new cases, expect the {measure} to be near {validated}, against the apparent {apparent}.")
    if linear:
        message = _(
            "On new cases, expect an <i>R</i><sup>2</sup> near {validated}, against the apparent {apparent}."
        )
    if linear and validated <= 0:
        message = _(
            "On new cases, expect it to predict no better than the mean: the cross-validated"
            " <i>R</i><sup>2</sup> is {validated}, against the apparent {apparent}."
        )
    elif not linear and validated <= terminology(selection.design).chance:
        message = _(
            "On new cases, expect it to do no better than chance: the cross-validated {measure} is"
            " {validated}, against the apparent {apparent}."
        )
    measure, apparent = terminology(selection.design).performance.name, analysis.apparent_performance
    said = rich(
        message,
        measure=measure,
        validated=statistic(validated, decimals),
        apparent=statistic(apparent, decimals),
    )
    whose = _(
        "Both are of the {count} cases used for selection, not of the {n} that the model was refitted on."
    )
    return sentences(said, whose.format(count=selection.n, n=analysis.fit.n) if analysis.is_refitted else "")


def procedure(analysis: Analysis, found: Stability) -> Text:
    message = _(
        "The whole selection was repeated on {count} bootstrap samples and {count} half-size subsamples (seed"
        " {seed}), and inside every fold of a {folds}-fold cross-validation with {repeats} repeats."
    )
    repeated = rich(
        message,
        count=found.resamples,
        seed=analysis.model.seed,
        folds=found.folds,
        repeats=found.repeats,
    )
    imputed = _("Each case was drawn with its imputations, which were not made again.")
    return sentences(repeated, _drawn_whole(analysis.fit), imputed if analysis.fit.is_pooled else "")


def _drawn_whole(fit: FittedModel) -> str:
    if fit.cluster_count:
        return _("Samples and folds were drawn as whole clusters.")
    if "matched" in fit.spec.roles:
        return _("Samples and folds were drawn as whole matched sets.")
    return (
        "" if fit.design.observed.subjects is None else _("Samples and folds were drawn as whole subjects.")
    )


def _chart(selection: Selection, inclusion: Floats, axis: str) -> Figure:
    order = np.argsort(-inclusion, kind="stable")[:MOST_BARS]
    places, shares = np.arange(float(len(order))), 100 * inclusion[order]
    selected = np.isin(order, selection.chosen(selection.method).terms)
    marks = [
        Bars(places[part], 0 * shares[part], shares[part], role=role, label=label)
        for part, role, label in (
            (selected, Role.DATA, _("Selected")),
            (~selected, Role.REFERENCE, _("Not selected")),
        )
        if part.any()
    ]
    design = selection.design
    labels = Axis(categories=tuple(names.term_name(design.data, design.terms[term]) for term in order))
    plot = Plot(Axis(axis), labels, (*marks, Rule(100, False, role=Role.REFERENCE)))
    return Figure(
        _("Inclusion frequencies"),
        (plot,),
        note=first_only(MOST_BARS, len(inclusion)),
        key=figure_key(design, "inclusion"),
    )


def _coefficients(analysis: Analysis, selection: Selection, found: Stability) -> Table:
    regressors = selection.design.coding.regressors
    terms = [i for i, columns in enumerate(selection.candidates.columns) for _j in columns]
    inclusion, full, percentiles = _("Inclusion"), _("Full model"), _("Bootstrap percentiles")
    below = _("This share of the bootstrap samples gave a lower coefficient.")
    numbers = np.transpose([found.estimate, found.low, found.high, found.se, found.median]).tolist()
    estimate, low, high, se, median = zip(*(linked(*row) for row in numbers), strict=True)
    columns = (
        stats.VARIABLE(names.coefficient(selection.design, each) for each in regressors),
        SUBSAMPLE(found.inclusion_subsample[terms], inclusion),
        BOOTSTRAP(found.inclusion_bootstrap[terms], inclusion),
        terminology(selection.design).coefficient(estimate, full),
        stats.SE(se, full),
        TableColumn("2.5%", low, Format.QUANTITY, percentiles, below),
        TableColumn("50%", median, Format.QUANTITY, percentiles, below),
        TableColumn("97.5%", high, Format.QUANTITY, percentiles, below),
        RMSD_RATIO(found.rmsd_ratio),
        BIAS(found.relative_bias),
    )
    notes = [procedure(analysis, found), _("A coefficient that is not selected counts as 0.")]
    if analysis.fit.cluster_count:
        notes.append(_("The full model's standard errors are cluster-robust."))
    if selection.shrinks:
        notes.append(_("The bootstrap's coefficients are the lasso's shrunken ones."))
    if found.lost_level:
        notes.append(_("Resamples in which a level vanished: {count}.").format(count=found.lost_level))
    if found.failed:
        notes.append(_("Resamples in which the fit failed: {count}.").format(count=found.failed))
    printed = tuple(sorted(np.argsort(-found.inclusion_bootstrap[terms], kind="stable")[:LEADING].tolist()))
    return Table(
        _("Coefficients under repeated selection"),
        columns,
        (sentences(*notes),),
        sortable=True,
        printed_rows=printed if len(terms) > PRINTED_IN_FULL else None,
    )


def _models(selection: Selection, found: Stability) -> Table:
    chosen = selection.chosen(selection.method).terms
    columns = (
        TableColumn(_("Terms"), [subset_name(selection, terms) for terms, _share in found.models]),
        TableColumn(
            _("Share of subsamples"),
            [part for _terms, part in found.models],
            Format.SHARE,
            help=_("How often selection on half of the rows chose exactly this model."),
        ),
    )
    marked = frozenset(
        (row, j) for row, model in enumerate(found.models) if model[0] == chosen for j in (0, 1)
    )
    return Table(
        _("The most frequent models"), columns, (_("Bold: the selected model."),) if marked else (), marked
    )
