"""What exported data and reports both need in order to reach a spreadsheet safely."""

import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import ZipFile

from regdesk.files import DRAFT_PREFIX, DRAFT_SUFFIX, private_folder, real_path

# Signs alone, as in the test results - and ++, are text to a spreadsheet, and a signed number is a number.
_FORMULA = re.compile(r"(?![-+/±]+$|[-+]\d+\.?\d*\+?$)\s*[=+\-@＝＋－＠]")


def inert(text: str) -> str:
    """The text with an apostrophe before it, if a spreadsheet would run it as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


@contextmanager
def new_workbook(stream: BinaryIO, target: Path) -> Iterator[Any]:
    """An XlsxWriter workbook, to be filled from the top down. It is written when the block ends well."""
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    # It has no option for this, and at the usual level compressing takes longer than all the rest.
    xlsxwriter.workbook.ZipFile = partial(ZipFile, compresslevel=2)

    # The library spools the cells to files. Those of a killed process stay, so they go where the user
    # chose to put these data, and never into the temporary folder.
    spool = private_folder(real_path(target).parent, DRAFT_PREFIX, DRAFT_SUFFIX)
    with ExitStack() as cleanup:
        cleanup.callback(shutil.rmtree, spool, ignore_errors=True)
        book = xlsxwriter.Workbook(stream, {"constant_memory": True, "tmpdir": spool, "use_zip64": True})
        try:
            yield book
            book.close()
        except FileCreateError as error:
            # It wraps the OSError that names the cause.
            raise error.args[0] from None
        finally:
            for sheet in book.worksheets():
                sheet.fh.close()


def write_numbers(sheet: Any, first_row: int, rows: list[list[float]], formats: list[Any]) -> None:
    """Whole rows of finite numbers, put straight into the sheet's XML: the library takes ten times as long.

    It does not see these cells, so a later row must be written through it for the sheet's extent to be right.
    """
    sheet._write_single_row(first_row)  # the row that it still holds
    cells = "".join(f'<c s="{each._get_xf_index()}"><v>%.16G</v></c>' for each in formats)
    line = f'<row r="%d">{cells}</row>'
    sheet.fh.write("".join([line % (number, *row) for number, row in enumerate(rows, first_row + 1)]))
