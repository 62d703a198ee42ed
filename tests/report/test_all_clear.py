import numpy as np
import pandas as pd

from regdesk.report.linear import summary
from tests.projects import analyse, project

a, b, noise = np.random.default_rng(1).normal(size=(3, 200))
TABLE = pd.DataFrame({"a": a, "b": b, "f": list("pq") * 100, "y": a + noise, "line": 2 * a})


def checked(formula, **settings):
    (callout,) = summary.findings(analyse(project(TABLE, formula, **settings)), 3)
    text = str(callout.paragraphs[0])
    assert callout.title == "Nothing unusual"
    assert "whether the rows are independent" in text
    return text.split(".")[0]


def test_the_all_clear_lists_only_the_checks_that_were_made():
    words = ("collinearity", "influential", "curved", "variance", "normal")
    assert all(word in checked("y ~ a + b") for word in words)
    assert "collinearity" not in checked("y ~ a")
    assert "curved" not in checked("y ~ f")
    assert [word in checked("y ~ a + b", robust=True) for word in words] == [True, True, True, False, False]
    assert not any(word in checked("line ~ a") for word in words)
