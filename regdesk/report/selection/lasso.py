"""The lasso: its path, its cross-validation, its coefficients beside the refit, and the sentences on it."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.models.interface import FittedModel
from regdesk.analysis.selection import Selection
from regdesk.arrays import Floats
from regdesk.document.blocks import Block, Callout, Tone
from regdesk.document.figure import Axis, Figure, Intervals, Line, Mark, Plot, Points, Role, Rule
from regdesk.document.table import Table
from regdesk.document.text import Text, rich
from regdesk.i18n import _, ngettext
from regdesk.project.specification import LambdaRule, Method
from regdesk.records.selection import CrossValidation, LassoPath, LassoResult
from regdesk.report import names, stats
from regdesk.report.model.phrases import citing
from regdesk.report.styling import figure_key
from regdesk.report.terminology import terminology
from regdesk.report.words import as_given, sentences

# So many lines can be told apart by their colours.
MOST_NAMED = 8


def blocks(analysis: Analysis) -> Iterator[Block]:
    selection = analysis.selection
    if selection is None or (result := selection.lasso) is None:
        return
    path = result.path
    if path.lambdas.all() and len(path.lambdas) > 1:
        yield _path(selection, path)
    if path.validation:
        yield _cross_validation(selection, path, path.validation)
    yield _coefficients(analysis.fit, selection, result) if result.selected.terms else _nothing_kept(path)


def _penalty(value: float) -> Text:
    """A λ to four significant digits, since neighbours on the grid can share two."""
    return as_given(float(f"{value:.4g}"))


def _lambda_axis() -> Axis:
    return Axis(rich("ln <i>λ</i>"))


def _path(selection: Selection, path: LassoPath) -> Figure:
    design, x, values = selection.design, np.log(path.lambdas), path.standardized
    named = sorted(path.terms, key=lambda term: -abs(path.standardized[path.chosen, term]))[:MOST_NAMED]
    others = values[:, np.setdiff1d(np.flatnonzero(values.any(axis=0)), named)]
    marks: list[Mark] = [
        Line(
            x, values[:, term], role=Role.FIT, label=names.term_name(design.data, design.terms[term]), group=i
        )
        for i, term in enumerate(named)
    ]
    if others.size:
        marks.insert(0, _other_paths(x, others))
    marks.append(Rule(math.log(path.penalty), False, role=Role.REFERENCE))
    note = sentences(
        rich(
            _(
                "Each line is a term's coefficient per standard deviation. The vertical line marks the"
                " <i>λ</i> used."
            )
        ),
        _("For a term with several coefficients, it is the standard deviation of their joint contribution.")
        if _has_grouped_terms(selection)
        else "",
    )
    plot = Plot(
        _lambda_axis(),
        Axis(_("Standardized coefficient"), span=(min(values.min(), 0), max(values.max(), 0))),
        tuple(marks),
    )
    return Figure(
        _("The lasso's coefficient paths"), (plot,), note=note, key=figure_key(design, "lasso path")
    )


def _other_paths(x: Floats, paths: Floats) -> Line:
    """One line for all the terms that are not named, broken by a NaN after each term's column."""
    count = paths.shape[1]
    y = np.vstack([paths, np.full(count, np.nan)]).T.ravel()
    return Line(np.tile(np.append(x, np.nan), count), y, role=Role.REFERENCE, label=_("Other terms"))


def _has_grouped_terms(selection: Selection) -> bool:
    """Whether some candidate has several coefficients."""
    return any(len(columns) > 1 for columns in selection.candidates.columns)


def _cross_validation(selection: Selection, path: LassoPath, found: CrossValidation) -> Figure:
    design, x, loss = selection.design, np.log(found.lambdas), found.loss
    marks: list[Mark] = [Intervals(x, loss, loss - found.se, loss + found.se, horizontal=False)]
    for group, (step, name) in enumerate(((found.least, "min"), (found.within_se, "1se")), start=1):
        size = int(path.sizes[np.argmax(path.lambdas == found.lambdas[step])])
        message = ngettext("{name} = {value}, {count} term", "{name} = {value}, {count} terms", size)
        symbol = rich("<i>λ</i><sub>{rule}</sub>", rule=name)
        label = rich(message, name=symbol, value=_penalty(found.lambdas[step]), count=size)
        marks.append(Rule(x[step], False, role=Role.REFERENCE))
        marks.append(Points(x[[step]], loss[[step]], role=Role.HIGHLIGHT, label=label, group=group))
    if design.family.least_squares:
        measure = _("Mean squared error")
    elif "status" in design.family.settings:
        measure = _("Partial likelihood deviance")
    else:
        measure = _("Mean deviance")
    message = _(
        "The mean loss in {folds} folds, ± 1 standard error. <i>λ</i><sub>min</sub> has the least loss, and"
        " <i>λ</i><sub>1se</sub> is the largest <i>λ</i> within one standard error of it."
    )
    return Figure(
        _("Cross-validation of the lasso"),
        (Plot(_lambda_axis(), Axis(measure), tuple(marks)),),
        note=rich(message, folds=found.folds),
        key=figure_key(design, "lasso cross-validation"),
    )


def _coefficients(fit: FittedModel, selection: Selection, result: LassoResult) -> Table:
    """The shrunken coefficients, beside the refit where that is the model reported."""
    design, path = selection.design, result.path
    places = selection.candidates.columns_of(result.selected.terms)
    regressors, words = [design.coding.regressors[j] for j in places], terminology(design)
    has_constant = fit.has_constant
    shrunken = [path.intercepts[path.chosen]] * has_constant + path.slopes[path.chosen, places].tolist()
    columns = [
        stats.VARIABLE(
            [_("Constant")] * has_constant + [names.coefficient(design, each) for each in regressors]
        ),
        words.coefficient(shrunken, _("Lasso")),
    ]
    notes = [
        rich(
            _("The lasso's coefficients are shrunken towards 0, at <i>λ</i> = {value}."),
            value=_penalty(path.penalty),
        )
    ]
    if fit.design.coding.regressors == tuple(regressors) and fit.design.family is design.family:
        found = [fit.constant] * has_constant + [fit.estimates.get(each) for each in regressors]
        columns.append(words.coefficient((each.value if each else math.nan for each in found), _("Refit")))
        columns.append(stats.SE((each.se if each else math.nan for each in found), _("Refit")))
        notes.append(rich(_("The refit has the same terms and no penalty.")))
    if set(result.selected.terms) - set(path.terms) - selection.candidates.forced:
        notes.append(rich(_("A term with a coefficient of 0 is there because a higher term needs it.")))
    return Table(_("The lasso's coefficients"), tuple(columns), (sentences(*notes),))


def _nothing_kept(path: LassoPath) -> Callout:
    found, text = path.validation, [rich(_("At this <i>λ</i> every coefficient is 0."))]
    if found and path.penalty > found.lambdas[found.least]:
        text.append(rich(_("<i>λ</i><sub>min</sub> is smaller, and keeps more.")))
    elif found:
        text.append(rich(_("No candidate improved the predictions in cross-validation.")))
    return Callout(Tone.NOTE, _("The lasso kept no term"), (sentences(*text),))


def rule(selection: Selection) -> Text:
    assert selection.lasso
    penalty, found = selection.spec.penalty, selection.lasso.path.validation
    if not isinstance(penalty, LambdaRule):
        return rich(
            _("The lasso selected terms at a stated penalty of <i>λ</i> = {value}."), value=as_given(penalty)
        )
    if found is None:
        return _("The lasso found nothing that the candidates could explain.")
    if penalty is LambdaRule.MIN:
        message = _(
            "The lasso selected terms at the penalty <i>λ</i> with the least loss in {folds}-fold"
            " cross-validation."
        )
    else:
        message = _(
            "The lasso selected terms at the largest penalty <i>λ</i> whose loss in {folds}-fold"
            " cross-validation was within one standard error of the least."
        )
    return rich(message, folds=found.folds)


def procedure(selection: Selection) -> Text:
    """The lasso's sentences in the methods of the manuscript."""
    assert selection.lasso
    spec, design, said = selection.spec, selection.design, [rule(selection)]
    if isinstance(spec.penalty, LambdaRule) and selection.lasso.path.validation:
        if isinstance(spec.folds, str):
            said.append(_("The folds were given by {name}.").format(name=names.noun(design.data[spec.folds])))
        else:
            message = _("The folds were drawn at random (seed {seed}), balanced in the outcome.")
            said += [message.format(seed=spec.seed), _kept_whole(selection)]
        if selection.imputations:
            said.append(_("All the imputations of a case lay within one fold."))
    if _has_grouped_terms(selection):
        said.append(
            _(
                "The predictors were standardized, and a term with several coefficients entered or left"
                " whole (group lasso)."
            )
        )
    else:
        said.append(_("The predictors were standardized."))
    if selection.candidates.forced:
        said.append(_("Forced terms were not penalised."))
    if selection.method is Method.LASSO and selection.lasso.selected.terms:
        said.append(_("The selected terms were then refitted without a penalty."))
        said.append(_("Predictions used the shrunken coefficients.") if selection.shrinks else "")
    return sentences(*said)


def _kept_whole(selection: Selection) -> str:
    design = selection.design
    if design.spec.cluster:
        return _("Each cluster lay within one fold.")
    if "matched" in design.spec.roles:
        return _("Each matched set lay within one fold.")
    return "" if design.observed.subjects is None else _("Each subject lay within one fold.")


def result(selection: Selection, citations: Sequence[Text]) -> Text:
    """The lasso's sentence in the results of the manuscript."""
    assert selection.lasso
    path = selection.lasso.path
    if not path.penalty:
        return ""
    message = _("At <i>λ</i> = {value}, the lasso kept {kept} of {count} candidates")
    count = len(selection.shortlist.terms)
    return citing(rich(message, value=_penalty(path.penalty), kept=len(path.terms), count=count), *citations)
