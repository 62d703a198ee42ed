"""Takes the manual's screenshots, by following the guide in the real window.

python -m docs.images.remake
    mogrify +dither -colors 200 docs/images/*.png  # a third of the size
"""

import os
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QPoint
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QLabel

from regdesk.data.units import with_label
from regdesk.gui.app import start
from regdesk.project.edits.data_edits import with_columns
from tests.gui.user import User, wait_until

LABELS = {
    "bwt": ("Birth weight (g)", "出生体重(g)"),
    "age": ("Age (years)", "年龄(岁)"),
    "lwt": ("Maternal weight (lb)", "孕前体重(lb)"),
    "race": ("Race", "种族"),
    "smoke": ("Smoking", "吸烟"),
    "ptl": ("Premature labours", "早产次数"),
    "ht": ("Hypertension", "高血压"),
    "ui": ("Uterine irritability", "子宫激惹"),
    "ftv": ("Visits to a doctor", "就诊次数"),
}


def label(user, language):
    def labelled(project):
        columns = (with_label(project.data[name], texts[language]) for name, texts in LABELS.items())
        return with_columns(project, *columns)

    user.window.controller.apply("", labelled)


def shoot(user, name, widget=None):
    """Plots and previews are painted a moment after the results are ready."""
    user.wait()
    soon = time.monotonic() + 1
    wait_until(lambda: time.monotonic() > soon)
    image = (widget or user.window).grab().toImage().convertToFormat(QImage.Format.Format_RGB888)
    image.save(str(Path(__file__).with_name(f"{name}.png")), quality=0)


def scroll_to(user, text):
    found = next(each for each in user.page.findChildren(QLabel) if each.isVisible() and text in each.text())
    user.page.verticalScrollBar().setValue(found.mapTo(user.page.widget(), QPoint()).y() - 10)


def births(user):
    user.open_example("Birth weight")
    shoot(user, "window")
    user.window.set_language("zh_CN")
    label(user, 1)
    user.read("manuscript")
    shoot(user, "window.zh")
    user.window.controller.undo()
    user.window.set_language("en")
    user.pick("View", "Show or hide")
    user.read("selection")
    scroll_to(user, "Stability")
    shoot(user, "guide-stability", user.workspace.tabs)
    user.pick("View", "Show or hide")
    label(user, 0)
    user.read("manuscript")
    user.click("Export to Word…")
    wait_until(lambda: user.dialog.preview.pages.images)
    shoot(user, "guide-report", user.dialog)
    user.dialog.reject()
    user.window.controller.undo()


def survival(user):
    user.open_example("Lung cancer survival")
    user.pick("View", "Show or hide")
    user.read("survival")
    shoot(user, "guide-survival")
    user.click("Settings…")
    user.fill("Horizontal axis: to", "400")
    user.fill("Horizontal axis: Ticks", "0, 90, 180, 270, 360")
    user.choose("Legend", "Top right")
    shoot(user, "figure-settings", user.dialog)
    user.dialog.reject()
    user.read("effects")
    user.choose("Exposure", "karno")
    user.pick("karno", within="Spline")
    shoot(user, "effects", user.workspace.tabs)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["REGDESK_HOME"] = home
        app = QApplication([])
        window = start(language="en")
        window.showNormal()
        window.resize(1366, 740)
        births(User(window))
        survival(User(window))
        window.controller.open(None)
        wait_until(window.close)
