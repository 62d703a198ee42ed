"""The manuscript's tables and figures, in the order in which its text cites them."""

from collections.abc import Callable, Iterable, Iterator

from regdesk.document.blocks import Block
from regdesk.i18n import N_
from regdesk.project.specification import Method, Model, Project
from regdesk.report.cox import survival_tab
from regdesk.report.dataset import describing, markers
from regdesk.report.dataset.descriptive_tables import baseline_table, univariable_table
from regdesk.report.effects import section as effects
from regdesk.report.entries import (
    Applies,
    Builder,
    Entry,
    Needs,
    Place,
    Subject,
    of_analysis,
    of_study,
    several,
)
from regdesk.report.families import part
from regdesk.report.manuscript import flow
from regdesk.report.model import comparison, variables
from regdesk.report.selection import full_model, lasso


def _baseline(subject: Subject) -> Iterator[Block]:
    project, study = subject.project, subject.study
    if study is None:
        yield from describing.blocks(project)
    else:
        yield baseline_table(
            study.baseline, describing.printed_spec(project), describing.whose(project, study.cases, study)
        )


def _sets(subject: Subject) -> Iterable[Block]:
    return describing.sets(subject.project, subject.study.cases) if subject.study else ()


def _univariable(subject: Subject) -> Iterator[Block]:
    project, study = subject.project, subject.study
    if study and (found := study.univariable(subject.model)):
        whose = describing.whose(project, study.cases_of(subject.model))
        yield univariable_table(found, describing.printed_spec(project), whose)


def _models(subject: Subject) -> Iterator[Block]:
    """Models of one response share a table, which stands with the first of them in the report."""
    project = subject.project
    peers = project.peers(subject.model)
    if (
        subject.study
        and len(peers) > 1
        and subject.model == next(m for m in project.detailed_models if m in peers)
    ):
        yield from comparison.blocks(subject.study, subject.model)


def _model(subject: Subject) -> Iterator[Block]:
    report = subject.project.report
    if subject.study and "models" not in report.omitted:
        yield from comparison.other_rows(subject.study, subject.model)
    yield from part("table")(subject)


def _full_model(subject: Subject) -> Iterator[Block]:
    if subject.analysis and subject.analysis.selection:
        yield from full_model.blocks(subject.analysis, subject.project.report)


def _bends(project: Project, model: Model) -> bool:
    return any(not term.is_plain for term in (*model.spec.predictors, *filter(None, [model.spec.response])))


def _has_competing(project: Project, model: Model) -> bool:
    return bool(model.spec.competing_in(project.data))


def _once(build: Callable[[Project], Iterable[Block]]) -> Builder:
    """What needs no model stands with the one that Table 1 describes."""
    return lambda s: build(s.project) if s.project.described_model in (None, s.model) else ()


def _exhibit(key: str, title: str, build: Builder, applies: Applies = lambda project, model: True) -> Entry:
    return Entry(key, title, Place.MANUSCRIPT, build, applies=applies)


# It cannot be omitted, so that every report tells of excluded rows.
FLOW = _exhibit("flow", N_("Flow of cases"), of_analysis(flow.figure))
EXHIBITS = (
    _exhibit("sets", N_("Table 1 by set"), _sets, lambda project, model: project.validation is not None),
    Entry("describe", N_("Table 1"), Place.MANUSCRIPT, _baseline, Needs.DATA),
    _exhibit(
        "univariable",
        N_("Univariable analysis"),
        _univariable,
        lambda p, m: bool(p.table.response) or m.spec.outcome_in(p.data).family.least_squares,
    ),
    Entry(
        "observed",
        N_("Observed survival"),
        Place.MANUSCRIPT,
        _once(survival_tab.without_model),
        Needs.DATA,
        lambda project, model: project.curves is not None,
    ),
    Entry(
        "markers",
        N_("ROC curves"),
        Place.MANUSCRIPT,
        _once(markers.blocks),
        Needs.DATA,
        lambda project, model: project.markers is not None,
    ),
    _exhibit("variables", N_("Variable coding"), of_analysis(variables.blocks)),
    _exhibit(
        "lasso", N_("Lasso"), of_analysis(lasso.blocks), lambda p, m: m.spec.selection.method is Method.LASSO
    ),
    _exhibit("model", N_("The model"), _model),
    _exhibit("competing", N_("Competing events"), part("competing"), _has_competing),
    _exhibit(
        "full_model",
        N_("The full model"),
        _full_model,
        lambda p, m: m.spec.selection.selects,
    ),
    _exhibit("effects", N_("Effects"), of_study(effects.beyond_coefficients), _bends),
    _exhibit("curves", N_("Curves"), of_study(effects.curves_of), _bends),
    _exhibit("figures", N_("The model's figure"), part("figure")),
    _exhibit("models", N_("Models"), _models, several),
    _exhibit("trend", N_("Trend"), of_study(effects.trends), lambda p, m: bool(m.queries.trend)),
    _exhibit("spline", N_("Spline"), of_study(effects.splines), lambda p, m: bool(m.queries.curves)),
    _exhibit(
        "subgroups", N_("Subgroups"), of_study(effects.in_subgroups), lambda p, m: bool(m.queries.subgroups)
    ),
    _exhibit(
        "means", N_("Adjusted means"), of_study(effects.adjusted_means), lambda p, m: bool(m.queries.means)
    ),
)
