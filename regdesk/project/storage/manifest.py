"""The JSON of a project file (docs/developers/project-file.md): each part beside its way there and back."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from itertools import chain
from typing import Any, Self

from regdesk.arrays import Floats
from regdesk.data.dataset import Blank, Codes, Column, Dataset, DateOrder, Kind
from regdesk.data.detection_limits import Substitution
from regdesk.data.source import Source
from regdesk.project.reports import ReportSpec
from regdesk.project.specification import Aim, Conventions, Model, Project, Validation
from regdesk.project.tables import TableSpec

FORMAT = "regdesk"
VERSION = 3


@dataclass(frozen=True)
class ColumnEntry:
    name: str
    kind: Kind
    has_texts: bool
    reference: str | None
    description: str
    unit: str | None = None
    counts: bool = False
    formula: str = ""
    below_limit: Substitution | None = None
    source_name: str | None = None
    date_order: DateOrder | None = None
    blank: Blank | None = None
    predicted: bool = False
    event_names: Mapping[tuple[str, ...], str] = field(default_factory=dict)

    @classmethod
    def of(cls, column: Column) -> Self:
        own = {each.name: getattr(column, each.name) for each in fields(cls) if each.name != "has_texts"}
        return cls(has_texts=column.text_codes is not None, **own)

    def column(self, words: dict[str, Any], numbers: Floats, codes: Codes | None) -> Column:
        return Column(
            numbers=numbers,
            text_codes=codes,
            texts=tuple(words["texts"]),
            missing_codes=frozenset(words["missing"]),
            labels=words["labels"],
            order=tuple(words.get("order", ())),
            real_values=frozenset(words.get("real", ())),
            **{name: value for name, value in vars(self).items() if name != "has_texts"},
        )


def words_of(column: Column) -> dict[str, Any]:
    """They may run to millions, so each column's are a file of their own."""
    return {
        "texts": column.texts,
        "missing": sorted(column.missing_codes),
        "labels": {**column.labels},
        "order": column.order,
        "real": sorted(column.real_values),
    }


def are_valid_words(words: dict[str, Any]) -> bool:
    lists: list[Any] = [
        words.get("texts"),
        words.get("missing"),
        words.get("order", []),
        words.get("real", []),
    ]
    labels = words.get("labels")
    return (
        all(isinstance(each, list) for each in lists)
        and isinstance(labels, dict)
        and {*map(type, chain(*lists, labels.values()))} <= {str}
    )


@dataclass(frozen=True)
class TableEntry:
    rows: int
    columns: tuple[ColumnEntry, ...]
    source: Source

    @classmethod
    def of(cls, data: Dataset) -> Self:
        return cls(data.rows, tuple(map(ColumnEntry.of, data.columns)), data.source)


@dataclass(frozen=True)
class Manifest:
    format: str
    version: int
    data: TableEntry
    excluded: int
    new_cases: TableEntry | None = None
    models: tuple[Model, ...] = ()
    conventions: Conventions = field(default_factory=Conventions)
    report: ReportSpec = field(default_factory=ReportSpec)
    rules: tuple[str, ...] = ()
    table: TableSpec = field(default_factory=TableSpec)
    no_counts: bool = False
    curves: Model | None = None
    markers: Model | None = None
    aim: Aim = Aim.EXPLAIN
    validation: Validation | None = None
    imputed: str | None = None
    no_imputed: bool = False

    @classmethod
    def of(cls, p: Project) -> Self:
        data, cases = TableEntry.of(p.data), TableEntry.of(p.new_cases) if p.new_cases else None
        return cls(FORMAT, VERSION, data, len(p.excluded), cases, **_settings(p))

    def project(self, data: Dataset, excluded: frozenset[int], cases: Dataset | None) -> Project:
        return Project(data, excluded=excluded, new_cases=cases, **_settings(self))


def _settings(holder: Project | Manifest) -> dict[str, Any]:
    """What both hold alike: all but the tables and their rows."""
    names = (each.name for each in fields(Project) if each.name not in ("data", "excluded", "new_cases"))
    return {name: getattr(holder, name) for name in names}
