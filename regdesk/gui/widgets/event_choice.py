"""The choice of the level that is the event."""

from regdesk.data.dataset import Column
from regdesk.data.outcomes import codes_of, plain_event
from regdesk.gui.widgets.controls import Choice
from regdesk.i18n import _, alternatives


class EventChoice(Choice):
    """A box of a column's levels. Its value is a tuple of them, empty until one is chosen."""

    def offer_levels(self, column: Column | None, events: tuple[str, ...], *, is_status: bool) -> None:
        """List the column's levels, and show the `events`, or else the one that the column makes plain."""
        plain = plain_event(column, is_status) if column else None
        events = events or ((plain,) if plain else ())
        offers = {(level,): level for level in (codes_of(column) if column else ())}
        self.offer({events: alternatives(events) or _("Choose…")} | offers)
        self.display(events)
