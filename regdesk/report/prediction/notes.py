"""What the tables and figures of a prediction model's performance say of their methods."""

from collections.abc import Collection, Iterator

import numpy as np

from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.prediction.assessment import Assessment, Validated, assessment_of
from regdesk.analysis.prediction.bootstrap import repeated_selection
from regdesk.data.dataset import Dataset
from regdesk.document.text import Text, rich
from regdesk.i18n import _, alternatives, listed
from regdesk.records.performance import Metric
from regdesk.report import names
from regdesk.report.prediction import equation_words
from regdesk.report.prediction.measures import APPARENT, CORRECTED, VALIDATION, time_names
from regdesk.report.terminology import event_sentence
from regdesk.report.thinning import FEW_POINTS, thinning_note
from regdesk.report.words import percent, sentences


def of_table(analysis: Analysis, shown: Collection[str]) -> Iterator[Text]:
    found = assessment_of(analysis)
    design, level = found.equation.design, percent(found.development.level)
    yield sentences(
        _("In brackets are {level} confidence intervals.").format(level=level),
        event_sentence(design),
        *_definitions(found),
        *equation_words.notes(analysis, found.equation),
        _unmeasured(found),
        pooling(found),
    )
    if CORRECTED in shown:
        yield sentences(
            bootstrap(analysis),
            _(
                "The corrected intervals are the apparent ones, moved by the optimism. In small samples they"
                " are too narrow."
            ),
            *resample_counts(found),
        )
    yield sentences(
        of_optimism(shown),
        _("The corrected figures follow when the bootstrap has finished.")
        if APPARENT in shown and not found.optimism
        else "",
        *(mismatches(design.data, found.validated) if found.validated else ()),
    )


def pooling(found: Assessment) -> Text:
    if not (count := len(found.equation.imputations)):
        return ""
    # A stacked file's rows may have been imputed together.
    apart = found.validated and found.validated.cohort.sets[1:] and found.equation.design.spec.imputation
    return sentences(
        _("Performance was pooled over the {m} imputations by Rubin's rules.").format(m=count),
        _("The validation set was imputed apart, and predicted by the pooled model.") if apart else "",
    )


def bootstrap(analysis: Analysis) -> Text:
    """How the optimism was found."""
    model, design = analysis.model, analysis.fit.design
    message = _(
        "Optimism was estimated by Harrell's bootstrap, with the model refitted in each of {count} resamples"
        " (seed {seed})."
    )
    if repeated_selection(analysis):
        message = _(
            "Optimism was estimated by Harrell's bootstrap, with the whole selection of predictors and the"
            " fitting repeated in each of {count} resamples (seed {seed})."
        )
    clusters = _("Each resample drew whole clusters of {name}.")
    return sentences(
        message.format(count=model.bootstraps, seed=model.seed),
        _("The resamples were drawn from the imputed data, so the imputation itself was not repeated.")
        if analysis.fit.is_pooled
        else "",
        clusters.format(name=names.noun(design.data[model.spec.cluster])) if model.spec.cluster else "",
        _("The model reported is not the one that the selection chose, which the bootstrap cannot allow for.")
        if analysis.adopted
        else "",
    )


def resample_counts(found: Assessment) -> Iterator[str]:
    if not (optimism := found.optimism):
        return
    separated = _("In {count} of the resamples a coefficient was infinite, and Firth's method was used.")
    if found.equation.is_survival:
        separated = _(
            "In {count} of the resamples a coefficient was infinite, and was left out of the model."
        )
    messages = (
        (optimism.failed, _("No model could be fitted in {count} of the resamples, which were left out.")),
        (optimism.separated, separated),
        (
            optimism.lost_level,
            _(
                "A rare level was absent from {count} of the resamples, whose models took it for the"
                " reference."
            ),
        ),
    )
    yield from (message.format(count=count) for count, message in messages if count)


def fragility(found: Assessment) -> Text:
    if not (found.optimism and found.is_undercorrected):
        return ""
    message = _(
        "The selection kept no predictor in {empty} of the {count} resamples. Those add no optimism, so the"
        " corrected figures may be too good."
    )
    return sentences(
        message.format(empty=found.optimism.empty, count=found.optimism.resamples),
        _("By the other resamples, the model may be no better than chance.") if found.is_fragile else "",
    )


def mismatches(data: Dataset, validated: Validated) -> Iterator[str]:
    mismatch = validated.mismatch
    if mismatch.unpredicted:
        message = _("Validation cases left out because the model cannot predict them: {count}.")
        yield message.format(count=mismatch.unpredicted)
    for name, counts in mismatch.new.items():
        levels = listed(
            (f"“{names.in_words(data[name], level)}” ({count})" for level, count in counts.items()), most=10
        )
        yield _("The development set never has these values of {name}: {levels}.").format(
            name=names.noun(data[name]), levels=levels
        )
    for name, count in mismatch.undefined.items():
        yield _("The log or root of {name} is undefined in {count} of them.").format(
            name=names.noun(data[name]), count=count
        )
    if mismatch.unpredicted and not (mismatch.new or mismatch.undefined):
        yield _("Their combination of strata does not occur in the development set.")
    for name, absent in mismatch.absent.items():
        levels = listed((f"“{names.in_words(data[name], level)}”" for level in absent), most=10)
        message = _(
            "The validation set never has these values of {name}, so their predictions are untested:"
            " {levels}."
        )
        yield message.format(name=names.noun(data[name]), levels=levels)


def of_optimism(shown: Collection[str]) -> str:
    """A warning, where the apparent figures stand alone."""
    alone = APPARENT in shown and CORRECTED not in shown
    return _("Performance is not corrected for optimism.") if alone else ""


def of_cutoff(analysis: Analysis, shown: Collection[str]) -> Text:
    chosen = analysis.model.queries.cutoff is None
    return sentences(
        _("A case is called positive if its predicted risk is at least this."),
        _("The cut-off has the best Youden index in the development set.") if chosen else "",
        _("Each bootstrap resample chose its own.") if chosen and CORRECTED in shown else "",
        _("It was applied unchanged to the validation set.") if chosen and VALIDATION in shown else "",
        _("In brackets are Wilson's {level} intervals.").format(level=percent(analysis.fit.level)),
        _("Predictive values hold only where the event is as common as here."),
    )


def of_roc(found: Assessment) -> Text:
    if not found.equation.is_survival:
        return _("The points mark the cut-off, a predicted risk of {risk}.").format(
            risk=percent(found.apparent.grid.cutoff or 0)
        )
    return sentences(_controls(found), _unmeasured(found))


def of_calibration(found: Assessment) -> Text:
    design, level = found.equation.design, percent(found.development.level)
    if found.equation.is_survival:
        message = _(
            "Each point is a group of cases of like predicted risk. Its observed risk is one minus the"
            " Kaplan–Meier estimate, with its {level} interval."
        )
        if design.competing_count:
            message = _(
                "Each point is a group of cases of like predicted risk. Its observed risk is the cumulative"
                " incidence, with its {level} interval."
            )
        return message.format(level=level)
    smooth = _(
        "The curve is the regression of the outcome on a restricted cubic spline of the linear predictor,"
        " over the middle 98% of the predictions."
    )
    if not found.apparent.grid.knots:
        smooth = _(
            "The curve is the regression of the outcome on the linear predictor, which has too few values"
            " for a spline."
        )
    groups = _("The points are tenths of the cases, with Wilson's {level} intervals.").format(level=level)
    if found.equation.imputations:
        groups = _("The curve is pooled, and the points are tenths of the cases in the first imputation.")
    most = max(each.n for each in (found.apparent, found.validation) if each)
    return sentences(smooth, groups if found.apparent.deciles else thinning_note(most, FEW_POINTS))


def of_decisions() -> str:
    return _(
        "Net benefit is the share of true positives less that of false positives, weighted by the odds of the"
        " threshold."
    )


def _definitions(found: Assessment) -> Iterator[Text]:
    design = found.equation.design
    if design.family.least_squares:
        yield rich(
            _(
                "<i>R</i><sup>2</sup> is 1 − SSE/SST, about each set's own mean, and the intercept is the"
                " mean error."
            )
        )
        yield _("Every mean is weighted.") if design.weights is not None else ""
    elif found.equation.is_survival:
        yield _controls(found)
        yield (
            rich(_("The <i>C</i> index and the slope compare cases within their strata."))
            if design.spec.strata
            else ""
        )
    else:
        yield _("The intercept is fitted with the slope fixed at 1.")
        yield "" if design.spec.cluster else _("The AUC has DeLong's interval.")
    yield _("A slope under 1 means that the predictions are too extreme.")
    if design.spec.cluster:
        yield _("The intervals are robust to the clusters of {name}.").format(
            name=names.noun(design.data[design.spec.cluster])
        )


def _controls(found: Assessment) -> Text:
    return sentences(
        _(
            "At each time, the cases with the event by then are set against those without, weighted by the"
            " inverse probability of censoring."
        ),
        _("Those with a competing event are among the controls.")
        if found.equation.design.competing_count
        else "",
    )


def _unmeasured(found: Assessment) -> str:
    if not found.equation.is_survival:
        return ""
    aucs = [each.metrics[Metric.AUC][:, 0] for each in (found.apparent, found.validation) if each]
    times = time_names(found.equation.design, found.apparent)
    lost = [times[place] for place in np.flatnonzero(np.isnan(aucs).any(axis=0))]
    message = _(
        "At {times}, a set has had no event yet, or its follow-up or that of a stratum has ended, so some"
        " figures cannot be given."
    )
    return message.format(times=alternatives(lost)) if lost else ""
