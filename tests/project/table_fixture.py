"""The descriptive tables of the project that is saved with every field in use."""

from regdesk.project.tables import TableSpec


def current_table():
    return TableSpec(variables=("R&D",))
