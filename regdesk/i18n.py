"""Translation. Messages are whole sentences with named placeholders: `_("Row {row}").format(row=3)`."""

import gettext
import locale
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from regdesk.resources import RESOURCES

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}
DOMAIN = "regdesk"
CATALOGUES = RESOURCES / "translations"

_default = "en"
_override: ContextVar[str | None] = ContextVar("language", default=None)


def set_language(code: str) -> None:
    """Choose the language of the whole program."""
    global _default
    _default = code


def current_language() -> str:
    return _override.get() or _default


def first_known(locales: Iterable[str]) -> str:
    """The first of our languages among locales such as zh-Hans-CN or en_GB.UTF-8, or else English."""
    ours = {code[:2]: code for code in LANGUAGES}
    return next((ours[tag[:2]] for tag in locales if tag[:2] in ours), "en")


def system_locales() -> list[str]:
    """What a terminal's user prefers, found without loading Qt."""
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if value := os.environ.get(name):
            return value.split(":")
    if sys.platform == "win32":
        from ctypes import windll

        return [locale.windows_locale.get(windll.kernel32.GetUserDefaultUILanguage(), "")]
    return []


@contextmanager
def language(code: str | None) -> Iterator[None]:
    """Speak another language in this thread only, as a report may. None keeps the program's."""
    token = _override.set(code)
    try:
        yield
    finally:
        _override.reset(token)


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    return gettext.translation(DOMAIN, CATALOGUES, [code], fallback=True)


def _(message: str) -> str:
    return _catalogue(current_language()).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue(current_language()).ngettext(singular, plural, count)


def pgettext(context: str, message: str) -> str:
    """Translate a short word that means different things in different places."""
    return _catalogue(current_language()).pgettext(context, message)


def N_(message: str) -> str:
    """Mark a message in a constant for extraction; pass it through `_` when it is shown."""
    return message


def listed(items: Iterable[object], most: int = 0) -> str:
    """Join items with the language's list separator; past `most`, count the rest."""
    words = [str(item) for item in items]
    separator = pgettext("list separator", ", ")
    if most and len(words) > most:
        return _("{items} and {count} more").format(
            items=separator.join(words[:most]), count=len(words) - most
        )
    return separator.join(words)


def alternatives(items: Sequence[str]) -> str:
    """Such as "relapse, progression or death"."""
    if len(items) < 2:
        return "".join(items)
    return _("{items} or {last}").format(items=listed(items[:-1]), last=items[-1])
