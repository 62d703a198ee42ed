import runpy
from pathlib import Path

import pytest
import typst

boxes = runpy.run_path(str(Path(__file__).parents[2] / "packaging" / "boxes.py"))


@pytest.mark.parametrize(("text", "expected"), [("regression", 0), ("a 回归 b", 2)])
@pytest.mark.parametrize("name", ["figure", "report"])
def test_boxes_are_found_in_the_text_and_in_a_figure(tmp_path, text, expected, name):
    for each, source in {"figure": text, "report": 'Title #image("figure.pdf")'}.items():
        (tmp_path / f"{each}.typ").write_text(source, encoding="utf-8")
        # Typst's own fonts have no Chinese.
        typst.compile(tmp_path / f"{each}.typ", tmp_path / f"{each}.pdf", ignore_system_fonts=True)
    assert boxes["count"](tmp_path / f"{name}.pdf") == expected
