"""Every tab, menu and dialog of the Chinese window is free of English."""

import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QTextDocumentFragment
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QLabel,
    QMenu,
    QPushButton,
    QTabBar,
    QWidget,
)

from regdesk.gui.shell import appearance
from regdesk.report.registry import TABS
from tests.english import english_in, texts_in
from tests.gui.user import wait_until

PROPERTIES = ("text", "title", "windowTitle", "toolTip", "placeholderText", "accessibleName")
# The menu of languages is in English too, on purpose.
ALLOWED = "Language English birthwt"


@pytest.fixture
def user(launch):
    appearance.apply_language("zh_CN")
    return launch()


@pytest.fixture
def working(user):
    user.pick("文件", "打开示例", "出生体重")
    user.wait()
    return user


def texts_of(root):
    for menu in root.findChildren(QMenu):
        menu.aboutToShow.emit()
    for item in (root, *root.findChildren(QWidget), *root.findChildren(QAction)):
        yield from (str(item.property(name) or "") for name in PROPERTIES)
        if isinstance(item, QComboBox):
            yield from map(item.itemText, range(item.count()))
        elif isinstance(item, QTabBar):
            yield from map(item.tabText, range(item.count()))
        elif isinstance(item, QAbstractItemView) and (model := item.model()):
            for role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
                yield str(model.headerData(0, Qt.Orientation.Horizontal, role) or "")
                yield str(model.index(0, 0).data(role) or "")


def english_on(root, user):
    texts = [QTextDocumentFragment.fromHtml(text).toPlainText() for text in texts_of(root)]
    assert any(re.search("[一-鿿]", text) for text in texts)
    without_paths = [re.sub(r"\S*[/\\]\S+|(Ctrl|Shift)\+", "", text) for text in texts]
    return english_in(without_paths, user.project and user.project.data, ALLOWED)


def test_the_start_page_is_in_chinese(user):
    assert not english_on(user.window, user)


def test_every_tab_and_menu_is_in_chinese(working):
    working.select(working.terms.predictors, "race")
    working.select(working.terms.variables, "age", "lwt")
    for key in TABS:
        working.read(key)
        assert not english_in(texts_in(working.page.section), working.project.data)
    assert not english_on(working.window, working)


def english_in_dialog(user):
    """Of the dialog that is opening, which is then closed."""
    dialog = wait_until(lambda: user.dialog)
    stray = english_on(dialog, user)
    dialog.reject()
    user.wait()
    return stray


def test_every_dialog_is_in_chinese_with_qts_own_buttons(working):
    working.workspace.data.show_cell("race", 0)
    for path in (
        ("帮助", "快速入门"),
        ("帮助", "关于RegDesk"),
        ("数据", "变量设置"),
        ("数据", "纳入标准"),
        ("数据", "频数加权"),
        ("文件", "导出报告"),
        ("文件", "从剪贴板新建"),
    ):
        working.pick(*path)
        assert not english_in_dialog(working), path
    working.read("intervals")
    for label in ("预测个案(C)…", "固定其他变量…"):
        working.click(label)
        assert not english_in_dialog(working), label


def test_reading_a_file_and_leaving_it_unsaved_are_in_chinese(user, write_csv):
    user.window.opener.open(write_csv("体检.csv", {"年龄": [45, 50, 61, 38], "血压": [130, "高", 150, 120]}))
    user.wait()
    user.pick("文件", "重新读取数据文件")
    assert not english_in_dialog(user)
    user.choose("因变量(R)", "年龄")
    user.wait()
    assert not english_on(user.window, user)
    user.pick("文件", "关闭")
    assert not english_in_dialog(user)


@pytest.mark.parametrize("command", ["打开(", "另存为", "导出数据"])
def test_qts_file_chooser_is_labelled_in_chinese(working, command):
    working.pick("文件", command)
    chooser = wait_until(lambda: working.dialog)
    labels = [each.text() for kind in (QLabel, QPushButton) for each in chooser.findChildren(kind)]
    assert "文件类型(&T)：" in labels
    assert not english_in(labels)
