"""TOML settings as located source nodes.

A getter never raises. It records what is wrong and returns a stand-in, so that one run reports every
problem: call `Problems.raise_errors` before using the values.
"""

import datetime
import re
import tomllib
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypeVar

from tieout.core.exact import CHOICE, DATE, ZERO
from tieout.core.graph import Node, Number, source
from tieout.core.problems import InputError, Problem, Problems, Severity, error, suggestion
from tieout.core.sources import Span
from tieout.intake.toml_lines import KeyPath, key_lines
from tieout.intake.values import (
    COMMA,
    DAY_FIRST,
    MONTH_FIRST,
    POINT,
    Style,
    date_order_shown,
    decimal_marks_shown,
    parse_date,
    parse_number,
)

T = TypeVar("T")

_PROCEDURE = re.compile(r"""^[^\S\n]*["']?procedure["']?\s*=\s*["']\s*([\w-]+)\s*["']""", re.MULTILINE | re.I)


def declared_procedure(text: str) -> str | None:
    """The `procedure` that a settings file names, even if the rest of it is not valid."""
    # The pattern is slow on long text.
    match = "=" in text and "procedure" in text.lower() and _PROCEDURE.search(text)
    return match[1].lower() if match else None


@dataclass(frozen=True, slots=True)
class _File:
    name: str
    lines: list[str]
    key_lines: Mapping[KeyPath, int]
    problems: Problems
    style: Style


def read_settings(name: str, text: str, problems: Problems) -> "Settings":
    text = text.replace("\xa0", " ")
    try:
        values = tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as failure:
        at = re.search(r" \(at line (\d+), column \d+\)", str(failure))
        cause = str(failure).replace(at[0], "") if at else str(failure)
        hint = '; use plain quotes (")' if re.search("[“”‘’]", text) else ""
        line = int(at[1]) if at else text.rstrip().count("\n") + 1
        raise InputError(Problem(Severity.ERROR, f"not valid TOML: {cause}{hint}", name, line)) from None
    except (RecursionError, ValueError, ArithmeticError):
        raise InputError(error("not valid TOML: a value is too large or nested too deeply", name)) from None
    return Settings(_File(name, text.split("\n"), key_lines(text), problems, _own_style(values)), (), values)


def _own_style(values: Mapping[str, Any]) -> Style:
    """How the file writes the numbers and dates that it quotes. Its own `decimal_mark` is for tables."""
    texts = list(_strings(values))
    order = values.get("date_order")
    return Style(
        COMMA if decimal_marks_shown(texts) == {COMMA} else POINT,
        order if order in (MONTH_FIRST, DAY_FIRST) else date_order_shown(texts),
    )


def _strings(values: Mapping[str, Any]) -> Iterator[str]:
    pending: list[Any] = [values]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict | list):
            pending += value.values() if isinstance(value, dict) else value


def _folded(key: str) -> str:
    return re.sub(r"[- ]", "_", key.casefold())


class Settings:
    """One TOML table. It remembers which keys were asked for, so that the rest can be refused."""

    def __init__(self, file: _File, path: KeyPath, values: Mapping[str, Any]) -> None:
        self._file, self._path, self._values = file, path, values
        self._spellings = {_folded(key): key for key in values}
        self._asked: set[str] = set()
        self._children: dict[KeyPath, Settings] = {}
        self.problems = file.problems

    def __contains__(self, key: str) -> bool:
        self._asked.update((key, self._written(key)))
        return self._written(key) in self._values

    def _written(self, key: str) -> str:
        """The key as the file spells it, which may be in another letter case."""
        return key if key in self._values else self._spellings.get(_folded(key), key)

    def __iter__(self) -> Iterator[str]:
        """The keys of a table whose keys are the user's to choose."""
        self._asked.update(self._values)
        return iter(self._values)

    def __bool__(self) -> bool:
        return bool(self._values)

    def span(self, key: str | None = None) -> Span:
        """The line of a key, or of this table's heading."""
        lines = self._file.key_lines
        line = lines.get((*self._path, self._written(key or ""))) or lines.get(self._path, 1)
        return Span(self._file.name, line, self._file.lines[line - 1])

    def error(self, key: str | None, message: str) -> None:
        self.problems.error(message, self.span(key))

    def text(self, key: str) -> Node[str]:
        return self._required(key, CHOICE, _text, "")

    def optional_text(self, key: str) -> Node[str] | None:
        return self.text(key) if key in self else None

    def number(self, key: str, unit: str, *, signed: bool = False, positive: bool = False) -> Number:
        """A number that is not negative, unless `signed`; nor zero, if `positive`."""

        def convert(value: Any) -> Decimal:
            number = _number(value, self._file.style)
            if positive and number <= 0:
                raise ValueError(f"it must be more than zero, not {number}")
            if number < 0 and not signed:
                raise ValueError(f"it cannot be negative, and is {number}")
            return number

        return self._required(key, unit, convert, ZERO)

    def optional_number(
        self, key: str, unit: str, *, signed: bool = False, positive: bool = False
    ) -> Number | None:
        return self.number(key, unit, signed=signed, positive=positive) if key in self else None

    def integer(self, key: str, unit: str, *, most: int = 100_000) -> Node[int]:
        def convert(value: Any) -> int:
            number = _number(value, self._file.style)
            if number != int(number) or not 0 <= number <= most:
                raise ValueError(f"it must be a whole number from 0 to {most}, not {number}")
            return int(number)

        return self._required(key, unit, convert, 0)

    def optional_integer(self, key: str, unit: str, *, most: int = 100_000) -> Node[int] | None:
        return self.integer(key, unit, most=most) if key in self else None

    def date(self, key: str) -> Node[datetime.date]:
        return self._required(key, DATE, lambda value: _date(value, self._file.style), datetime.date.min)

    def optional_date(self, key: str) -> Node[datetime.date] | None:
        return self.date(key) if key in self else None

    def choice(self, key: str, options: Collection[str], default: str | None = None) -> str:
        """One of the options, in any letter case. Required unless there is a default."""

        def convert(value: Any) -> str:
            word = re.sub(r"[ _]", "-", _text(value).casefold())
            for option in options:
                if option.casefold().replace("_", "-").replace(" ", "-") == word:
                    return option
            raise ValueError(f"{value!r} is not known; {suggestion(word, options)}")

        if default is not None and key not in self:
            return default
        return self._required(key, CHOICE, convert, next(iter(options), "")).value

    def flag(self, key: str, default: bool = False) -> bool:
        return self._required(key, CHOICE, _flag, default).value if key in self else default

    def texts(self, key: str) -> list[str]:
        """A list of words, or one word alone. Empty when absent."""

        def convert(value: Any) -> list[str]:
            return [_text(each) for each in (value if isinstance(value, list) else [value])]

        return self._required(key, CHOICE, convert, list[str]()).value if key in self else []

    def is_section(self, key: str) -> bool:
        return isinstance(self._values.get(self._written(key)), dict)

    def section(self, key: str) -> "Settings":
        """A nested table. Empty when absent."""
        values = self._values[self._written(key)] if key in self else {}
        if not isinstance(values, dict):
            self.error(key, f"{key} must be a table, written [{key}]")
            values = {}
        return self._child((*self._path, self._written(key)), values)

    def sections(self, key: str) -> "list[Settings]":
        """A list of nested tables. Empty when absent."""
        values = self._values[self._written(key)] if key in self else []
        if isinstance(values, dict):
            return [self.section(key)]
        if not isinstance(values, list) or not all(isinstance(each, dict) for each in values):
            self.error(key, f"{key} must be a list of tables, each written [[{key}]] or {{ ... }}")
            return []
        path = (*self._path, self._written(key))
        return [self._child((*path, index), each) for index, each in enumerate(values)]

    def style(self) -> Style:
        """The settings that settle how the tables beside this file write numbers and dates."""
        return Style(
            self.choice("decimal_mark", (POINT, COMMA), "") or None,
            self.choice("date_order", (MONTH_FIRST, DAY_FIRST), "") or None,
        )

    def refuse_unknown_keys(self) -> None:
        """Call once, on the root, after everything has been read."""
        for key in self._values:
            if key not in self._asked:
                self.error(key, f"unknown key {key!r}{self._within()}; {suggestion(key, self._asked)}")
        for child in self._children.values():
            child.refuse_unknown_keys()

    def _child(self, path: KeyPath, values: Mapping[str, Any]) -> "Settings":
        return self._children.setdefault(path, Settings(self._file, path, values))

    def _within(self) -> str:
        names = [part for part in self._path if isinstance(part, str)]
        return f" in [{'.'.join(names)}]" if names else ""

    def _required(self, key: str, unit: str, convert: Callable[[Any], T], stand_in: T) -> Node[T]:
        value = stand_in
        if key not in self:
            self.error(None, f"{key} is missing{self._within()}")
        else:
            try:
                value = convert(self._values[self._written(key)])
            except ValueError as failure:
                self.error(key, f"{key}{self._within()}: {failure}")
        node_id = ".".join(str(part + 1) if isinstance(part, int) else part for part in (*self._path, key))
        return source(node_id, value, unit, self.span(key))


def _text(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise ValueError("it must be text, in quotes")
    if not (text := str(value).strip()):
        raise ValueError("it is blank")
    return text


def _number(value: Any, style: Style) -> Decimal:
    if isinstance(value, bool) or not isinstance(value, str | int | Decimal):
        raise ValueError("it must be a number")
    return parse_number(str(value), style.decimal_mark if isinstance(value, str) else POINT)


def _date(value: Any, style: Style) -> datetime.date:
    if isinstance(value, datetime.datetime):
        value = value.date()
    if not isinstance(value, datetime.date | str):
        raise ValueError("it must be a date, such as 2026-10-30")
    return parse_date(str(value), style.date_order)


def _flag(value: Any) -> bool:
    word = str(value).strip().casefold()
    if word not in ("true", "yes", "false", "no"):
        raise ValueError("it must be true or false")
    return word in ("true", "yes")
