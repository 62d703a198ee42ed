"""Variables, levels and terms as a paper prints them: by label, with units, and in no program's notation."""

from regdesk.analysis.design.building import Design
from regdesk.data.dataset import Column, Dataset, number_text
from regdesk.data.units import label_of, unit_of
from regdesk.i18n import _, pgettext
from regdesk.project.terms import CONSTANT, Part, Term
from regdesk.report.words import as_given

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def variable(column: Column) -> str:
    """Such as Weight (kg)."""
    return qualified(label_of(column), unit_of(column))


def qualified(name: str, remark: str) -> str:
    return (
        pgettext("a name and its unit", "{name} ({remark})").format(name=name, remark=remark)
        if remark
        else name
    )


def term_name(data: Dataset, term: Term) -> str:
    """Such as age², ln(dose) or age × sex. Only a plain column has its unit."""
    if term == CONSTANT:
        return _("Constant")
    if term.is_plain:
        return variable(data[term.columns[0]])
    return " × ".join(_part_name(data, part) for part in term.parts)


def outcome(design: Design) -> str:
    """What the model explains: the response, or what the event is called."""
    found = design.outcome
    return label_of(design.data[found.event_column or design.response.columns[0]])


def level_name(design: Design, name: str, value: float) -> str:
    """Of a position among a factor's levels, or of a number."""
    if levels := design.coding.levels.get(name):
        return levels[int(value)]
    return design.data[name].labels.get(number_text(value), short(value))


def measured(column: Column, value: float) -> str:
    """Such as 10 kg."""
    return with_unit(short(value), unit_of(column))


def with_unit(number: str, unit: str) -> str:
    tight = not unit or unit[0] in "%‰°/" or "\u4e00" <= unit[0] <= "\u9fff"
    return number + unit if tight else f"{number}\u00a0{unit}"


def short(value: float) -> str:
    """To four significant digits, but with all its whole ones."""
    return as_given(float(f"{value:.4g}") if abs(value) < 1e4 else round(value))


def _part_name(data: Dataset, part: Part) -> str:
    name = label_of(data[part.column])
    if part.transform:
        name = f"ln({name})" if part.transform == "log" else f"√({name})"
    if part.knots:
        return qualified(name, pgettext("a term", "spline"))
    if part.power == 1:
        return name
    return (name if part.transform or name.isalnum() else f"({name})") + str(part.power).translate(_RAISED)
