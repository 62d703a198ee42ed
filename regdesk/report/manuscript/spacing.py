"""P<0.05 with no spaces, as Chinese journals print it."""

import re
from dataclasses import replace
from itertools import count

from regdesk.document.blocks import Paragraph, Section
from regdesk.document.text import Rich, Text, spans

_AROUND_RELATION = re.compile("\u00a0(?=[=<>≤≥])|(?<=[=<>≤≥])\u00a0")


def closed_up(section: Section) -> Section:
    blocks = (
        Paragraph(_without_spaces(each.text)) if isinstance(each, Paragraph) else each
        for each in section.blocks
    )
    return replace(section, blocks=tuple(blocks))


def _without_spaces(text: Text) -> Rich:
    """A sign and its spaces may lie in different spans."""
    unwanted, places = {found.start() for found in _AROUND_RELATION.finditer(str(text))}, count()
    kept = (
        replace(span, text="".join(c for c in span.text if next(places) not in unwanted))
        for span in spans(text)
    )
    return Rich(tuple(span for span in kept if span.text))
