"""What the manuscript says of multiple imputation. A model that is not pooled has no such sentences."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from regdesk.analysis.imputation.chained import ChainedImputations
from regdesk.analysis.imputation.fitting import imputations_behind
from regdesk.analysis.imputation.gaps import gaps_in, gaps_of
from regdesk.analysis.model_analysis import Analysis
from regdesk.document.text import Text, rich
from regdesk.errors import InputError
from regdesk.i18n import _, listed
from regdesk.project.outcomes import Survival
from regdesk.project.terms import columns_of
from regdesk.report import names
from regdesk.report.imputation import complete_cases
from regdesk.report.lists import Items, enumeration, nouns
from regdesk.report.model import phrases
from regdesk.report.model.pooled_cautions import limitations
from regdesk.report.words import share


def methods(analysis: Analysis) -> Iterator[Text]:
    fit, imputations = analysis.fit, imputations_behind(analysis.fit)
    if imputations is None:
        return
    if isinstance(imputations, ChainedImputations):
        yield from _chained(analysis, imputations)
    else:
        message = _(
            "The data held {m} imputations of the missing values, which had been made beforehand and assume"
            " that values were missing at random."
        )
        yield message.format(m=imputations.m)
    if lacking := analysis.use.gaps:
        message = _("Those who lacked {names} were left out.")
        yield rich(
            message,
            names=enumeration(
                [names.noun(analysis.project.data[name]) for name in lacking], Items.ALTERNATIVES
            ),
        )
    yield _("Estimates were pooled by Rubin's rules, with Barnard and Rubin's degrees of freedom.")
    if fit.size > 1:
        yield _("Several coefficients were tested together by the pooled Wald test (D1).")
    with suppress(InputError):
        if gaps_of(fit) and analysis.complete_cases:
            yield _("The model was also fitted to the complete cases, as a sensitivity analysis.")
    yield _(
        "Descriptive statistics are of the observed values, and checks of the model used the first"
        " imputation."
    )


def imputed(analysis: Analysis, cited: Text = "") -> Text:
    """For the results: how many had which values imputed."""
    fit, data = analysis.fit, analysis.project.data
    gaps = gaps_in(data, columns_of(analysis.model.spec.predictors), np.unique(fit.design.rows))
    if not (fit.is_pooled and gaps):
        return ""
    each = _("{name} in {count} ({share})")
    counts = (
        each.format(name=names.noun(data[n]), count=c, share=share(c / gaps.n))
        for n, c in gaps.counts.items()
    )
    message = _("Missing values were imputed in {count} ({share}): {counts}")
    clause = message.format(
        count=gaps.incomplete, share=share(gaps.incomplete / gaps.n), counts=listed(counts, most=12)
    )
    return phrases.citing(clause, cited)


def sensitivity(analysis: Analysis, decimals: int, cited: Text = "") -> Iterator[Text]:
    """For the results: what the complete cases gave, and what limits the imputation."""
    if analysis.fit.is_pooled and analysis.fit.terms:
        yield complete_cases.verdict(analysis, decimals, cited)
        yield from (text for _title, text in limitations(analysis))


def _chained(analysis: Analysis, imputations: ChainedImputations) -> Iterator[Text]:
    plan, data = imputations.plan, analysis.project.data
    message = _(
        "Missing values of {names} were assumed to be missing at random, and were imputed {m} times by"
        " chained equations ({rounds} iterations, seed {seed})."
    )
    yield rich(
        message,
        names=nouns(data, [*imputations.cells]),
        m=imputations.m,
        rounds=imputations.rounds,
        seed=plan.settings.seed,
    )
    used = [name for name in plan.variables if name not in plan.auxiliary]
    yield rich(_("The imputation used {names}."), names=nouns(data, used, first=[_("the outcome")]))
    if plan.auxiliary:
        yield rich(_("As auxiliary variables it also used {names}."), names=nouns(data, plan.auxiliary))
    numbers = {name for name in imputations.cells if not plan.levels_of(name)}
    if numbers & set(imputations.compatible):
        yield _("Continuous variables were imputed by predictive mean matching, with local residual draws.")
    elif numbers:
        yield _("Continuous variables were imputed by predictive mean matching, with five donors.")
    if len(numbers) < len(imputations.cells):
        yield _("Categorical variables were imputed by logistic regression.")
    if compatible := imputations.compatible:
        message = (
            _(
                "The draws were weighted by the likelihood of the outcome, to be compatible with the"
                " analysis model (Bartlett et al. 2015)."
            )
            if len(compatible) == len(imputations.cells)
            else _(
                "The draws of {names} were weighted by the likelihood of the outcome, to be compatible with"
                " the analysis model (Bartlett et al. 2015)."
            )
        )
        yield rich(message, names=nouns(data, compatible))
    if isinstance(analysis.fit.design.outcome, Survival):
        yield (
            _("The chains were started from the event indicator and the Nelson–Aalen cumulative hazard.")
            if len(compatible) == len(imputations.cells)
            else _("The outcome entered as the event indicator and the Nelson–Aalen cumulative hazard.")
        )
    if imputations.passive:
        yield rich(
            _("The values of {names} were then computed from their imputed parts."),
            names=nouns(data, imputations.passive),
        )
    if analysis.model.queries.subgroups or analysis.effects.with_spline:
        yield _(
            "Each subgroup analysis or added spline had imputations of its own, compatible with its model."
        )
