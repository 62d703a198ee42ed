"""The numbers of a report's headings, tables and figures."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from regdesk.document.blocks import Block, Division, Section
from regdesk.document.figure import Figure
from regdesk.document.table import Table
from regdesk.document.text import Rich, Span, Text, joined, printable, rich
from regdesk.i18n import N_, _

# An en space, between a number and its title.
GAP = "\u2002"

_SERIES = {
    "Table": N_("Table {number}"),
    "Figure": N_("Figure {number}"),
    "AppendixTable": N_("Table A{number}"),
    "AppendixFigure": N_("Figure A{number}"),
}


@dataclass(frozen=True)
class Caption:
    series: str
    number: int
    title: Text

    @property
    def template(self) -> str:
        """Translated, and with {number} still in it."""
        return _(_SERIES[self.series])

    @property
    def label(self) -> str:
        return self.template.format(number=self.number)

    @property
    def counter(self) -> str:
        """The label without its number, as Word names a series of captions: Table, or 表."""
        return self.template.format(number="").replace(" ", "")

    @property
    def anchor(self) -> str:
        return f"{self.series}{self.number}"

    @property
    def citation(self) -> Rich:
        return Rich((Span(self.label, refers=self.anchor),))

    @property
    def text(self) -> Text:
        return joined([rich("<b>{label}</b>", label=self.label), printable(self.title)], GAP)

    @property
    def continued(self) -> str:
        return _("{caption} (continued)").format(caption=self.label)


@dataclass(frozen=True)
class Chapter:
    """What stands under one numbered heading. The first of the appendix `opens` it, under this title."""

    number: str
    title: str
    blocks: tuple[Block, ...]
    opens: str = ""


def captions_of(sections: Iterable[Section]) -> dict[Table | Figure, Caption]:
    counts: Counter[str] = Counter()
    captions = {}
    for section in sections:
        for block in section.blocks:
            if isinstance(block, Table | Figure):
                kind = "Table" if isinstance(block, Table) else "Figure"
                series = f"Appendix{kind}" if section.division is Division.APPENDIX else kind
                counts[series] += 1
                captions[block] = Caption(series, counts[series], block.title)
    return captions


def chapters(sections: Iterable[Section]) -> Iterator[Chapter]:
    count = 0
    for division, run in groupby((each for each in sections if each.blocks), lambda each: each.division):
        if division is Division.APPENDIX:
            for number, each in enumerate(run, 1):
                yield Chapter(f"A{number}", each.title, each.blocks, _("Appendix") if number == 1 else "")
        elif division is Division.EXHIBIT:
            blocks = tuple(block for each in run for block in each.blocks)
            yield Chapter(str(count := count + 1), _("Tables and figures"), blocks)
        else:
            for each in run:
                yield Chapter(str(count := count + 1), each.title, each.blocks)
