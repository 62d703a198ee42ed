"""The results, with every number as its table prints it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from regdesk.analysis.model_analysis import Analysis
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.project.terms import columns_of
from regdesk.records.selection import StepwiseResult
from regdesk.report import names
from regdesk.report.families import sections_of
from regdesk.report.imputation import text as imputation
from regdesk.report.lists import enumeration, nouns, some_of
from regdesk.report.manuscript import caveats, further
from regdesk.report.manuscript.associations import Association, together, unclear
from regdesk.report.manuscript.estimates import explained
from regdesk.report.manuscript.sensitivity import Sensitivity
from regdesk.report.model import phrases
from regdesk.report.model.account import Account
from regdesk.report.model.coefficient_rows import has_unadjusted
from regdesk.report.model.phrases import citing
from regdesk.report.selection.outcome import results as narrowing
from regdesk.report.selection.stability import UNSTABLE_SHARE
from regdesk.report.selection.steps import overall_stop
from regdesk.report.terminology import WORDS, terminology
from regdesk.report.words import share, statistic

MOST_TOLD = 8
MOST_UNCLEAR = 8
IN_A_SENTENCE = 3


@dataclass(frozen=True)
class Written:
    """Paragraphs, each a list of sentences, by the subheading that they go under."""

    main: Sequence[list[Text]]
    further: Sequence[list[Text]] = ()
    checks: Sequence[list[Text]] = ()


def written(account: Account) -> Written:
    analysis = account.analysis
    if analysis.fit.exact:
        exact = _("The model fitted the data exactly, so no test could be made.")
        return Written([[*_what_was_fitted(account), exact]])
    told = _associations(account)
    sensitivity = Sensitivity(told[0].analysis if told else analysis)
    changes = {each: sensitivity.of(each) for each in told}
    opening = [*_what_was_fitted(account)]
    details = [*_tell(account, told, changes), *_other_curves(account, told)]
    main = [[*opening, named], details] if (named := _independent(account, told)) else [opening + details]
    main.append([*sections_of(analysis).text.fit(account)])
    unchanged = "" if any(map(str, changes.values())) else sensitivity.otherwise(told)
    checks = _checks(account, told, sensitivity.analysis, unchanged)
    return Written(main, [[*further.sentences(account, told)]], list(checks))


def _checks(
    account: Account, told: list[Association], checked: Analysis, unchanged: Text
) -> Iterator[list[Text]]:
    analysis, decimals = account.analysis, account.decimals
    concluding = told[0].analysis if told and not account.predicts else analysis
    cited = account.cite("complete_cases") if concluding.terms == analysis.terms else ""
    yield list(imputation.sensitivity(concluding, decimals, cited))
    found = [*caveats.of_exposure(checked, decimals), unchanged, *caveats.others(checked, decimals)]
    # The appendix has the checks of the selected model, whose figures differ.
    apart = any(map(str, found)) and _is_other_model(checked, analysis)
    yield [
        _("{where}, the checks found the following.").format(where=_in_full_model(analysis)) if apart else "",
        *found,
        *sections_of(checked).text.checked(checked, decimals),
        *_after_selection(account, told),
        *_unshared(account, told),
    ]


def _what_was_fitted(account: Account) -> Iterator[Text]:
    analysis, data = account.analysis, account.project.data
    fit, selection = analysis.fit, analysis.selection
    # The table of coefficients stands for the model's own, if that has been cited for its unadjusted half.
    wald, own = account.cite("wald"), account.cite("model", -1)
    cited = ("" if wald and has_unadjusted(analysis) else own, wald, account.cite("forest"))
    table = enumeration([*filter(str, cited)])
    if coding := account.cite("variables"):
        yield rich(_("{coding} shows how the variables were coded."), coding=coding)
    if selection:
        outcome = selection.outcomes[selection.method]
        if isinstance(outcome, StepwiseResult) and outcome.overall and outcome.stopped_by_overall_test:
            yield overall_stop(selection, outcome.overall, account.decimals)
        yield from narrowing(account)
        kept = enumeration([names.term_noun(data, t) for t in analysis.terms])
        if analysis.adopted:
            message = (
                _("The adopted model contained {names}")
                if analysis.terms
                else _("The adopted model had no predictors")
            )
        else:
            message = (
                _("The selected model contained {names}")
                if analysis.terms
                else _("No predictor was selected")
            )
        yield citing(rich(message, names=kept), table)
        if full := account.cite("full_model"):
            yield rich(_("{table} sets it beside the model with every candidate."), table=full)
    elif str(table):
        yield rich(_("The regression estimates are in {table}."), table=table)
    if sizes := account.cite("effects"):
        yield rich(_("{table} gives the comparisons that follow from them."), table=sizes)
    if redundant := [t for t in fit.design.terms if t not in fit.terms and t not in fit.inseparable]:
        named = enumeration([names.term_noun(data, term) for term in redundant[:10]])
        yield rich(
            _("No estimate was possible for {names}, being constant or determined by the other variables.")
            if fit.design.observed.strata is None
            else _("No estimate was possible for {names}, for lack of variation within the sets or strata."),
            names=named,
        )
    for each in fit.not_estimable:
        message = _(
            "The effects of {names} could not be told apart, so they are not adjusted for each other."
        )
        yield rich(message, names=nouns(data, columns_of((each.term, *each.partners)), most=8))


def _associations(account: Account) -> list[Association]:
    """With an exposure only that is told, since the covariates were not adjusted with themselves in mind."""
    analysis = account.analysis
    exposure, curved = analysis.model.spec.exposure, analysis.effects.curved
    fitted = columns_of(term for term in analysis.fit.terms if term not in analysis.fit.inseparable)
    told = [name for name in fitted if not exposure or name in exposure.columns]
    figures = {name: account.cite("curves", place) for place, name in enumerate(curved)}
    return [
        Association(analysis.for_conclusions(name), name, account.decimals, figures.get(name, ""))
        for name in told
    ]


def _independent(account: Account, told: list[Association]) -> Text:
    """All the variables that are clearly associated, in one sentence."""
    fit = account.analysis.fit
    clear = [each.noun for each in told if each.estimated and each.is_clear]
    if fit.spec.exposure or len(clear) < 2 or _is_other_model(told[0].analysis, account.analysis):
        return ""
    return rich(
        _("In multivariable {method}, {names} were each independently associated with {outcome} ({bound})."),
        method=_(WORDS[fit.family].method),
        names=some_of(clear),
        outcome=explained(told[0].measure),
        bound=phrases.below_alpha(fit),
    )


def _tell(account: Account, told: list[Association], changes: dict[Association, Text]) -> Iterator[Text]:
    analysis = account.analysis
    if told and _is_other_model(told[0].analysis, analysis):
        opening = _in_full_model(analysis)
    elif len(told) < len(columns_of(analysis.fit.terms)):
        opening = _("After adjustment for the covariates")
    else:
        opening = _("With each variable adjusted for the others") if len(analysis.fit.term_groups) > 1 else ""
    first, *rest = [*filter(str, _associations_told(account, told, changes))] or [""]
    yield from (phrases.led_by(opening, first) if opening and str(first) else first, *rest)


def _is_other_model(concluding: Analysis, analysis: Analysis) -> bool:
    """Whether conclusions come from a model with every candidate that is not the one reported."""
    return concluding is not analysis and (concluding.terms != analysis.terms or analysis.is_refitted)


def _in_full_model(analysis: Analysis) -> str:
    if not analysis.is_refitted:
        return _("In the model with every candidate")
    message = _("In the model with every candidate, fitted to the {cases} who had them all")
    return message.format(cases=phrases.selection_cases(analysis))


def _associations_told(
    account: Account, told: list[Association], changes: dict[Association, Text]
) -> Iterator[Text]:
    data = account.project.data
    estimated = [each for each in told if each.estimated]
    brief = [each for each in estimated if not each.modifiers and not each.is_clear and each.p >= 0]
    ahead = [each for each in estimated if each not in brief]
    crossed: set[frozenset[str]] = set()
    plain = [
        e
        for e in ahead[:MOST_TOLD]
        if e.is_single and e.is_clear and not str(changes[e]) + str(caveats.reversal(e))
    ]
    for start in range(0, len(plain), size := 2 if len(plain) == IN_A_SENTENCE + 1 else IN_A_SENTENCE):
        yield together(plain[start : start + size])
    for each in (each for each in ahead[:MOST_TOLD] if each not in plain):
        if each.modifiers and (pair := frozenset((each.name, *each.modifiers))) not in crossed:
            crossed.add(pair)
            yield each.interaction()
        yield from (*each.sentences(), caveats.reversal(each), changes[each])
    if rest := [each for each in ahead[MOST_TOLD:] if each.is_clear]:
        yield rich(_("There were also associations with {names}."), names=_tested(rest))
    yield unclear(brief[:MOST_UNCLEAR])
    if rest := brief[MOST_UNCLEAR:]:
        yield rich(_("Nor was there for {names}."), names=_tested(rest))
    yield from (changes[each] for each in (*ahead[MOST_TOLD:], *brief))
    if lost := [each.name for each in told if not each.estimated]:
        yield rich(_("No separate estimate was possible for {names}."), names=nouns(data, lost))
    if lost := [each.name for each in estimated if len(each.estimated) < len(each.effects)]:
        yield rich(_("Not every comparison could be estimated for {names}."), names=nouns(data, lost))


def _tested(associations: Sequence[Association]) -> Text:
    """Their names, each with its P."""
    return some_of([each.with_test() for each in associations])


def _other_curves(account: Account, told: list[Association]) -> Iterator[Text]:
    """Those of an exposure's covariates."""
    for place, name in enumerate(account.analysis.effects.curved):
        if all(each.name != name for each in told) and (figure := account.cite("curves", place)):
            noun = names.noun(account.project.data[name])
            yield rich(_("{figure} shows the curve that was allowed for {name}."), figure=figure, name=noun)


def _after_selection(account: Account, told: list[Association]) -> Iterator[Text]:
    analysis = account.analysis
    if not (analysis.selection and analysis.fit.terms):
        return
    yield rich(
        _("As the model was selected on these data, its <i>P</i> values and intervals are optimistic.")
    )
    full = None if account.predicts else analysis.full_model
    in_full = [_on(full, each) for each in told if each.is_clear] if full else []
    if doubted := [each for each in in_full if not each.is_clear]:
        message = _("{where}, there was no clear association with {names}.")
        yield rich(message, where=_in_full_model(analysis), names=_tested(doubted))
    found = analysis.stability
    if found and account.cites_any("stability") and not analysis.adopted:
        if not math.isnan(found.selected_share):
            yield rich(
                _("The selection was unstable: only {share} of half-size subsamples chose the same model.")
                if found.selected_share < UNSTABLE_SHARE
                else _("The same model was selected in {share} of half-size subsamples."),
                share=share(found.selected_share),
            )
        if not math.isnan(found.validated):
            message = (
                _(
                    "Among the {cases} used for selection, with selection repeated in each fold, the"
                    " cross-validated {measure} was {value}."
                )
                if analysis.is_refitted
                else _("With selection repeated in each fold, the cross-validated {measure} was {value}.")
            )
            yield rich(
                message,
                cases=phrases.selection_cases(analysis),
                measure=terminology(analysis.fit.design).performance.name,
                value=statistic(found.validated, account.decimals),
            )


def _unshared(account: Account, told: list[Association]) -> Iterator[Text]:
    """The cases that the comparison of models cost may carry another conclusion."""
    if wider := account.unshared:
        cases = phrases.cases(wider.fit.design, wider.fit.n)
        pairs = ((each, _on(wider.for_conclusions(each.name), each)) for each in told)
        changed = [own for each, own in pairs if own.verdict != each.verdict]
        if changed:
            message = _(
                "Among all {cases} who had this model's own variables, the conclusion differed for"
                " {variables}."
            )
            yield rich(
                message, cases=cases, variables=enumeration([each.in_brief() for each in changed[:MOST_TOLD]])
            )


def _on(analysis: Analysis, association: Association) -> Association:
    return Association(analysis, association.name, association.decimals)
