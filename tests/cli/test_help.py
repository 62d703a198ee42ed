"""--help, and complaints about options, in the user's language."""

import os
import re

import pytest

from regdesk.__main__ import main
from regdesk.cli.arguments import COMMANDS
from regdesk.document.measure import is_wide

CHINESE = re.compile("[一-鿿]")


@pytest.fixture(autouse=True)
def system(monkeypatch):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANG", "en_GB.UTF-8")
    monkeypatch.setenv("COLUMNS", "80")


def help_of(capsys, *arguments):
    with pytest.raises(SystemExit, match="0"):
        main(arguments)
    return capsys.readouterr().out


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)], ids=str)
def test_every_help_is_in_chinese_and_fits_the_terminal(capsys, command):
    text = help_of(capsys, *command, "--help", "--lang", "zh_CN")
    assert text.startswith("用法：regdesk")
    assert not re.findall(r"\b(?:the|of|for|and|options|arguments)\b", text)
    lines = filter(CHINESE.search, text.splitlines())
    assert max(len(line) + sum(map(is_wide, line)) for line in lines) <= 80
    assert not CHINESE.search(help_of(capsys, *command, "--help"))
    assert "LANGUAGE" not in os.environ


def test_the_language_may_come_first(capsys):
    assert "筛选自变量" in help_of(capsys, "--lang=zh_CN", "-h")


def test_help_follows_the_system_unless_told_otherwise(capsys, monkeypatch):
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    assert "显示此帮助并退出" in help_of(capsys, "fit", "-h")
    assert not CHINESE.search(help_of(capsys, "fit", "-h", "--lang", "en"))


def test_results_do_not_follow_the_system(capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    (path := tmp_path / "a.csv").write_text("x,y\n1,2\n2,5\n3,4\n")
    assert main(["describe", str(path)]) == 0
    assert not CHINESE.search(capsys.readouterr().out)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("fit a.csv", "缺少必需的参数：-y"),
        ("fit a.csv -y", "参数-y：需要一个取值"),
        ("fit a.csv -y a -x", "至少需要一个取值"),
        ("fit a.csv -y a --ties x", "'x'不是可选的值"),
        ("fit a.csv -y a --level x", "“x”不是数值"),
        ("fit a.csv -y a --header-row x", "'x'不是有效的int值"),
        ("fit a.csv -y a --json=1", "不接受取值'1'"),
        ("fit a.csv -y a --pin b --block c", "不能与参数--pin同时使用"),
        ("fit a.csv -y a --nothing", "无法识别的参数：--nothing"),
        ("fitt a.csv", "'fitt'不是可选的值"),
    ],
)
def test_complaints_are_in_chinese(capsys, arguments, complaint):
    assert main([*arguments.split(), "--lang", "zh_CN"]) == 2
    assert complaint in capsys.readouterr().err
