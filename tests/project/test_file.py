import dataclasses
import errno
import os
import subprocess
import sys

import numpy as np
import pytest

from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.data.source import Source
from regdesk.errors import InputError
from regdesk.project.edits.data_edits import empty_project
from regdesk.project.specification import (
    Conventions,
    Model,
    ModelSpec,
    Project,
    SelectionSpec,
)
from regdesk.project.storage.file import load, save
from tests.project.file_fixtures import (
    VERSION_1,
    current_project,
    plain,
)


def test_the_fixture_uses_every_field():
    project = current_project()
    data, last = project.data, project.models[-1]
    singles = (project, project.conventions, last.spec, last.spec.selection, last.queries, project.report)
    singles += (last.spec.outcome, project.table, data, data.source, data.source.options)
    for records in (*([record] for record in singles), data.columns, project.models):
        for field in (each for each in dataclasses.fields(records[0]) if not each.kw_only):
            default = field.default_factory() if callable(field.default_factory) else field.default
            assert any(plain(getattr(record, field.name)) != plain(default) for record in records), field.name


@pytest.mark.parametrize("compress", [True, False])
@pytest.mark.parametrize("project", [current_project(), empty_project()])
def test_a_saved_project_reopens_bit_for_bit(tmp_path, project, compress):
    save(project, tmp_path / "研究 1.regdesk", compress=compress)
    assert plain(load(tmp_path / "研究 1.regdesk")) == plain(project)


def test_numpy_settings_and_undecodable_file_names_are_saved(tmp_path):
    source, conventions = Source("caf\udce9.csv"), Conventions(np.float64(0.9))
    save(
        Project(Dataset((), source), (Model(seed=np.int64(3)),), conventions=conventions),
        tmp_path / "a.regdesk",
    )
    project = load(tmp_path / "a.regdesk")
    assert (project.models[0].seed, project.conventions, project.data.source) == (3, conventions, source)


def test_settings_that_the_analysis_would_refuse_still_reopen(tmp_path):
    models = (Model(ModelSpec(selection=SelectionSpec(enter=0.5, remove=0.1, max_size=10**11)), seed=-1),)
    save(Project(Dataset(()), models), tmp_path / "a.regdesk")
    assert load(tmp_path / "a.regdesk").models == models


def test_very_repetitive_texts_are_not_taken_for_a_bomb(tmp_path):
    column = Column("note", Kind.FACTOR, np.array([np.nan]), np.zeros(1, np.int32), ("a" * 10_000_000,))
    save(Project(Dataset((column,))), tmp_path / "a.regdesk")
    assert load(tmp_path / "a.regdesk").data["note"].texts == column.texts


@pytest.fixture
def earlier(tmp_path):
    path = tmp_path / "study.regdesk"
    path.write_bytes(VERSION_1.read_bytes())
    return path


def save_in_a_process(path, before="", progress="lambda share: None"):
    script = f"""
import os, pathlib, sys, numpy
from regdesk.project.edits import data_edits
from regdesk.project.storage import file
from regdesk.data.dataset import Blank, DateOrder
from regdesk.project.outcomes import Survival

{before}
values = numpy.random.default_rng(1).random(600_000)
project = data_edits.add_columns(data_edits.empty_project(), {{"x": values}})
file.save(project, pathlib.Path(sys.argv[1]), {progress})
"""
    return subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True, timeout=60)


def test_a_save_killed_midway_leaves_the_earlier_file(earlier):
    killed = save_in_a_process(earlier, progress="lambda share: share > 0.5 and os.kill(os.getpid(), 9)")
    assert killed.returncode in (-9, 9)
    assert sum(path.stat().st_size for path in earlier.parent.iterdir()) > 1_000_000
    assert earlier.read_bytes() == VERSION_1.read_bytes()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on file size to set")
def test_a_write_that_runs_out_of_room_leaves_the_earlier_file_and_no_litter(earlier):
    failed = save_in_a_process(
        earlier, "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (10**5,) * 2)"
    )
    assert "InputError: Cannot write" in failed.stderr
    assert list(earlier.parent.iterdir()) == [earlier]
    assert earlier.read_bytes() == VERSION_1.read_bytes()


def test_a_full_disk_is_named(earlier, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="disk is full"):
        save(empty_project(), earlier)
    assert earlier.read_bytes() == VERSION_1.read_bytes()
