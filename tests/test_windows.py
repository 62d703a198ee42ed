"""Where Windows differs. Its behaviour is imitated, so that these run on every system."""

import ctypes
import errno
import io
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from regdesk import files
from regdesk.__main__ import main
from regdesk.engine.selection.subsets.kernel import compiling
from regdesk.errors import InputError
from regdesk.gui.files import viewer
from regdesk.project.edits import data_edits
from regdesk.project.storage.recovery import Recovery
from regdesk.resources import RESOURCES
from regdesk.spreadsheets import new_workbook

CARS = str(RESOURCES / "examples" / "cars.csv")


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(files, "_WINDOWS", True)
    monkeypatch.setattr(files, "time", SimpleNamespace(sleep=lambda seconds: None))


def write(target, content):
    with files.replacing(target) as stream:
        stream.write(content)


def hold(monkeypatch, method, attempts):
    """Make a method of Path fail at first, as it does while another program has the file open."""
    real, left = getattr(Path, method), iter(range(attempts))

    def held(path, *arguments):
        if next(left, None) is not None:
            raise PermissionError(errno.EACCES, "in use")
        return real(path, *arguments)

    monkeypatch.setattr(Path, method, held)


class TestAFileHeldByAScanner:
    @pytest.mark.parametrize("method", ["open", "replace"])
    def test_is_saved_once_it_is_let_go(self, windows, tmp_path, monkeypatch, method):
        write(tmp_path / "a", b"old")
        with monkeypatch.context() as patch:
            hold(patch, method, 5)
            write(tmp_path / "a", b"new")
        assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"new"]

    def test_is_kept_if_it_is_never_let_go(self, windows, tmp_path, monkeypatch):
        write(tmp_path / "a", b"old")
        hold(monkeypatch, "replace", 10**6)
        with pytest.raises(InputError, match="open in another program"):
            write(tmp_path / "a", b"new")
        assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]

    def test_leaves_no_draft(self, windows, tmp_path, monkeypatch):
        hold(monkeypatch, "unlink", 5)
        files.require_target(tmp_path / "a")
        assert list(tmp_path.iterdir()) == []


class TestAFolderThatDeniesWriting:
    @pytest.fixture(autouse=True)
    def denied(self, tmp_path, monkeypatch):
        def mkdir(path, *arguments):
            raise FileExistsError if Path(path).exists() else PermissionError

        monkeypatch.setattr(os, "mkdir", mkdir)
        monkeypatch.setattr(tempfile, "_get_candidate_names", lambda: pytest.fail("tempfile would hang"))

    def test_refuses_the_recovery_copy(self, tmp_path):
        with pytest.raises(InputError, match="Cannot keep a recovery copy"):
            Recovery(tmp_path).keep(data_edits.empty_project(), None)

    def test_refuses_a_workbook(self, tmp_path):
        with pytest.raises(PermissionError), new_workbook(io.BytesIO(), tmp_path / "a.xlsx"):
            pass

    def test_is_not_probed_as_the_cache_of_the_search(self, tmp_path, monkeypatch):
        monkeypatch.setattr(compiling._Locator, "get_cache_path", lambda self: str(tmp_path))
        assert compiling._Locator().ensure_cache_path() is None


@pytest.mark.parametrize("name", ["con.pdf", "NUL", "aux .tar.xlsx", "Com1.regdesk", "lpt9.csv"])
def test_the_name_of_a_device_is_refused(windows, tmp_path, name):
    with pytest.raises(InputError, match="for a device"):
        files.require_target(tmp_path / name)


@pytest.mark.parametrize("name", ["control.pdf", "com10.pdf", "a.con"])
def test_a_name_that_is_only_like_one_is_written(windows, tmp_path, name):
    write(tmp_path / name, b"new")
    assert (tmp_path / name).read_bytes() == b"new"


def test_a_drive_that_cannot_resolve_paths_is_written_to(tmp_path, monkeypatch):
    def fail(path):
        raise OSError(errno.EINVAL, "incorrect function")

    monkeypatch.setattr(Path, "resolve", fail)
    write(tmp_path / "a", b"new")
    assert (tmp_path / "a").read_bytes() == b"new"


class TestAClosedPipe:
    @pytest.mark.parametrize(
        ("arguments", "status"), [(["describe", CARS], 0), (["--help"], 0), (["describe", "absent.csv"], 2)]
    )
    def test_leaves_the_status_as_it_was(self, arguments, status):
        reading, writing = os.pipe()
        os.close(reading)
        command = [sys.executable, "-m", "regdesk", *arguments]
        done = subprocess.run(command, stdout=writing, stderr=writing, timeout=120)
        os.close(writing)
        assert done.returncode == status

    def test_is_known_by_the_error_that_windows_gives(self, tmp_path, monkeypatch):
        class Closed(io.FileIO):
            def writelines(self, pieces):
                raise OSError(errno.EINVAL, "Invalid argument")

        with Closed(tmp_path / "pipe", "w") as pipe, monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", pipe)
            assert main(["describe", CARS]) == 0


def test_a_viewer_does_not_inherit_the_installed_libraries(tmp_path, monkeypatch):
    bundle, other = str(tmp_path / "_internal"), str(tmp_path / "_internal2")
    search = os.pathsep.join([str(Path(bundle, "PySide6")), bundle, other])
    folders, inherited = [bundle], []
    kernel = SimpleNamespace(SetDllDirectoryW=folders.append)
    desktop = SimpleNamespace(openUrl=lambda url: inherited.extend([folders[-1], os.environ["PATH"]]))
    monkeypatch.setenv("PATH", search)
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
    monkeypatch.setattr(viewer, "sys", SimpleNamespace(platform="win32", _MEIPASS=bundle))
    monkeypatch.setattr(viewer, "QDesktopServices", desktop)
    viewer.open_in_viewer(tmp_path / "a.pdf")
    assert inherited == [None, other]
    assert [folders[-1], os.environ["PATH"]] == [bundle, search]
