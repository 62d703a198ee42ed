"""Checks of the settings of whatever is drawn at random."""

from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.specification import MAX_RESAMPLES


def require_seed(seed: int, field: str = "") -> None:
    if seed < 0:
        raise InputError(_("The seed must be zero or more, not {seed}.").format(seed=seed), field=field)


def require_resamples(count: int, seed: int) -> None:
    if not 1 <= count <= MAX_RESAMPLES:
        message = _("The number of resamples must be from 1 to {most}, not {count}.")
        raise InputError(message.format(most=MAX_RESAMPLES, count=count))
    require_seed(seed)
