from PySide6.QtGui import QAction, QShortcut


def test_no_command_has_a_key_that_chinese_input_methods_take(user):
    user.open_example("Stopping distance")
    keys = {key.toString() for each in user.window.findChildren(QAction) for key in each.shortcuts()}
    keys |= {each.key().toString() for each in user.window.findChildren(QShortcut)}
    assert "Shift+Esc" in keys
    assert not keys & {"Ctrl+Space", "Shift+Space", "Ctrl+.", "Ctrl+Shift+F", "Ctrl+Shift+B"}
