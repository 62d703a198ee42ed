"""Several things in a sentence."""

from collections.abc import Sequence
from enum import Enum, auto

from regdesk.data.dataset import Dataset
from regdesk.document.text import Text, joined, rich
from regdesk.i18n import _, pgettext
from regdesk.report import names


class Items(Enum):
    """Chinese joins each of these in its own way."""

    NAMES = auto()
    ALTERNATIVES = auto()
    CLAUSES = auto()
    STATEMENTS = auto()


def enumeration(items: Sequence[Text], kind: Items = Items.NAMES) -> Text:
    """Such as "a, b and c"."""
    comma, message = {
        Items.NAMES: (pgettext("list separator", ", "), _("{first} and {last}")),
        Items.ALTERNATIVES: (pgettext("list separator", ", "), _("{first} or {last}")),
        Items.CLAUSES: (
            pgettext("between short clauses", ", "),
            pgettext("two clauses", "{first} and {last}"),
        ),
        Items.STATEMENTS: (
            pgettext("between statements", ", "),
            pgettext("two statements", "{first} and {last}"),
        ),
    }[kind]
    return rich(message, first=joined(items[:-1], comma), last=items[-1]) if items[1:] else joined(items)


def nouns(data: Dataset, columns: Sequence[str], most: int = 30, first: Sequence[str] = ()) -> Text:
    """The columns' nouns, after any words that come `first`."""
    return some_of([*first, *(names.noun(data[name]) for name in columns)], most + len(first))


def some_of(items: Sequence[Text], most: int = 30) -> Text:
    """Past `most`, the rest are counted."""
    rest = [_("{count} others").format(count=len(items) - most)] if len(items) > most else []
    return enumeration([*items[:most], *rest])
