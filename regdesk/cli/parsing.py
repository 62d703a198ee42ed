"""argparse in the user's language, with its errors as InputError."""

import argparse
import gettext
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn

from regdesk import i18n
from regdesk.cli.output import write
from regdesk.errors import InputError
from regdesk.i18n import N_, _

# argparse looks its own words up through gettext. These are the ones that a user can meet.
_ARGPARSE_MESSAGES = (
    N_("positional arguments"),
    N_("options"),
    N_("show this help message and exit"),
    N_("argument %(argument_name)s: %(message)s"),
    N_("unrecognized arguments: %s"),
    N_("the following arguments are required: %s"),
    N_("not allowed with argument %s"),
    N_("ignored explicit argument %r"),
    N_("expected one argument"),
    N_("expected at least one argument"),
    N_("invalid %(type)s value: %(value)r"),
    N_("invalid choice: %(value)r (choose from %(choices)s)"),
)


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(formatter_class=_Formatter, **settings)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} ({self.prog} --help)")

    def _print_message(self, message: str, file: Any = None) -> None:
        """argparse's own takes no notice of a failure to write."""
        write(file, [message])


class _Formatter(argparse.HelpFormatter):
    """A Chinese character fills two columns, so it has a filler beside it while lines are measured."""

    def add_usage(self, usage: str | None, actions: Any, groups: Any, prefix: str | None = None) -> None:
        super().add_usage(usage, actions, groups, _filled(_("usage: ")) if prefix is None else prefix)

    def format_help(self) -> str:
        return super().format_help().replace("\0", "")

    def _split_lines(self, text: str, width: int) -> list[str]:
        return super()._split_lines(_filled(text), width)


def _filled(text: str) -> str:
    return re.sub("(?=[\u3000-\uffef])", "\0", text)


@contextmanager
def speaking(arguments: Sequence[str]) -> Iterator[None]:
    """Help and errors come in the language of --lang, wherever it stands, or else in the system's."""
    early = Parser(prog="regdesk", add_help=False, allow_abbrev=False)
    early.add_argument("--lang", nargs="?")
    asked = early.parse_known_args(arguments)[0].lang
    code = asked if asked in i18n.LANGUAGES else i18n.first_known(i18n.system_locales())
    gettext.bindtextdomain(gettext.textdomain(i18n.DOMAIN), i18n.CATALOGUES)
    # gettext takes its language from the environment alone. Qt reads the same variable later.
    before = os.environ.get("LANGUAGE")
    os.environ["LANGUAGE"] = code
    try:
        with i18n.language(code):
            yield
    finally:
        del os.environ["LANGUAGE"]
        os.environ.update({} if before is None else {"LANGUAGE": before})
