"""A column's label and unit, as a reader of the report should see them."""

import re
import unicodedata

from regdesk.data.dataset import Column

_BRACKETED = re.compile(r"(?P<label>.*\S)\s*[(（\[]\s*(?P<unit>.+?)\s*[)）\]]")
_ATOM = (
    r"[kcdmμunpf]?(g|m|l|mol|s|iu|u|eq|pa)|mm ?hg|k?cal|lbs?|oz|min|h|hours?|d|days?"
    r"|weeks?|months?|y|yrs?|years?|[x×*]? ?10\^?\d+|%|‰|°[cf]|bpm"
    r"|岁|年|个?月|周|天|日|小时|分钟?|秒|次|个|元|[千公毫]?[克斤升米]|厘米"
)
_UNIT = re.compile(rf"/?({_ATOM})\^?[23]?([/·]({_ATOM})\^?[23]?)*", re.IGNORECASE)


def split_unit(name: str) -> tuple[str, str]:
    """Such as 体重 and kg from 体重(kg). The unit is empty if the name holds none."""
    found = _BRACKETED.fullmatch(name)
    if found and _UNIT.fullmatch(unicodedata.normalize("NFKC", found["unit"])):
        return found["label"], found["unit"]
    return name, ""


def label_of(column: Column) -> str:
    """The user's label or else the name, without the unit."""
    text = column.description or column.name
    return text if column.unit == "" else split_unit(text)[0]


def unit_of(column: Column) -> str:
    if column.unit is not None:
        return column.unit
    return split_unit(column.description)[1] or split_unit(column.name)[1]
