"""Questions about the design: frequencies, stacks, entry times, later predictors, and dependence."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from regdesk.analysis.design.clusters import repeated_id
from regdesk.analysis.design.rows import response_of
from regdesk.analysis.outcome_questions import answer, outcome_answer
from regdesk.data import designs, stacks
from regdesk.data.dataset import Column, Kind
from regdesk.data.edits import unique_name
from regdesk.data.formulas.syntax import name_literal
from regdesk.i18n import _
from regdesk.project.edits.cluster_edits import set_cluster
from regdesk.project.edits.formula_edits import add_variable, set_counts
from regdesk.project.edits.model_edits import of_spec, set_outcome, set_response, without_columns
from regdesk.project.outcomes import Binary, Matched, Survival
from regdesk.project.specification import Model, ModelSpec, Project
from regdesk.project.terms import Term, columns_of
from regdesk.project.usable import AfterBaseline, after_baseline, suspected_sets
from regdesk.questions import Answer, Question


def frequency(project: Project, columns: Collection[str]) -> Iterator[Question]:
    """Ask whether a column that nothing uses counts the cases."""
    if project.no_counts:
        return
    data, table = project.data, project.table
    used = {*columns, *project.used_columns, *table.variables, table.response}
    unused = (c.name for c in data.columns if c.name not in used and designs.is_frequency(c, data))
    for name in islice(unused, 1):
        message = _("“{name}” looks like a frequency: does each row stand for that many cases?")
        answers = (
            Answer(_("Yes, count the cases"), partial(set_counts, name=name), ("--counts", name)),
            Answer(_("No, one case a row"), partial(set_counts, name=None), ("--no-counts",)),
        )
        yield Question(message.format(name=name), answers)


def stacked_imputations(project: Project) -> Iterator[Question]:
    if project.imputed or project.no_imputed:
        return
    found = (column.name for column in project.data.columns if stacks.is_numbering(column))
    for name in islice(found, 1):
        message = _(
            "“{name}” looks like the number of an imputation: are these stacked copies of the same cases?"
        )
        answers = (
            Answer(_("Yes, pool the imputations"), partial(replace, imputed=name), ("--imputed", name)),
            Answer(_("No, one case a row"), partial(replace, no_imputed=True), ("--no-imputed",)),
        )
        yield Question(message.format(name=name), answers)


def entry(project: Project, spec: ModelSpec) -> Iterator[Question]:
    outcome = spec.outcome_in(project.data)
    if not isinstance(outcome, Survival) or outcome.entry or outcome.no_entry:
        return
    time = _response(project, spec)
    found = (c.name for c in designs.entry_columns(time, project.data) if c.name not in spec.design_columns)
    for name in islice(found, 1):
        message = _("“{name}” looks like an entry time: is each row at risk only from “{name}” to “{time}”?")
        answers = (
            outcome_answer(
                project, spec, _("Yes, it is the entry time"), replace(outcome, entry=name), "--entry", name
            ),
            outcome_answer(
                project, spec, _("No, at risk from time 0"), replace(outcome, no_entry=True), "--no-entry"
            ),
        )
        yield Question(message.format(name=name, time=time.name), answers)


def starting_predictors(project: Project, spec: ModelSpec) -> Iterator[Question]:
    """Ask whether a yes/no predictor began during follow-up.

    Counting one as present from the start would give it the time before that, in which nobody can fail.
    """
    data, outcome = project.data, spec.outcome_in(project.data)
    if not isinstance(outcome, Survival):
        return
    time, settled = _response(project, spec), (*spec.baseline, *spec.starts)
    for name in (name for name in columns_of(spec.predictors) if name in data and name not in settled):
        found = sorted(designs.start_columns(data[name], time, data), key=lambda c: c.kind is Kind.DATE)
        # With entry times, a subject's rows may be split already.
        if not found or (
            outcome.entry and repeated_id(project, replace(spec, outcome=replace(outcome, entry=None)))
        ):
            continue
        start = found[0]
        message = _("“{start}” is filled only where “{name}” is yes: did that begin then, during follow-up?")
        starts = (
            _starts_on_date(project, spec, name, start)
            if start.kind is Kind.DATE
            else _starts(project, spec, name, start.name)
        )
        if starts is None:
            message += " " + _("If so, work out the time until then as a new variable first.")
        answers = starts or _leave_out(project, spec, name), _at_baseline(project, spec, name)
        yield Question(message.format(start=start.name, name=name), answers)


def _starts(project: Project, spec: ModelSpec, name: str, time: str) -> Answer:
    outcome = spec.outcome_in(project.data)
    assert isinstance(outcome, Survival)
    label = _("It starts at “{time}”").format(time=time)
    outcome = replace(outcome, starts=(*outcome.starts, (name, time)))
    return outcome_answer(project, spec, label, outcome, "--starts", f"{name}={time}")


def _starts_on_date(project: Project, spec: ModelSpec, name: str, date: Column) -> Answer | None:
    """The answer that adds a variable for the time until that date, if follow-up's start is known."""
    if (origin := designs.origin_of(_response(project, spec), project.data)) is None:
        return None
    time = unique_name(_("Time to {name}").format(name=name), project.data.by_name)
    first_date, function = origin
    formula = f"{function}({name_literal(first_date)}, {name_literal(date.name)})"
    starts = _starts(project, spec, name, time)
    return Answer(
        _("It starts at “{time}”").format(time=date.name),
        lambda project: starts.edit(add_variable(project, time, formula)),
        ("--compute", f"{name_literal(time)} = {formula}", *starts.arguments),
    )


def later_predictors(project: Project, spec: ModelSpec) -> Iterator[Question]:
    for name, sign in after_baseline(project.data, spec, columns_of(spec.predictors)).items():
        answers = _leave_out(project, spec, name), *_as_follow_up(project, spec, name, sign)
        text = _sign_of_follow_up(name, sign).format(name=name, time=sign.time)
        yield Question(text, (*answers, _at_baseline(project, spec, name)))


def _sign_of_follow_up(name: str, sign: AfterBaseline) -> str:
    if sign.time == name:
        return _(
            "“{name}” looks like a follow-up time, which cannot predict the outcome: should it be left out?"
        )
    if sign.time:
        return _("“{name}” looks like another endpoint, whose time is “{time}”: should it be left out?")
    if sign.events_lost:
        return _(
            "“{name}” is missing for nearly all who had the event, so it would remove them: should it be"
            " left out?"
        )
    return _(
        "“{name}” is missing for nearly all who had no event, so it would remove them: should it be left out?"
    )


def _as_follow_up(project: Project, spec: ModelSpec, name: str, sign: AfterBaseline) -> Iterator[Answer]:
    """The model in which the column would be right."""
    outcome, response = spec.outcome_in(project.data), _response(project, spec)
    if isinstance(outcome, Binary) and designs.is_follow_up(project.data[name], response):

        def as_time(model: Model) -> Model:
            return set_outcome(set_response(model, Term.of(name)), Survival(response.name, outcome.events))

        label = _("Cox, with “{name}” as the time").format(name=name)
        yield answer(project, spec, label, as_time, "-y", name, "--status", response.name)
    elif sign.time and sign.time != name and isinstance(outcome, Survival):
        earlier = (project.data[sign.time].values < response.values).mean() > 1 - designs.ALL_BUT_MISTAKES
        if earlier:
            yield _starts(project, spec, name, sign.time)


def _leave_out(project: Project, spec: ModelSpec, name: str) -> Answer:
    def without(model: Model) -> Model:
        asked = model.queries
        along = None if asked.along == name else asked.along
        queries = replace(asked, along=along, subgroups=tuple(by for by in asked.subgroups if by != name))
        return without_columns(replace(model, queries=queries), [name])

    return answer(project, spec, _("Leave it out"), without)


def _at_baseline(project: Project, spec: ModelSpec, name: str) -> Answer:
    edit = of_spec(lambda spec: replace(spec, baseline=(*spec.baseline, name)))
    return answer(project, spec, _("It was known at baseline"), edit, "--baseline", name)


def dependence(project: Project, spec: ModelSpec) -> Iterator[Question]:
    """Matched sets, or else repeated measures. An entry time may explain why an ID repeats."""
    if spec.predictors and not (spec.cluster or spec.independent or any(entry(project, spec))):
        yield from islice(chain(_matching(project, spec), _repeated_measures(project, spec)), 1)


def _matching(project: Project, spec: ModelSpec) -> Iterator[Question]:
    if (name := suspected_sets(project.data, spec)) is not None:
        message = _(
            "“{name}” divides the rows into small sets, each with both outcomes: are those matched sets?"
        )
        matched = Matched(name, spec.outcome_in(project.data).events)
        independent = of_spec(lambda spec: replace(spec, independent=True))
        answers = (
            outcome_answer(project, spec, _("Yes, matched sets"), matched, "--matched", name),
            answer(project, spec, _("No, independent rows"), independent, "--independent"),
        )
        yield Question(message.format(name=name), answers)


def _repeated_measures(project: Project, spec: ModelSpec) -> Iterator[Question]:
    if (found := repeated_id(project, spec)) is None:
        return
    name = found.name

    def settle(project: Project, cluster: str | None) -> Project:
        for model in project.models:
            unsettled = model.spec.predictors and not (model.spec.cluster or model.spec.independent)
            if unsettled and (own := repeated_id(project, model.spec)) and own.name == name:
                project = set_cluster(project, model.id, cluster)
        return project

    message = _(
        "{name} has only {count:,} different values in {rows:,} rows: are the rows with one {name} repeated"
        " measures of one subject?"
    )
    answers = (
        Answer(_("Yes, one subject"), partial(settle, cluster=name), ("--cluster", name)),
        Answer(_("No, independent rows"), partial(settle, cluster=None), ("--independent",)),
    )
    yield Question(message.format(name=name, count=found.subjects, rows=found.rows), answers)


def _response(project: Project, spec: ModelSpec) -> Column:
    return project.data[response_of(spec).columns[0]]
