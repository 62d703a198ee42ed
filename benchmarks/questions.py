"""Which columns of R's example data raise a question about missing codes. It needs R.

python benchmarks/questions.py
"""

import tempfile
from pathlib import Path

from measuring import print_header, print_row, run_r
from regdesk.data.codes import suspected_missing_codes
from regdesk.data.dataset import Kind
from regdesk.data.readers import read
from regdesk.errors import InputError
from regdesk.project.usable import why_unusable

R_FRAMES = """
for (package in c("datasets", "MASS", "survival", "carData", "boot", "nlme", "cluster", "rpart")) {
  found <- new.env()
  items <- sub(".*[(](.*)[)]", "\\\\1", data(package = package)$results[, "Item"])
  data(list = unique(items), package = package, envir = found)
  for (name in ls(found)) if (is.data.frame(found[[name]]))
    write.csv(found[[name]], paste0(commandArgs(TRUE), "/", package, "_", name, ".csv"), row.names = FALSE)
}
"""


def main(folder):
    files = columns = 0
    print_header("File", "Column", "Suspected codes")
    for path in sorted(folder.iterdir()):
        try:
            data = read(path)
        except InputError as error:
            print_row(path.name, "", str(error))
            continue
        files += 1
        for column in data.columns:
            if column.kind is Kind.NUMERIC and not why_unusable(column, data):
                columns += 1
                if codes := suspected_missing_codes(column):
                    print_row(path.name, column.name, str(codes))
    print(f"\n{columns} numeric columns in {files} files")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        run_r(R_FRAMES, name)
        main(Path(name))
