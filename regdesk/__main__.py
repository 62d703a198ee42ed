"""The `regdesk` command: a command's name runs it, and anything else opens the window."""

import atexit
import gc
import io
import shlex
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

from regdesk import i18n
from regdesk.cli.arguments import COMMANDS, parser, window_parser
from regdesk.cli.output import write
from regdesk.cli.parsing import speaking
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.questions import Question, Unanswered

BAD_INPUT = 2
INTERRUPTED = 130
# The option that mends each setting. Messages do not name it, since the window shows them too.
_REMEDIES = {
    setting: "--" + setting.replace("_", "-")
    for setting in (
        "sheet",
        "encoding",
        "separator",
        "decimal",
        "header_row",
        "max_size",
        "status",
        "matched",
    )
}


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        # A pipe on Windows would otherwise get the local code page, which lacks Chinese or the minus sign.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        if arguments and arguments[0] in (*COMMANDS, "-h", "--help", "--version"):
            return _command(arguments)
        return _window(arguments)
    except Unanswered as open_:
        return _refuse("\n".join(_with_options(each, arguments) for each in open_.questions))
    except InputError as error:
        return _refuse(f"{error} ({_REMEDIES[error.field]})" if error.field in _REMEDIES else str(error))
    except MemoryError:
        return _refuse(_("There is not enough memory. Close other programs, or use less data."))
    except KeyboardInterrupt:
        return INTERRUPTED


def _command(arguments: Sequence[str]) -> int:
    # The libraries' objects are never garbage, and searching them for it is much of a short command.
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)
    with speaking(arguments):
        given = parser().parse_args(arguments)
    i18n.set_language(given.lang or "en")
    from regdesk.cli.commands import run

    write(sys.stdout, chain(run(given), "\n"))
    return 0


def _window(arguments: Sequence[str]) -> int:
    with speaking(arguments):
        given, unknown = window_parser().parse_known_args(arguments)
        if unknown:
            # A call for help, or most likely a mistyped command, which the full parser will name.
            parser().parse_args(arguments)
            parser().error(_("unrecognized arguments: %s") % " ".join(unknown))
    from regdesk.gui.app import run

    return run(given.file, given.lang)


def _with_options(question: Question, arguments: Sequence[str]) -> str:
    """The question with each answer's options, unless the command lacks them, as `run` does a model's."""
    if arguments[0] == "run" and any(
        parser().parse_known_args([*arguments, *each.arguments])[1] for each in question.answers
    ):
        return f"{question.text}\n  " + _("Open the project in the window, answer there, and save it.")
    options = (
        f"\n  {each.label}: {shlex.join(each.arguments)}".removesuffix(": ") for each in question.answers
    )
    return question.text + "".join(options)


def _refuse(message: str) -> int:
    # If that cannot be written either, the status alone tells.
    with suppress(InputError):
        write(sys.stderr, [f"regdesk: {message}\n"])
    return BAD_INPUT


if __name__ == "__main__":
    sys.exit(main())
