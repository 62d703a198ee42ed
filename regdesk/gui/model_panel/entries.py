"""How a variable and a predictor are described in their lists."""

from collections.abc import Collection

from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.gui.model_panel.lists import Entry
from regdesk.gui.widgets.column_figures import formula_caption
from regdesk.i18n import _, listed
from regdesk.project.outcomes import ROLES
from regdesk.project.specification import Expectation, Model, ModelSpec
from regdesk.project.terms import Term


def variable_entries(data: Dataset, spec: ModelSpec, wanted: str) -> list[Entry]:
    """The columns whose name or description holds the `wanted` text, each with its role in the model."""
    roles = {name: "✓" for term in spec.predictors for name in term.columns}
    if data.counts:
        roles[data.counts.name] = _("counts")
    if spec.weights is not None:
        roles[spec.weights] = _("weights")
    roles |= {name: _(ROLES[role]).lower() for name, role in spec.design_columns.items()}
    if spec.response:
        roles[spec.response.columns[0]] = _("response")
    marks = {name: "•" for name, role in roles.items() if role != "✓"}
    marks |= dict.fromkeys(spec.outcome_columns, "Y")
    wanted = wanted.strip().casefold()
    return [
        Entry(
            Term.of(column.name),
            "term" if column.formula else column.kind,
            roles.get(column.name, ""),
            formula_caption(column) or column.kind.label,
            column.description,
            short_note=marks.get(column.name, ""),
        )
        for column in data.columns
        if wanted in column.name.casefold() or wanted in column.description.casefold()
    ]


def predictor_entries(data: Dataset, model: Model, dropped: Collection[Term]) -> list[Entry]:
    spec, queries = model.spec, model.queries
    forced, important = set(spec.selection.forced), set(queries.important)
    entries = []
    for term in spec.predictors:
        notes = [_("exposure")] if term == spec.exposure else [_("forced")] if term in forced else []
        if term in dropped:
            notes.append(_("dropped"))
        if str(term) in spec.starts:
            notes.append(_("starts late"))
        if term in important:
            notes.append(_("important"))
        if term in queries.expectations:
            notes.append(_expected(queries.expectations[term]))
        column = plain_column(data, term)
        if column is not None and column.kind is Kind.FACTOR and column.reference is not None:
            notes.append(_("ref. {level}").format(level=column.reference))
        entries.append(
            Entry(
                term,
                "term" if column is None or column.formula else column.kind,
                listed(notes) if notes else "",
                label=column.description if column else "",
                dropped=term in dropped,
            )
        )
    return entries


def plain_column(data: Dataset, term: Term) -> Column | None:
    """The column, if the term is nothing more."""
    return data.by_name.get(term.columns[0]) if term.is_plain else None


def _expected(expectation: Expectation) -> str:
    if expectation.is_sign:
        return _("expect +") if expectation.low == 0 else _("expect −")
    low, high = (
        f"{end:g}".replace("inf", "∞").replace("-", "−") for end in (expectation.low, expectation.high)
    )
    return _("expect {low} to {high}").format(low=low, high=high)
