"""The tables and figures that the manuscript's text can cite."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from regdesk.analysis.study import Study
from regdesk.document.blocks import Block
from regdesk.i18n import N_
from regdesk.project.specification import Method, Model, Project
from regdesk.report import markers
from regdesk.report.cox import survival_tab
from regdesk.report.dataset import describing
from regdesk.report.dataset.descriptive_tables import baseline_table, sets_table, univariable_table
from regdesk.report.effects import section as effects
from regdesk.report.entries import (
    Applies,
    Builder,
    Entry,
    Needs,
    Place,
    Subject,
    imputes,
    of_analysis,
    of_study,
    predicts,
    several,
    with_decimals,
    with_report,
)
from regdesk.report.families import has_part, part
from regdesk.report.imputation import complete_cases
from regdesk.report.manuscript import flow, prediction, sample
from regdesk.report.model import comparison, variables
from regdesk.report.prediction import comparison as predictions_compared
from regdesk.report.prediction import nomogram
from regdesk.report.prediction.manuscript import EXHIBITS as VALIDATION
from regdesk.report.selection import full_model, lasso


def _baseline(subject: Subject) -> Iterator[Block]:
    project, study = subject.project, subject.study
    if study is None:
        yield from describing.blocks(project)
    elif study.baseline.by or not project.validation:
        # With no groups, the table by set has said it all.
        yield baseline_table(
            sample.baseline_of(study),
            describing.printed_spec(project),
            describing.whose(project, study.cases, study),
        )


def _sets(subject: Subject) -> Iterator[Block]:
    if found := subject.study and subject.study.by_set:
        yield sets_table(found, describing.printed_spec(subject.project))


def _univariable(subject: Subject) -> Iterator[Block]:
    project, study = subject.project, subject.study
    if study and (found := study.univariable(subject.model)):
        whose = describing.whose(project, study.cases_of(subject.model))
        yield univariable_table(found, describing.printed_spec(project), whose)


def _once_for_peers(build: Callable[[Study, Model], Iterable[Block]]) -> Builder:
    """What the models of one response share stands with the first of them in the report."""

    def blocks(subject: Subject) -> Iterable[Block]:
        peers = subject.project.peers(subject.model)
        first = next(model for model in subject.project.detailed_models if model in peers)
        return build(subject.study, first) if subject.study and peers[1:] and subject.model == first else ()

    return blocks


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


_IN_CHINESE_TEXT = Place.APPENDIX | Place.CHINESE_MANUSCRIPT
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
    Entry("variables", N_("Variable coding"), _IN_CHINESE_TEXT, of_analysis(variables.blocks)),
    _exhibit(
        "lasso", N_("Lasso"), of_analysis(lasso.blocks), lambda p, m: m.spec.selection.method is Method.LASSO
    ),
    _exhibit("model", N_("The model"), _model),
    Entry(
        "wald", N_("Coefficients and their tests"), _IN_CHINESE_TEXT, part("wald"), applies=has_part("wald")
    ),
    Entry("forest", N_("Forest plot"), Place.APPENDIX, part("forest"), applies=has_part("forest")),
    _exhibit("competing", N_("Competing events"), part("competing"), _has_competing),
    _exhibit(
        "full_model",
        N_("The full model"),
        _full_model,
        lambda p, m: m.spec.selection.selects and not predicts(p, m),
    ),
    _exhibit("effects", N_("Effects"), of_study(effects.beyond_coefficients), _bends),
    _exhibit("curves", N_("Curves"), of_study(effects.curves_of), _bends),
    _exhibit("figures", N_("The model's figure"), part("figure"), lambda p, m: not predicts(p, m)),
    _exhibit("models", N_("Models"), _once_for_peers(comparison.blocks), several),
    _exhibit("trend", N_("Trend"), of_study(effects.trends), lambda p, m: bool(m.queries.trend)),
    _exhibit("spline", N_("Spline"), of_study(effects.splines), lambda p, m: bool(m.queries.curves)),
    _exhibit(
        "subgroups", N_("Subgroups"), of_study(effects.in_subgroups), lambda p, m: bool(m.queries.subgroups)
    ),
    _exhibit(
        "means", N_("Adjusted means"), of_study(effects.adjusted_means), lambda p, m: bool(m.queries.means)
    ),
    _exhibit("complete_cases", N_("Complete cases"), with_report(complete_cases.table), imputes),
    _exhibit("nomogram", N_("Nomogram"), of_analysis(nomogram.figure), predicts),
    _exhibit("equation", N_("The full equation"), of_analysis(prediction.baselines), predicts),
    *(_exhibit(key, title, with_decimals(build), predicts) for key, (title, build) in VALIDATION.items()),
    _exhibit(
        "compared",
        N_("The models' performance"),
        _once_for_peers(partial(predictions_compared.blocks, for_paper=True)),
        lambda p, m: several(p, m) and predicts(p, m),
    ),
)
