"""Running one command: the same pipeline as the window's, with text or JSON at its end."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from regdesk import export
from regdesk.analysis.correlations import correlated_variables, correlations
from regdesk.analysis.design.rows import inclusion_of
from regdesk.analysis.imputation.stacking import stacked_table
from regdesk.analysis.markers import markers_of
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.prediction.assessment import assessment_of
from regdesk.analysis.predictions import Origin
from regdesk.analysis.study import Study
from regdesk.analysis.survival import require_groups
from regdesk.cli import curves_json, data_json, json_text, markers_json, study_json, table_json
from regdesk.cli.data_json import Json
from regdesk.cli.manuscript_options import require_exhibits
from regdesk.cli.output import write
from regdesk.cli.prediction_options import prediction_outputs
from regdesk.cli.projects import build_project
from regdesk.cli.runner import terminal_runner
from regdesk.cli.targets import figure_format, require_safe_targets
from regdesk.data import writing
from regdesk.document.blocks import Document, Paragraph, Section
from regdesk.errors import InputError
from regdesk.export.formats import FigureFormat
from regdesk.export.text import render
from regdesk.files import checksum
from regdesk.i18n import _
from regdesk.project.specification import Aim, ModelSpec, Project
from regdesk.project.storage.conflicts import save_if_unchanged
from regdesk.project.tables import TableSpec
from regdesk.project.terms import Part, parse_term
from regdesk.report import assembly
from regdesk.report.dataset import correlation, description, preparation
from regdesk.report.model.predictions import problem_text
from regdesk.report.words import sentences

# A terminal gets the statistics, and leaves these to reports.
_NOT_PRINTED = ("text", "describe", "univariable", "variables", "lost", "figures", "correlation")


@dataclass(frozen=True)
class _Result:
    """A command's JSON, its report and its text for the terminal, each built only if it is wanted."""

    answer: Callable[[], Json]
    report: Callable[[], Document]
    printed: Callable[[], Document]
    analysis: Analysis | None = None


def run(given: Namespace) -> Iterable[str]:
    """Write the files asked for, and return what to print, in pieces."""
    require_safe_targets(given)
    format = figure_format(given)
    replaced = checksum(given.save) if given.save else ""
    project = build_project(given)
    result = _result(project, given)
    printed = json_text.pieces(result.answer()) if given.json else [render(result.printed())]
    project, writes = prediction_outputs(project, result.analysis, given)
    if result.analysis and (path := getattr(given, "export_imputed", None)):
        writes.append(partial(writing.write, stacked_table(result.analysis.fit), path))
    if given.save:
        writes.insert(0, partial(save_if_unchanged, project, given.save, replaced))
    report = cache(result.report)
    writes += (partial(_write_report, report, path) for path in given.report)
    if given.figures:
        writes.append(partial(_write_figures, report, format, given.figures, project))
    _attempt_all(writes)
    return printed


def _write_report(report: Callable[[], Document], path: Path) -> None:
    export.write(report(), path)


def _write_figures(
    report: Callable[[], Document], format: FigureFormat, folder: Path, project: Project
) -> None:
    if remark := export.write_figures(report(), format, folder, project.source_files):
        write(sys.stderr, [f"{remark}\n"])


def _attempt_all(writes: Iterable[Callable[[], object]]) -> None:
    """Write every file that can be written before reporting a failure, since a search may have taken long."""
    failures = []
    for attempt in writes:
        try:
            attempt()
        except InputError as error:
            failures.append(str(error))
    if failures:
        raise InputError("\n".join(dict.fromkeys(failures)))


def _result(project: Project, given: Namespace) -> _Result:
    if given.command == "correlate":
        return _correlate(project, given)
    if given.command == "describe":
        return _describe(project)
    if given.command == "table":
        return _tabulate(project)
    if (project.curves or project.markers) and not project.detailed_models:
        return _without_model(project)
    if given.command == "run" and not project.detailed_models:
        described = _describe(project)
        if project.table == TableSpec():
            # A project that asks for no table is described as it stands, strays and all.
            return described
        tabulated = _tabulate(project)
        return replace(tabulated, answer=lambda: described.answer() | tabulated.answer())
    return _analyse(project, given)


def _describe(project: Project) -> _Result:
    inclusion = inclusion_of(project)

    def document() -> Document:
        section = Section("data", _("Data"), tuple(description.overview(project, inclusion)))
        return assembly.assemble(project, _("Data"), [section])

    return _Result(lambda: data_json.describe(project.data, inclusion), document, document)


def _tabulate(project: Project) -> _Result:
    def answer() -> Json:
        return table_json.answer(project) | {"filtered": data_json.filtered(inclusion_of(project))}

    document = cache(lambda: assembly.document(Study(project, {})))
    return _Result(answer, document, document)


def _without_model(project: Project) -> _Result:
    def answer() -> Json:
        markers = markers_json.markers(markers_of(project)) if project.markers else {}
        return markers | (curves_json.curves(project) if project.curves else {})

    document = cache(lambda: assembly.document(Study(project, {})))
    return _Result(answer, document, document)


def _correlate(project: Project, given: Namespace) -> _Result:
    named = [_variable(project, text) for text in given.x]
    parts = list(dict.fromkeys(named)) or correlated_variables(project.data, ModelSpec())
    found = correlations(project, parts)

    def document() -> Document:
        origin = description.source(project.data, {part.column for part in parts})
        source = Paragraph(
            sentences(origin, preparation.statement(project, inclusion_of(project), found.columns))
        )
        blocks = (source, *correlation.blocks(project, found))
        return assembly.assemble(
            project, _("Correlation"), [Section("correlation", _("Correlation"), blocks)]
        )

    return _Result(lambda: data_json.correlate(found), document, document)


def _variable(project: Project, text: str) -> Part:
    term = parse_term(text, project.data.by_name)
    if not term.is_simple:
        raise InputError(
            _("Only a column, its log or its square root can be correlated, not {term}.").format(term=text)
        )
    return term.parts[0]


def _analyse(project: Project, given: Namespace) -> _Result:
    if not project.detailed_models:
        raise InputError(_("Add at least one predictor."))
    runner = terminal_runner(with_stability=given.resamples is not None)
    study, model = runner.study(project), project.detailed_models[-1]
    study.require_reportable()
    # What the window shows in a section is a refusal here.
    study.comparison(model)
    study.analysis(model).effects.require_answerable()
    require_groups(study.analysis(model))
    require_exhibits(study, given)
    if project.aim is Aim.PREDICT and (problem := assessment_of(study.analysis(model)).problem):
        raise problem
    for found in study.analysis(model).predictions:
        if found.problems and found.origin is not Origin.BLANK:
            raise InputError(problem_text(found.origin, found.problems[0]))

    def answer() -> Json:
        return study_json.answer(study, model, runner, given.cases, every_model=given.command == "run")

    def printed() -> Document:
        if given.sections:
            return assembly.document(study)
        return assembly.statistics(study, _NOT_PRINTED if given.cases else (*_NOT_PRINTED, "cases"))

    return _Result(answer, lambda: assembly.document(study), printed, study.analysis(model))
