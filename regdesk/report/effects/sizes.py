"""Each variable's effect in a size that means something, and within each group that it interacts with."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from regdesk.analysis.effects import contrasts
from regdesk.analysis.models.interface import FittedModel
from regdesk.data.units import label_of
from regdesk.document.table import Table, TableColumn
from regdesk.document.text import Text
from regdesk.i18n import _
from regdesk.project.specification import Queries
from regdesk.project.terms import columns_of
from regdesk.records.inference import Estimate
from regdesk.report import names, stats
from regdesk.report.effects.measure import P_INTERACTION, Measure, setting_name, step_name
from regdesk.report.words import sentences

MOST_ROWS = 300


@dataclass(frozen=True)
class _Row:
    label: str
    compared: str = ""
    estimate: Estimate | None = None
    interaction: float | None = None
    indented: bool = False


def beyond_coefficients(fit: FittedModel) -> list[str]:
    """The variables whose effects cannot be read from their coefficients."""
    hidden = columns_of(term for term in fit.terms if not term.is_plain)
    return [name for name in in_order(fit) if name in hidden]


def table(
    fit: FittedModel, queries: Queries, shown: Sequence[str], measure: Measure, notes: tuple[Text, ...]
) -> Iterator[Table]:
    rows = list(islice((row for name in shown for row in _rows(fit, queries, name)), MOST_ROWS + 1))
    if not rows:
        return
    cut = _("Only the first {most} rows are shown.").format(most=MOST_ROWS) if len(rows) > MOST_ROWS else ""
    rows = rows[:MOST_ROWS]
    interactions = [row.interaction for row in rows]
    columns = [
        stats.VARIABLE(row.label for row in rows),
        TableColumn(_("Comparison"), [row.compared for row in rows]),
        *measure.columns([row.estimate for row in rows]),
    ]
    if crossed := any(p is not None for p in interactions):
        columns.append(P_INTERACTION(interactions))
    note = sentences(
        measure.meaning,
        _("Each is adjusted for the other variables.") if len(fit.term_groups) > 1 else "",
        _("A variable in an interaction has an effect in each group, or at each quartile, of the other.")
        if crossed
        else "",
        cut,
    )
    yield Table(
        _("Estimated associations with {outcome}").format(outcome=names.outcome(fit.design)),
        tuple(columns),
        (note, *notes),
        indented=frozenset(i for i, row in enumerate(rows) if row.indented),
    )


def of_spline(
    fit: FittedModel, queries: Queries, name: str, measure: Measure, notes: tuple[Text, ...]
) -> Iterator[Table]:
    title = _("Association of {name} with {response}, read from its spline").format(
        name=names.noun(fit.design.data[name]), response=names.outcome(fit.design)
    )
    return (replace(each, title=title) for each in table(fit, queries, [name], measure, notes))


def in_order(fit: FittedModel) -> tuple[str, ...]:
    """The model's variables, the exposure first."""
    fitted = columns_of(fit.terms)
    return tuple(
        dict.fromkeys((*(n for n in columns_of(filter(None, [fit.spec.exposure])) if n in fitted), *fitted))
    )


def _rows(fit: FittedModel, queries: Queries, name: str) -> Iterator[_Row]:
    design, label, last = fit.design, label_of(fit.design.data[name]), None
    if contrasts.modifiers(design, name):
        yield _Row(label, interaction=contrasts.interaction_test(fit, name).p)
    for effect in contrasts.effects(fit, queries, name):
        heading = "" if effect.at == last else setting_name(design, effect.at) or label
        yield _Row(heading, step_name(design, effect.step), effect.estimate, indented=bool(effect.at))
        last = effect.at
