"""Writing to standard output and standard error, either of which may be closed or on a full disk."""

import errno
import os
from collections.abc import Iterable
from typing import IO

from regdesk.errors import InputError
from regdesk.files import cause_of
from regdesk.i18n import _


def write(stream: IO[str] | None, pieces: Iterable[str]) -> None:
    """Write and flush.

    A reader that has had enough, as `head` and `more` do, is no fault. Nor is having none, in pythonw.
    """
    if stream is None:
        return
    try:
        stream.writelines(pieces)
        stream.flush()
    except OSError as error:
        # Python flushes once more on the way out, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        # Windows calls a closed pipe an invalid argument.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise InputError(_("Cannot write the output. {cause}").format(cause=cause_of(error))) from error
