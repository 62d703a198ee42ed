"""The options that label columns, name their levels and settle cells such as <0.5."""

from collections.abc import Collection, Mapping

from regdesk.data.detection_limits import Substitution
from regdesk.errors import InputError
from regdesk.i18n import _, listed
from regdesk.project.edits.cleaning_edits import Setting, set_below_limit, set_settings
from regdesk.project.specification import Project

SETTINGS = {"label": Setting.LABEL, "unit": Setting.UNIT, "level_names": Setting.LEVEL_NAMES}

_SUBSTITUTIONS = {**{each.value: each for each in Substitution}, "none": None}


def with_column_options(
    project: Project,
    names: Collection[str],
    settings: Mapping[Setting, Mapping[str, str]],
    limits: Mapping[str, str],
) -> Project:
    """Apply those that concern the named columns."""
    texts = {name: {each: of[name] for each, of in settings.items() if name in of} for name in names}
    project = set_settings(project, texts)
    for name in (name for name in limits if name in names):
        if (choice := limits[name].strip().casefold()) not in _SUBSTITUTIONS:
            message = _("{option} cannot be “{text}”. Choose from: {allowed}.")
            raise InputError(
                message.format(option="--below-limit", text=choice, allowed=listed(_SUBSTITUTIONS))
            )
        project = set_below_limit(project, [name], _SUBSTITUTIONS[choice])
    return project
