"""Whatever a model or a table needs a column for, deleting it is told first."""

from dataclasses import replace

import pytest

from regdesk.data.readers import read_text
from regdesk.project.edits import formula_edits
from regdesk.project.edits.consequences import losses_without
from regdesk.project.outcomes import Survival
from regdesk.project.specification import Model, ModelSpec, Project, Queries
from regdesk.project.tables import TableSpec
from regdesk.project.terms import Term

EXPECTED = {
    "time": "no response",
    "dead": "no status",
    "drug": "no exposure",
    "age": "leave the model",
    "gappy": "left out for gaps",
    "adopted": "that you chose",
    "ward": "Standard errors",
    "w": "weigh the same",
    "n": "count as one case",
    "sex": "subgroups",
    "group": "grouped by",
    "listed": "leave Table 1",
    "ruled": "ruled > 0",
    "own_rule": "own_rule > 0",
    "kg": "lose their formulas",
}


@pytest.fixture
def project():
    names = [*EXPECTED, "unused"]
    rows = [names, *(["" if name == "gappy" and n == 1 else str(n) for name in names] for n in (1, 2, 3))]
    terms = tuple(map(Term.of, ("drug", "age", "gappy", "adopted")))
    spec = ModelSpec(Term.of("time"), terms, outcome=Survival("dead"), exposure=terms[0], adopted=terms[3:])
    other = replace(spec, cluster="ward", weights="w", rules=("own_rule > 0",))
    project = Project(
        read_text("\n".join(map(",".join, rows))),
        (Model(other, Queries(subgroups=("sex",))), Model(spec, id=2)),
        rules=("ruled > 0",),
        table=TableSpec(("listed",), by="group"),
    )
    return formula_edits.add_variable(formula_edits.set_counts(project, "n"), "lb", "kg * 2.2")


@pytest.mark.parametrize(("name", "words"), EXPECTED.items())
def test_each_role_is_told(project, name, words):
    assert words in " ".join(losses_without(project, {name}))


def test_a_column_that_nothing_uses_costs_nothing(project):
    assert losses_without(project, {"unused", "lb"}) == []
