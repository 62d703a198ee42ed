"""SPSS and Stata files, which say themselves what each column is."""

import codecs
import io
import re
import struct
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyreadstat

from regdesk.data.cells import tidy
from regdesk.data.dataset import Column, Dataset, Kind, number_text
from regdesk.data.level_names import with_header_names
from regdesk.data.readers.formats.decoding import detect_encoding, encoding_name, undecodable
from regdesk.data.readers.formats.timestamps import date_texts
from regdesk.data.readers.grid import HEAD_ROWS, cells_from_texts
from regdesk.data.readers.inference.columns import infer_column
from regdesk.data.readers.inference.decimals import evidence_in
from regdesk.data.readers.limits import check_size
from regdesk.data.source import Note, ReadOptions, Source
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.progress import Progress
from regdesk.rounding import from_single, without_single_noise

_CELLS_AT_ONCE = 2_000_000
# SPSS calls many a count or an age nominal by default. Unlabelled codes are seldom as many as this.
_MOST_CODES = 10
# The library gives up at one bad byte. In this encoding each byte is a character, to be decoded here.
_BYTES = "ISO-8859-1"
_CODE_PAGES = {65001: "utf-8", 936: "gb18030", 54936: "gb18030"} | {
    page: f"cp{page}" for page in (874, 932, 949, 950, *range(1250, 1259))
}


class _GilYieldingBuffer(io.BytesIO):
    """The library keeps the interpreter to itself. Each call into Python gives other threads a turn."""

    def read(self, size: int | None = -1, /) -> bytes:
        return super().read(size)


def read_labelled(
    raw: bytes, path: str, is_spss: bool, chosen: str | None, progress: Progress, head_only: bool = False
) -> Dataset:
    meta = _parse(raw, is_spss, metadataonly=True)[1]
    strings: dict[str, str] = {}
    values: dict[str, list[Any]] = {name: [] for name in meta.column_names}
    for name, stretch in _stretches(raw, is_spss, meta, progress, head_only):
        if meta.readstat_variable_types[name] != "string":
            values[name].append(np.array(stretch, float))
        elif meta.variable_storage_width[name]:
            values[name] += map(strings.setdefault, stretch, stretch)
        else:  # the library has already taken Stata's long strings for UTF-8
            values[name] += (strings.setdefault(s := text.encode().decode(_BYTES), s) for text in stretch)
    if not any(values.values()):
        raise InputError(_("There is no data in it: the header has no rows below it."))
    labels = [text for each in meta.variable_value_labels.values() for pair in each.items() for text in pair]
    texts = dict.fromkeys((*values, *meta.column_labels, *labels, *strings))
    foreign = [text for text in texts if isinstance(text, str) and not text.isascii()]
    known = chosen or _declared_encoding(raw, is_spss)
    encoding = known or detect_encoding(" ".join(foreign).encode(_BYTES)) or "utf-8"
    decoded, notes = _decoded(foreign, encoding)
    if foreign and not known and encoding != "utf-8":
        notes.append(Note("encoding", {"encoding": encoding_name(encoding)}))
    columns = []
    for name in meta.column_names:
        column, column_notes = _column(name, values.pop(name), meta, lambda text: decoded.get(text, text))
        columns.append(with_header_names(column))
        notes += column_notes
    if is_spss and (position := _weight_variable(raw, meta)) is not None:
        columns[position] = replace(columns[position], counts=True)
    options = ReadOptions(encoding=chosen if known or not foreign else encoding)
    return Dataset(tuple(columns), Source(path, options, (), tuple(notes)))


def _parse(raw: bytes, is_spss: bool, **options: Any) -> Any:
    reader: Callable[..., Any] = pyreadstat.read_sav if is_spss else pyreadstat.read_dta
    options |= {"encoding": _BYTES, "output_format": "dict", "disable_datetime_conversion": True}
    try:
        return reader(_GilYieldingBuffer(raw), user_missing=is_spss, **options)
    except UnicodeError as error:
        raise InputError(_("Its notes or long strings are not Unicode. Save it as Unicode.")) from error
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, OverflowError) as error:
        raise InputError(_("It is damaged or incomplete. Get it again, or save a new copy of it.")) from error


def _stretches(
    raw: bytes, is_spss: bool, meta: Any, progress: Progress, head_only: bool
) -> Iterator[tuple[str, Sequence[Any]]]:
    """Each stretch of rows is found by reading from the start, so their number is kept small."""
    names, rows, done = meta.column_names, meta.number_rows or 0, 0
    check_size(rows, len(names))
    step = HEAD_ROWS if head_only else max(_CELLS_AT_ONCE // max(1, len(names)), rows // 4 + 1)
    while names:
        values = _parse(raw, is_spss, row_offset=done, row_limit=step)[0]
        count = len(values[names[0]])
        check_size(done + count, len(names))
        for name in names if count else ():
            progress(done / max(rows, done + step))
            yield name, values.pop(name)
        done += count
        if count < step or head_only or done == rows:
            break


def _declared_encoding(raw: bytes, is_spss: bool) -> str | None:
    """Stata is UTF-8 from version 14. SPSS ends its machine integer record with a code page, or with 2."""
    for order in "<>" if is_spss else ():
        if (at := raw.find(struct.pack(f"{order}4i", 7, 3, 4, 8), 0, -32)) >= 0:
            return _CODE_PAGES.get(struct.unpack_from(f"{order}i", raw, at + 44)[0])
    return "utf-8" if re.match(rb"<stata_dta><header><release>1(1[89]|2)", raw) else None


def _weight_variable(raw: bytes, meta: Any) -> int | None:
    """The position of WEIGHT BY's variable. The header counts records, of which a text takes several."""
    order = "<" if struct.unpack_from("<i", raw, 64)[0] in (2, 3) else ">"
    wanted, at, numbers = struct.unpack_from(f"{order}i", raw, 76)[0], 176, 0
    for record in range(1, wanted + 1):
        kind, width, labelled, codes = struct.unpack_from(f"{order}4i", raw, at)
        if kind != 2:
            return None
        numbers += width == 0
        at += 32
        if labelled:
            at += 4 + -(-struct.unpack_from(f"{order}i", raw, at)[0] // 4) * 4
        at += 8 * abs(codes)
        if record == wanted and width == 0:
            types = meta.readstat_variable_types
            numeric = [position for position, name in enumerate(meta.column_names) if types[name] != "string"]
            return int(numeric[numbers - 1])
    return None


def _decoded(texts: Sequence[str], encoding: str) -> tuple[dict[str, str], list[Note]]:
    """A bad byte is spelt out, so that levels stay distinct. A character cut off at the end is dropped."""
    decoder = codecs.getincrementaldecoder(encoding)
    decoded = {text: decoder("backslashreplace").decode(text.encode(_BYTES)) for text in texts}
    bad = sum(new.count("\\x") > old.count("\\x") or not new for old, new in decoded.items())
    if bad > max(1, len(texts) / 2):
        raise undecodable(encoding)
    return decoded, [Note("bad_bytes", {"encoding": encoding_name(encoding)})] if bad else []


def _column(
    key: str, values: list[Any], meta: Any, decode: Callable[[str], str]
) -> tuple[Column, list[Note]]:
    def cell(value: str | float) -> str:
        return tidy(decode(value)) if isinstance(value, str) else number_text(value)

    name, measure = decode(key), meta.variable_measure.get(key)
    labels = {cell(value): cell(label) for value, label in meta.variable_value_labels.get(key, {}).items()}
    if is_string := meta.readstat_variable_types[key] == "string":
        cells = cells_from_texts(list(map(decode, values)))
        codes = bool(labels) or not (cells.readings % 1 > 0).any()
        column, notes = infer_column(name, cells, evidence_in(cells).leader or ".", codes)
    else:
        numbers = np.concatenate(values)
        is_single = meta.readstat_variable_types[key] == "float"
        numbers = from_single(numbers) if is_single else without_single_noise(numbers)
        column, notes = Column(name, Kind.NUMERIC, np.where(np.isinf(numbers), np.nan, numbers)), []
    missing: set[str] = set()
    for low, high in ((bounds["lo"], bounds["hi"]) for bounds in meta.missing_ranges.get(key, [])):
        within = [low] if is_string or low == high else set(numbers[(low <= numbers) & (numbers <= high)])
        missing.update(filter(None, map(cell, within)))
    if missing:
        notes.append(Note("declared_missing", {"column": name, "codes": "\n".join(sorted(missing))}))
    description = cell(meta.column_names_to_labels.get(key) or "")
    missing |= column.missing_codes - labels.keys()
    column = replace(column, missing_codes=frozenset(missing), description=description)
    if (dates := _as_dates(column, meta.original_variable_types.get(key) or "")) is not None:
        return dates, [*notes, Note("dates", {"column": name})]
    if not is_string and _is_categorical(column, measure, labels):
        column = replace(column, kind=Kind.FACTOR)
    if column.kind is Kind.NUMERIC and measure in ("nominal", "ordinal"):
        notes.append(Note("nominal_numbers", {"column": name}))
    return replace(column, labels={**column.labels, **_told_apart(labels, column)}), notes


def _as_dates(column: Column, display_format: str) -> Column | None:
    if date_texts(np.empty(0), display_format) is None:
        return None
    known = ~np.isnan(column.values)
    counts, inverse = np.unique(column.values[known], return_inverse=True)
    texts, of_count = np.unique(date_texts(counts, display_format) or [], return_inverse=True)
    codes = np.full(len(column), -1, np.int32)
    codes[known] = of_count[inverse]
    numbers = np.where(known, np.nan, column.numbers)
    return replace(column, kind=Kind.DATE, numbers=numbers, text_codes=codes, texts=tuple(texts.tolist()))


def _told_apart(labels: Mapping[str, str], column: Column) -> dict[str, str]:
    """Cells of one label are one level, so a shared label gets its code. A placeholder such as . is none."""
    unlabelled = set(column.factor.levels) - labels.keys() if labels and column.kind is Kind.FACTOR else ()
    uses = Counter([*labels.values(), *unlabelled])
    return {
        code: label if uses[label] == 1 else f"{label} ({code})" if label.strip(".-_") else code
        for code, label in labels.items()
        if label
    }


def _is_categorical(column: Column, measure: str | None, labels: Mapping[str, str]) -> bool:
    """Go by the level of measurement. Stata has none, so there a factor is a column labelled throughout."""
    if measure == "scale":
        return False
    values = np.unique(column.values[~np.isnan(column.values)])
    labelled = sum(number_text(value) in labels for value in values[: len(labels) + _MOST_CODES])
    if measure not in ("nominal", "ordinal"):
        return labelled == len(values) > 0
    return len(values) - labelled <= _MOST_CODES and bool((values % 1 == 0).all())
