"""The options that say how columns are to be understood: kinds, dates, gaps, labels and levels."""

import re
from argparse import Namespace
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import TypeVar

from regdesk.analysis.value_questions import declare_missing, declare_real
from regdesk.cli.pairs import pair, pairs
from regdesk.data.dataset import Blank, Column, DateOrder, Kind
from regdesk.data.detection_limits import Substitution
from regdesk.data.levels import find_level
from regdesk.errors import InputError
from regdesk.i18n import _, listed
from regdesk.project.edits import data_edits
from regdesk.project.edits.cleaning_edits import (
    Setting,
    set_below_limit,
    set_blanks,
    set_date_order,
    set_settings,
)
from regdesk.project.specification import Project

T = TypeVar("T")

_SETTINGS = {"label": Setting.LABEL, "unit": Setting.UNIT, "level_names": Setting.LEVEL_NAMES}


class ColumnOptions:
    """The options about columns, checked and ready to apply.

    `column` finds a column, typed or yet to be computed, by its name as given.
    """

    def __init__(self, given: Namespace, column: Callable[[str], str]) -> None:
        def choices(option: str, allowed: Mapping[str, T]) -> dict[str, T]:
            texts = pairs(getattr(given, option.replace("-", "_")), column)
            return {name: _choice(option, text, allowed) for name, text in texts.items()}

        self._kinds = dict.fromkeys(map(column, given.factor), Kind.FACTOR)
        self._kinds |= dict.fromkeys(map(column, given.numeric), Kind.NUMERIC)
        self._missing, self._real = (
            {pair(text, column) for text in texts} for texts in (given.missing, given.real)
        )
        for name, value in self._missing & self._real:
            message = _("{value} in {name} cannot be both missing and real. Give one answer.")
            raise InputError(message.format(name=name, value=value))
        self._dates = choices("date", {each.value: each for each in DateOrder})
        self._blanks = choices("blank", {each.value: each for each in Blank})
        self._limits = choices("below-limit", {**{each.value: each for each in Substitution}, "none": None})
        self._settings = {each: pairs(getattr(given, option), column) for option, each in _SETTINGS.items()}
        self._orders = pairs(given.order, column)

    def applied(self, project: Project, names: Collection[str]) -> Project:
        """The project with the options that concern the named columns."""

        def own(stated: Mapping[str, T]) -> Iterator[tuple[str, T]]:
            return ((name, value) for name, value in stated.items() if name in names)

        for name, kind in own(self._kinds):
            project = data_edits.set_kind(project, name, kind)
        for declare, values in ((declare_missing, self._missing), (declare_real, self._real)):
            for name, value in values:
                project = declare(project, name, [value]) if name in names else project
        for name, order in own(self._dates):
            project = set_date_order(project, name, order)
        for name, meaning in own(self._blanks):
            project = set_blanks(project, name, meaning)
        texts = {
            name: {each: of[name] for each, of in self._settings.items() if name in of} for name in names
        }
        project = set_settings(project, texts)
        for name, substitution in own(self._limits):
            project = set_below_limit(project, [name], substitution)
        for name, text in own(self._orders):
            project = data_edits.set_kind(project, name, Kind.FACTOR)
            project = data_edits.set_order(project, name, _levels(project.data[name], text))
        return project


def _choice(option: str, text: str, allowed: Mapping[str, T]) -> T:
    if (choice := text.strip().casefold()) not in allowed:
        message = _("{option} cannot be “{text}”. Choose from: {allowed}.")
        raise InputError(message.format(option=f"--{option}", text=choice, allowed=listed(allowed)))
    return allowed[choice]


def _levels(column: Column, text: str) -> list[str]:
    """Split at commas, except at those within a level's name."""
    pieces, levels = re.split("([,，])", text), []
    while pieces:
        ends = range(len(pieces), 0, -2)
        end = next((end for end in ends if find_level(column, "".join(pieces[:end]))), 1)
        levels.append("".join(pieces[:end]))
        del pieces[: end + 1]
    return levels
