"""A report: the manuscript with an appendix for each model that is described in full, or an exercise."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from datetime import date
from functools import reduce
from typing import cast

from regdesk import __version__
from regdesk.analysis.model_analysis import LinearAnalysis
from regdesk.analysis.study import Study
from regdesk.document.blocks import Block, Division, Document, Paragraph, Section
from regdesk.document.figure import Figure
from regdesk.document.table import Table
from regdesk.document.text import Text, without
from regdesk.i18n import _, current_language, language
from regdesk.project.reports import Contents
from regdesk.project.specification import Aim, Model, Project
from regdesk.report import placement
from regdesk.report.contents import offered_contents
from regdesk.report.dataset import describing, description
from regdesk.report.entries import Entry, Subject
from regdesk.report.linear import exercise
from regdesk.report.lists import enumeration
from regdesk.report.manuscript import pages
from regdesk.report.model import rows
from regdesk.report.model.account import titled
from regdesk.report.model.cautions import inference_notes
from regdesk.report.names import sentence_case
from regdesk.report.registry import manuscript, report_sections
from regdesk.report.terminology import WORDS, subject
from regdesk.report.words import sentences


def document(study: Study) -> Document:
    study.require_reportable()
    project = study.project
    with language(project.report.language):
        if not project.detailed_models:
            title = _("Description of the data")
            if "describe" in project.report.omitted and bool(project.curves) != bool(project.markers):
                title = _("Survival curves") if project.curves else _("ROC curves")
            return assemble(project, title, _without_model(project))
        contents = project.report.contents_among(offered_contents(project))
        if contents is Contents.EXERCISE:
            return assemble(project, _title(study), _exercises(study))
        sections = manuscript(study)
        shown = {str(block.title) for each in sections for block in each.blocks if isinstance(block, Figure)}
        for model in project.detailed_models if contents is Contents.ALL else ():
            sections += _appendix(pages.reported(study), model, shown)
        return assemble(project, _title(study), sections)


def statistics(study: Study, omitted: Collection[str]) -> Document:
    """For a terminal: no manuscript, and each model on its own cases, as in the window."""
    project = study.project
    entries = [entry for entry in report_sections(project) if entry.key not in omitted]
    with language(project.report.language):
        sections = (each for model in project.detailed_models for each in _sections(study, model, entries))
        return assemble(project, _title(study), sections)


def assemble(project: Project, default_title: str, sections: Iterable[Section]) -> Document:
    report = project.report
    return Document(
        title=report.title or default_title,
        sections=tuple(section for section in sections if section.blocks),
        author=report.author,
        subtitle=f"RegDesk {__version__} · {date.today().isoformat()}",
        language=current_language(),
        paper=report.paper,
        decimals=report.decimals,
    )


def _title(study: Study) -> str:
    fits = [study.analysis(model).fit for model in study.project.detailed_models]
    methods = {_(WORDS[fit.family].method) for fit in fits}
    response = enumeration([*dict.fromkeys(subject(fit.design) for fit in fits)])
    if study.project.aim is Aim.PREDICT:
        message = (
            _("Development and validation of a prediction model for {response}")
            if study.project.validation and study.project.validation.share is None
            else _("Development and internal validation of a prediction model for {response}")
        )
        return message.format(response=response)
    method = methods.pop() if len(methods) == 1 else _("regression")
    return _("{method} of {response}").format(method=sentence_case(method), response=response)


def _without_model(project: Project) -> Iterator[Section]:
    data = project.data
    source = description.source(data, description.quotable(data, describing.described_columns(project)))
    yield Section("data", _("Data"), (Paragraph(source),))
    for entry in report_sections(project):
        if entry.key not in project.report.omitted:
            yield Section(entry.key, _(entry.title), entry.blocks(Subject(project, project.models[-1])))


def _source(project: Project, model: Model) -> Text:
    return description.source(project.data, description.quotable(project.data, model.spec.columns))


def _exercises(study: Study) -> Iterator[Section]:
    project = study.project
    for model in project.detailed_models:
        analysis = cast(LinearAnalysis, study.analysis(model))
        for section in exercise.sections(analysis, project.report, _source(project, model)):
            yield replace(section, title=titled(project, model, section.title))


def _sections(study: Study, model: Model, entries: Iterable[Entry]) -> Iterator[Section]:
    """The source and the rows used come first, and cannot be omitted."""
    project, analysis = study.project, study.analysis(model)
    source = _source(project, model)
    yield Section("data", titled(project, model, _("Data")), tuple(rows.blocks(analysis, source)))
    for entry in (entry for entry in entries if entry.applies(project, model)):
        blocks = entry.blocks(Subject(project, model, analysis, study))
        yield Section(entry.key, titled(project, model, _(entry.title)), blocks)


def _appendix(study: Study, model: Model, shown: Collection[str]) -> Iterator[Section]:
    """What holds for all of its tables is said once, at its head. No figure is `shown` twice."""
    project, notes = study.project, list(inference_notes(study.analysis(model)))
    entries = {
        entry.key: entry
        for entry in report_sections(project)
        if not placement.is_usually_in_manuscript(entry) and entry.key not in project.report.omitted
    }
    for section in _sections(study, model, entries.values()):
        own = section.blocks
        if entry := entries.get(section.key):
            own = tuple(e.block for e in placement.placed(entry, own, project.report) if not e.in_manuscript)
        blocks = [_less(block, notes) for block in own if not pages.repeats(block, shown)]
        if section.key == "data" and notes:
            blocks.append(Paragraph(sentences(_("The following holds throughout this appendix."), *notes)))
        yield replace(section, blocks=tuple(blocks), division=Division.APPENDIX)


def _less(block: Block, notes: list[Text]) -> Block:
    if isinstance(block, Table):
        return replace(
            block, notes=tuple(filter(str, (reduce(without, notes, note) for note in block.notes)))
        )
    return replace(block, note=reduce(without, notes, block.note)) if isinstance(block, Figure) else block
