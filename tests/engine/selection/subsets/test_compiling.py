import subprocess
import sys
from pathlib import Path

import pytest

import regdesk
from regdesk.engine.selection.subsets.kernel import compiling
from tests.engine.selection.subsets.cached import is_loaded


def test_machine_code_is_kept_for_the_next_run(tmp_path, monkeypatch):
    assert [is_loaded(tmp_path, monkeypatch) for _ in range(2)] == [False, True]


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_a_damaged_cache_is_replaced(pattern, tmp_path, monkeypatch):
    is_loaded(tmp_path, monkeypatch)
    next(tmp_path.glob(pattern)).write_bytes(b"cut short")
    assert [is_loaded(tmp_path, monkeypatch) for _ in range(2)] == [False, True]


def test_a_cache_folder_that_cannot_be_made_does_no_harm(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    assert not is_loaded(tmp_path / "file" / "cache", monkeypatch)


def test_the_key_is_the_same_in_another_process_and_working_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(regdesk.__file__).parents[1]))
    script = f"from {compiling.__name__} import _Locator; print(_Locator().get_source_stamp())"
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert output.strip() == compiling._Locator().get_source_stamp()
