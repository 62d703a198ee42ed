"""The colours and type of a figure. The colours stay apart for colour-blind readers (Okabe and Ito)."""

from dataclasses import dataclass, replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPalette, QPen

from regdesk.plotting.fonts import paper_font
from regdesk.records.figures import Look

_BLUE, _VERMILION, _GREEN, _PURPLE = "#0072b2", "#d55e00", "#009e73", "#cc79a7"
_ORANGE, _SKY, _YELLOW = "#e69f00", "#56b4e9", "#f0e442"
# With four kinds of dashes, no two of the first eight groups look alike.
_GREYS = (1, 0.6, 1, 0.6, 0.42, 1, 0.42, 1)


@dataclass(frozen=True)
class Theme:
    """`series` colours the groups; its first two also mean "the model" and "look here"."""

    font: QFont
    background: QColor
    ink: QColor
    series: tuple[QColor, ...]
    greyscale: bool = False

    def tint(self, colour: QColor, strength: float) -> QColor:
        """The opaque colour that lies this far from the background towards `colour`."""
        return mixed(self.background, colour, strength)

    @property
    def line(self) -> float:
        """The height of a line of text."""
        return QFontMetricsF(self.font).height()

    @property
    def muted(self) -> QColor:
        return self.tint(self.ink, 0.7)

    @property
    def accent(self) -> QColor:
        return self.series[0]

    @property
    def alert(self) -> QColor:
        return self.series[1]

    @property
    def emphasis(self) -> QColor:
        """For what the user has selected. No group has it."""
        return QColor("#ff5fb0" if self.background.lightness() < 128 else "#d4006a")

    @property
    def good(self) -> QColor:
        return self.series[2]

    def scaled(self, factor: float) -> "Theme":
        """The same theme in larger or smaller type."""
        font = QFont(self.font)
        if font.pixelSize() > 0:
            font.setPixelSize(round(font.pixelSize() * factor))
        else:
            font.setPointSizeF(font.pointSizeF() * factor)
        return replace(self, font=font)

    def sized_for(self, look: Look, factor: float) -> "Theme":
        """On screen, type of the usual size is this many times the window's."""
        return self.scaled(factor * look.size / Look().size)

    def with_look(self, look: Look) -> "Theme":
        """In its font and colours. Its size is the caller's to set."""
        font = QFont(self.font)
        if look.font:
            font.setFamilies([look.font, *font.families()])
        greys = tuple(self.tint(self.ink, strength) for strength in _GREYS)
        return replace(
            self, font=font, series=greys if look.greyscale else self.series, greyscale=look.greyscale
        )


def pen(colour: QColor, width: float = 1.0, dashes: tuple[float, ...] = ()) -> QPen:
    made = QPen(colour, width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
    if dashes:
        made.setDashPattern(list(dashes))
    return made


def faded(colour: QColor, opacity: float) -> QColor:
    made = QColor(colour)
    made.setAlphaF(opacity)
    return made


def mixed(base: QColor, other: QColor, share: float) -> QColor:
    channels = (QColor.redF, QColor.greenF, QColor.blueF)
    red, green, blue = (channel(base) + (channel(other) - channel(base)) * share for channel in channels)
    return QColor.fromRgbF(red, green, blue)


def paper_theme() -> Theme:
    return Theme(paper_font(), QColor("white"), QColor("black"), _series(dark=False))


def screen_theme(palette: QPalette, font: QFont) -> Theme:
    background = palette.color(QPalette.ColorGroup.Active, QPalette.ColorRole.Base)
    ink = palette.color(QPalette.ColorGroup.Active, QPalette.ColorRole.Text)
    return Theme(font, background, ink, _series(dark=background.lightness() < 128))


def _series(dark: bool) -> tuple[QColor, ...]:
    if dark:
        return tuple(map(QColor, (_SKY, _ORANGE, "#2fc79b", _PURPLE, _YELLOW, _VERMILION, "#bbbbbb")))
    return tuple(map(QColor, (_BLUE, _VERMILION, _GREEN, _PURPLE, _ORANGE, _SKY, "#444444")))
