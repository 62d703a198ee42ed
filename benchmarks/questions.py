"""How often plausible models of real data are asked about their design, and how often needlessly.

    python benchmarks/questions.py [--list]

The data are the data frames of eight R packages. One set of models is every formula in the examples of those
packages' help pages. The other is a stress test: each number or yes/no column among a table's first twelve is
the response in turn, with a Cox model for each status that goes with it, and with all the usable columns as
predictors. questions.tsv lists the needless questions, as labelled by a language model.
"""

import argparse
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from measuring import print_header, print_row
from regdesk.analysis import design_questions, outcome_questions
from regdesk.data.dataset import Dataset, Kind
from regdesk.data.designs import censoring_columns
from regdesk.data.outcomes import codes_of, is_binary
from regdesk.data.readers import read
from regdesk.errors import InputError
from regdesk.project.outcomes import Survival, with_events
from regdesk.project.specification import Model, ModelSpec, Project
from regdesk.project.terms import Term
from regdesk.project.usable import why_unusable

EXPORT = r"""
for (package in c("datasets", "MASS", "survival", "boot", "carData", "nlme", "rpart", "cluster")) {
  found <- new.env()
  items <- sub(".*[(](.*)[)]", "\\1", data(package = package)$results[, "Item"])
  data(list = unique(items), package = package, envir = found)
  tables <- Filter(is.data.frame, as.list(found))
  stems <- setNames(paste0(package, "_", names(tables)), names(tables))
  for (name in names(tables)) write.csv(tables[[name]], paste0(stems[name], ".csv"), row.names = FALSE)
  visit <- function(call) {
    if (!is.call(call)) return()
    parts <- as.list(call)
    formula <- Find(function(p) is.call(p) && identical(p[[1]], quote(`~`)) && length(p) == 3, parts)
    name <- intersect(sapply(Filter(is.name, parts[-1]), as.character), names(tables))
    if (length(formula) && length(name)) {
      outcome <- tail(all.vars(formula[[2]]), 2)
      if (length(outcome) == 1 || startsWith(deparse(formula[[2]])[1], "Surv("))
        cat(stems[name[[1]]], paste(outcome, collapse = " "), all.vars(formula[[3]]), "\n", sep = "\t")
    }
    for (i in seq_along(parts)) if (is.call(parts[[i]])) visit(parts[[i]])
  }
  for (page in tools::Rd_db(package)) {
    script <- tempfile()
    tools::Rd2ex(page, script, commentDontrun = FALSE)
    if (file.exists(script)) for (call in tryCatch(parse(script), error = function(e) NULL)) visit(call)
  }
}
"""
MOST_RESPONSES = 12
ASKERS = {
    "kind": outcome_questions.kind,
    "frequency": lambda project, spec: design_questions.frequency(project, spec.columns),
    "censoring": outcome_questions.censoring,
    "entry": design_questions.entry,
    "starts": design_questions.starting_predictors,
    "later": design_questions.later_predictors,
    "dependence": design_questions.dependence,
}


def model(data: Dataset, response: str, status: str | None, predictors: Iterable[str]) -> ModelSpec:
    """An event that is not plain is the last level."""
    spec = ModelSpec(Term.of(response), outcome=Survival(status) if status else None)
    if (name := spec.event_column(data)) and not spec.outcome_in(data).events:
        spec = replace(spec, outcome=with_events(spec.outcome_in(data), codes_of(data[name])[-1:]))
    return replace(spec, predictors=tuple(Term.of(name) for name in predictors if name not in spec.columns))


def usable(data: Dataset) -> list[str]:
    return [column.name for column in data.columns if not why_unusable(column, data)]


def documented(data: Dataset, formulas: Iterable[list[str]]) -> Iterator[ModelSpec]:
    for outcome, *predictors in formulas:
        response, _space, status = outcome.partition(" ")
        names = usable(data) if "." in predictors else [name for name in predictors if name in data]
        if names and response in data and (status or response) in data:
            yield model(data, response, status, names)


def exhaustive(data: Dataset) -> Iterator[ModelSpec]:
    for column in (data[name] for name in usable(data)[:MOST_RESPONSES]):
        if column.kind is Kind.NUMERIC or is_binary(column, data):
            for status in censoring_columns(column, data) or [""]:
                yield model(data, column.name, status, usable(data))


def questions(data: Dataset, spec: ModelSpec) -> Iterator[tuple[str, str]]:
    project = Project(data, (Model(spec),))
    for kind, ask in ASKERS.items():
        try:
            yield from ((kind, question.text.partition(":")[0]) for question in ask(project, spec))
        except InputError:
            continue


def tell(title: str, cases: list[tuple[str, Dataset, ModelSpec]], listing: bool) -> None:
    needless = set(Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines())
    asked, wrongly, seen = Counter[str](), Counter[str](), Counter[str]()
    for stem, data, spec in cases:
        found = {f"{stem}\t{text}": kind for kind, text in questions(data, spec)}
        mistaken = {found[line] for line in found.keys() & needless}
        asked.update({*found.values(), *["any"] * bool(found)})
        wrongly.update({*mistaken, *["any"] * bool(mistaken)})
        seen.update(found.keys())
    print(f"\n{title}: {len(cases)} models of {len({stem for stem, _data, _spec in cases})} tables")
    print_header("Question", "Models asked", "Needlessly")
    for kind in (*ASKERS, "any"):
        print_row(kind, asked[kind], f"{wrongly[kind]} ({wrongly[kind] / len(cases):.1%})")
    worst = [line for line, _count in seen.most_common() if line in needless][:5]
    print(*sorted(seen) if listing else worst, sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--list", action="store_true", help="print every question, as in questions.tsv")
    listing = parser.parse_args().list
    with tempfile.TemporaryDirectory() as folder:
        (script := Path(folder) / "export.R").write_text(EXPORT)
        printed = subprocess.run(["Rscript", script], cwd=folder, check=True, capture_output=True, text=True)
        tables = {path.stem: read(path) for path in sorted(Path(folder).glob("*.csv"))}
    formulas = [line.strip().split("\t") for line in dict.fromkeys(printed.stdout.splitlines())]
    from_help = [
        (stem, data, spec)
        for stem, data in tables.items()
        for spec in documented(data, (rest for name, *rest in formulas if name == stem))
    ]
    tell("Help pages", from_help, listing)
    every = [(stem, data, spec) for stem, data in tables.items() for spec in exhaustive(data)]
    tell("Every column", every, listing)


if __name__ == "__main__":
    main()
