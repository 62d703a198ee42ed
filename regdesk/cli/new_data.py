"""`run --data`: a saved analysis of another file."""

import sys
from argparse import Namespace

from regdesk.cli.output import write
from regdesk.cli.progress import Progress
from regdesk.data.dataset import Dataset
from regdesk.i18n import _
from regdesk.project.edits.rereading import earlier_file, replace_data
from regdesk.project.specification import Project


def with_new_data(project: Project, data: Dataset, given: Namespace) -> Project:
    """The project with these data in place of its own.

    What the window would show first goes to standard error, which leaves the results as they are.
    """
    with Progress(_("Reading")) as progress:
        old_file = earlier_file(project, given.data, progress)
    found = replace_data(project, data, old_file, corrected=not given.no_corrections)
    told = ["\n  ".join((heading, *lines)) for heading, lines in found.sections.items()]
    if found.uncorrected:
        told.append(_("To take the file’s own cells and rows, add --no-corrections."))
    write(sys.stderr, (f"{text}\n" for text in told))
    return found.project
