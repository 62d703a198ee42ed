"""The first paragraph of the results: who was analysed, and what they were like."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from regdesk.analysis.descriptive.tables import ByGroup, Described
from regdesk.analysis.study import Study
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.report import names
from regdesk.report.dataset import describing
from regdesk.report.imputation.text import imputed
from regdesk.report.lists import nouns
from regdesk.report.manuscript import flow
from regdesk.report.model import phrases
from regdesk.report.model.account import Account
from regdesk.report.words import sentences


def cases(account: Account) -> Text:
    design, said = account.analysis.fit.design, flow.sentence(account.analysis, account.cite("flow"))
    whose = _("They came from {cases}.").format(cases=phrases.cases(design, design.subject_count))
    if not design.observed.subject:
        count = account.analysis.fit.cluster_count
        whose = _("They formed {count} clusters.").format(count=count) if count else ""
    return sentences(said, whose, imputed(account.analysis))


def baseline_of(study: Study) -> ByGroup:
    """Table 1 with no test of a time or its status, since only the model allows for follow-up."""
    specs = [model.spec for model in study.project.models if model.spec.roles]
    timed = {spec.event_column(study.project.data) or str(spec.response) for spec in specs}
    variables = (replace(v, test=None) if v.column.name in timed else v for v in study.baseline.variables)
    return replace(study.baseline, variables=tuple(variables))


def baseline(account: Account) -> Iterator[Text]:
    study, fit = account.study, account.analysis.fit
    if table := account.cite("sets"):
        yield from _sets(account, table)
    if not (table := account.cite("describe")):
        return
    by = study.baseline.by
    if account.project.validation:
        message = _("{table} describes the development set by {name}.")
    elif by is None:
        message = _("{table} gives the characteristics of the sample.")
    elif (
        by.name == fit.design.event_column
        and len(study.baseline.groups) == 2
        and len(study.project.detailed_models) == 1
    ):
        message = _("{table} compares the characteristics of those with and without the outcome.")
    else:
        message = _("{table} gives the characteristics by {name}.")
    yield rich(message, table=table, name=names.grouping(by) if by else "")
    if differing := _significant(account, baseline_of(study).variables):
        yield rich(
            _("The groups differed in {names} ({bound})."),
            names=differing,
            bound=phrases.below_alpha(account.analysis.fit),
        )


def _sets(account: Account, table: Text) -> Iterator[Text]:
    yield rich(_("{table} compares the development and validation sets."), table=table)
    found = account.study.by_set
    if found and (differing := _significant(account, found.variables)):
        yield rich(
            _("The sets differed in {names} ({bound})."),
            names=differing,
            bound=phrases.below_alpha(account.analysis.fit),
        )


def univariable(account: Account) -> Iterator[Text]:
    if (table := account.cite("univariable")) and (found := account.study.univariable(account.model)):
        related = _significant(account, found.variables)
        message = (
            _("In univariable analyses ({table}), {outcome} was associated with {names} ({bound}).")
            if related
            else _("{table} gives the univariable analyses of {outcome}.")
        )
        response = names.noun(found.response.column)
        yield rich(
            message,
            table=table,
            outcome=response,
            names=related,
            bound=phrases.below_alpha(account.analysis.fit),
        )


def _significant(account: Account, variables: Iterable[Described]) -> Text:
    """Empty if there are none, or if the table prints no tests."""
    found = [v.column.name for v in variables if v.test and v.test.p < account.analysis.fit.alpha]
    return (
        nouns(account.project.data, found) if found and describing.printed_spec(account.project).tests else ""
    )
