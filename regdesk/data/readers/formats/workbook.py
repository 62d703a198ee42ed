"""Excel and OpenDocument workbooks: choosing the sheet, and its cells."""

import datetime
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from typing import TypeVar

import numpy as np
import python_calamine as calamine

from regdesk.data.readers.formats.extents import Extent
from regdesk.data.readers.formats.package import Package, damaged
from regdesk.data.readers.grid import HEAD_ROWS, CellCollector, CellType, Grid, finish_all
from regdesk.data.readers.limits import MARGIN_ROWS, check_size
from regdesk.data.source import Note, ReadOptions, Source
from regdesk.errors import InputError
from regdesk.i18n import _, listed
from regdesk.progress import Progress, part_of, unwatched

_CELLS_AT_ONCE = 100_000
# A sheet with this many rows of several values is data, not a cover or a list of codes.
_CLEARLY_DATA = 10
_XLS_ROW = re.compile(rb"\x08\x02\x10\x00.{12}(.)", re.DOTALL)
_CODEBOOK = re.compile(
    r"(variable|field|column)s?( ?name)?|description|meaning|coding"
    r"|([变變]量|字段)(名称?)?|[说說]明|含[义義]|[赋賦]值",
    re.IGNORECASE,
)
_FAILURES = (calamine.CalamineError, OSError, OverflowError)
_Loaded = TypeVar("_Loaded")


class Workbook:
    """`sheets` names the worksheets, the visible ones first."""

    def __init__(self, raw: bytes, progress: Progress) -> None:
        self._package = Package(raw, progress) if raw.startswith(b"PK") else None
        self._raw = raw
        self._book = self._retried(self._open)
        sheets = [each for each in self._book.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet]
        self._hidden = [each.name for each in sheets if each.visible != calamine.SheetVisibleEnum.Visible]
        self._visible = [each.name for each in sheets if each.name not in self._hidden]
        self.sheets = (*self._visible, *self._hidden)

    def grid(self, path: str, wanted: str | None, progress: Progress, head_only: bool = False) -> Grid:
        loading = part_of(progress, 0, 0.3)
        sheet = self._best_sheet(loading) if wanted is None else self._load(self._named(wanted), loading)
        notes = self._notes(sheet.name, chosen=wanted is not None)
        source = Source(path, ReadOptions(sheet=sheet.name), self.sheets, notes)
        extent = self._extent(sheet.name)
        with _as_input_errors():
            collectors = _collect(sheet, HEAD_ROWS if head_only else None, part_of(progress, 0.5, 0.9))
        top, left = sheet.start or (0, 0)
        areas = sheet.merged_cell_ranges if extent.has_merges else extent.merged
        merged = [((a - top, b - left), (c - top, d - left)) for (a, b), (c, d) in areas]
        hidden = extent.hidden if self._package else _hidden_in_xls(self._raw, sheet.name)
        columns = finish_all(collectors, part_of(progress, 0.9, 1))
        return Grid(columns, source, top + 1, merged=merged, hidden=[row - top for row in hidden])

    def _notes(self, name: str, chosen: bool) -> tuple[Note, ...]:
        notes = []
        others = [other for other in self._visible if other != name and not self._is_blank(other)]
        if name in self._hidden:
            notes.append(Note("hidden_sheet", {"sheet": name}))
        elif others and not chosen:
            notes.append(Note("sheet_among", {"sheet": name, "others": "\n".join(others)}))
        elif others or name != self.sheets[0]:
            notes.append(Note("sheet", {"sheet": name}))
        if self._extent(name).uncomputed:
            notes.append(Note("uncomputed_formulas"))
        return tuple(notes)

    def _is_blank(self, name: str) -> bool:
        return self._package is not None and self._package.is_blank(name)

    def _named(self, wanted: str) -> str:
        alike = [name for name in self.sheets if name.strip().casefold() == wanted.strip().casefold()]
        if not alike:
            message = _("It has no sheet called {sheet}. Its sheets are: {sheets}.")
            raise InputError(message.format(sheet=wanted, sheets=listed(self.sheets, 20)), field="sheet")
        return wanted if wanted in alike else alike[0]

    def _best_sheet(self, progress: Progress) -> calamine.CalamineSheet:
        """The first that is clearly data, or else the one most like it. A hidden one is the last resort."""
        for names in (self._visible, self._hidden):
            best, best_score = None, (0, 0)
            for name in names:
                sheet = self._load(name, progress)
                score = _data_rows(sheet)
                if score[0] >= _CLEARLY_DATA:
                    return sheet
                if sheet.height and (best is None or score > (2 * best_score[0], 2 * best_score[1])):
                    best, best_score = sheet, score
            if best is not None:
                return best
        raise InputError(_("There is no data in it: every sheet is empty."))

    def _extent(self, name: str, progress: Progress = unwatched) -> Extent:
        return self._package.extent(name, progress) if self._package else Extent(has_merges=True)

    def _load(self, name: str, progress: Progress) -> calamine.CalamineSheet:
        extent = self._extent(name, progress)
        extent.check()
        sheet = self._retried(lambda: self._book.get_sheet_by_name(name, load_merged_cells=extent.has_merges))
        check_size(sheet.height - MARGIN_ROWS, sheet.width)
        return sheet

    def _open(self) -> calamine.CalamineWorkbook:
        return calamine.CalamineWorkbook.from_filelike(io.BytesIO(self._raw))

    def _retried(self, action: Callable[[], _Loaded]) -> _Loaded:
        """What the library refuses, it is given once more in a new archive."""
        with _as_input_errors():
            try:
                return action()
            except calamine.CalamineError:
                if not self._package:
                    raise
                self._raw = self._package.repacked()
                self._book = self._open()
                return action()


def _hidden_in_xls(raw: bytes, name: str) -> list[int]:
    """calamine does not tell. xlrd does, but is slow, so it is asked only if some row may be hidden."""
    if not any(flags[0] & 0x20 for flags in _XLS_ROW.findall(raw)):
        return []
    import xlrd  # type: ignore[import-untyped]

    with suppress(Exception):  # it fails in many ways on files that calamine reads well
        book = xlrd.open_workbook(
            file_contents=raw, formatting_info=True, on_demand=True, logfile=io.StringIO()
        )
        return [row for row, info in book.sheet_by_name(name).rowinfo_map.items() if info.hidden]
    return []


@contextmanager
def _as_input_errors() -> Iterator[None]:
    try:
        yield
    except calamine.PasswordError as error:
        raise InputError(_("It is protected by a password. Save a copy without one.")) from error
    except BaseException as error:
        # Some damage makes the library panic, and its panic is a BaseException that cannot be imported.
        if isinstance(error, _FAILURES) or type(error).__name__ == "PanicException":
            raise damaged() from error
        raise


def _data_rows(sheet: calamine.CalamineSheet) -> tuple[int, int]:
    """Among the first rows, how many hold several values, and how many hold any.

    Unless the sheet lists variables, a date is a value too, and so is a word that recurs in its column.
    """
    grid = Grid([collector.finish() for collector in _collect(sheet, 50, unwatched)], Source())
    types = grid.types()
    values = types == CellType.NUMBER
    if not any(_CODEBOOK.fullmatch(text) for row in range(min(3, grid.rows)) for text in grid.row(row)):
        for is_value, own, cells in zip(values, types, grid.columns, strict=True):
            is_value |= (own == CellType.DATE) | np.append(cells.counts() > 1, False)[cells.codes]
    counts = values.sum(axis=0)
    return int(np.count_nonzero(counts > 1)), int(np.count_nonzero(counts))


def _collect(sheet: calamine.CalamineSheet, most_rows: int | None, progress: Progress) -> list[CellCollector]:
    if not sheet.start:
        return []
    collectors = [CellCollector() for _column in range(sheet.width)]
    # The iterator starts at the sheet's first row, but at the first column that holds anything.
    rows = islice(sheet.iter_rows(preserve_errors=True), sheet.start[0], None)
    rows, done = islice(rows, most_rows), 0
    while stretch := list(islice(rows, max(50, _CELLS_AT_ONCE // sheet.width))):
        progress(done / sheet.height)
        for collector, values in zip(collectors, zip(*stretch, strict=True), strict=True):
            _add(collector, values)
        done += len(stretch)
    return collectors


def _add(collector: CellCollector, values: Sequence[object]) -> None:
    types = set(map(type, values))
    if types <= {float, int}:
        numbers = np.array(values, float)
    else:
        numbers = np.array([value if type(value) in (float, int) else np.nan for value in values], float)
    rows = np.flatnonzero(~np.isfinite(numbers))
    collector.add_numbers(numbers, rows, [cell_text(values[row]) for row in rows.tolist()])


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, calamine.CellError):
        return value.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value).removesuffix(" 00:00:00")
