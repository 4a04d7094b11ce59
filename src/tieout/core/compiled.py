"""What a compiled install needs at run time. `native/lowering.py` writes the calls that make its classes."""

from dataclasses import dataclass, fields
from inspect import isfunction
from typing import Any, TypeVar

C = TypeVar("C", bound=type)


def is_compiled() -> bool:
    from tieout.core import exact

    return not isfunction(exact.rounded)


def left_to_python(cls: C) -> C:
    """Does nothing. mypyc lays out no class in C whose decorator it does not know."""
    return cls


def restore_dataclass(cls: type, names: tuple[str, ...], **options: bool) -> None:
    """Give a class that was laid out in C all that `dataclass` gives but its `__init__`."""
    cls.__annotations__ = dict.fromkeys(names, Any)
    cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` would inspect the signature to write one
    cls.__reduce__ = _by_fields  # type: ignore[method-assign, assignment]
    dataclass(init=False, **options)(cls)


def _by_fields(record: Any) -> tuple[type, tuple[Any, ...]]:
    return type(record), tuple(getattr(record, each.name) for each in fields(record))
