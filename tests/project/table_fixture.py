"""The descriptive tables of the project that is saved with every field in use."""

from regdesk.project.tables import Shown, TableSpec


def current_table():
    return TableSpec(
        ("R&D",),
        "R&D",
        "R&D",
        {"R&D": Shown.MEDIAN},
        tests=False,
        equal_variance=True,
        smd=True,
        spearman=True,
        all_rows=True,
    )
