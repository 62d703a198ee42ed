"""The menu of what stands for a value beyond a detection limit."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QMenu

from regdesk.data.dataset import Column
from regdesk.data.detection_limits import Substitution
from regdesk.gui.widgets.menu_items import add_check, add_remark, literal
from regdesk.i18n import _, listed


def fill_limit_menu(
    menu: QMenu, columns: Sequence[Column], substitute: Callable[[list[str], Substitution | None], None]
) -> None:
    """List the substitutions. `substitute` is given the columns' names and the choice."""
    names = [column.name for column in columns]
    add_remark(menu, literal(listed(names, most=3)))
    for choice, text in (
        (Substitution.HALF, _("&Half the limit (<0.5 is 0.25, >100 is 100)")),
        (Substitution.LIMIT, _("The &limit (<0.5 is 0.5, >100 is 100)")),
        (None, _("Leave as &text")),
    ):
        chosen = all(column.below_limit is choice for column in columns)
        add_check(menu, text, chosen, partial(substitute, names, choice))
