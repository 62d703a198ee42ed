"""Dataclasses to and from JSON values. The annotations in the code decide every type, never the file."""

import math
import re
from collections.abc import Mapping
from enum import StrEnum
from typing import Any, TypeVar, get_args

from cattrs import BaseValidationError, Converter, transform_error
from cattrs.errors import ForbiddenExtraKeysError
from cattrs.strategies import configure_union_passthrough

from regdesk.project.specification import LambdaRule

T = TypeVar("T")


class Malformed(Exception):
    """Its argument names the place at fault, such as report.paper."""


def encode(value: object) -> Any:
    return _converter.unstructure(value)


def decode(kind: type[T], value: object) -> T:
    """A field that is absent takes its default, and one that is unknown is a fault."""
    try:
        return _converter.structure(value, kind)
    except BaseValidationError as error:
        extra, _at, place = transform_error(error, "", _extra_key)[0].rpartition(" @ ")
        raise Malformed(re.sub(r"\[\d+\]", "", place + extra).lstrip(".")) from None


def _extra_key(error: BaseException, kind: type | None) -> str:
    return f".{min(error.extra_fields)}" if isinstance(error, ForbiddenExtraKeysError) else ""


def _exactly(value: object, kind: type[T]) -> T:
    """The library would take "no" for true."""
    if type(value) is not kind:
        raise TypeError
    return value


def _float(value: Any, kind: type) -> float:
    if value in ("inf", "-inf") or (type(value) in (int, float) and not math.isnan(value)):
        return float(value)
    raise TypeError


def _mapping(pairs: object, kind: Any) -> dict[Any, Any]:
    """It is stored as a list of pairs, since its keys may be terms."""
    key, item = get_args(kind)
    return {_converter.structure(k, key): _converter.structure(v, item) for k, v in _exactly(pairs, list)}


def _is_mapping(kind: Any) -> bool:
    return getattr(kind, "__origin__", None) is Mapping


_converter = Converter(forbid_extra_keys=True)
for _kind in (bool, int, str):
    _converter.register_structure_hook(_kind, _exactly)
_converter.register_structure_hook(StrEnum, lambda value, kind: kind(value))
configure_union_passthrough(str | int | None, _converter)
_converter.register_structure_hook(float, _float)
_converter.register_structure_hook(
    LambdaRule | float, lambda value, kind: LambdaRule(value) if type(value) is str else _float(value, float)
)
_converter.register_unstructure_hook(float, lambda number: str(number) if math.isinf(number) else number)
_converter.register_structure_hook_func(_is_mapping, _mapping)
_converter.register_unstructure_hook_func(
    _is_mapping,
    lambda values: [[encode(k), encode(v)] for k, v in values.items()],
)
