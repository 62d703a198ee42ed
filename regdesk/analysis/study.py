"""The analyses of all of a project's models."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from regdesk.analysis.comparison import Comparison, compare
from regdesk.analysis.descriptive.choices import Cases, cases_of, first_intervals
from regdesk.analysis.descriptive.tables import Across, ByGroup, across, by_group, by_set
from regdesk.analysis.design.rows import RowUse
from regdesk.analysis.effects.trend import Trend, trend
from regdesk.analysis.imputation.fitting import impute_ahead
from regdesk.analysis.model_analysis import Analysis, analyse
from regdesk.analysis.prediction.bootstrap import optimism_key, validate
from regdesk.analysis.questions import require_answers
from regdesk.analysis.selection import COMPARED, Selection, select, selection_key
from regdesk.analysis.stability import assess
from regdesk.caching import cached_method, cached_property
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.edits.model_edits import adopt, set_method
from regdesk.project.reports import ReportSpec
from regdesk.project.specification import Method, Model, Project
from regdesk.project.terms import columns_of
from regdesk.questions import Unanswered
from regdesk.records.performance import Optimism
from regdesk.records.selection import Stability, Underway


@dataclass(frozen=True, eq=False)
class Study:
    """By id, the analysis of each model that has a response, or why it has none."""

    project: Project
    outcomes: Mapping[int, Analysis | InputError]
    # The models that are on fewer cases than they could use, so as to stand beside others.
    narrowed: frozenset[int] = frozenset()

    def analysis(self, model: Model) -> Analysis:
        """With several models, a problem is raised under the name of its own."""
        outcome = self.outcomes[model.id]
        if not isinstance(outcome, InputError):
            return outcome
        if len(self.project.models) == 1 or isinstance(outcome, Unanswered):
            raise outcome
        message = _("{name}: {text}").format(name=self.project.name_of(model), text=outcome)
        raise InputError(message, field="models")

    def comparison(self, model: Model) -> Comparison | None:
        """Of the models of this one's response, if there are others."""
        peers = tuple(peer.id for peer in self.project.peers(model))
        return self._comparison(peers) if len(peers) > 1 else None

    @cached_property
    def on_shared_rows(self) -> "Study":
        """With each model that is reported in full, and those beside it, on the cases that they all have."""
        outcomes = dict(self.outcomes)
        for model in self.project.detailed_models:
            with suppress(InputError):
                if comparison := self.comparison(model):
                    use = _shared_use(comparison)
                    for analysis, fit in zip(comparison.analyses, comparison.fits, strict=True):
                        if fit is not analysis.fit:
                            outcomes[analysis.model.id] = replace(analysis, use=use, fit=fit)
        narrowed = frozenset(key for key in outcomes if outcomes[key] is not self.outcomes[key])
        return replace(self, outcomes=outcomes, narrowed=narrowed) if narrowed else self

    @cached_property
    def cases(self) -> Cases:
        """Those that Table 1 describes."""
        return self.cases_of(self.project.described_model)

    def cases_of(self, model: Model | None) -> Cases:
        cases = cases_of(self.project, model)
        if not (cases.model and cases.use):
            return cases
        use = self.analysis(cases.model).use
        if not cases.of_model:
            return replace(cases, use=use)
        firsts = first_intervals(self.project, cases.model, use.rows)
        return replace(cases, rows=use.rows, use=use, first_intervals=firsts)

    @cached_property
    def baseline(self) -> ByGroup:
        return by_group(self.project, self.cases)

    @cached_property
    def by_set(self) -> ByGroup | None:
        model = self.cases.model
        return by_set(self.project, self.cases, self.analysis(model).terms) if model else None

    def univariable(self, model: Model) -> Across | None:
        """Of the response that the user chose, or else that of a linear model of several variables."""
        return self._univariable(model.id)

    def trends(self, model: Model, name: str) -> dict[str, Trend]:
        """By heading: in each compared model that has the variable, or else unadjusted and adjusted."""
        if comparison := self.comparison(model):
            models = zip(comparison.analyses, comparison.fits, strict=True)
            return {
                self.project.name_of(each.model): each.effects.trend(name)
                if fit is each.fit
                else trend(fit, model.queries, name)
                for each, fit in models
                if name in columns_of(fit.terms)
            }
        effects = self.analysis(model).for_conclusions(name).effects
        adjusted, own = effects.trend(name), [term for term in effects.fit.terms if name in term.columns]
        if len(own) == len(effects.fit.terms):
            return {"": adjusted}
        return {
            _("Unadjusted"): trend(effects.fit.refit(own, effects.fit.design.rows), model.queries, name),
            _("Adjusted"): adjusted,
        }

    def require_reportable(self) -> None:
        """A report has the detailed models, each with those that it is compared with, or else the data."""
        if not self.project.detailed_models and not has_values(self.project):
            raise InputError(_("There are no data to report yet."))
        for model in self.project.detailed_models:
            for peer in self.project.peers(model):
                self.analysis(peer)

    def with_report(self, report: ReportSpec) -> "Study":
        return replace(self, project=replace(self.project, report=report))

    @cached_method
    def _univariable(self, model_id: int) -> Across | None:
        project, model = self.project, self.project.model(model_id)
        if response := project.table.response:
            return across(project, self.cases, response) if model == project.described_model else None
        design = self.analysis(model).fit.design
        if (
            not design.family.least_squares
            or model.spec.cluster
            or len(columns_of(model.spec.predictors)) < 2
        ):
            return None
        return across(project, self.cases_of(model), design.response_column.name, model)

    @cached_method
    def _comparison(self, ids: tuple[int, ...]) -> Comparison:
        return compare([self.analysis(self.project.model(model_id)) for model_id in ids])


def _shared_use(comparison: Comparison) -> RowUse:
    """The models have the same rules, so their rows differ only by the columns that each needed."""
    uses, rows = [each.use for each in comparison.analyses], comparison.rows
    gaps = {name: count for use in uses for name, count in use.gaps.items()}
    data, inclusion = comparison.fits[0].observed_data, uses[0].inclusion
    incomplete = inclusion.count(np.logical_or.reduce([data[name].missing for name in gaps]))
    return replace(
        uses[0],
        columns=tuple(dict.fromkeys(name for use in uses for name in use.columns)),
        rows=rows,
        incomplete=incomplete,
        gaps=gaps,
        weightless=inclusion.count() - incomplete - len(rows),
    )


def has_values(project: Project) -> bool:
    return not all(column.missing.all() for column in project.data.columns)


def _last(steps: Iterator[Any]) -> Any:
    return deque(steps, maxlen=1)[0]


@dataclass(frozen=True)
class Runner:
    """How the long computations are seen through. With no `resample`, stability is not assessed."""

    select: Callable[[Iterator[Selection]], Selection] = _last
    resample: Callable[[Iterator[float | Stability]], Stability | None] | None = None
    validate: Callable[[Iterator[float | Optimism]], Optimism | None] = _last
    impute: Callable[[Iterator[float]], object] = list
    watch: Callable[[int | Underway], None] | None = None

    def study(self, project: Project) -> Study:
        """Every question is asked before any model is fitted."""
        require_answers(project, project.used_columns, (model.spec for model in project.models))
        return Study(project, {m.id: self._outcome(project, m) for m in project.models if m.spec.response})

    def by_method(self, analysis: Analysis) -> Iterator[tuple[Method, Analysis | InputError]]:
        """What each method of a comparison gives by itself."""
        selection = analysis.selection
        assert selection
        for method in COMPARED:
            if refusal := selection.refused.get(method):
                yield method, refusal
                continue
            model, alone = adopt(set_method(analysis.model, method), None), selection.as_method(method)
            known = method is selection.method or not analysis.stability
            stability = analysis.stability if known else self._assess(model, alone)
            yield method, self._validated(analyse(analysis.project, model, alone, stability))

    def _outcome(self, project: Project, model: Model) -> Analysis | InputError:
        try:
            self.impute(impute_ahead(project, model.spec))
            selection = (
                self.select(select(project, model.spec, self.watch))
                if selection_key(project, model.spec)
                else None
            )
            analysis = analyse(project, model, selection)
            if selection:
                analysis = replace(analysis, stability=self._assess(model, selection))
            return self._validated(analysis)
        except InputError as error:
            return error

    def _validated(self, analysis: Analysis) -> Analysis:
        if optimism_key(analysis) is None:
            return analysis
        return replace(analysis, optimism=self.validate(validate(analysis)))

    def _assess(self, model: Model, selection: Selection) -> Stability | None:
        return self.resample(assess(model, selection)) if self.resample else None
