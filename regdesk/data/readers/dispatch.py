"""Telling a file's format from its content, and sending it to the right reader."""

import io
import re
from contextlib import suppress
from pathlib import Path

from regdesk.data.dataset import Dataset
from regdesk.data.readers.formats.decoding import check_encoding, detect_encoding, encoding_name, undecodable
from regdesk.data.readers.formats.delimited import text_grid
from regdesk.data.readers.formats.markup import is_markup, markup_grid
from regdesk.data.readers.formats.workbook import Workbook
from regdesk.data.readers.grid import Grid
from regdesk.data.readers.inference.decimals import MARKS
from regdesk.data.readers.inference.extraction import find_table
from regdesk.data.readers.limits import check_file_size
from regdesk.data.source import Note, ReadOptions, Source
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.progress import Progress, part_of, unwatched

_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SPSS = (b"$FL2", b"$FL3")
_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")


def read_file(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    try:
        data = open_content(path, options, part_of(progress, 0, 0.9))
        if isinstance(data, Grid):
            data = find_table(data, options, part_of(progress, 0.9, 1))
    except InputError as error:
        message = _("Cannot read {file}. {cause}").format(file=path.name or path, cause=error)
        raise InputError(message, field=error.field) from error
    progress(1)
    return data


def read_pasted(text: str) -> Dataset:
    options = ReadOptions(separator="\t" if "\t" in text else None)
    grid = text_grid(io.StringIO(text, newline=None), text.count("\n"), Source(), options, unwatched)
    return find_table(grid, options, unwatched)


def open_content(
    path: Path, options: ReadOptions, progress: Progress, head_only: bool = False
) -> Grid | Dataset:
    """The cells of a file, or its table if the format leaves nothing to infer."""
    _check_options(options)
    progress(0)
    raw = _bytes_of(path)
    place = str(path.absolute())
    if raw.startswith(_WORKBOOK):
        return Workbook(raw, part_of(progress, 0, 0.1)).grid(
            place, options.sheet, part_of(progress, 0.1, 1), head_only
        )
    if raw.startswith(_SPSS) or _STATA.match(raw):
        from regdesk.data.readers.formats.labelled import read_labelled  # pyreadstat is slow to import

        return read_labelled(raw, place, raw.startswith(_SPSS), options.encoding, progress, head_only)
    encoding = options.encoding or detect_encoding(raw)
    if encoding is None:
        raise InputError(
            _("It is damaged, or not a kind of file that RegDesk reads. Save it as .xlsx or .csv.")
        )
    stream = io.TextIOWrapper(io.BytesIO(raw), encoding)
    guessed = not (options.encoding or encoding.startswith("utf") or raw.isascii())
    notes = (Note("encoding", {"encoding": encoding_name(encoding)}),) if guessed else ()
    source = Source(place, ReadOptions(encoding=encoding), notes=notes)
    try:
        if is_markup(stream):
            return markup_grid(stream, source, lambda: progress(stream.buffer.tell() / len(raw)), head_only)
        lines = raw.count(b"\n\0" if encoding.startswith("utf-16") else b"\n")
        return text_grid(stream, lines, source, options, progress, head_only)
    except UnicodeError as error:
        raise undecodable(encoding) from error


def sheets_in(path: Path, progress: Progress) -> tuple[str, ...]:
    """A workbook's sheets, for choosing another when one cannot be read."""
    with suppress(InputError):
        if (raw := _bytes_of(path)).startswith(_WORKBOOK):
            return Workbook(raw, progress).sheets
    return ()


def _check_options(options: ReadOptions) -> None:
    check_encoding(options.encoding or "utf-8")
    if options.decimal not in (None, *MARKS):
        raise InputError(_("The decimal mark must be a point or a comma."), field="decimal")
    if options.separator is not None and (len(options.separator) != 1 or options.separator in '"\r\n\0'):
        raise InputError(_("The separator must be one character, and no quotation mark."), field="separator")
    if (options.header_row or 0) < 0:
        raise InputError(_("The header row must be 1 or more, or 0 for no header."), field="header_row")


def _bytes_of(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise InputError(_("It is a folder. Choose a file in it."))
        check_file_size(path.stat().st_size)
        raw = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError) as error:
        raise InputError(_("There is no such file. It may have been moved or renamed.")) from error
    except PermissionError as error:
        raise InputError(_("Another program has locked it, or you may not read it.")) from error
    except OSError as error:
        raise InputError(error.strerror or str(error)) from error
    if not raw:
        raise InputError(_("The file is empty."))
    return raw
