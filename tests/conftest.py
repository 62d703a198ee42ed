import json
import os
import sys
from itertools import groupby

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

QUICK_STRIDE = 30


def pytest_addoption(parser):
    parser.addoption(
        "--quick", action="store_true", help=f"run each file's first test and every {QUICK_STRIDE}th after it"
    )


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        files = [list(tests) for _, tests in groupby(items, lambda item: item.path)]
        sample = [test for tests in files for test in tests[::QUICK_STRIDE]]
        config.hook.pytest_deselected(items=list(set(items) - set(sample)))
        items[:] = sample


@pytest.fixture(autouse=True)
def english():
    i18n.set_language("en")


@pytest.fixture
def answer(capsys):
    def run(*arguments):
        assert main([*map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run
