"""The statistical methods, written from what was actually done."""

from collections.abc import Callable, Iterator, Sequence

from regdesk import __version__
from regdesk.analysis.descriptive.tables import SKEWED
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.models.violations import Fault, NonNormal
from regdesk.document.text import Text, rich
from regdesk.i18n import N_, _, ngettext
from regdesk.project.tables import Shown
from regdesk.project.terms import Part, columns_of
from regdesk.project.usable import Unusable, unused_columns
from regdesk.report import markers, names
from regdesk.report.dataset import describing, sets
from regdesk.report.dataset.group_tests import test_name
from regdesk.report.dataset.summary_cells import form_of
from regdesk.report.families import sections_of
from regdesk.report.imputation import text as imputation
from regdesk.report.lists import Items, enumeration, nouns
from regdesk.report.manuscript import data_methods, further, prediction
from regdesk.report.model import clusters, comparison, phrases
from regdesk.report.model.account import Account
from regdesk.report.model.all_clear import checked_for
from regdesk.report.model.coefficient_rows import has_unadjusted
from regdesk.report.model.design import design_sentences
from regdesk.report.model.rows import linear_choice_sentence
from regdesk.report.selection import outcome, stability
from regdesk.report.terminology import WORDS
from regdesk.report.words import as_given, percent, sentences

_CHECKS = {
    Fault.CURVE: N_("non-linearity"),
    Fault.UNEQUAL_VARIANCE: N_("unequal variance (Breusch–Pagan test)"),
    Fault.NON_NORMALITY: N_("non-normal residuals"),
    Fault.NON_PROPORTIONAL: N_("non-proportional hazards (scaled Schoenfeld residuals)"),
    Fault.NON_PROPORTIONAL_ODDS: N_("non-proportional odds (Brant's test)"),
    Fault.OVERDISPERSION: N_("overdispersion"),
    Fault.SEPARATION: N_("separation"),
    Fault.COLLINEARITY: N_("collinearity (variance inflation factors)"),
    Fault.INFLUENCE: N_("influential observations"),
}


def paragraphs(accounts: Sequence[Account]) -> Iterator[list[Text]]:
    """What holds for several models is said once."""
    said: set[str] = set()

    def fresh(texts: Iterator[Text]) -> list[Text]:
        new = {str(text): text for text in texts if str(text) not in said}
        said.update(new)
        return list(new.values())

    yield [*fresh(text for account in accounts for text in _data(account)), *_description(accounts)]
    if any(account.cite("markers", 1) for account in accounts):
        yield [markers.procedure(accounts[0].project)]
    for account in accounts:
        model = [_opening(account), *fresh(_model(account)), *fresh(_effects(account))]
        # Among several, "the model" must be the one that the paragraph is about.
        yield [*model, *_checks(account)] if len(accounts) > 1 else model
        yield fresh(imputation.methods(account.analysis))
        yield fresh(prediction.methods(account))
    yield [*(() if len(accounts) > 1 else _checks(accounts[0])), _conventions(accounts[0])]


def _data(account: Account) -> Iterator[Text]:
    project, analysis = account.project, account.analysis
    described = account.cite("describe") or account.cite("sets")
    columns = (*analysis.model.spec.columns, *(describing.described_columns(project) if described else ()))
    yield from data_methods.sentences(project.data, analysis.use.inclusion, columns)
    yield from sets.procedure(project, analysis.model.spec)


def _description(accounts: Sequence[Account]) -> Iterator[Text]:
    study, project = accounts[0].study, accounts[0].project
    tables = (
        study.baseline if accounts[0].cite("describe") else None,
        study.by_set if accounts[0].cite("sets") else None,
    )
    variables = [variable for table in tables if table for variable in table.variables]
    measured = [
        form_of(shown) for shown in (Shown.MEAN, Shown.MEDIAN) if any(v.shown is shown for v in variables)
    ]
    if measured and not any(variable.column.name in project.table.shown for variable in variables):
        message = _(
            "Continuous variables are given as {mean} if roughly symmetric, and as {median} if skewed"
            " (absolute skewness above {limit}, pooled within any groups compared)."
        )
        yield rich(message, mean=form_of(Shown.MEAN), median=form_of(Shown.MEDIAN), limit=SKEWED)
    elif measured:
        yield rich(
            _("Continuous variables are given as {forms}."), forms=enumeration(measured, Items.ALTERNATIVES)
        )
    if any(variable.shown is Shown.COUNT for variable in variables):
        yield rich(_("Categorical variables are given as {forms}."), forms=form_of(Shown.COUNT))
    univariable = (study.univariable(each.model) for each in accounts if each.cite("univariable"))
    across = (variable for table in univariable if table for variable in table.variables)
    tests = dict.fromkeys(
        test_name(each.test) for each in (*variables, *across) if each.test and each.test.p >= 0
    )
    if tests and describing.printed_spec(project).tests:
        yield rich(
            _("Characteristics were compared by {tests}, as appropriate.")
            if len(tests) > 1
            else _("Characteristics were compared by {tests}."),
            tests=enumeration(list(tests), Items.ALTERNATIVES),
        )


def _opening(account: Account) -> Text:
    analysis, data = account.analysis, account.project.data
    spec, fit = analysis.model.spec, analysis.fit
    predictors, exposed = columns_of(spec.predictors), spec.exposure.columns if spec.exposure else ()
    others = [name for name in predictors if name not in exposed]
    words = WORDS[fit.family]
    method = _(words.procedures[len(spec.predictors) > 1] if words.procedures else words.method)
    if account.predicts:
        others = list(predictors)
        message = (
            _("{method} was used to develop a model that predicts {outcome}, from these candidates: {names}.")
            if analysis.selection
            else _("{method} was used to develop a model that predicts {outcome} from {names}.")
        )
    elif exposed and others:
        message = (
            _(
                "{method} was used to estimate the association of {exposure} with {outcome}, with {names}"
                " as candidate covariates."
            )
            if analysis.selection
            else _(
                "{method} was used to estimate the association of {exposure} with {outcome}, adjusting for"
                " {names}."
            )
        )
    else:
        others = list(predictors)
        message = (
            _("{method} was used to relate {outcome} to these candidate predictors: {names}.")
            if analysis.selection
            else _("{method} was used to relate {outcome} to {names}.")
        )
    return rich(
        message,
        method=names.sentence_case(method),
        outcome=names.outcome(fit.design),
        exposure=nouns(data, exposed),
        names=nouns(data, others),
    )


def _model(account: Account) -> Iterator[Text]:
    analysis, data = account.analysis, account.project.data
    spec, selection = analysis.model.spec, analysis.selection
    yield linear_choice_sentence(analysis)
    yield from design_sentences(account.project, analysis.fit.design)
    if later := [name for name, why in unused_columns(data, spec).items() if why is Unusable.AFTER_BASELINE]:
        message = _("Variables that came from the follow-up ({names}) were not used as predictors.")
        yield rich(message, names=nouns(data, later, most=8))
    yield from _forms(account)
    if not spec.intercept:
        yield _("The model had no constant.")
    if spec.weights is not None:
        yield _("Weighted least squares was used, with {name} as precision weights.").format(
            name=names.noun(data[spec.weights])
        )
    yield from sections_of(analysis).text.estimation(account)
    if analysis.fit.family.is_ratio and has_unadjusted(analysis) and account.cite("model", -1):
        yield _("Each variable was also fitted alone, for its unadjusted estimate.")
    if selection:
        yield from outcome.procedure(analysis, selection)
        if spec.exposure and analysis.full_model and len(analysis.terms) < len(spec.predictors):
            yield _("Conclusions about the exposure were drawn from the model with every candidate.")
    yield _selection_rows(analysis)
    if analysis.use.incomplete and not analysis.fit.is_pooled:
        yield _complete_cases(account)
    yield from clusters.procedure(analysis)
    if spec.robust and not spec.cluster:
        yield _("The final model's standard errors were heteroscedasticity-consistent (HC3).")
    if analysis.stability and account.cites_any("stability"):
        yield stability.procedure(analysis, analysis.stability)
    if account.cite("models"):
        yield comparison.procedure(account.study, account.model)
        yield from _other_selections(account)


def _selection_rows(analysis: Analysis) -> str:
    message = _(
        "Selection used the {cases} complete in all the candidates, and the model was then refitted on"
        " {count}."
    )
    said = message.format(cases=phrases.selection_cases(analysis), count=analysis.fit.n)
    return said if analysis.is_refitted else ""


def _complete_cases(account: Account) -> str:
    if account.unshared:
        return _(
            "Those who lacked a value that any of the models needed were left out (complete-case analysis)."
        )
    if account.analysis.is_refitted:
        return _(
            "Those who lacked a value that the final model needed were left out (complete-case analysis)."
        )
    if account.analysis.selection:
        return _("Those who lacked any candidate predictor were left out (complete-case analysis).")
    return _("Those who lacked a value that the model needed were left out (complete-case analysis).")


def _other_selections(account: Account) -> Iterator[Text]:
    """Of the models that stand only in the table of models."""
    project = account.project
    for model in project.peers(account.model):
        analysis = account.study.analysis(model)
        if analysis.selection and model not in project.detailed_models:
            opening = rich(
                _("The terms of {model} were selected from {names}."),
                model=project.name_of(model),
                names=nouns(project.data, columns_of(model.spec.predictors)),
            )
            yield sentences(
                opening, *outcome.procedure(analysis, analysis.selection), _selection_rows(analysis)
            )


def _forms(account: Account) -> Iterator[Text]:
    """Of the variables that did not enter as they stand."""
    data, spec = account.project.data, account.analysis.model.spec
    parts = [part for term in (account.analysis.fit.design.response, *spec.predictors) for part in term.parts]

    def those(wanted: Callable[[Part], object]) -> Text:
        return nouns(data, [*dict.fromkeys(part.column for part in parts if wanted(part))])

    told = [
        (_("The natural logarithm of {names} was used."), those(lambda part: part.transform == "log")),
        (_("The square root of {names} was used."), those(lambda part: part.transform == "sqrt")),
        (_("A polynomial allowed for a curve in {names}."), those(lambda part: part.power > 1)),
    ]
    yield from (rich(message, names=named) for message, named in told if str(named))
    design = (account.analysis.selection or account.analysis.fit).design
    for part, knots in design.coding.knots.items():
        message = _(
            "A restricted cubic spline with {count} knots allowed for a curve in {name}, and was tested"
            " against a straight line."
        )
        yield message.format(count=len(knots), name=names.noun(data[part.column]))
    crossed = dict.fromkeys(
        " × ".join(names.noun(data[name]) for name in t.columns)
        for t in spec.predictors
        if len(t.columns) > 1
    )
    if crossed:
        message = ngettext(
            "The interaction {terms} was included.", "The interactions {terms} were included.", len(crossed)
        )
        if account.analysis.selection:
            message = _("The candidates included {terms}.")
        yield rich(message, terms=enumeration(list(crossed)))


def _effects(account: Account) -> Iterator[Text]:
    effects, data = account.analysis.effects, account.project.data
    for place, name in enumerate(effects.with_trend):
        if account.cite("trend", place):
            message = (
                _(
                    "For {name}, quartiles were also compared, and a trend was tested by entering their"
                    " rank as a number."
                )
                if effects.trend(name).cuts
                else _("For {name}, a trend was tested by entering the rank of its levels as a number.")
            )
            yield message.format(name=names.noun(data[name]))
    yield from further.methods(account)
    yield from sections_of(account.analysis).text.further(account)
    if account.cite("means"):
        yield _(
            "Adjusted estimates for groups were averaged over the observed values of the other variables."
        )


def _checks(account: Account) -> Iterator[Text]:
    fit = account.analysis.fit
    made = checked_for(fit)
    # Robust errors need no check of normality, but one that fails is still told.
    if any(isinstance(each, NonNormal) for each in account.analysis.findings):
        made.append(Fault.NON_NORMALITY)
    if checks := [_(name) for fault, name in _CHECKS.items() if fault in made]:
        yield rich(_("The model was checked for {checks}."), checks=enumeration(checks))
    if {Fault.CURVE, Fault.NON_PROPORTIONAL} & {*made} and fit.family.is_ratio and len(fit.term_groups) > 1:
        yield _("Checks of single variables allowed for multiple testing.")
    if checks and fit.cluster_count:
        yield _("These checks did not allow for the clusters.")
    yield from sections_of(account.analysis).text.checks(account)


def _conventions(account: Account) -> Text:
    fit = account.analysis.fit
    closing = _(
        "Tests were two-sided, with <i>P</i> < {alpha} taken as statistically significant, and estimates are"
        " given with {level} confidence intervals (CI). The analysis was done in RegDesk {version}."
    )
    return rich(closing, alpha=as_given(round(fit.alpha, 10)), level=percent(fit.level), version=__version__)
