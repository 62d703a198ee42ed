"""Tables and figures numbered in the order in which the text first cites them, as journals ask."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from regdesk.document.blocks import Block, Division, Paragraph, Section
from regdesk.document.captions import captions_of
from regdesk.document.figure import Figure
from regdesk.document.table import Table
from regdesk.document.text import Rich, spans


def cited_anchors(text: Sequence[Block]) -> list[str]:
    paragraphs = (block for block in text if isinstance(block, Paragraph))
    return [*dict.fromkeys(span.refers for each in paragraphs for span in spans(each.text) if span.refers)]


def in_order_of_citation(text: Sequence[Section], exhibits: Sequence[Section]) -> Iterator[Section]:
    """The text, which cites the exhibits by their present numbers, and then the exhibits reordered."""
    before, cited = captions_of(exhibits), cited_anchors([block for each in text for block in each.blocks])

    def position(section: Section) -> tuple[bool, int]:
        own = {before[block].anchor for block in section.blocks if isinstance(block, Table | Figure)}
        first = next((place for place, anchor in enumerate(cited) if anchor in own), len(cited))
        return section.division is Division.APPENDIX, first

    ordered = sorted(exhibits, key=position)
    citations = {before[block].anchor: new.citation.spans[0] for block, new in captions_of(ordered).items()}

    def renumbered(block: Block) -> Block:
        if not isinstance(block, Paragraph):
            return block
        return Paragraph(Rich(tuple(citations.get(span.refers, span) for span in spans(block.text))))

    yield from (replace(section, blocks=tuple(map(renumbered, section.blocks))) for section in text)
    yield from ordered
