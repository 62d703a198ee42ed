"""Options of the form NAME=VALUE."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from regdesk.data.cells import parse_number
from regdesk.errors import InputError
from regdesk.i18n import _

Key = TypeVar("Key")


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
