"""Writing a report, as a whole command, beside an earlier release.

    python benchmarks/reports.py --released PATH/TO/regdesk [--cases pdf wide-pdf excel] [--runs N]

Each program writes its default report of the same linear model. Each cell has the seconds (CPU seconds) and
the peak memory of the quickest run.
"""

import argparse
import tempfile
from pathlib import Path

from features import predictors, write_study
from measuring import REGDESK, Cost, cost_of, print_header, print_row

# The suffix, the rows and the predictors.
CASES = {"pdf": (".pdf", 300, 25), "wide-pdf": (".pdf", 300, 250), "excel": (".xlsx", 200_000, 5)}


def write_report(program: tuple[object, ...], data: Path, columns: int, suffix: str) -> Cost:
    model = ("-y", "y", "-x", *predictors(columns))
    return cost_of(*program, "fit", data, *model, "--report", data.with_name(f"report{suffix}"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--released", type=Path, required=True, help="the other program")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--runs", type=int, default=1)
    given = parser.parse_args()
    programs = (REGDESK, (given.released,))
    with tempfile.TemporaryDirectory() as folder:
        data = write_study(Path(folder, "data.csv"), 300, 5)
        for program in programs:  # fills the cache of bytecode
            write_report(program, data, 2, ".xlsx")
        print_header("Report", "RegDesk", "Released", "Times as fast (in CPU time)")
        for suffix, rows, columns in map(CASES.get, given.cases):
            write_study(data, rows, columns)
            runs = [
                [write_report(each, data, columns, suffix) for each in programs] for _ in range(given.runs)
            ]
            ours, theirs = map(min, zip(*runs, strict=True))
            ratios = f"{theirs.seconds / ours.seconds:.1f}× ({theirs.cpu_seconds / ours.cpu_seconds:.1f}×)"
            print_row(f"{suffix}, {rows:,} × {columns}", ours, theirs, ratios)


if __name__ == "__main__":
    main()
