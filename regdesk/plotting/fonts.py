"""The fonts of printed output, and the check that they can show a text."""

import unicodedata
from collections.abc import Iterable
from functools import cache

from PySide6.QtGui import QFont, QFontDatabase, QTextLayout

from regdesk.document.measure import is_wide
from regdesk.errors import InputError
from regdesk.i18n import _, listed
from regdesk.resources import RESOURCES

# An installer puts a Chinese font here.
BUNDLED = RESOURCES / "fonts"

SANS = ("Arial", "Liberation Sans", "Helvetica", "DejaVu Sans")
SERIF = ("Times New Roman", "Liberation Serif", "Libertinus Serif")
# Text that Qt writes to a PDF in WenQuanYi can be searched; in Noto CJK it cannot.
CHINESE_SANS = ("WenQuanYi Micro Hei", "Microsoft YaHei", "PingFang SC", "Heiti SC", "Noto Sans CJK SC")
CHINESE_SERIF = ("SimSun", "Songti SC", "Noto Serif CJK SC", *CHINESE_SANS)

# Qt has only whole sizes, so a figure for print is drawn in this one and scaled.
TYPE_PIXELS = 11

# Unicode's categories of controls, spaces and combining marks, which have no glyph of their own.
_INVISIBLE = ("Cc", "Cf", "Cs", "Mn", "Zl", "Zp", "Zs")


@cache
def load_bundled() -> None:
    for file in BUNDLED.glob("*.[ot]t[cf]"):
        QFontDatabase.addApplicationFont(str(file))


def paper_font() -> QFont:
    load_bundled()
    installed = set(QFontDatabase.families())
    font = QFont()
    font.setFamilies([family for family in (*SANS, *CHINESE_SANS) if family in installed] or font.families())
    font.setPixelSize(TYPE_PIXELS)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


def require_glyphs(texts: Iterable[str]) -> None:
    """Refuse text that would be printed as boxes."""
    font = paper_font()
    if missing := [each for each in visible_characters(texts) if not _has_glyph(font, each)]:
        raise missing_font(missing)


def visible_characters(texts: Iterable[str]) -> list[str]:
    return sorted(each for each in set().union(*texts) if unicodedata.category(each) not in _INVISIBLE)


def missing_font(missing: list[str]) -> InputError:
    if any(is_wide(each) and each.isalpha() for each in missing):
        message = _(
            "No font on this computer can print {characters}. Install a Chinese font such as WenQuanYi "
            "Micro Hei (on Debian and Ubuntu, the package fonts-wqy-microhei), then start RegDesk again."
        )
    else:
        message = _(
            "No font on this computer can print {characters}. Remove these characters from your names and "
            "labels, or install a font that has them, such as one of the Noto family, and start RegDesk "
            "again."
        )
    return InputError(message.format(characters=listed((f"{c} (U+{ord(c):04X})" for c in missing), most=4)))


def _has_glyph(font: QFont, character: str) -> bool:
    layout = QTextLayout(character, font)
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    runs = layout.glyphRuns()
    return bool(runs) and all(all(run.glyphIndexes()) for run in runs)
