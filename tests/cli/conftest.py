import json

import pytest

from regdesk.__main__ import main


@pytest.fixture
def answer(capsys):
    def run(*arguments):
        assert main([*map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run
