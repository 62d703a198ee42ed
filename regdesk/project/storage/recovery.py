"""Copies of unsaved work, to offer back after a crash.

Each running window has a folder of its own and holds a lock in it. The system drops that lock when the
process ends, however it ends, so a folder that can be locked has been abandoned.
"""

from __future__ import annotations

import json
import shutil
import sys
import threading
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from regdesk.errors import InputError
from regdesk.files import patiently, private_folder, replacing
from regdesk.i18n import _
from regdesk.progress import Progress, unwatched
from regdesk.project import SUFFIX

if TYPE_CHECKING:
    from regdesk.project.specification import Project

_PREFIX = "session-"
_LOCK = "lock"
_ABOUT = "about.json"
_COPY = f"unsaved{SUFFIX}"

if sys.platform == "win32":
    import msvcrt

    def _lock(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _lock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


class _Session:
    """A folder that this process holds. Making one raises OSError if another process holds it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.copy = folder / _COPY
        self._held: BinaryIO = (folder / _LOCK).open("wb")
        try:
            _lock(self._held.fileno())
        except OSError:
            self._held.close()
            raise

    def release(self) -> None:
        self._held.close()

    def discard(self) -> None:
        # The copy goes while the lock is held, so that nobody is offered it in between.
        with suppress(OSError):
            patiently(self.copy.unlink)
        self.release()
        shutil.rmtree(self.folder, ignore_errors=True)


class Abandoned:
    """The unsaved work of a process that is gone.

    `path` is the project's own file, if it had one, and `checksum` that file's when last opened or saved.
    """

    def __init__(self, session: _Session) -> None:
        self.session = session
        self.time = datetime.fromtimestamp(session.copy.stat().st_mtime)
        self.name = self.checksum = ""
        self.path: Path | None = None
        with suppress(OSError, ValueError, LookupError, TypeError):
            about = json.loads((session.folder / _ABOUT).read_bytes())
            self.name = str(about["name"])
            self.path = Path(about["path"]) if about["path"] else None
            self.checksum = str(about["checksum"])

    def load(self, progress: Progress = unwatched) -> Project:
        from regdesk.project.storage.file import load

        return load(self.session.copy, progress)

    def discard(self) -> None:
        self.session.discard()


class Recovery:
    """One window's store. `keep` may run on a worker thread; cancel it before `clear`, `adopt` or `close`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._own: _Session | None = None
        self._offered: list[Abandoned] = []
        self._closed = False
        self._writing = threading.Lock()

    def keep(
        self, project: Project, path: Path | None, progress: Progress = unwatched, checksum: str = ""
    ) -> None:
        """Replace the copy. If that fails, the last one stays."""
        # Not at the top: it brings numpy, which must wait until the start page is painted.
        from regdesk.project.storage.file import save

        about = {
            "name": Path(path or project.data.source.path).name,
            "path": str(path or ""),
            "checksum": checksum,
        }
        with self._writing:
            if self._closed:
                return
            # A cleaner of temporary files may have removed the folder meanwhile.
            if self._own is None or not self._own.folder.is_dir():
                self._forget()
                self._own = self._new_session()
            save(project, self._own.copy, progress, compress=False)
            with replacing(self._own.folder / _ABOUT) as stream:
                stream.write(json.dumps(about).encode())

    def clear(self) -> None:
        """Nothing is unsaved."""
        with self._writing:
            self._forget()

    def close(self) -> None:
        """End cleanly. Offered work that was neither adopted nor discarded is offered again next time."""
        with self._writing:
            self._closed = True
            self._forget()
        for work in self._offered:
            work.session.release()

    def abandoned(self) -> list[Abandoned]:
        """Newest first. Each stays locked until `close`, so that no other window offers it too."""
        for folder in self._folder.glob(f"{_PREFIX}*"):
            with suppress(OSError):
                # A folder with no lock yet is one that another window is just making.
                if (folder / _LOCK).exists():
                    self._claim(_Session(folder))
        self._offered = [work for work in self._offered if work.session.copy.exists()]
        return sorted(self._offered, key=lambda work: work.time, reverse=True)

    def adopt(self, work: Abandoned) -> None:
        """Make recovered work this window's copy, so that a second crash loses nothing."""
        with self._writing:
            self._forget()
            self._offered.remove(work)
            self._own = work.session

    def _claim(self, session: _Session) -> None:
        if session.copy.exists():
            self._offered.append(Abandoned(session))
        else:
            session.discard()

    def _new_session(self) -> _Session:
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            return _Session(private_folder(self._folder, _PREFIX))
        except OSError as error:
            message = _("Cannot keep a recovery copy in {folder}. Save your work often.")
            raise InputError(message.format(folder=self._folder)) from error

    def _forget(self) -> None:
        if self._own:
            self._own.discard()
            self._own = None
