"""What a reader must know about a model's imputations before trusting them."""

from collections.abc import Iterator
from contextlib import suppress

from regdesk.analysis.imputation.chained import ChainedImputations
from regdesk.analysis.imputation.complete_cases import disagreements, lost_dependences
from regdesk.analysis.imputation.fitting import imputations_behind
from regdesk.analysis.imputation.gaps import gaps_of, unobserved_with_an_outcome
from regdesk.analysis.model_analysis import Analysis
from regdesk.document.blocks import Callout, Tone
from regdesk.document.text import Text, rich
from regdesk.errors import InputError
from regdesk.i18n import _, listed
from regdesk.report import names
from regdesk.report.lists import nouns
from regdesk.report.words import share


def cautions(analysis: Analysis) -> Iterator[Callout]:
    if not analysis.fit.is_pooled:
        return
    for title, text in limitations(analysis):
        yield Callout(Tone.WARNING, title, (text,))
    with suppress(InputError):
        if found := [each.term for each in disagreements(analysis.fit, analysis.complete_cases.fit)]:
            message = _(
                "The {count} complete cases alone give another result for {names}. The pooled one is the more"
                " trustworthy if values are missing at random. Report both."
            )
            named = names.terms(analysis.project.data, dict.fromkeys(found), most=8)
            text = message.format(count=analysis.complete_cases.fit.n, names=named)
            yield Callout(Tone.WARNING, _("The complete cases disagree"), (text,))


def limitations(analysis: Analysis) -> Iterator[tuple[str, Text]]:
    """Each with its title, in words that suit a manuscript too."""
    fit, data = analysis.fit, analysis.project.data
    gaps, imputations = gaps_of(fit), imputations_behind(fit)
    if most := {name: count / gaps.n for name, count in gaps.counts.items() if 2 * count > gaps.n}:
        message = _(
            "Over half the values were missing for {names}, so the results there rest mainly on the"
            " assumptions of the imputation."
        )
        shares = (names.qualified(names.noun(data[name]), str(share(part))) for name, part in most.items())
        yield _("Over half missing"), message.format(names=listed(shares, most=8))
    if unseen := unobserved_with_an_outcome(fit):
        message = _(
            "There were no observed values of {names} in those with the event, or else in those without it."
            " Its association with the outcome was thus made up by the imputation, and means nothing."
        )
        yield _("Never observed with one outcome"), rich(message, names=nouns(data, unseen, most=8))
    with suppress(InputError):
        for found in lost_dependences(fit, analysis.complete_cases.fit):
            message = _(
                "In the complete cases, {name} follows exactly from {others}. Only the imputed values tell"
                " them apart, so their separate coefficients mean nothing."
            )
            text = message.format(
                name=names.term_noun(data, found.term), others=names.terms(data, found.partners, 8)
            )
            yield _("Collinear where observed"), text
    if not isinstance(imputations, ChainedImputations):
        return
    if imputations.unsettled:
        message = _(
            "After {rounds} iterations the imputed values of {names} had not settled, as happens when"
            " variables nearly determine each other or are seldom observed together."
        )
        named = nouns(data, imputations.unsettled, most=8)
        yield _("The imputation has not settled"), rich(message, rounds=imputations.rounds, names=named)
    if imputations.reduced:
        message = _(
            "Too few values of {names} were observed, or the predictors were too many, to impute from them"
            " all. Those most correlated with each were used."
        )
        yield (
            _("Imputed from some of the variables"),
            rich(message, names=nouns(data, imputations.reduced, most=8)),
        )
