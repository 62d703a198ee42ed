"""Where a table came from, how it was read, and what the user has changed since."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Note:
    """Something that a reader inferred, kept as facts so that it can be told in any language."""

    code: str
    values: Mapping[str, str | int] = field(default_factory=dict)

    @property
    def quoted_column(self) -> str | None:
        """The column whose cells it quotes, if any. They may be patients' names or numbers."""
        return str(self.values.get("column")) if self.values.keys() & {"text", "spellings"} else None


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file; None is inferred. `header_row` counts from 1, and 0 means no header."""

    sheet: str | None = None
    header_row: int | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    skip_hidden: bool = False


@dataclass(frozen=True)
class Correction:
    """The rows in which a column was typed over, both as the data file calls them."""

    column: str
    rows: tuple[int, ...]


@dataclass(frozen=True)
class Changes:
    """Where the user has edited the table since it was read. It holds no old text.

    `deleted_rows` are rows of the data file, and `added_rows` of the table. A deleted column goes by the
    checksum of its name. The record is not `complete` in a project that was saved before version 3.
    """

    corrections: tuple[Correction, ...] = ()
    deleted_rows: tuple[int, ...] = ()
    added_rows: tuple[int, ...] = ()
    deleted_columns: tuple[int, ...] = ()
    complete: bool = True


@dataclass(frozen=True)
class Source:
    """Where the data came from, the options that were given or inferred, and what the user has changed."""

    path: str = ""
    options: ReadOptions = ReadOptions()
    sheets: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()
    changes: Changes = Changes()
