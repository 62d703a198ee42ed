import math
import random
import tracemalloc
from zipfile import ZIP_BZIP2

import numpy as np
import pytest

from regdesk.errors import InputError
from regdesk.project.storage.file import load
from tests.project.file_fixtures import VERSION_1, altered, manifest_with, plain, version_1_project


def test_a_newer_file_asks_for_an_update(tmp_path):
    with pytest.raises(InputError, match="newer version"):
        load(altered(tmp_path, {"project.json": '{"format": "regdesk", "version": 4, "other": 1}'}))


@pytest.mark.parametrize("content", [b"", b"x,y\n1,2\n", VERSION_1.read_bytes()[:-200]], ids=len)
def test_another_or_a_truncated_file_is_refused(tmp_path, content):
    (tmp_path / "a.regdesk").write_bytes(content)
    with pytest.raises(InputError, match=r"a\.regdesk is damaged, or is not a RegDesk project"):
        load(tmp_path / "a.regdesk")


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    with pytest.raises(InputError, match="no file"):
        load(tmp_path / "a.regdesk")
    with pytest.raises(InputError, match="Cannot read"):
        load(tmp_path)


def test_a_changed_byte_never_gives_another_project(tmp_path):
    whole, generator, refused = VERSION_1.read_bytes(), random.Random(1), 0
    for position in generator.sample(range(len(whole)), 1000):
        damaged = bytearray(whole)
        damaged[position] ^= 1 << generator.randrange(8)
        (tmp_path / "a.regdesk").write_bytes(damaged)
        try:
            assert plain(load(tmp_path / "a.regdesk")) == plain(version_1_project())
        except InputError:
            refused += 1
    assert refused > 700


@pytest.mark.parametrize(
    ("place", "value", "named"),
    [
        ("version", "1", "version"),
        ("spec.level", "high", "conventions.level"),
        ("spec.level", 95, "conventions.level"),
        ("spec.level", math.nan, "conventions.level"),
        ("spec.intercept", 1, "spec.intercept"),
        ("spec.seed", True, "models.seed"),
        ("spec.robustt", True, "spec.robustt"),
        ("spec.selection.method", "ridge", "spec.selection.method"),
        ("spec.selection.threads", -1, "spec.selection.threads"),
        ("spec.weights", "gone", "models: gone"),
        ("spec.predictors.0.parts.0.column", "gone", "models: gone"),
        ("spec.predictors.0.parts.0.power", 10**9, "models: 年龄"),
        ("spec.predictors.0.parts.0.transform", "eval", "transform"),
        ("spec.tests", [[1]], "queries.tests"),
        ("report.language", "../x", "report.language"),
        ("report.paper", "a3", "report.paper"),
        ("data.rows", 4, "data/0.f64"),
        ("data.rows", -1, "excluded|data/0.f64"),
        ("data.rows", 10**12, "at most 5,000,000 rows"),
        ("data.columns.1.name", "=1+1", "data.columns.name"),
        ("data.columns.1", {}, "data.columns"),
        ("data.source.notes.0.values", [["count", []]], "data.source.notes"),
        ("excluded", 1, "excluded.i32"),
    ],
)
def test_an_altered_setting_is_refused_by_name(tmp_path, place, value, named):
    with pytest.raises(InputError, match=named):
        load(altered(tmp_path, manifest_with(place, value)))


@pytest.mark.parametrize(
    ("member", "content"),
    [
        ("data/0.f64", None),
        ("data/0.f64", np.full(5, np.inf).tobytes()),
        ("data/1.i32", np.array([-1, -1, 0, 2, -1], "<i4").tobytes()),
        ("data/1.i32", np.zeros(5, "<i4").tobytes()),
        ("data/1.json", '{"texts": [1, 2], "missing": [], "labels": {}}'),
        ("excluded.i32", np.array([0, 5], "<i4").tobytes()),
        ("project.json", "[" * 100_000),
        ("project.json", "{"),
    ],
    ids=range(8),
)
def test_an_altered_member_is_refused_by_name(tmp_path, member, content):
    with pytest.raises(InputError, match=f"altered: “{member.split('.')[0]}"):
        load(altered(tmp_path, {member: content}))


@pytest.mark.parametrize("member", ["project.json", "data/1.json", "data/0.f64"])
def test_a_member_that_inflates_hugely_is_refused_without_being_unpacked(tmp_path, member):
    path = altered(tmp_path, {member: b" " * 30_000_000})
    tracemalloc.start()
    with pytest.raises(InputError, match=r"would unpack|altered"):
        load(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_000_000


def test_compression_that_cannot_be_bounded_is_refused(tmp_path):
    with pytest.raises(InputError, match="altered"):
        load(altered(tmp_path, {}, ZIP_BZIP2))
