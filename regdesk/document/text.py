"""Styled text. Only our own templates are read as markup, so users' text always stays text."""

import html
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace

_TOKEN = re.compile(r"<(/?)(i|b|sub|sup)>|\{(\w+)\}")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]+")
_SYMBOL = r"[A-Za-zμ\d⁰¹²³⁴-⁹]"
_COMPOUND_UNIT = re.compile(
    rf"((?<!{_SYMBOL})(?<!/)×?{_SYMBOL}{{1,6}}(?:/[A-Za-zμ]{_SYMBOL}{{0,5}}){{1,2}})(?!{_SYMBOL}|/)"
)
_LEFT_TO_RIGHT_MARK = "\u200e"
_RAISABLE = "0123456789−-+abc*†"
_RAISED = str.maketrans(_RAISABLE, "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺ᵃᵇᶜ*†")


@dataclass(frozen=True)
class Span:
    """`styles` holds any of "i", "b", "sub", "sup" and "nobr". A citation `refers` to a caption's anchor."""

    text: str
    styles: frozenset[str] = frozenset()
    refers: str = ""


@dataclass(frozen=True)
class Rich:
    spans: tuple[Span, ...]

    def __str__(self) -> str:
        return "".join(span.text for span in self.spans)


Text = str | Rich


def spans(text: Text) -> tuple[Span, ...]:
    return text.spans if isinstance(text, Rich) else (Span(text),)


def isolated(name: str) -> str:
    """An Arabic or Hebrew name would draw the numbers and signs around it into its own direction.

    Marks stop that in every format, whereas Word leaves the effect of Unicode's embeddings unspecified.
    """
    if name.isascii() or not any(unicodedata.bidirectional(each) in ("R", "AL", "AN") for each in name):
        return name
    return _LEFT_TO_RIGHT_MARK + name.strip(_LEFT_TO_RIGHT_MARK) + _LEFT_TO_RIGHT_MARK


def rich(template: str, **values: Text | int) -> Rich:
    """Fill a template such as "<i>t</i> = {t}". The values are never read as markup."""
    result: list[Span] = []
    styles: frozenset[str] = frozenset()
    position = 0
    for token in _TOKEN.finditer(template):
        result.append(Span(template[position : token.start()], styles))
        position = token.end()
        closing, style, name = token.groups()
        if name:
            value = values[name]
            inner = spans(value if isinstance(value, Rich) else isolated(str(value)))
            result.extend(replace(span, styles=span.styles | styles) for span in inner)
        else:
            styles = styles - {style} if closing else styles | {style}
    result.append(Span(template[position:], styles))
    return Rich(tuple(span for span in result if span.text))


def joined(texts: Iterable[Text], separator: str = "") -> Rich:
    pieces = [span for text in texts for span in (Span(separator), *spans(text))][1:]
    return Rich(tuple(span for span in pieces if span.text))


def without(text: Text, sentence: Text) -> Text:
    """Less a sentence that was joined into it, and the space before that."""
    own, unwanted = spans(text), spans(sentence)
    for start in range(len(own)):
        if own[start : start + len(unwanted)] == unwanted:
            before, after = own[:start], own[start + len(unwanted) :]
            if before[-1:] == (Span(" "),):
                before = before[:-1]
            elif not before and after[:1] == (Span(" "),):
                after = after[1:]
            return Rich((*before, *after))
    return text


def printable(text: Text) -> Text:
    """Line breaks and control characters become spaces: XML cannot hold them, and a terminal obeys them."""
    if isinstance(text, str):
        return _CONTROLS.sub(" ", text)
    return Rich(tuple(replace(span, text=_CONTROLS.sub(" ", span.text)) for span in text.spans))


def with_units_whole(text: Text) -> Rich:
    """The text with units such as kg/m² made unbreakable, since a line may otherwise end at the slash."""
    return Rich(
        tuple(
            replace(span, text=piece, styles=span.styles | {"nobr"} if place % 2 else span.styles)
            for span in spans(text)
            for place, piece in enumerate(_COMPOUND_UNIT.split(span.text))
            if piece
        )
    )


def plain(text: Text) -> str:
    """Without styles, but with exponents still raised, since 10⁵ is not 105."""
    return "".join(_unstyled(span) for span in spans(printable(text)))


def _unstyled(span: Span) -> str:
    if "sup" not in span.styles:
        return span.text
    return span.text.translate(_RAISED) if set(span.text) <= set(_RAISABLE) else f"^{span.text}"


def as_html(text: Text) -> str:
    pieces = []
    for span in spans(printable(text)):
        piece = html.escape(span.text)
        for style in sorted(span.styles):
            piece = f"<{style}>{piece}</{style}>"
        pieces.append(piece)
    return "".join(pieces)
