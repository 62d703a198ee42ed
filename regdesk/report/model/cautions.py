"""What a reader must know about a model before trusting its tables."""

from collections.abc import Iterator

from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.models.interface import FittedModel
from regdesk.document.blocks import Callout, Tone
from regdesk.document.text import Text, rich
from regdesk.i18n import _, listed, ngettext
from regdesk.records.rules import Ties
from regdesk.report import names
from regdesk.report.model import pooled_cautions
from regdesk.report.model.clusters import cluster_notes
from regdesk.report.model.design import design_notes
from regdesk.report.model.pooled import pooling_notes
from regdesk.report.terminology import terminology


def cautions(analysis: Analysis) -> Iterator[Callout]:
    fit = analysis.fit
    if analysis.unproven:
        text = _("The search has not run to its end. This is the best model so far; a better one may exist.")
        yield Callout(Tone.WARNING, _("Not proven best"), (text,))
    if aliased := [regressor for regressor in fit.aliased if regressor.term not in fit.inseparable]:
        text = ngettext(
            "{names} is constant, or follows exactly from the other variables, so it has no coefficient.",
            "{names} are constant, or follow exactly from the other variables, so they have no coefficients.",
            len(aliased),
        )
        if fit.design.observed.strata is not None:
            text = _(
                "These have no coefficient, since they do not vary within the matched sets or strata, or"
                " follow there from the other variables: {names}."
            )
        text = text.format(
            names=listed((names.coefficient_noun(fit.design, each) for each in aliased), most=10)
        )
        yield Callout(Tone.WARNING, _("Left out as redundant"), (text,))
    if fit.exact:
        text = _(
            "Every residual is zero, so t, F and P are undefined. Check whether the response was computed"
            " from the predictors."
        )
        yield Callout(Tone.WARNING, _("The model fits exactly"), (text,))
    yield from pooled_cautions.cautions(analysis)


def inference_notes(analysis: Analysis, refit: FittedModel | None = None) -> Iterator[Text]:
    """The notes of every table that has a test or an interval, of the model or of a refit of it."""
    spec, fit = analysis.model.spec, refit or analysis.fit
    yield from pooling_notes(fit)
    yield from firth_notes(fit)
    if note := terminology(fit.design).note:
        yield _(note)
    yield from design_notes(fit.design)
    if fit.spec.ties is Ties.BRESLOW and "ties" in fit.family.settings:
        yield _("Tied times are handled by Breslow's method, as in SPSS.")
    if spec.weights is not None:
        yield _("Weighted least squares, with {name} as precision weights.").format(
            name=names.noun(fit.design.data[spec.weights])
        )
    yield from cluster_notes(fit)
    if spec.robust and not spec.cluster:
        yield rich(_("Standard errors, tests and intervals are robust (HC3); <i>F</i> tests are Wald tests."))
    if analysis.selection:
        yield rich(
            _("The model was selected on these data, so <i>P</i> values and intervals are optimistic.")
        )
    if analysis.unproven:
        yield _("The search did not finish, so this model is not proven best.")


def firth_notes(fit: FittedModel) -> Iterator[str]:
    if not fit.firth:
        return
    if fit.is_pooled:
        message = _(
            "Because of separation, {count} of the imputations were fitted by Firth's penalised likelihood."
            " The pooled intervals are Wald's, and may then be too wide."
        )
        yield message.format(count=sum(each.firth for each in fit.fits))
    elif fit.cluster_count:
        yield _(
            "Because of separation, the model was fitted by Firth's penalised likelihood. Its cluster-robust"
            " errors are never taken below the ordinary ones, and are only approximate."
        )
    else:
        yield _(
            "Because of separation, the model was fitted by Firth's penalised likelihood, with profile"
            " intervals and penalised likelihood-ratio tests of its coefficients."
        )


def aliasing_notes(fit: FittedModel) -> Iterator[str]:
    if mixed := [term for term in fit.design.terms if term in fit.inseparable]:
        message = _("These cannot be told apart, so their coefficients are not adjusted effects: {names}.")
        yield message.format(names=names.terms(fit.design.data, mixed, most=10))


def intercept_notes(analysis: Analysis) -> Iterator[Text]:
    if not analysis.model.spec.intercept:
        yield rich(
            _(
                "With no constant, the total sum of squares and <i>R</i><sup>2</sup> are uncentred, and are"
                " not comparable with those of a model that has one."
            )
        )
