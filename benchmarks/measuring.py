"""What the benchmarks share: timing, running R, and printing a Markdown table."""

import shutil
import subprocess
import time
from collections.abc import Callable

import numpy as np
import pandas as pd

from regdesk.engine.blas import one_blas_thread
from regdesk.records.rules import Candidates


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


def correlated(rows: int, count: int, correlation: float) -> pd.DataFrame:
    """Equally correlated columns x0, x1, …, and a response y that depends on the first eight."""
    random = np.random.default_rng(0)
    shared, own = random.normal(size=(rows, 1)), random.normal(size=(rows, count))
    x = correlation**0.5 * shared + (1 - correlation) ** 0.5 * own
    y = x[:, :8] @ random.normal(size=8) + 2 * random.normal(size=rows)
    return pd.DataFrame(x).add_prefix("x").assign(y=y)


def has_r(package: str = "base") -> bool:
    probe = ["Rscript", "-e", f"library({package})"]
    return bool(shutil.which("Rscript")) and not subprocess.run(probe, capture_output=True).returncode


def run_r(script: str, *arguments: object) -> list[float]:
    """The numbers that the script prints. It finds the arguments in commandArgs(TRUE)."""
    command = ["Rscript", "-", *map(str, arguments)]
    printed = subprocess.run(command, input=script, capture_output=True, text=True, check=True).stdout
    return [float(number.replace("NA", "nan")) for number in printed.split()]


def plain_candidates(count: int, forced: frozenset[int] = frozenset()) -> Candidates:
    """Terms of one column each, none of which needs another."""
    return Candidates(tuple((j,) for j in range(count)), (frozenset(),) * count, forced)


def print_header(*titles: str) -> None:
    print_row(*titles)
    print("|---" * len(titles) + "|")


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
