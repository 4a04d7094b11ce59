"""Copies of records, for code that tries many variations of one."""

from collections.abc import Callable
from dataclasses import fields
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar

R = TypeVar("R")


def copied(record: R) -> R:
    """A shallow copy of a dataclass of several fields, without the cost of `replace`."""
    cls: Any = type(record)
    copy: R = cls(*_values_of(cls)(record))
    return copy


@cache
def _values_of(cls: type) -> Callable[[Any], tuple[Any, ...]]:
    return attrgetter(*[each.name for each in fields(cls)])
