"""The heavy imports, made on a worker once the first window is painted.

Each `report` lets a file that the user opens meanwhile go first.
"""

from regdesk.gui.tasks.jobs import Report
from regdesk.project.examples import EXAMPLES


def import_workspace(report: Report) -> None:
    """All that the GUI thread needs to show a project."""
    import regdesk.project.history

    report(None)
    import regdesk.report.assembly

    report(None)
    import regdesk.gui.shell.workspace  # noqa: F401


def rehearse(report: Report) -> None:
    """Analyse a small example, which imports whatever a first result needs."""
    import_workspace(report)
    from regdesk.analysis.model_analysis import analyse
    from regdesk.report.entries import Subject
    from regdesk.report.registry import tab

    project = EXAMPLES[-1].load()
    report(None)
    tab("summary", Subject(project, project.models[0], analyse(project, project.models[0])))
    report(None)
    import regdesk.data.readers.formats.bulk  # noqa: F401
