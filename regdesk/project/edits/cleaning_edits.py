"""Edits of many cells or columns at once. Each returns the project itself when nothing changes."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from enum import Enum, auto

from regdesk.arrays import Indices
from regdesk.data import levels, searching
from regdesk.data.blanks import with_blanks
from regdesk.data.cells import parse_range
from regdesk.data.codebook import codes_text, names_text, parse_codes
from regdesk.data.computed import sources
from regdesk.data.dataset import Blank, Column, DateOrder, Kind
from regdesk.data.date_faults import with_date_order
from regdesk.data.detection_limits import Substitution
from regdesk.data.level_names import with_level_names
from regdesk.data.searching import Search
from regdesk.data.units import unit_of, with_label, with_unit
from regdesk.errors import InputError
from regdesk.i18n import _, listed
from regdesk.progress import Progress, unwatched
from regdesk.project.edits import data_edits, references
from regdesk.project.specification import Project

# Besides the kinds' own names: what SPSS calls them.
_KINDS = {
    Kind.NUMERIC: ("numeric", "scale", "数值", "数字", "标度"),
    Kind.FACTOR: ("categorical", "factor", "nominal", "ordinal", "string", "分类", "名义", "有序", "字符串"),
    Kind.DATE: ("date", "日期"),
}


class Setting(Enum):
    """What can be said of a column in one line of text."""

    NAME = auto()
    KIND = auto()
    LABEL = auto()
    UNIT = auto()
    LEVEL_NAMES = auto()
    MISSING_CODES = auto()

    def text(self, column: Column) -> str:
        match self:
            case Setting.NAME:
                return column.name
            case Setting.KIND:
                return column.kind.label
            case Setting.LABEL:
                return column.description
            case Setting.UNIT:
                return unit_of(column)
            case Setting.LEVEL_NAMES:
                return names_text(column.labels)
            case Setting.MISSING_CODES:
                return codes_text(column.missing_codes)


def set_settings(
    project: Project, texts: Mapping[str, Mapping[Setting, str]], progress: Progress = unwatched
) -> Project:
    """Change these settings of each named column: all of them, or none if one is refused."""
    old, edited = project.data, []
    for done, (name, settings) in enumerate(texts.items()):
        progress(done / len(texts))
        column = old[name]
        # The kind comes last, so that a stated one stands against what level names imply.
        for setting, edit in _EDITS.items():
            column = edit(column, settings[setting]) if setting in settings else column
        if column.formula and column.kind is not old[name].kind:
            data_edits.set_kind(project, name, column.kind)  # refuses a kind that the formula cannot give
        edited.append(column)
    relabelled = {column.name: column for column in edited if column.labels != old[column.name].labels}
    # Formulas follow one column at a time, and each column before those that it is computed from.
    named = references.named_by_formulas(project) & relabelled.keys()
    project = data_edits.with_columns(project, *(column for column in edited if column.name not in named))
    for name in sorted(
        relabelled, key=lambda name: -len(sources(old, [name])) if name in old.formulas else 0
    ):
        if name in named:
            project = data_edits.with_columns(project, relabelled[name])
        project = references.labels_changed(project, old[name], relabelled[name])
    names = {name: settings[Setting.NAME] for name, settings in texts.items() if Setting.NAME in settings}
    if len(names) == 1:
        return data_edits.rename_column(project, *names.popitem())
    positions = {at: names[name] for at, name in enumerate(old.by_name) if name in names}
    return data_edits.name_columns(project, positions) if positions else project


def set_below_limit(project: Project, names: Iterable[str], substitution: Substitution | None) -> Project:
    """Let cells such as <0.5 stand for numbers, or with None be strays again. The cells themselves stay.

    A column with so many of them that it was read as levels becomes numeric.
    """

    def edited(column: Column) -> Column:
        if substitution is not None:
            if column.formula or not takes_limits(column):
                message = _("{name} is not a column of measurements, so it has no values beyond a limit.")
                raise InputError(message.format(name=column.name))
            column = levels.with_kind(column, Kind.NUMERIC)
        return column if column.below_limit is substitution else replace(column, below_limit=substitution)

    return data_edits.with_columns(project, *(edited(project.data[name]) for name in names))


def set_date_order(project: Project, name: str, order: DateOrder | None) -> Project:
    """Say how a column's dates are written, which makes it a column of dates."""
    data_edits.require_typed([project.data[name]])
    return data_edits.with_columns(project, with_date_order(project.data[name], order))


def set_blanks(project: Project, name: str, meaning: Blank | None) -> Project:
    data_edits.require_typed([project.data[name]])
    return data_edits.with_columns(project, with_blanks(project.data[name], meaning))


def takes_limits(column: Column) -> bool:
    """Levels do unless there are bands among them, as in <45, 45-59 and ≥60."""
    if column.kind is Kind.FACTOR and column.limits:
        return not any(parse_range(text) for text in column.texts if text not in column.limits)
    return column.kind is Kind.NUMERIC


def replace_cells(
    project: Project, rows: Mapping[str, Indices], search: Search, new: str, progress: Progress = unwatched
) -> Project:
    """Replace the text in these rows of each named column, except those that are computed."""
    columns = dict(project.data.by_name)
    for done, name in enumerate(rows):
        progress(done / len(rows))
        if not columns[name].formula:
            columns[name] = searching.replaced(columns[name], rows[name], search, new)
    if tuple(columns.values()) == project.data.columns:
        return project
    return data_edits.with_edited_cells(project, replace(project.data, columns=tuple(columns.values())))


def _with_kind(column: Column, text: str) -> Column:
    word = text.strip().casefold()
    kind = next((kind for kind in Kind if word in (kind.label.casefold(), *_KINDS[kind])), None)
    if kind is None:
        message = _("“{text}” is no kind of column. Choose from: {kinds}.")
        raise InputError(message.format(text=text[:40], kinds=listed(kind.label for kind in Kind)))
    return levels.with_kind(column, kind)


_EDITS: Mapping[Setting, Callable[[Column, str], Column]] = {
    Setting.LABEL: with_label,
    Setting.UNIT: with_unit,
    Setting.MISSING_CODES: lambda column, text: levels.with_missing_codes(column, parse_codes(text)),
    Setting.LEVEL_NAMES: with_level_names,
    Setting.KIND: _with_kind,
}
