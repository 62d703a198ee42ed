"""The language and the colours of the whole application."""

from functools import cache

from PySide6.QtCore import QLibraryInfo, QLocale, Qt, QTranslator
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from regdesk import i18n

_SCHEMES = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}

_Role = QPalette.ColorRole
# For each set of roles: its light and its dark colour.
_COLOURS = {
    (_Role.Base, _Role.ToolTipBase): ("#ffffff", "#1e2023"),
    (_Role.AlternateBase,): ("#f6f7f8", "#26282c"),
    (_Role.Text, _Role.WindowText, _Role.ButtonText, _Role.ToolTipText): ("#1b1d20", "#e6e8ea"),
    (_Role.PlaceholderText,): ("#6b7178", "#9aa0a6"),
    (_Role.Highlight, _Role.Accent): ("#2a7ab8", "#2a7ab8"),
    (_Role.HighlightedText,): ("#ffffff", "#ffffff"),
    (_Role.Link,): ("#0b6bae", "#6cb6ee"),
}


def apply_language(code: str) -> None:
    """Speak this language, or else the system's. Qt's own buttons and dialogs follow."""
    if code not in i18n.LANGUAGES:
        code = i18n.first_known(QLocale.system().uiLanguages())
    i18n.set_language(code)
    if code != "en":
        load_chinese_font()
    translator = _qt_translator()
    QApplication.removeTranslator(translator)
    if translator.load(f"qtbase_{code}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        QApplication.installTranslator(translator)


def load_chinese_font() -> None:
    """The system may have none. Imported here, so that a launch in English does not wait for it."""
    from regdesk.plotting.fonts import load_bundled

    load_bundled()


def apply_theme(name: str) -> None:
    """Turn "light" or "dark", or else follow the system."""
    QApplication.styleHints().setColorScheme(_SCHEMES.get(name, Qt.ColorScheme.Unknown))
    QApplication.setPalette(QPalette())
    # Some desktops ignore the request.
    if name in _SCHEMES and is_dark(QApplication.palette()) != (name == "dark"):
        QApplication.setPalette(_palette(dark=name == "dark"))
        if name == "dark":
            _brighten_outlines()


def is_dark(palette: QPalette) -> bool:
    return palette.window().color().lightness() < palette.windowText().color().lightness()


def _brighten_outlines() -> None:
    """Fusion outlines in a darker shade of the window, which hides a menu's edge and an empty tick box."""
    palette = QApplication.palette()
    palette.setColor(_Role.Window, QColor("#9aa0a6"))
    for kind in ("QCheckBox", "QRadioButton", "QListWidget", "QTreeWidget"):
        QApplication.setPalette(palette, kind)  # type: ignore[arg-type]
    palette.setColor(_Role.Base, palette.button().color())
    QApplication.setPalette(palette, "QMenu")  # type: ignore[arg-type]


@cache
def _qt_translator() -> QTranslator:
    return QTranslator(QApplication.instance())


def _palette(*, dark: bool) -> QPalette:
    button, window = ("#3b3e43", "#2d2f33") if dark else ("#efefef", "#efefef")
    palette = QPalette(QColor(button), QColor(window))
    for roles, colours in _COLOURS.items():
        for role in roles:
            palette.setColor(role, QColor(colours[dark]))
    for role in (_Role.Text, _Role.WindowText, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor("#85898e"))
    return palette
