"""What the data show before any adjustment: observed curves, and each variable by itself."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from regdesk.document.text import Text, rich
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.terms import Term, columns_of
from regdesk.report import markers, names
from regdesk.report.cox import observed_text
from regdesk.report.families import sections_of
from regdesk.report.lists import some_of
from regdesk.report.manuscript import sample
from regdesk.report.manuscript.associations import Association
from regdesk.report.model import coefficient_rows, phrases
from regdesk.report.model.account import Account
from regdesk.report.terminology import WORDS


def paragraphs(account: Account) -> Iterator[list[Text]]:
    yield [*observed_text.without_model(account)]
    yield [*sections_of(account.analysis).text.observed(account)]
    if citations := account.citations.get("markers"):
        yield [*markers.results(account.project, citations)]
    yield [*sample.univariable(account), *_ratios(account)]


def _ratios(account: Account) -> Iterator[Text]:
    """From the unadjusted columns of the model's table."""
    analysis, table = account.analysis, account.cite("model", -1)
    fit = analysis.fit
    if not (table and fit.family.is_ratio and coefficient_rows.has_unadjusted(analysis)):
        return
    exposure = fit.spec.exposure
    listed = {name for each in (fit, *analysis.passed_over) for name in each.design.values}
    # A table that lacks some candidates cannot say which of them were associated.
    if exposure or not listed.issuperset(columns_of(account.model.spec.predictors)):
        yield rich(_("{table} gives each variable's unadjusted estimates."), table=table)
        yield from _of_exposure(account, exposure) if exposure else ()
        return
    estimates, overall = coefficient_rows.unadjusted(analysis)
    tests = {each.term: estimate.p for each, estimate in estimates.items()} | overall
    data = account.project.data
    related = [names.term_noun(data, t) for t in account.model.spec.predictors if tests.get(t, 1) < fit.alpha]
    yield rich(
        _("In univariable {method} ({table}), {outcome} was associated with {names} ({bound}).")
        if related
        else _("In univariable {method} ({table}), no variable was clearly associated with {outcome}."),
        method=_(WORDS[fit.family].method),
        table=table,
        outcome=names.outcome(fit.design),
        names=some_of(related),
        bound=phrases.below_alpha(fit),
    )


def _of_exposure(account: Account, exposure: Term) -> Iterator[Text]:
    """STROBE asks for its unadjusted estimate. A curve's shape, and an interaction, are told only once."""
    analysis, name = account.analysis, exposure.columns[0]
    fit = analysis.fit
    own = [term for term in fit.terms if name in term.columns]
    if not own or Association(analysis, name, account.decimals).modifiers:
        return
    with suppress(InputError):
        alone = Association(replace(analysis, fit=fit.refit(own, fit.design.rows)), name, account.decimals)
        first, *rest = alone.sentences()
        yield from (phrases.led_by(_("Without adjustment"), first), *(rest if alone.is_plain else ()))
