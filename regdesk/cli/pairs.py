"""Options of the form NAME=VALUE."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from regdesk.data.cells import parse_number
from regdesk.errors import InputError
from regdesk.i18n import _

Key = TypeVar("Key")

# So much of a long option is quoted in a message.
QUOTED = 80


def pairs(texts: Iterable[str], key: Callable[[str], Key]) -> dict[Key, str]:
    found: dict[Key, str] = {}
    for name, value in (pair(text, key) for text in texts):
        if found.setdefault(name, value) != value:
            message = _("{name} is given two values, {first} and {second}. Give one.")
            raise InputError(message.format(name=name, first=found[name], second=value))
    return found


def pair(text: str, key: Callable[[str], Key]) -> tuple[Key, str]:
    """Split NAME=VALUE. Either side may hold an equals sign, so each one is tried."""
    failure = InputError(_("“{text}” must have the form NAME=VALUE.").format(text=text))
    for at in reversed([i for i, character in enumerate(text) if character == "="]):
        try:
            return key(text[:at]), text[at + 1 :]
        except InputError as error:
            failure = error
    raise failure


def number(text: str) -> float:
    if (value := parse_number(text)) is None:
        raise InputError(_("“{text}” is not a number.").format(text=text))
    return value


@contextmanager
def quoting(option: str, text: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        shown = text if len(text) <= QUOTED else text[:QUOTED] + "…"
        raise InputError(_("{name}: {text}").format(name=f'{option} "{shown}"', text=error)) from None
