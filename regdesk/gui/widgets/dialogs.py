"""Messages, questions and file choosers. Each returns at once and calls back, so no event loop nests."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QMessageBox, QWidget

from regdesk.i18n import _

Role = QMessageBox.ButtonRole


@dataclass(frozen=True)
class Answer:
    label: str
    role: Role
    then: Callable[[], object] = lambda: None


def show(dialog: QDialog) -> None:
    if isinstance(dialog, QFileDialog):
        # Qt's own Chinese catalogue lacks these two.
        dialog.setLabelText(QFileDialog.DialogLabel.LookIn, _("&Look in:"))
        dialog.setLabelText(QFileDialog.DialogLabel.FileType, _("Files of &type:"))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


def ok_and_cancel(dialog: QDialog) -> QDialogButtonBox:
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return buttons


def warn(parent: QWidget, headline: str, detail: str, *offers: Answer) -> None:
    ask(parent, headline, detail, [Answer(_("Close"), Role.RejectRole), *offers], QMessageBox.Icon.Warning)


def ask(
    parent: QWidget,
    headline: str,
    detail: str,
    answers: Sequence[Answer],
    icon: QMessageBox.Icon = QMessageBox.Icon.Question,
) -> None:
    """The first answer is the default. Escape gives the one that rejects."""
    text = f"<p><b>{escape(headline)}</b></p><p style='white-space: pre-wrap'>{escape(detail)}</p>"
    box = QMessageBox(icon, "RegDesk", text, parent=parent)
    buttons = [box.addButton(answer.label, answer.role) for answer in answers]
    box.setDefaultButton(buttons[0])
    for button, answer in zip(buttons, answers, strict=True):
        button.clicked.connect(lambda _checked=False, then=answer.then: then())
    show(box)


def choose_file(
    parent: QWidget, title: str, folder: Path, filters: Sequence[str], then: Callable[[Path], None]
) -> None:
    dialog = QFileDialog(parent, title, str(folder))
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilters([*filters, _("All files") + " (*)"])
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    show(dialog)


def choose_target(
    parent: QWidget,
    title: str,
    offered: Path,
    kind: str,
    then: Callable[[Path], None],
    others: Sequence[str] = (),
) -> None:
    """The chosen path ends like `offered` or in one of the `others`, so a data file is never overwritten."""
    suffixes = tuple(dict.fromkeys((offered.suffix, *others)))

    def chosen(name: str) -> None:
        if name.lower().endswith(suffixes):
            then(Path(name))
        elif (path := Path(name + offered.suffix)).exists():
            headline = _("{file} already exists.").format(file=path.name)
            replace = Answer(_("Replace"), Role.DestructiveRole, lambda: then(path))
            ask(parent, headline, _("Replace it?"), [Answer(_("Cancel"), Role.RejectRole), replace])
        else:
            then(path)

    dialog = QFileDialog(parent, title, str(offered.parent), file_filter(kind, suffixes))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(offered.suffix)
    dialog.selectFile(offered.name)
    dialog.fileSelected.connect(chosen)
    show(dialog)


def file_filter(kind: str, suffixes: Sequence[str]) -> str:
    return f"{kind} ({' '.join(f'*{suffix}' for suffix in suffixes)})"
