"""Loading a table, against the bare library on the same file.

    python benchmarks/loading.py [ROWS ...] [--csv]

Each read runs in a process of its own, after the imports, and the best of a few runs counts.
The longest pause is the longest time for which another thread, such as the window's, could not run.
"""

import argparse
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import python_calamine
import xlsxwriter

from measuring import print_header, print_row
from regdesk.data.readers import read

COLUMNS = 20
BLOCK_ROWS = 20_000


def numbers() -> pd.DataFrame:
    values = np.random.default_rng(0).normal(50, 10, (BLOCK_ROWS, COLUMNS))
    return pd.DataFrame(values, columns=[f"x{column}" for column in range(COLUMNS)])


def clinic() -> pd.DataFrame:
    """Rounded measurements with gaps, three factors, a date and an identifier."""
    random = np.random.default_rng(1)
    frame = numbers().round(1).mask(random.random((BLOCK_ROWS, COLUMNS)) < 0.02)
    frame["x0"] = [f"P@{row:05}" for row in range(BLOCK_ROWS)]
    frame["x1"] = (np.datetime64("2020-01-01") + random.integers(0, 1_500, BLOCK_ROWS)).astype(str)
    for name in ("x2", "x3", "x4"):
        frame[name] = random.choice(["对照", "low dose", "high dose"], BLOCK_ROWS)
    return frame


def write_csv(path: Path, block: pd.DataFrame, rows: int) -> None:
    """The block is repeated, with its number in place of the @ of each identifier."""
    header, body = block.to_csv(index=False, na_rep="NA", lineterminator="\n").split("\n", 1)
    with path.open("w", encoding="utf-8") as stream:
        stream.write(header + "\n")
        stream.writelines(body.replace("@", str(number)) for number in range(rows // BLOCK_ROWS))


def write_xlsx(path: Path, block: pd.DataFrame, rows: int) -> None:
    """The cells go straight into an empty workbook's XML, which is many times faster than a library."""
    empty = path.with_name("empty.xlsx")
    xlsxwriter.Workbook(empty).close()
    letters = [chr(ord("A") + column) for column in range(COLUMNS)]
    names = "".join(f'<c r="{c}1" t="inlineStr"><is><t>{c}</t></is></c>' for c in letters)
    cells = [
        "".join(f'<c r="{c}@"><v>{value}</v></c>' for c, value in zip(letters, row, strict=True))
        for row in block.round(3).to_numpy().tolist()
    ]
    with (
        zipfile.ZipFile(empty) as old,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name in old.namelist():
            start, is_sheet, end = old.read(name).partition(b"<sheetData/>")
            with new.open(name, "w") as part:
                part.write(start)
                if is_sheet:
                    part.write(f'<sheetData><row r="1">{names}</row>'.encode())
                    for row in range(2, rows + 2):
                        part.write(
                            f'<row r="@">{cells[row % BLOCK_ROWS]}</row>'.replace("@", str(row)).encode()
                        )
                    part.write(b"</sheetData>" + end)


def bare_read(path: Path) -> object:
    if path.suffix == ".csv":
        return pd.read_csv(path)
    book = python_calamine.CalamineWorkbook.from_path(path)
    return book.get_sheet_by_index(0, load_merged_cells=False).to_python()


def measure(reader: Callable[[Path], object], path: Path) -> None:
    """Print the seconds, the CPU seconds, the peak megabytes and the longest pause."""
    read(Path(__file__).parents[1] / "resources" / "examples" / "cars.csv")
    kept = []
    worker = threading.Thread(target=lambda: kept.append(reader(path)))
    start = last = time.perf_counter()
    pause, began = 0.0, time.process_time()
    worker.start()
    while worker.is_alive():
        worker.join(0.02)
        now = time.perf_counter()
        pause, last = max(pause, now - last), now
    assert kept
    print(last - start, time.process_time() - began, peak_megabytes(), pause)


def peak_megabytes() -> float:
    status = Path("/proc/self/status")
    if not status.exists():
        return np.nan
    return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024


def best(side: str, path: Path, runs: int) -> list[float]:
    command = [sys.executable, __file__, "--measure", side, str(path)]
    return min([float(word) for word in subprocess.check_output(command).split()] for _run in range(runs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", type=int, default=[100_000, 1_000_000])
    parser.add_argument("--csv", action="store_true", help="leave out the workbooks")
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        side, name = arguments.measure
        measure(read if side == "ours" else bare_read, Path(name))
        return
    print_header(
        "File",
        "Rows × 20",
        "RegDesk",
        "Bare library",
        "Ratio (in CPU time)",
        "Peak memory, and bare",
        "Longest pause",
    )
    files = [
        ("CSV, three decimals", "data.csv", write_csv, numbers().round(3)),
        ("CSV, 17-digit numbers", "data.csv", write_csv, numbers()),
        ("CSV, clinical mix", "data.csv", write_csv, clinic()),
        ("xlsx, numbers", "data.xlsx", write_xlsx, numbers()),
    ]
    with tempfile.TemporaryDirectory() as folder:
        for title, name, write, block in files[: 3 if arguments.csv else None]:
            for rows in arguments.rows:
                path = Path(folder, name)
                write(path, block, rows)
                runs = 1 if rows > 100_000 and write is write_xlsx else 3
                ours, cpu, memory, pause = best("ours", path, runs)
                bare, bare_cpu, bare_memory, _pause = best("bare", path, runs)
                print_row(
                    title,
                    f"{rows:,}",
                    f"{ours:.2f} s",
                    f"{bare:.2f} s",
                    f"{ours / bare:.1f}× ({cpu / bare_cpu:.1f}×)",
                    f"{memory:,.0f} MB, {bare_memory:,.0f} MB",
                    f"{pause:.2f} s",
                )


if __name__ == "__main__":
    main()
