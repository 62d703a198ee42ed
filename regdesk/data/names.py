"""Finding a column by its name as someone typed it."""

import difflib
import unicodedata
from collections.abc import Collection

from regdesk.errors import InputError
from regdesk.i18n import _, listed


def find_column(text: str, names: Collection[str]) -> str:
    name = match_column(text, names)
    if name is None:
        raise no_such_column(text, names)
    return name


def match_column(text: str, names: Collection[str]) -> str | None:
    """The exact name, or the only one that differs just in letter case, spacing or character width."""
    if text in names:
        return text
    alike = [name for name in names if folded(name) == folded(text)]
    return alike[0] if len(alike) == 1 else None


def folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def no_such_column(text: str, names: Collection[str]) -> InputError:
    if close := difflib.get_close_matches(text, names, n=3):
        message = _("There is no column named “{name}”. Did you mean {names}?")
        return InputError(message.format(name=text, names=listed(close)))
    message = _("There is no column named “{name}”. The columns are: {names}.")
    return InputError(message.format(name=text, names=listed(names, most=20)))
