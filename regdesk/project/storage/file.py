"""The project file, a ZIP of JSON and raw arrays. docs/developers/project-file.md describes it."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np
from numpy.typing import NDArray

from regdesk.data.computed import MAX_COMPUTED
from regdesk.data.dataset import Column, Dataset
from regdesk.data.edits import check_size
from regdesk.errors import InputError
from regdesk.files import replacing
from regdesk.i18n import _
from regdesk.progress import Progress, unwatched
from regdesk.project.specification import Project
from regdesk.project.storage.codec import Malformed, decode, encode
from regdesk.project.storage.manifest import (
    FORMAT,
    VERSION,
    ColumnEntry,
    Manifest,
    TableEntry,
    are_valid_words,
    words_of,
)
from regdesk.project.storage.migrations import (
    column_from_version_1,
    manifest_from_version_1,
    manifest_from_version_2,
    project_from_version_1,
    project_from_version_2,
)
from regdesk.project.storage.validation import check_column, check_project

_MANIFEST = "project.json"
_EXCLUDED = "excluded.i32"
_CHUNK_BYTES = 2**21

# JSON is saved uncompressed, so only an archive that was packed again can exceed the file's own size.
_JSON_ALLOWANCE = 8 * 2**20
_JSON_INFLATION = 8


def save(project: Project, path: Path, progress: Progress = unwatched, *, compress: bool = True) -> None:
    """Any earlier file stays whole unless the new one is complete."""
    members = list(_members(project))
    total, done = sum(len(content) for _name, content in members), 0
    method = ZIP_DEFLATED if compress else ZIP_STORED
    with replacing(path) as stream, ZipFile(stream, "w", method, compresslevel=1) as archive:
        for name, content in members:
            with archive.open(_stored(name, content) if name.endswith(".json") else name, "w") as member:
                for start in range(0, len(content), _CHUNK_BYTES):
                    done += member.write(content[start : start + _CHUNK_BYTES])
                    progress(done / total)


def _stored(name: str, content: memoryview) -> ZipInfo:
    info = ZipInfo(name)
    info.file_size = len(content)
    return info


def _members(project: Project) -> Iterator[tuple[str, memoryview]]:
    yield _MANIFEST, _json(encode(Manifest.of(project)), indent=1)
    yield _EXCLUDED, _raw(np.sort(np.fromiter(project.excluded, np.int32)), "<i4")
    for folder, data in (("data", project.data), ("new_cases", project.new_cases)):
        for position, column in enumerate(data.columns if data else ()):
            yield f"{folder}/{position}.json", _json(words_of(column))
            yield f"{folder}/{position}.f64", _raw(column.numbers, "<f8")
            if column.text_codes is not None:
                yield f"{folder}/{position}.i32", _raw(column.text_codes, "<i4")


def _json(value: object, indent: int | None = None) -> memoryview:
    # A file's name may hold a lone surrogate, which this turns into JSON's own escape.
    text = json.dumps(value, ensure_ascii=False, indent=indent, default=np.generic.item)
    return memoryview(text.encode("utf-8", "backslashreplace"))


def _raw(values: NDArray[Any], dtype: str) -> memoryview:
    return np.ascontiguousarray(values, dtype).view(np.uint8).data


def load(path: Path, progress: Progress = unwatched) -> Project:
    try:
        with path.open("rb") as stream:
            try:
                with ZipFile(stream) as archive:
                    return _Reader(archive, path, progress).project()
            except Malformed as fault:
                message = _("{file} is damaged or was altered: “{part}” is not valid. Open an earlier copy.")
                raise InputError(message.format(file=path, part=str(fault)[:80] or _MANIFEST)) from None
            # RuntimeError stands for a password or an unknown ZIP feature, and OSError for a wrong offset.
            except (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
                raise _no_project(path) from error
    except FileNotFoundError:
        raise InputError(_("There is no file {file}. It may have been moved.").format(file=path)) from None
    except OSError as error:
        raise InputError(_("Cannot read {file}. {cause}").format(file=path, cause=error.strerror)) from error


def _no_project(path: Path) -> InputError:
    message = _("{file} is damaged, or is not a RegDesk project. Open an earlier copy, or the data file.")
    return InputError(message.format(file=path))


class _Reader:
    """Every size is checked before anything of that size is unpacked."""

    def __init__(self, archive: ZipFile, path: Path, progress: Progress) -> None:
        self._archive, self._path, self._progress = archive, path, progress
        self._members = {info.filename: info for info in archive.infolist()}
        self._total, self._done = sum(info.file_size for info in self._members.values()), 0

    def project(self) -> Project:
        manifest = self._manifest()
        data = self._table("data", manifest.data)
        cases = self._table("new_cases", manifest.new_cases) if manifest.new_cases else None
        if manifest.version == 1:
            data = replace(data, columns=tuple(map(column_from_version_1, data.columns)))
        if manifest.excluded > data.rows:
            raise Malformed("excluded")
        excluded = frozenset(self._array(_EXCLUDED, "<i4", manifest.excluded).tolist())
        if not all(0 <= row < data.rows for row in excluded):
            raise Malformed("excluded")
        project = manifest.project(data, excluded, cases)
        check_project(project)
        for migrated in (project_from_version_1, project_from_version_2)[manifest.version - 1 :]:
            project = migrated(project)
        return project

    def _manifest(self) -> Manifest:
        if _MANIFEST not in self._members:
            raise _no_project(self._path)
        text_bytes = sum(info.file_size for name, info in self._members.items() if name.endswith(".json"))
        if text_bytes > _JSON_ALLOWANCE + _JSON_INFLATION * self._path.stat().st_size:
            message = _("{file} would unpack to far more text than a project of its size holds.")
            raise InputError(message.format(file=self._path))
        content = self._json(_MANIFEST)
        if content.get("format") != FORMAT:
            raise _no_project(self._path)
        version = content.get("version")
        if type(version) is not int or version < 1:
            raise Malformed("version")
        if version > VERSION:
            message = _("{file} was saved by a newer version of RegDesk. Update RegDesk to open it.")
            raise InputError(message.format(file=self._path))
        for migrated in (manifest_from_version_1, manifest_from_version_2)[version - 1 :]:
            content = migrated(content)
        return decode(Manifest, content)

    def _table(self, folder: str, entry: TableEntry) -> Dataset:
        try:
            check_size(entry.rows, len(entry.columns))
        except InputError as error:
            raise InputError(_("Cannot read {file}. {cause}").format(file=self._path, cause=error)) from None
        if sum(bool(column.formula) for column in entry.columns) > MAX_COMPUTED:
            raise Malformed(f"{folder}.columns.formula")
        if len({column.name for column in entry.columns}) < len(entry.columns):
            raise Malformed(f"{folder}.columns.name")
        columns = (
            self._column(f"{folder}/{n}", column, entry.rows) for n, column in enumerate(entry.columns)
        )
        return Dataset(tuple(columns), entry.source)

    def _column(self, stem: str, entry: ColumnEntry, rows: int) -> Column:
        words = self._json(f"{stem}.json")
        if not are_valid_words(words):
            raise Malformed(f"{stem}.json")
        numbers = self._array(f"{stem}.f64", "<f8", rows)
        codes = self._array(f"{stem}.i32", "<i4", rows) if entry.has_texts else None
        column = entry.column(words, numbers, codes)
        check_column(column, stem)
        return column

    def _json(self, name: str) -> dict[str, Any]:
        try:
            content = json.loads(self._bytes(name))
        except (ValueError, RecursionError):
            raise Malformed(name) from None
        if not isinstance(content, dict):
            raise Malformed(name)
        return content

    def _array(self, name: str, dtype: str, length: int) -> NDArray[Any]:
        if name not in self._members or self._members[name].file_size != length * np.dtype(dtype).itemsize:
            raise Malformed(name)
        return np.frombuffer(self._bytes(name), dtype)

    def _bytes(self, name: str) -> bytes:
        info = self._members.get(name)
        # The library unpacks other methods without a bound.
        if info is None or info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise Malformed(name)
        chunks = []
        with self._archive.open(info) as member:
            while chunk := member.read(_CHUNK_BYTES):
                chunks.append(chunk)
                self._done += len(chunk)
                self._progress(self._done / self._total)
        if sum(map(len, chunks)) != info.file_size:
            raise Malformed(name)
        return b"".join(chunks)
