"""What the benchmarks share: timing, running R, and printing a Markdown table."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from regdesk.engine.blas import one_blas_thread
from regdesk.records.rules import Candidates

REGDESK = (sys.executable, "-m", "regdesk")
_BYTECODE = Path(__file__).parents[1] / "build" / "bytecode"
# A process inherits the peak memory of its parent, so a small one stands between.
_WATCHER = """
import json, resource, subprocess, sys, time
limit, *command = sys.argv[1:]
started = time.perf_counter()
try:
    ended = subprocess.run(command, capture_output=True, text=True, timeout=float(limit))
    printed, failure = ended.stdout, ended.returncode and (ended.stderr.strip() or str(ended.returncode))
except subprocess.TimeoutExpired:
    printed, failure = "", f"over {limit} s"
used = resource.getrusage(resource.RUSAGE_CHILDREN)
cost = time.perf_counter() - started, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024
print(json.dumps([*cost, printed[-200:], (failure or " ").splitlines()[-1].strip()]))
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    printed: str
    failure: str

    def __str__(self) -> str:
        return self.failure or f"{self.seconds:.1f} s ({self.cpu_seconds:.1f}), {self.megabytes:,.0f} MB"


def cost_of(*command: object, limit: float = 600) -> Cost:
    """What a whole process takes, on Linux. It keeps its bytecode, as an installed program does."""
    settings = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(_BYTECODE)}
    watcher = [sys.executable, "-c", _WATCHER, f"{limit:g}", *map(str, command)]
    return Cost(*json.loads(subprocess.check_output(watcher, env=settings)))


def timings(work: Callable[[], object], repeats: int) -> list[float]:
    """The seconds that each run takes."""
    seconds = []
    for _run in range(repeats):
        started = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - started)
    return seconds


def cpu_seconds(work: Callable[[], object]) -> float:
    """On one BLAS thread."""
    with one_blas_thread():
        started = time.process_time()
        work()
        return time.process_time() - started


def command_seconds(*command: object) -> float:
    """By the clock, from its start to its exit."""
    words = list(map(str, command))
    return timings(lambda: subprocess.run(words, stdout=subprocess.DEVNULL, check=True), 1)[0]


def has_r(package: str = "base") -> bool:
    probe = ["Rscript", "-e", f"library({package})"]
    return bool(shutil.which("Rscript")) and not subprocess.run(probe, capture_output=True).returncode


def run_r(script: str, *arguments: object) -> list[float]:
    """The numbers that the script prints. It finds the arguments in commandArgs(TRUE)."""
    command = ["Rscript", "-", *map(str, arguments)]
    printed = subprocess.run(command, input=script, capture_output=True, text=True, check=True).stdout
    return [float(number.replace("NA", "nan")) for number in printed.split()]


def run_r_on(table: pd.DataFrame, script: str, *arguments: object) -> list[float]:
    """The script's first argument is a CSV file of the table."""
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(path := Path(folder, "table.csv"), index=False)
        return run_r(script, path, *arguments)


def plain_candidates(count: int, forced: frozenset[int] = frozenset()) -> Candidates:
    """Terms of one column each, none of which needs another."""
    return Candidates(tuple((j,) for j in range(count)), (frozenset(),) * count, forced)


def print_header(*titles: str) -> None:
    print_row(*titles)
    print("|---" * len(titles) + "|")


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
