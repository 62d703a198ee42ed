import pytest

from regdesk.data.dataset import Kind
from regdesk.report.findings.codes import group_codes
from tests.projects import analyse, example, project


@pytest.mark.parametrize(("shift", "codes"), [(0, "1, 2, 3"), (1, "0, 1, 2")])
def test_codes_get_a_hint_and_counts_do_not(shift, codes):
    table = example("birthwt")
    table["race"] = table["race"].factorize()[0] + 1 - shift
    fitted = project(table, "bwt ~ race + ptl + ftv")
    (hint,) = group_codes(analyse(fitted))
    assert f"Coded {codes}…" in repr(hint)
    assert [action.edit(fitted).data["race"].kind for action in hint.actions] == [Kind.FACTOR]
