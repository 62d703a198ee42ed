"""What the window remembers between runs."""

import os
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QStandardPaths

MAX_RECENT = 8


def user_folder() -> Path:
    """Where the settings, the log and the recovery copies are. REGDESK_HOME names another place."""
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    return Path(os.environ.get("REGDESK_HOME") or usual)


class Preferences:
    """An empty language or theme follows the system."""

    def __init__(self) -> None:
        self._settings = QSettings(str(user_folder() / "settings.ini"), QSettings.Format.IniFormat)

    @property
    def language(self) -> str:
        return str(self._settings.value("language", ""))

    @language.setter
    def language(self, code: str) -> None:
        self._store("language", code)

    @property
    def theme(self) -> str:
        return str(self._settings.value("theme", ""))

    @theme.setter
    def theme(self, name: str) -> None:
        self._store("theme", name)

    @property
    def data_folded(self) -> bool:
        return bool(self._settings.value("data_folded", False, bool))

    @data_folded.setter
    def data_folded(self, folded: bool) -> None:
        self._store("data_folded", folded)

    @property
    def folder(self) -> Path:
        """Where file dialogs start."""
        if self.recent:
            return self.recent[0].parent
        documents = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
        return documents if documents.is_dir() else Path.home()

    @property
    def recent(self) -> list[Path]:
        """Newest first. Nothing checks that they exist, since a lost network drive takes long to answer."""
        paths = self._settings.value("recent", [], list)
        return [Path(str(path)) for path in paths] if isinstance(paths, list) else []

    def add_recent(self, path: Path) -> None:
        paths = [path, *(other for other in self.recent if other != path)]
        self._store("recent", [str(each) for each in paths[:MAX_RECENT]])

    def clear_recent(self) -> None:
        self._settings.remove("recent")

    def layout(self, name: str) -> QByteArray:
        state = self._settings.value(f"layout/{name}")
        return state if isinstance(state, QByteArray) else QByteArray()

    def keep_layout(self, name: str, state: QByteArray) -> None:
        self._store(f"layout/{name}", state)

    def _store(self, key: str, value: object) -> None:
        self._settings.setValue(key, value)
        self._settings.sync()
