"""What the models and tables lose with a column."""

from collections.abc import Collection, Iterable, Iterator

from regdesk.data.computed import dependents
from regdesk.data.formulas.syntax import columns_in
from regdesk.i18n import N_, _, listed
from regdesk.project.specification import Project
from regdesk.project.terms import Term, columns_of

_MOST_LISTED = 8


def losses_without(project: Project, names: Collection[str]) -> list[str]:
    """A sentence for each thing that needs these columns, on what losing them would do to it."""
    losses = [
        _(message).format(names=listed(lost, _MOST_LISTED))
        for message, used in _roles(project)
        if (lost := [name for name in dict.fromkeys(used) if name in names])
    ]
    specs = [model.spec for model in project.models]
    if any(name in names for spec in specs for name in columns_of(spec.adopted or ())):
        losses.append(_("The model that you chose from the selection gives way to the selection’s own."))
    gapped = (name for name in project.used_columns if name in names and project.data[name].missing.any())
    if gaps := listed(gapped, _MOST_LISTED):
        losses.append(_("Rows that were left out for gaps in {names} may be used again.").format(names=gaps))
    if computed := dependents(project.data, names):
        message = _("These variables will keep their values but lose their formulas: {names}.")
        losses.append(message.format(names=listed(computed, _MOST_LISTED)))
    if dropped := [rule for rule in project.conditions if not set(columns_in(rule)).isdisjoint(names)]:
        message = _("These rules will be dropped, and the rows that they left out will return: {rules}.")
        losses.append(message.format(rules=listed(dropped, _MOST_LISTED)))
    return losses


def _roles(project: Project) -> Iterator[tuple[str, Iterable[str | None]]]:
    """Each role's message, with the columns that have it in any model."""

    def columns(terms: Iterable[Term | None]) -> Iterable[str]:
        return columns_of(filter(None, terms))

    specs, table = [model.spec for model in project.models], project.table
    yield N_("Without {names}, the model has no response."), columns(spec.response for spec in specs)
    yield N_("Without {names}, the Cox model has no status."), (spec.roles.get("status") for spec in specs)
    yield (
        N_("Without {names}, the counts are no longer set against person-time, and every ratio will change."),
        (spec.roles.get("person_time") for spec in specs),
    )
    yield (
        N_("Without {names}, the model no longer follows the study's design, and its results will change."),
        (
            name
            for spec in specs
            for name, role in spec.design_columns.items()
            if role not in ("status", "person_time")
        ),
    )
    yield N_("The ROC curves need {names}."), project.markers.spec.columns if project.markers else ()
    yield N_("The survival curves need {names}."), project.curves.spec.columns if project.curves else ()
    yield (
        N_("Without {names}, the study has no exposure: its effect, subgroups and conclusions go."),
        columns(spec.exposure for spec in specs),
    )
    yield (
        N_("These variables will leave the model, which changes the other estimates: {names}."),
        columns(term for spec in specs for term in spec.predictors),
    )
    yield (
        N_(
            "Without {names}, the rows of one subject count as independent. Standard errors, confidence"
            " intervals and P values will change."
        ),
        (spec.cluster for spec in specs),
    )
    yield (
        N_("Without {names}, all rows weigh the same. The estimates and their standard errors will change."),
        (spec.weights for spec in specs),
    )
    yield (
        N_("Without {names}, each row will count as one case."),
        (column.name for column in project.data.columns if column.counts),
    )
    yield (
        N_("The subgroups by {names} will be dropped."),
        (name for model in project.models for name in model.queries.subgroups),
    )
    yield N_("Table 1 will no longer be grouped by {names}."), [table.by]
    yield N_("These variables will leave Table 1: {names}."), (table.response, *table.variables)
