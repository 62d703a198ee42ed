"""Where each table and figure stands: in the manuscript, or in the appendix."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from regdesk.document.blocks import Block
from regdesk.document.figure import Figure
from regdesk.document.table import Table
from regdesk.project.reports import ReportSpec
from regdesk.report import names
from regdesk.report.entries import Entry, Place


@dataclass(frozen=True)
class Placed:
    """A block and its side of the report.

    `name` is how the settings know a table or figure, such as roc.figure1. Prose has none.
    """

    block: Block
    name: str
    in_manuscript: bool


def is_usually_in_manuscript(entry: Entry) -> bool:
    return Place.MANUSCRIPT in entry.place or (
        Place.CHINESE_MANUSCRIPT in entry.place and not names.is_english()
    )


def has_any_in_manuscript(entry: Entry, report: ReportSpec) -> bool:
    """Whether the section may have a block in the manuscript, which is known without building it."""
    moved = (name.partition(".")[0] for name, wanted in report.in_manuscript.items() if wanted)
    return is_usually_in_manuscript(entry) or entry.key in moved


def placed(entry: Entry, blocks: Sequence[Block], report: ReportSpec) -> list[Placed]:
    """The section's blocks with their places. Prose leaves the manuscript only with all of its exhibits."""
    usual = is_usually_in_manuscript(entry)
    default, counts = report.in_manuscript.get(entry.key, usual), Counter[str]()
    exhibits = {}
    for block in blocks:
        if isinstance(block, Table | Figure):
            kind = "table" if isinstance(block, Table) else "figure"
            counts[kind] += 1
            name = f"{entry.key}.{kind}{counts[kind]}"
            exhibits[block] = Placed(block, name, report.in_manuscript.get(name, default))
    prose_stays = usual and (not exhibits or any(each.in_manuscript for each in exhibits.values()))
    return [
        exhibits[block] if isinstance(block, Table | Figure) else Placed(block, "", prose_stays)
        for block in blocks
    ]
