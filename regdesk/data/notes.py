"""Telling the user what a reader inferred."""

from collections.abc import Sequence

from regdesk.data.dataset import Dataset
from regdesk.data.source import Note
from regdesk.i18n import N_, _, listed, ngettext, pgettext

_MOST_LISTED = 6
_MOST_NOTES = 40

_PHRASES = {
    "encoding": N_("text read as {encoding}"),
    "bad_bytes": N_("bytes that are not {encoding} text are shown by their codes"),
    "quoted_lines": N_("quotation marks around whole lines removed"),
    "sheet": N_("sheet “{sheet}”"),
    "sheet_among": N_("sheet “{sheet}” read, and not {others}"),
    "hidden_sheet": N_("hidden sheet “{sheet}”"),
    "uncomputed_formulas": N_("formulas with no saved result are blank: open the workbook and save it again"),
    "header_row": N_("header on row {row}"),
    "two_row_header": N_("header on rows {upper} and {row}"),
    "no_header": N_("no header found, so the columns are named V1, V2 and so on"),
    "units_row": N_("units on row {row} left out"),
    "row_names": N_("the first column holds row names, and the header starts at the second"),
    "short_row": N_("rows with too few cells, first row {row}, are blank in the last columns"),
    "summary_row": N_("{label} row left out (row {row})"),
    "summary_rows": N_("{count} rows of totals or means left out, the first on row {row}"),
    "unlabelled_summary": N_("row {row} left out, as it holds the columns' totals or means"),
    "merged_cells": N_("cells merged down count for each of their rows"),
    "repeated_name": N_("columns with the same name are numbered: {column}"),
    "unnamed": N_("names given to columns that had none: {column}"),
    "decimal_comma": N_("decimal commas"),
    "thousands": N_("thousands marks in {column}"),
    "percent": N_("percentages in {column} read as fractions (50% is 0.5)"),
    "unit": N_("{column} read as numbers, without the unit {unit}"),
    "dates": N_("dates or times in {column}"),
    "missing_marks": N_("read as missing: {marks}"),
    "declared_missing": N_("declared missing in {column}: {codes}"),
    "nominal_numbers": N_("{column} read as numbers, though the file does not call it a scale"),
    "levels_merged": N_("{spellings} are one level of {column}"),
    "levels_apart": N_("{spellings} are different levels of {column}"),
}
_SEPARATORS = {";": N_("semicolons between cells"), " ": N_("spaces between cells")}


def describe(note: Note) -> str:
    """A phrase that can stand in a list. A value of several lines is a list itself."""
    values = {key: listed(str(value).split("\n"), _MOST_LISTED) for key, value in note.values.items()}
    try:
        return _phrase(note).format_map(values)
    except (KeyError, ValueError):
        return note.code  # a saved project may hold a note that this version does not know


def summary(notes: Sequence[Note]) -> str:
    """The notes in one line."""
    phrases = [describe(note) for note in notes[:_MOST_NOTES]]
    if len(notes) > _MOST_NOTES:
        phrases.append("…")
    return pgettext("between notes", "; ").join(phrases)


def standing(data: Dataset) -> tuple[Note, ...]:
    """The reader's notes, less those on strays that are settled and on spellings that are kept apart."""

    def corrected(note: Note) -> bool:
        column = data.by_name.get(str(note.values.get("column")))
        if note.code == "levels_merged" and column is not None:
            spellings = str(note.values["spellings"]).split("\n")
            return len({column.labels.get(text, text) for text in spellings}) == len(spellings)
        if note.code != "strays" or column is None:
            return note.code == "strays"
        return note.values.get("text") not in column.texts or note.values["text"] in column.substitutes

    return tuple(note for note in data.source.notes if not corrected(note))


def _phrase(note: Note) -> str:
    count = int(note.values.get("count", 0))
    match note.code:
        case "separator":
            return _(_SEPARATORS.get(str(note.values["separator"]), N_("“{separator}” between cells")))
        case "titles":
            return ngettext("{count} title row left out", "{count} title rows left out", count)
        case "blank_rows":
            return ngettext("{count} blank row left out", "{count} blank rows left out", count)
        case "hidden_rows":
            return ngettext(
                "hidden or filtered row {row} is included",
                "{count} hidden or filtered rows are included, the first on row {row}",
                count,
            )
        case "hidden_rows_left_out":
            return ngettext(
                "{count} hidden or filtered row left out", "{count} hidden or filtered rows left out", count
            )
        case "footnotes":
            return ngettext(
                "note on row {row} left out", "{count} rows of notes left out, from row {row}", count
            )
        case "repeated_header":
            return ngettext(
                "{count} repeated header row left out", "{count} repeated header rows left out", count
            )
        case "exclusions_dropped":
            return ngettext(
                "{count} excluded row of the earlier data was not found in these",
                "{count} excluded rows of the earlier data were not found in these",
                count,
            )
        case "strays":
            return ngettext(
                "“{text}” in {column}, row {row}, is not a number",
                "{count} cells of {column} are not numbers, such as “{text}” in row {row}",
                count,
            )
    return _(_PHRASES[note.code])
