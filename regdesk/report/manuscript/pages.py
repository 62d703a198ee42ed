"""The manuscript put together: its tables and figures first, so that the text can cite their numbers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from regdesk.analysis.study import Study
from regdesk.document.blocks import Block, Division, Heading, Paragraph, Section
from regdesk.document.captions import captions_of
from regdesk.document.figure import Figure
from regdesk.document.table import Table
from regdesk.document.text import Text, rich
from regdesk.i18n import N_, _
from regdesk.project.specification import Model, Project
from regdesk.report.entries import Entry, Place, Subject
from regdesk.report.families import sections_of
from regdesk.report.manuscript import flow, methods, prediction, results, sample
from regdesk.report.manuscript.exhibits import EXHIBITS, FLOW
from regdesk.report.model.account import Account
from regdesk.report.words import sentences

# It is written from the other sections, and so has nothing to build by itself.
TEXT = Entry("text", N_("Methods and results"), Place.MANUSCRIPT, lambda subject: ())


def reported(study: Study) -> Study:
    """With a table of models, a report has one set of cases throughout, lest a variable have two P values."""
    return study if "models" in study.project.report.omitted else study.on_shared_rows


def sections(whole: Study) -> Iterator[Section]:
    study = reported(whole)
    project = study.project
    models = project.detailed_models
    shared = _shared(study)
    exhibits = {model.id: list(_exhibits(study, model, shared)) for model in models}
    every = sorted(
        (each for own in exhibits.values() for each in own),
        key=lambda each: shared.index(each.key) if each.key in shared else len(shared),
    )
    captions = captions_of(every)
    accounts = []
    for model in models:
        citations = {
            section.key: [
                captions[b].citation if isinstance(b, Table | Figure) else "" for b in section.blocks
            ]
            for section in (*(each for each in every if each.key in shared), *exhibits[model.id])
        }
        unshared = whole.analysis(model)
        accounts.append(
            Account(study, model, citations, None if unshared is study.analysis(model) else unshared)
        )
    if TEXT.key not in project.report.omitted:
        yield Section(TEXT.key, _("Statistical methods"), tuple(_paragraphs(methods.paragraphs(accounts))))
        yield Section(TEXT.key, _("Results"), tuple(_results(accounts, FLOW.key in shared)))
    yield from every


def on_screen(study: Study) -> Iterator[Block]:
    """With the numbers that the text cites."""
    study.require_reportable()
    parts = list(sections(study))
    captions = captions_of(parts)
    for section in parts:
        if section.division is Division.TEXT:
            yield Heading(section.title)
        for block in section.blocks:
            yield replace(block, title=captions[block].text) if isinstance(block, Table | Figure) else block


def titled(project: Project, model: Model, title: str) -> str:
    """With the model's name, where the report describes several."""
    named = _("{name}: {text}").format(name=project.name_of(model), text=title)
    return named if len(project.detailed_models) > 1 else title


def _shared(study: Study) -> tuple[str, ...]:
    """The exhibits that hold for every model, which stand once and lead."""
    flows = {str(flow.sentence(study.analysis(model), "")) for model in study.project.detailed_models}
    rows = {study.analysis(model).use.rows.tobytes() for model in study.project.detailed_models}
    return (FLOW.key, "sets", "describe") if len(flows) == len(rows) == 1 else ("sets", "describe")


def _exhibits(study: Study, model: Model, shared: Sequence[str]) -> Iterator[Section]:
    project = study.project
    subject = Subject(project, model, study.analysis(model), study)
    for entry in (FLOW, *(each for each in EXHIBITS if each.key not in project.report.omitted)):
        wanted = entry.key not in shared or model == project.described_model
        if wanted and entry.applies(project, model) and (blocks := entry.blocks(subject)):
            if len(project.detailed_models) > 1 and entry.key not in (
                *shared,
                "univariable",
                "models",
                "compared",
            ):
                blocks = tuple(_named(block, project.name_of(model)) for block in blocks)
            yield Section(entry.key, titled(project, model, _(entry.title)), blocks, Division.EXHIBIT)


def _named(block: Block, model: str) -> Block:
    if isinstance(block, Table | Figure):
        return replace(block, title=rich(_("{name}: {text}"), name=model, text=block.title))
    return block


def _results(accounts: Sequence[Account], one_flow: bool) -> Iterator[Block]:
    if len(accounts) == 1:
        (only,) = accounts
        opening = [
            sample.cases(only),
            sections_of(only.analysis).text.outcome(only),
            *sample.baseline(only),
            *sample.univariable(only),
            *sample.curves(only),
        ]
        yield from _paragraphs([opening, *results.paragraphs(only)])
        yield from prediction.results(only)
        return
    described = next(each for each in accounts if each.model == each.project.described_model)
    yield from _paragraphs([[sample.cases(described) if one_flow else "", *sample.baseline(described)]])
    for each in accounts:
        yield Heading(each.project.name_of(each.model))
        opening = [
            "" if one_flow else sample.cases(each),
            sections_of(each.analysis).text.outcome(each),
            *sample.univariable(each),
            *sample.curves(each),
        ]
        yield from _paragraphs([opening, *results.paragraphs(each)])
        yield from prediction.results(each)


def _paragraphs(groups: Iterable[list[Text]]) -> Iterator[Paragraph]:
    return (Paragraph(text) for group in groups if str(text := sentences(*group)))
