"""How the cases were parted into a development set and a validation set."""

from collections.abc import Iterator

from regdesk.document.text import Text, rich
from regdesk.i18n import _, listed
from regdesk.project.specification import ModelSpec, Project
from regdesk.report.dataset import conditions
from regdesk.report.words import percent

_MOST_NAMED = 12


def procedure(project: Project, spec: ModelSpec) -> Iterator[Text]:
    if (aside := project.validation) is None:
        return
    if aside.share is not None:
        message = _(
            "A random {share} of the sample, stratified by outcome, was set aside as a validation set"
            " (seed {seed})."
        )
        yield message.format(share=percent(aside.share), seed=aside.seed)
        if spec.cluster or "entry" in spec.roles:
            yield _("Each subject's rows stayed together.")
    elif aside.file is not None:
        yield _("A separate data set served as the validation set.")
    else:
        rule = conditions.in_words(aside.condition, project.data)
        yield rich(_("The cases with {rule} were set aside as a validation set."), rule=rule)
    if project.imputed and aside.file is None:
        yield _(
            "The validation set took no part in fitting the model. If the two sets were imputed together,"
            " however, they are not wholly independent, and the validation may be optimistic."
        )
    else:
        yield _("The validation set took no part in developing the model.")


def other_columns(project: Project) -> Iterator[str]:
    """Those that the validation file and the table do not share."""
    if (aside := project.validation) and aside.lacking:
        yield _("The validation file lacks {names}.").format(names=listed(aside.lacking, _MOST_NAMED))
    if aside and aside.unread:
        message = _("These columns of the validation file are not in the table, and were not read: {names}.")
        yield message.format(names=listed(aside.unread, _MOST_NAMED))
