import shlex

import pytest

from regdesk.__main__ import main
from tests.projects import example_path


@pytest.fixture
def run(answer, tmp_path):
    """The JSON of a command, on an example by its name or on a table."""

    def run(command, table, options):
        return answer(command, path_of(table, tmp_path), *shlex.split(options))

    return run


@pytest.fixture
def said(capsys, tmp_path):
    def said(command, table, options, status=0):
        assert main([command, str(path_of(table, tmp_path)), *shlex.split(options)]) == status
        return " ".join("".join(capsys.readouterr()).split())

    return said


def path_of(table, folder):
    if isinstance(table, str):
        return example_path(table)
    table.to_csv(folder / "table.csv", index=False)
    return folder / "table.csv"
