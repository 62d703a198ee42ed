from regdesk.data.notes import describe, summary
from regdesk.data.source import Note


def test_notes_are_joined_in_one_line():
    notes = [Note("header_row", {"row": 3}), Note("blank_rows", {"count": 2})]
    assert summary(notes) == "header on row 3; 2 blank rows left out"


def test_a_long_list_is_cut_short():
    assert describe(Note("dates", {"column": "\n".join("abcdefgh")})).endswith("e, f and 2 more")


def test_braces_in_a_name_stay_text():
    assert describe(Note("sheet", {"sheet": "{x}"})) == "sheet “{x}”"


def test_a_note_from_another_version_does_not_fail():
    assert describe(Note("new_kind")) == "new_kind"
