"""The widget that shows each kind of block."""

from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from regdesk.document.blocks import Block, Callout, Equation, Heading, Paragraph, Tone, Working
from regdesk.document.equation import equation_text
from regdesk.document.figure import Figure
from regdesk.document.table import Table
from regdesk.document.text import plain
from regdesk.gui.results_view.page.paragraph import ParagraphBlock
from regdesk.gui.results_view.page.plot import FigureBlock, PagePlot
from regdesk.gui.results_view.page.style import PageStyle, TextLabel, action_buttons
from regdesk.gui.results_view.page.table_block import TableBlock
from regdesk.gui.widgets.layouts import column_in
from regdesk.plotting.fonts import SERIF
from regdesk.plotting.label import CENTRE, Label, bold

_SIGNS = {Tone.GOOD: "✓", Tone.NOTE: "i", Tone.WARNING: "!"}


def add_block(column: QVBoxLayout, block: Block, style: PageStyle) -> Iterator[None]:
    """Build a block in steps, each short enough not to stall the window."""
    theme, width = style.theme, style.width
    match block:
        case Heading():
            column.addSpacing(style.em // 2 if column.count() else 0)
            font = bold(theme.scaled(1.05 if block.minor else 1.25).font)
            column.addWidget(TextLabel(block.text, font, theme.ink, width))
        case Paragraph():
            column.addWidget(ParagraphBlock(block.text, style))
        case Equation():
            equation = TextLabel(equation_text(block, style.decimals), _serif(style, 1.3), theme.ink, width)
            equation.setAlignment(Qt.AlignmentFlag.AlignHCenter)
            column.addWidget(equation)
        case Working():
            column.addWidget(_working(block, style))
        case Callout():
            column.addWidget(CalloutBlock(block, style))
        case Figure():
            column.addWidget(FigureBlock(block, style))
        case Table():
            column.addWidget(table := TableBlock(block, style))
            yield from table.fill()
    yield


def _serif(style: PageStyle, factor: float) -> QFont:
    font = style.theme.scaled(factor).font
    font.setFamilies([*SERIF, *font.families()])
    return font


def _working(working: Working, style: PageStyle) -> QWidget:
    widget, indent = QWidget(), 2 * style.em
    lines = column_in(widget, 4)
    lines.setContentsMargins(indent, 0, 0, 0)
    for line in working.lines:
        lines.addWidget(TextLabel(line, _serif(style, 1.15), style.theme.ink, style.width - indent))
    return widget


class CalloutBlock(QWidget):
    """A tinted card. A sign tells its tone as well as the colour does."""

    def __init__(self, callout: Callout, style: PageStyle) -> None:
        super().__init__()
        theme, em = style.theme, style.em
        self._em, self._sign = em, _SIGNS[callout.tone]
        self._colour = {Tone.GOOD: theme.good, Tone.NOTE: theme.accent, Tone.WARNING: theme.alert}[
            callout.tone
        ]
        self._theme = replace(theme, background=theme.tint(self._colour, 0.08))
        self.setAccessibleName(plain(callout.title))
        self.setFixedWidth(style.width)
        inside = style.width - 4 * em
        beside = inside > 45 * em
        plots_across = callout.figure.columns if callout.figure else 0
        picture_width = min(24 * em * plots_across, inside * 2 // 5 if beside else inside)
        text = replace(
            style, theme=self._theme, width=inside - (picture_width + em if beside and picture_width else 0)
        )
        words = QVBoxLayout()
        words.setSpacing(em // 3)
        words.addWidget(TextLabel(callout.title, bold(theme.font), theme.ink, text.width))
        for paragraph in callout.paragraphs:
            words.addWidget(TextLabel(paragraph, theme.font, theme.ink, text.width))
        if callout.actions:
            words.addLayout(action_buttons(callout.actions, text))
        words.addStretch()
        card = QHBoxLayout(self) if beside else QVBoxLayout(self)
        card.setContentsMargins(3 * em, em * 2 // 3, em, em * 2 // 3)
        card.setSpacing(em)
        card.addLayout(words)
        if callout.figure:
            card.addWidget(
                PagePlot(callout.figure, text, picture_width, 9 * em), 0, Qt.AlignmentFlag.AlignTop
            )

    def paintEvent(self, event: QPaintEvent) -> None:
        em, theme = self._em, self._theme
        badge = QRectF(0.85 * em, 0.62 * em, 1.35 * em, 1.35 * em)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.background)
            painter.drawRoundedRect(self.rect(), 5, 5)
            painter.setBrush(self._colour)
            painter.drawEllipse(badge)
            sign = Label(self._sign, bold(theme.font))
            sign.draw(painter, theme.background, badge.center().x(), badge.center().y(), CENTRE, CENTRE)
