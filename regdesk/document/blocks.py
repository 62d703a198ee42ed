"""A Document is sections of blocks. A tab of the window shows one section."""

from dataclasses import dataclass
from enum import Enum, auto

from regdesk.document.action import Action
from regdesk.document.figure import Figure
from regdesk.document.table import Table
from regdesk.document.text import Text


@dataclass(frozen=True)
class Heading:
    """A heading within a section. A `minor` one stands under another on the same page of the window."""

    text: Text
    minor: bool = False


@dataclass(frozen=True)
class Paragraph:
    text: Text


@dataclass(frozen=True)
class Equation:
    """The fitted `response` = a sum of (coefficient, name). The intercept's name is empty.

    The left side is ŷ(response) with a `hat`, and otherwise `response` as it stands.
    """

    response: str
    terms: tuple[tuple[float, str], ...]
    hat: bool = True


@dataclass(frozen=True)
class Working:
    """Lines of a calculation, set apart from the prose."""

    lines: tuple[Text, ...]


class Tone(Enum):
    GOOD = auto()
    NOTE = auto()
    WARNING = auto()


@dataclass(frozen=True)
class Callout:
    """A finding or a caution, with a small unnumbered picture and next steps."""

    tone: Tone
    title: Text
    paragraphs: tuple[Text, ...] = ()
    figure: Figure | None = None
    actions: tuple[Action, ...] = ()


Block = Heading | Paragraph | Equation | Working | Callout | Table | Figure


class Division(Enum):
    """Where a section stands in a report. Exhibits share one heading, and the appendix counts afresh."""

    TEXT = auto()
    EXHIBIT = auto()
    APPENDIX = auto()


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    blocks: tuple[Block, ...]
    division: Division = Division.TEXT


@dataclass(frozen=True)
class Document:
    """Writers number the tables and figures, in `language`. `paper` is "a4" or "letter"."""

    title: str
    sections: tuple[Section, ...]
    author: str = ""
    subtitle: str = ""
    language: str = "en"
    paper: str = "a4"
    decimals: int = 3
