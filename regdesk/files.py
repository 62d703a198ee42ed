"""Writing a file so that nothing is lost: neither a data file, nor an earlier file on a failure."""

import errno
import hashlib
import os
import re
import secrets
import shutil
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from regdesk.errors import InputError
from regdesk.i18n import _

DRAFT_PREFIX, DRAFT_SUFFIX = ".regdesk-", ".part"

_WINDOWS = sys.platform == "win32"
_PAUSE = 0.05
_DEVICE = re.compile(r"(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[1-9¹²³]) *(\.|$)", re.IGNORECASE)


@contextmanager
def replacing(target: Path) -> Iterator[BinaryIO]:
    """Write beside the target, and take its place only once every byte is on the disk."""
    with _draft_for(target) as draft:
        real = real_path(target)
        with draft.open("xb") as stream:
            # A file of patient data that was made private stays private. Some drives keep no modes.
            with suppress(OSError):
                shutil.copymode(real, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        # Scanning a large new file takes a while.
        patiently(lambda: draft.replace(real), seconds=5)


def require_target(target: Path, *sources: Path | str) -> None:
    """Refuse a place that cannot be written, and a data file by whatever route the target leads to it."""
    for source in sources:
        with suppress(OSError):
            if target.samefile(source):
                message = _(
                    "{file} is the file that the data came from, which is never changed. Choose another name."
                )
                raise InputError(message.format(file=target))
    with _draft_for(target) as draft:
        draft.touch()


def checksum(path: Path) -> str:
    """Empty if there is no file to read. Sync clients and USB drives make a file's time unreliable."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as stream:
                return hashlib.file_digest(stream, "sha256").hexdigest()
    return ""


def real_path(path: Path) -> Path:
    """Where its links lead. Windows cannot tell that of a device, nor on some virtual and network drives."""
    try:
        return path.resolve()
    except OSError:
        return path.absolute()


def private_folder(parent: Path, prefix: str, suffix: str = "") -> Path:
    """A new folder. Where Windows denies writing, `tempfile` would try two billion names before failing."""
    folder = parent / f"{prefix}{secrets.token_hex(8)}{suffix}"
    folder.mkdir(mode=0o700)
    return folder


def patiently(change: Callable[[], object], seconds: float = 0.8) -> None:
    """Windows denies changes to an open file, and virus scanners and sync clients briefly open each one."""
    for _attempt in range(round(seconds / _PAUSE) if _WINDOWS else 0):
        with suppress(PermissionError):
            change()
            return
        time.sleep(_PAUSE)
    change()


@contextmanager
def _draft_for(target: Path) -> Iterator[Path]:
    """A free name beside a target that may be replaced. A failure in the block is told as the target's."""
    if _WINDOWS and _DEVICE.match(target.name):
        message = _("Windows keeps the name {file} for a device. Choose another name.")
        raise InputError(message.format(file=target.name))
    try:
        with suppress(FileNotFoundError):
            _require_replaceable(target)
        draft = real_path(target).with_name(f"{DRAFT_PREFIX}{secrets.token_hex(4)}{DRAFT_SUFFIX}")
        try:
            yield draft
        finally:
            with suppress(OSError):
                patiently(draft.unlink)
    except OSError as error:
        raise cannot_write(target, error) from error


def cannot_write(target: Path, error: OSError) -> InputError:
    return InputError(_("Cannot write {file}. {cause}").format(file=target, cause=cause_of(error)))


def _require_replaceable(target: Path) -> None:
    mode = target.stat().st_mode
    if stat.S_ISDIR(mode):
        raise IsADirectoryError
    if not (stat.S_ISREG(mode) and os.access(target, os.W_OK)):
        raise PermissionError
    # On Windows this fails while Word or Excel has the file open.
    patiently(lambda: target.open("r+b").close())


def cause_of(error: OSError) -> str:
    """Why writing failed, with what the user can do about it."""
    if error.errno == errno.ENOSPC:
        return _("The disk is full. Free some space or choose another disk.")
    if isinstance(error, PermissionError) or error.errno == errno.EROFS:
        return _("It is read-only or open in another program. Close it there, or choose another place.")
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return _("Its folder does not exist. Choose another place.")
    if isinstance(error, IsADirectoryError):
        return _("A folder has that name. Choose another name.")
    return error.strerror or str(error)
