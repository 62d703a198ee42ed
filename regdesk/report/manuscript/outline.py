"""The results under their subheadings: those of STROBE or TRIPOD, or of a Chinese journal."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from regdesk.document.blocks import Block, Heading, Paragraph
from regdesk.document.captions import GAP
from regdesk.document.text import Text, rich
from regdesk.i18n import _, pgettext
from regdesk.project.terms import columns_of
from regdesk.report.families import sections_of
from regdesk.report.manuscript import prediction, results, sample, unadjusted
from regdesk.report.model.account import Account
from regdesk.report.words import sentences

# The results follow the methods.
_CHAPTER = 2


@dataclass(frozen=True)
class Subsection:
    title: str
    blocks: tuple[Block, ...]


def subsections(accounts: Sequence[Account], one_flow: bool) -> Iterator[Subsection]:
    """With several models, each has its own after the participants."""
    yield Subsection(pgettext("subheading", "Participants"), paragraphs(_participants(accounts, one_flow)))
    for account in accounts:
        for each in _of_model(account):
            yield Subsection(account.titled(each.title), each.blocks)


def numbered(parts: Iterable[Subsection]) -> Iterator[Block]:
    for number, part in enumerate((each for each in parts if each.blocks), 1):
        yield Heading(f"{_CHAPTER}.{number}{GAP}{part.title}", minor=True)
        yield from part.blocks


def paragraphs(groups: Iterable[Iterable[Text]]) -> tuple[Paragraph, ...]:
    """One for each group of sentences that has any."""
    return tuple(Paragraph(text) for group in groups if str(text := sentences(*group)))


def _participants(accounts: Sequence[Account], one_flow: bool) -> Iterator[list[Text]]:
    def outcome(account: Account) -> Text:
        return sections_of(account.analysis).text.outcome(account)

    described = next(each for each in accounts if each.model == each.project.described_model)
    if len(accounts) == 1:
        yield [sample.cases(described), outcome(described), *sample.baseline(described)]
        return
    yield [sample.cases(described) if one_flow else "", *sample.baseline(described)]
    for each in accounts:
        if str(said := sentences("" if one_flow else sample.cases(each), outcome(each))):
            yield [rich(_("{name}: {text}"), name=each.project.name_of(each.model), text=said)]


def _of_model(account: Account) -> Iterator[Subsection]:
    found = results.written(account)
    if len(columns_of(account.model.spec.predictors)) < 2:
        crude, main = pgettext("subheading", "Observed outcomes"), pgettext("subheading", "Main results")
    else:
        crude = pgettext("subheading", "Unadjusted associations")
        main = pgettext("subheading, of several variables", "Main results")
    yield Subsection(crude, paragraphs(unadjusted.paragraphs(account)))
    yield Subsection(
        pgettext("subheading", "Model development") if account.predicts else main, paragraphs(found.main)
    )
    if account.predicts:
        yield Subsection(
            pgettext("subheading", "Model specification"), tuple(prediction.specification(account))
        )
        yield Subsection(pgettext("subheading", "Model performance"), tuple(prediction.performance(account)))
    yield Subsection(pgettext("subheading", "Other analyses"), paragraphs(found.further))
    checks = (
        pgettext("subheading", "Sensitivity analyses and model checks")
        if account.analysis.fit.is_pooled
        else pgettext("subheading", "Model checks")
    )
    yield Subsection(checks, paragraphs(found.checks))
