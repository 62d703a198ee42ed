"""A report: the descriptive tables, and the sections of each model that is described in full."""

from collections.abc import Iterable, Iterator
from datetime import date

from regdesk import __version__
from regdesk.analysis.study import Study
from regdesk.document.blocks import Document, Paragraph, Section
from regdesk.i18n import _, current_language, language, listed
from regdesk.project.specification import Model, Project
from regdesk.report.dataset import describing, description
from regdesk.report.model import rows
from regdesk.report.registry import DESCRIPTION, Needs, Subject, report_sections
from regdesk.report.terminology import terminology


def document(study: Study) -> Document:
    study.require_reportable()
    project, models = study.project, study.project.detailed_models
    with language(project.report.language):
        if not models:
            return assemble(project, _("Description of the data"), _without_model(project))
        sections = [section for model in models for section in _sections(study, model)]
        if DESCRIPTION.key not in project.report.omitted:
            tables = tuple(DESCRIPTION.build(Subject(project, models[-1], study=study)))
            # A lone model's source and rows are the whole report's, and so come first.
            sections.insert(len(project.models) == 1, Section(DESCRIPTION.key, _(DESCRIPTION.title), tables))
        designs = [study.analysis(model).fit.design for model in models]
        titles = {terminology(design).title for design in designs}
        title = _(titles.pop()) if len(titles) == 1 else _("Regression of {response}")
        responses = listed(dict.fromkeys(design.response for design in designs))
        return assemble(project, title.format(response=responses), sections)


def _without_model(project: Project) -> Iterator[Section]:
    source = description.source(project.data, describing.described_columns(project))
    yield Section("data", _("Data"), (Paragraph(source),))
    for entry in report_sections(project):
        if entry.key not in project.report.omitted:
            yield Section(entry.key, _(entry.title), tuple(entry.build(Subject(project, project.models[-1]))))


def _sections(study: Study, model: Model) -> Iterator[Section]:
    """The source and the rows used cannot be omitted, so that excluded rows are listed in every report."""
    project, analysis = study.project, study.analysis(model)
    peers = project.peers(model)
    # Models of one response share a table, which stands with the first of them in the report.
    compares = len(peers) > 1 and model is next(each for each in project.detailed_models if each in peers)

    def titled(title: str) -> str:
        return (
            _("{name}: {text}").format(name=project.name_of(model), text=title)
            if len(project.models) > 1
            else title
        )

    source = description.source(project.data, model.spec.columns)
    yield Section("data", titled(_("Data")), tuple(rows.blocks(analysis, source)))
    for entry in report_sections(project):
        shared = entry.needs is Needs.STUDY
        if entry is not DESCRIPTION and entry.key not in project.report.omitted and (compares or not shared):
            blocks = tuple(entry.build(Subject(project, model, analysis, study)))
            yield Section(entry.key, _(entry.title) if shared else titled(_(entry.title)), blocks)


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
