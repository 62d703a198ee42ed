from pypdf import PdfReader
from PySide6.QtCore import Qt

from regdesk.project.tables import Shown, TableSpec
from tests.projects import example_path


def test_table_one_is_made_undone_and_exported_with_no_model(user, tmp_path):
    user.open(example_path("birthwt"))
    assert "Total (n" in user.read("describe")
    user.choose("Group by", "low")
    user.choose("Univariable analysis of", "bwt")
    user.pick("Standardized differences", within="Table options")
    user.click("Variables…")
    user.click("Untick all")
    listed = user.dialog.list
    for name in ("age", "lwt"):
        (item,) = listed.findItems(name, Qt.MatchFlag.MatchExactly)
        item.setCheckState(0, Qt.CheckState.Checked)
    listed.setCurrentItem(item)
    user.click("Move up")
    user.choose("Shown as", "Mean ± SD")
    user.click("OK")
    assert user.project.table == TableSpec(("lwt", "age"), "low", "bwt", {"lwt": Shown.MEAN}, smd=True)
    shown = user.read("describe")
    assert all(part in shown for part in ("by low", "Univariable analysis of bwt", "SMD", "Spearman"))
    assert "race" not in shown

    assert user.results.exportable
    user.workspace.exporter.export(tmp_path / "table.pdf")
    user.wait()
    assert "Characteristics of the sample" in PdfReader(tmp_path / "table.pdf").pages[0].extract_text()
    user.window.controller.undo()
    assert "race" in user.read("describe")
