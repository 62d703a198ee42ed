import json
import os
import sys

import pytest
from hypothesis import settings

from regdesk import i18n
from regdesk.__main__ import main

# On Windows, the offscreen platform has no fonts.
if sys.platform != "win32":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# The commands' help follows the system's language.
os.environ["LANGUAGE"] = "en"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def english():
    i18n.set_language("en")


@pytest.fixture
def answer(capsys):
    def run(*arguments):
        assert main([*map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run
