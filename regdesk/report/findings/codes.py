"""A hint that numbers may be codes for groups, with a button that settles it."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from regdesk.analysis.model_analysis import Analysis
from regdesk.data.codes import looks_like_groups
from regdesk.data.dataset import Kind
from regdesk.document.action import Action
from regdesk.document.blocks import Callout, Tone
from regdesk.i18n import _, listed
from regdesk.project.edits.data_edits import set_kind
from regdesk.project.terms import Term
from regdesk.report.names import noun

MOST_NAMED = 8


def group_codes(analysis: Analysis) -> Iterator[Callout]:
    project = analysis.project
    plain = set(analysis.model.spec.predictors)
    names = [
        column.name
        for column in project.data.columns
        if Term.of(column.name) in plain and looks_like_groups(column)
    ]
    if not names:
        return
    first = int(min(np.nanmin(project.data[name].values) for name in names))
    text = _(
        "Coded {codes}… and fitted as a quantity, with equal steps: {names}. If the numbers stand for groups,"
        " treat the variable as categorical, to compare each group with a reference."
    ).format(
        codes=listed(range(first, first + 3)),
        names=listed((noun(project.data[name]) for name in names), MOST_NAMED),
    )
    actions = tuple(
        Action(_("Make {name} categorical").format(name=name), partial(set_kind, name=name, kind=Kind.FACTOR))
        for name in names[:3]
    )
    yield Callout(Tone.NOTE, _("Codes for groups?"), (text,), actions=actions)
