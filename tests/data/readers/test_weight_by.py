import struct

import pandas as pd
import pyreadstat
import pytest

from regdesk.data.readers import read


# A variable takes a record for each 8 bytes. A string above 255 bytes is stored in parts of 252 and a rest.
@pytest.mark.parametrize(("width", "records"), [(1, 1), (20, 3), (255, 32), (600, 32 + 32 + 12)])
def test_weight_by_sets_the_case_counts_past_strings_of_any_length(tmp_path, width, records):
    path = tmp_path / "table.sav"
    table = pd.DataFrame({"x": [1.0, 2], "note": ["a" * width, "b"], "n": [30.0, 12], "y": [5.0, 6]})
    labels = {"x": "A label of odd length", "note": "Notes"}
    pyreadstat.write_sav(table, path, column_labels=labels, missing_ranges={"x": [9, {"lo": 97, "hi": 99}]})
    assert read(path).counts is None
    raw = bytearray(path.read_bytes())
    struct.pack_into("=i", raw, 76, 1 + records + 1)
    path.write_bytes(raw)
    assert read(path).counts.name == "n"
