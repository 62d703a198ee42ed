"""How each of a model's variables is coded, in the form of a Chinese journal's 赋值表."""

from collections.abc import Iterator, Mapping

import numpy as np

from regdesk.analysis.descriptive.choices import MOST_LEVELS
from regdesk.analysis.design.building import Design
from regdesk.analysis.model_analysis import Analysis
from regdesk.data.dataset import number_text
from regdesk.data.identifiers import is_private
from regdesk.data.outcomes import codes_of
from regdesk.data.units import label_of, unit_of
from regdesk.document.table import Table, TableColumn
from regdesk.i18n import _, alternatives, listed, pgettext
from regdesk.project.outcomes import GROUPING, ROLES, Ordered
from regdesk.report import names, stats
from regdesk.report.terminology import order_of
from regdesk.report.words import as_given


def blocks(analysis: Analysis) -> Iterator[Table]:
    """Of the model's variables, or of all its candidates."""
    design = (
        analysis.selection.design if analysis.lists_candidates and analysis.selection else analysis.fit.design
    )
    timed, exposure = "status" in design.spec.roles, design.spec.exposure
    roles = {design.response.columns[0]: _("Time") if timed else _("Response")}
    roles |= {name: _(ROLES[role]) for name, role in design.spec.design_columns.items()}
    roles |= dict.fromkeys(exposure.columns if exposure else (), _("Exposure"))
    other = _("Candidate predictor") if analysis.selection else _("Covariate") if exposure else _("Predictor")
    roles |= {name: other for name in design.values if name not in roles}
    columns = [
        stats.VARIABLE(label_of(design.data[name]) for name in roles),
        TableColumn(_("Role"), [*roles.values()]),
        TableColumn(_("Coding"), [_coding(design, name) for name in roles]),
    ]
    yield Table(_("Variable coding"), tuple(columns))


def _coding(design: Design, name: str) -> str:
    column = design.data[name]
    if name == design.event_column:
        timed = "status" in design.spec.roles
        event = alternatives(design.outcome.events)
        others = [level for level in codes_of(column) if level not in design.outcome.events]
        words = column.event_names.get(design.outcome.events)
        if (others, event) == (["0"], "1"):
            happened = words or (_("event") if timed else _("Yes"))
            return _codes({_("censored") if timed else _("No"): 0, happened: 1})
        competing = design.competing_levels
        others = [level for level in others if level not in competing]
        rest = names.qualified(
            alternatives(others), _("censored") if timed and others != [_("censored")] else ""
        )
        rivals = {names.qualified(alternatives(competing), _("competing")): 2} if competing else {}
        return _codes(({rest: 0} if others else {}) | {names.qualified(event, words or ""): 1} | rivals)
    if name not in design.values and isinstance(design.outcome, Ordered):
        return order_of(design)
    if design.spec.design_columns.get(name) in GROUPING:
        return _("{count} different values").format(count=len(np.unique(column.factor.codes[design.rows])))
    if name not in design.values and "person_time" in design.family.settings:
        offset = name == design.spec.roles.get("person_time")
        return _("Its natural logarithm is the offset") if offset else _("Count")
    if name in design.coding.levels:
        return _indicators(design, name)
    if name in design.values and design.is_grouping(name):
        ends = np.unique(design.values[name]).tolist()
        plain = {code: said for code in "01" if (said := names.in_words(column, code)) != code}
        return (
            _codes({(plain | dict(column.labels)).get(number_text(end), as_given(end)): end for end in ends})
            if plain or column.labels
            else listed(map(as_given, ends))
        )
    return _measurement(design, name)


def _indicators(design: Design, name: str) -> str:
    coding = design.coding
    levels, reference = coding.levels[name], coding.references[name]
    others = [level for level in levels if level != reference]
    if len(levels) > MOST_LEVELS or is_private(design.data[name], design.data):
        return _("Indicator variables for {count} levels").format(count=len(levels))
    if any(each.levels == (reference,) and each.term.columns == (name,) for each in coding.regressors):
        return _("An indicator (1 or 0) for each of {levels}").format(levels=listed(levels))
    if len(levels) == 2:
        return _codes({reference: 0, others[0]: 1})
    return _("Indicator variables for {levels} (reference: {reference})").format(
        levels=listed(others), reference=reference
    )


def _measurement(design: Design, name: str) -> str:
    parts = design.coding.parts_of(name) or design.response.parts
    forms = {
        _("natural logarithm"): any(part.transform == "log" for part in parts),
        _("square root"): any(part.transform == "sqrt" for part in parts),
        _("restricted cubic spline"): any(part.knots for part in parts),
        _("polynomial of degree {degree}").format(degree=(degree := max(p.power for p in parts))): degree > 1,
    }
    plain = names.qualified(_("Continuous"), unit_of(design.data[name]))
    return pgettext("between short clauses", ", ").join(
        [plain, *(form for form, used in forms.items() if used)]
    )


def _codes(codes: Mapping[str, float]) -> str:
    pair = pgettext("a level and its code", "{level} = {code}")
    return pgettext("between short clauses", ", ").join(
        pair.format(level=level, code=as_given(code)) for level, code in codes.items()
    )
