"""Every section, once. The window's tabs and the report both come from here."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from regdesk.analysis.correlations import correlated_variables, correlations, described_numbers
from regdesk.analysis.study import Study, has_values
from regdesk.document.blocks import Block, Heading, Paragraph, Section
from regdesk.document.table import Table
from regdesk.i18n import N_, _, language
from regdesk.project.specification import Model, Project
from regdesk.project.terms import Part
from regdesk.questions import Unanswered
from regdesk.report import markers
from regdesk.report.cox import survival_tab
from regdesk.report.dataset import correlation, describing, questions
from regdesk.report.effects import section as effects
from regdesk.report.entries import (
    Builder,
    Entry,
    Needs,
    Place,
    Subject,
    can_select,
    imputes,
    in_turn,
    of_analysis,
    of_study,
    or_why_not,
    predicts,
    several,
    with_decimals,
    with_report,
)
from regdesk.report.families import has_part, part
from regdesk.report.imputation import tab as missing
from regdesk.report.linear.line_offer import line_offer
from regdesk.report.manuscript import pages
from regdesk.report.manuscript.exhibits import EXHIBITS
from regdesk.report.model import comparison
from regdesk.report.placement import Placed, has_any_in_manuscript
from regdesk.report.prediction import comparison as predictions_compared
from regdesk.report.prediction import nomogram, performance
from regdesk.report.prediction import tab as prediction
from regdesk.report.selection import outcome, stability

DRAFTED_CELLS = 500_000


def _correlations(project: Project, parts: list[Part]) -> Iterable[Block]:
    return or_why_not(lambda: correlation.blocks(project, correlations(project, parts))) if parts[1:] else ()


def _description(subject: Subject, draft: bool = False) -> Iterator[Block]:
    """The tab. What stops the tables is said once, and not again for the correlations."""
    project = subject.project
    if not has_values(project):
        yield Paragraph(_next_step(subject))
        return
    tables = or_why_not(lambda: describing.blocks(project))
    if not isinstance(tables[-1], Table):
        yield from tables
        return
    if project.curves:
        yield Heading(_("Survival curves"))
        yield from or_why_not(lambda: survival_tab.without_model(project))
    if project.markers:
        yield Heading(_("ROC curves"))
        yield from or_why_not(lambda: markers.blocks(project))
    if project.curves or project.markers:
        yield Heading(_("Variables"))
    yield from (*describing.codes_hint(project), *tables)
    if not draft and (parts := described_numbers(project, subject.model.spec))[1:]:
        yield Heading(_("Correlation"))
        if cluster := subject.model.spec.cluster:
            yield Paragraph(
                _(
                    "The tests and limits here ignore the clusters of {name}, so they may overstate the"
                    " evidence."
                ).format(name=cluster)
            )
        yield from _correlations(project, parts)


def _own_correlations(subject: Subject) -> Iterable[Block]:
    """Without two numeric variables of its own, a model's report has no use for the file's other columns."""
    project, spec = subject.project, subject.model.spec
    if subject.analysis is None:
        return _correlations(project, described_numbers(project, spec))
    parts = correlated_variables(project.data, spec)
    names = {each.column for each in parts}
    own = len(names) > 1 and names <= set(replace(spec, weights=None).columns)
    # Their tests would take repeated measures for independent rows.
    return _correlations(project, parts) if own and not spec.cluster else ()


def _lost(subject: Subject) -> Iterator[Block]:
    if subject.study and subject.model == subject.project.described_model:
        yield from filter(None, [describing.analysed_and_lost(subject.project, subject.study.cases)])


def _answered(build: Callable[[Study, Model], Iterable[Block]]) -> Builder:
    return of_study(lambda study, model: or_why_not(lambda: build(study, model)))


def _has_roc(project: Project, model: Model) -> bool:
    """A prediction model has these curves with their validation."""
    return has_part("roc")(project, model) and not predicts(project, model)


def _has_effects(project: Project, model: Model) -> bool:
    """The Prediction tab takes its place, unless the user has asked for an effect."""
    q = model.queries
    asked = model.spec.exposure or q.subgroups or q.trend or q.means or q.curves or q.per
    return effects.applies(project, model) and (bool(asked) or not predicts(project, model))


SECTIONS = (
    pages.TEXT,
    *EXHIBITS,
    Entry("summary", N_("Summary"), Place.TAB, part("summary"), draft=part("draft")),
    Entry(
        "points", N_("The nomogram's points"), Place.APPENDIX, of_analysis(nomogram.tables), applies=predicts
    ),
    Entry("details", N_("The model in detail"), Place.APPENDIX, part("details")),
    Entry(
        "findings",
        N_("Findings"),
        Place.APPENDIX,
        in_turn(of_analysis(performance.in_appendix), part("findings")),
    ),
    Entry(
        "subgroup_table",
        N_("Subgroups in a table"),
        Place.APPENDIX,
        of_study(effects.subgroup_table),
        applies=lambda project, model: bool(model.queries.subgroups),
    ),
    Entry("lost", N_("Cases left out"), Place.APPENDIX, _lost),
    Entry("missing", N_("Missing data"), Place.APPENDIX, of_analysis(missing.details), applies=imputes),
    Entry("selection", N_("Selection"), Place.APPENDIX, with_report(outcome.in_appendix)),
    Entry("stability", N_("Stability"), Place.APPENDIX, with_decimals(stability.blocks)),
    Entry("anova", N_("ANOVA"), Place.BOTH, part("anova"), applies=has_part("anova")),
    Entry("roc", N_("ROC and calibration"), Place.BOTH, part("roc"), applies=_has_roc),
    Entry("survival", N_("Survival curves"), Place.BOTH, part("survival"), applies=has_part("survival")),
    Entry("coefficients", N_("Coefficients"), Place.TAB, part("coefficients")),
    Entry("coefficients", N_("Coefficients in detail"), Place.APPENDIX, part("coefficient_details")),
    Entry("intervals", N_("Intervals"), Place.TAB, part("predictions")),
    Entry("intervals", N_("Intervals and predictions"), Place.APPENDIX, part("predictions")),
    Entry("residuals", N_("Residuals"), Place.TAB, in_turn(part("checks"), part("cases"))),
    Entry("residuals", N_("Residual checks"), Place.APPENDIX, part("checks")),
    Entry("cases", N_("Row by row"), Place.APPENDIX, part("cases")),
    Entry(
        "selection",
        N_("Selection"),
        Place.TAB,
        with_report(outcome.blocks),
        applies=lambda project, model: can_select(model.spec),
    ),
    Entry("missing", N_("Missing data"), Place.TAB, with_report(missing.blocks), applies=missing.applies),
    Entry("effects", N_("Effects"), Place.TAB, _answered(effects.tab), Needs.STUDY, _has_effects),
    Entry("prediction", N_("Prediction"), Place.TAB, with_decimals(prediction.blocks), applies=predicts),
    Entry(
        "describe",
        N_("Describe"),
        Place.STUDY_TAB,
        _description,
        Needs.DATA,
        draft=partial(_description, draft=True),
    ),
    Entry("correlation", N_("Correlation"), Place.APPENDIX, _own_correlations, Needs.DATA),
    Entry(
        "models",
        N_("Compare models"),
        Place.STUDY_TAB,
        in_turn(of_study(comparison.blocks), of_study(predictions_compared.blocks)),
        Needs.STUDY,
        several,
    ),
    Entry(
        "manuscript",
        N_("Manuscript"),
        Place.STUDY_TAB,
        _answered(lambda study, _model: pages.on_screen(manuscript(study))),
        Needs.STUDY,
        effects.applies,
    ),
)
TABS = {entry.key: entry for entry in SECTIONS if entry.place & (Place.TAB | Place.STUDY_TAB)}


def report_sections(project: Project) -> list[Entry]:
    """Those that the user can tick."""
    printed = (entry for entry in SECTIONS if entry.place & (Place.MANUSCRIPT | Place.APPENDIX))
    models = project.detailed_models
    if not models:
        return [e for e in printed if e.needs is Needs.DATA and e.applies(project, project.models[-1])]
    return [entry for entry in printed if any(entry.applies(project, model) for model in models)]


def appendix_keys(project: Project) -> list[str]:
    """Of the sections that have no part in the manuscript. With no model there is no appendix."""
    entries = report_sections(project) if project.detailed_models else ()
    with language(project.report.language):
        return [entry.key for entry in entries if not has_any_in_manuscript(entry, project.report)]


def manuscript(study: Study) -> list[Section]:
    study.require_reportable()
    return list(pages.sections(study, report_sections(study.project)))


def exhibits(study: Study) -> list[Placed]:
    """Every table and figure of the report, where it now stands. Several models' share a name."""
    study.require_reportable()
    parts = pages.placed_sections(pages.reported(study), report_sections(study.project))
    return list({each.name: each for part in parts for each in part.blocks if each.name}.values())


def tab(key: str, subject: Subject) -> Section:
    entry = TABS[key]
    ready = entry.needs is Needs.DATA or subject.analysis or (subject.study and subject.model.spec.response)
    blocks = entry.blocks(subject) if ready else _before_a_model(subject)
    return Section(key, _(entry.title), tuple(blocks))


def draft(key: str, subject: Subject) -> Section | None:
    """What to show meanwhile, if the whole tab will take a while."""
    entry, pooled = TABS[key], subject.analysis and subject.analysis.fit.is_pooled
    if entry.draft and (pooled or is_slow(key, subject)):
        return Section(key, _(entry.title), entry.blocks(subject, drafted=True))
    return None


def is_slow(key: str, subject: Subject) -> bool:
    data, analysis = subject.project.data, subject.analysis
    if TABS[key].needs is Needs.DATA:
        return data.rows * len(data.columns) >= DRAFTED_CELLS
    return analysis is not None and analysis.fit.n * analysis.fit.size >= DRAFTED_CELLS


def asking(key: str, unanswered: Unanswered) -> Section:
    """What a tab shows in place of results."""
    return Section(key, _(TABS[key].title), tuple(questions.blocks(unanswered.questions)))


def _before_a_model(subject: Subject) -> Iterator[Block]:
    yield Paragraph(_next_step(subject))
    yield from line_offer(subject)


def _next_step(subject: Subject) -> str:
    if not has_values(subject.project):
        return _("Type or paste your data into the table below, one row for each case.")
    if subject.model.spec.response is None:
        return _("Choose the response (Y) on the left: the variable to be explained or predicted.")
    if not subject.model.spec.predictors:
        return _("Now add predictors (X): double-click them in the list of variables, or add them all.")
    return _("The results appear here once the problem shown on the left is mended.")
