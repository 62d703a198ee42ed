import subprocess
import sys
from pathlib import Path

import pytest

from tests.projects import example_path

FULL = Path("/dev/full")
CARS = str(example_path("cars"))

pytestmark = pytest.mark.skipif(not FULL.exists(), reason="This system has no device that is always full.")


def regdesk(*arguments, flags=(), **streams):
    return subprocess.run([sys.executable, *flags, "-m", "regdesk", *arguments], timeout=120, **streams)


@pytest.mark.parametrize("flags", [(), ("-u",)])
@pytest.mark.parametrize(
    "arguments", [["--version"], ["select", "--help"], ["describe", CARS], ["describe", CARS, "--json"]]
)
def test_output_that_cannot_be_written_is_a_refusal(arguments, flags):
    with FULL.open("w") as full:
        done = regdesk(
            *arguments, "--lang", "en", flags=flags, stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert done.returncode == 2
    assert done.stderr.startswith("regdesk: Cannot write the output. The disk is full.")
    assert len(done.stderr.splitlines()) == 1


@pytest.mark.parametrize("file", [CARS, "absent.csv"])
def test_the_status_tells_when_the_message_cannot_be_written_either(file):
    with FULL.open("w") as full:
        assert regdesk("describe", file, stdout=full, stderr=full).returncode == 2
