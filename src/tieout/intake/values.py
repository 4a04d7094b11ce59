"""Numbers and dates as people and spreadsheets write them. A failure is a ValueError that says why."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal, InvalidOperation
from functools import lru_cache

from tieout.core.exact import EXACT

POINT, COMMA = "point", "comma"
MONTH_FIRST, DAY_FIRST = "month-first", "day-first"

MONTHS = (
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
)


@dataclass(frozen=True, slots=True)
class Style:
    """How a file writes numbers and dates. None leaves it to be told from the file itself."""

    decimal_mark: str | None = None
    date_order: str | None = None
    # Knowledge from elsewhere in the case that may rule out one order of day and month.
    plausible: Callable[[date], bool] | None = None


class Stored(str):
    """A number that a workbook held as a number, and so is written with a point whatever the style."""

    __slots__ = ()


UNCOMPUTED = "#UNCOMPUTED!"  # stands for a formula whose result the workbook does not hold

_FAULT = re.compile(r"#(?:N/A|NAME\?|[A-Z/0]{3,10}!)|Err:\d{3}|#{3,}")
_LONGEST = 80  # no number or date is longer, and patterns are slow on text that is


def require_value(text: str) -> str:
    """The text, unless it is blank or a spreadsheet's sign that it has no value to give."""
    if not text.strip():
        raise ValueError("it is blank")
    if text == UNCOMPUTED:
        raise ValueError("it is a formula with no saved result; open the workbook and save it again")
    if _FAULT.fullmatch(text):
        raise ValueError(f"the spreadsheet shows the error {text} here")
    return text


_DRESSING = re.compile(r"(?:US|CA|C)?\$|USD|CAD|%(?=[-)]?$)", re.IGNORECASE)
_MINUS_SIGNS = str.maketrans("−–‒﹣－", "-----")
_DIGITS = {
    POINT: re.compile(r"(\d{0,15}|[1-9]\d{0,2}(?:[, '’]\d{3}){1,4})(?:\.(\d{0,20}))?([eE][-+]?0?\d)?"),
    COMMA: re.compile(r"(\d{0,15}|[1-9]\d{0,2}(?:[. '’]\d{3}){1,4})(?:,(\d{1,20}))?([eE][-+]?0?\d)?"),
}


_decimal = EXACT.create_decimal  # unlike `Decimal`, it allows no spaces or underscores
# Grades and rates are short, and recur from line to line and from file to file.
_SHORT, _MOST_REMEMBERED = len("0.0386"), 8192
_remembered: dict[str, Decimal] = {}


def bare_number(text: str) -> Decimal | None:
    """A number that is only a minus sign, digits and a point, as nearly all are. None for other text."""
    short = len(text) <= _SHORT and "." in text
    if short and (known := _remembered.get(text)) is not None:
        return known
    first = 1 if text.startswith("-") else 0
    if not (first < len(text) <= 15 and text[first].isdigit()) or "e" in text or "E" in text:
        return None
    try:
        value = _decimal(text)
    except InvalidOperation:
        return None
    if short:
        if len(_remembered) >= _MOST_REMEMBERED:
            _remembered.clear()
        _remembered[text] = value
    return value


def parse_number(text: str, decimal_mark: str | None = POINT) -> Decimal:
    """Read `1234.5`, `$1,234.50`, `(12.00)`, `12.00-` or `15.5%`. With no mark known, `1,234` is refused."""
    if decimal_mark != POINT and isinstance(text, Stored):
        decimal_mark = POINT
    if decimal_mark == POINT and (bare := bare_number(text)) is not None:
        return bare
    marks = (decimal_mark,) if decimal_mark else (POINT, COMMA)
    values = [value for mark in marks if (value := _number(text, mark)) is not None]
    if not values:
        raise ValueError(f"{require_value(text).strip()[:_LONGEST]!r} is not a number")
    if values[0] != values[-1]:
        raise ValueError(
            f"{text!r} could be {values[0]} or {values[-1]}; "
            f'set decimal_mark = "{POINT}" or "{COMMA}" in case.toml'
        )
    return values[0]


def _number(text: str, mark: str) -> Decimal | None:
    if len(text) > _LONGEST:
        return None
    bare = _DRESSING.sub("", " ".join(text.translate(_MINUS_SIGNS).split())).strip()
    sign = "-"
    if bare.startswith("(") and bare.endswith(")"):
        bare = bare[1:-1]
    elif bare.startswith("-"):
        bare = bare[1:]
    elif bare.endswith("-"):
        bare = bare[:-1]
    else:
        sign, bare = "", bare.removeprefix("+")
    match = _DIGITS[mark].fullmatch(bare.strip())
    if not match or not (match[1] or match[2]):
        return None
    whole = re.sub(r"\D", "", match[1])
    return Decimal(f"{sign}{whole or 0}.{match[2] or ''}{match[3] or ''}")


def decimal_marks_shown(texts: Iterable[str]) -> set[str]:
    """The marks that some text needs in order to be a number at all."""
    shown: set[str] = set()
    for text in texts:
        if ("," in text or "." in text) and not isinstance(text, Stored):
            fits = [mark for mark in (POINT, COMMA) if _number(text, mark) is not None]
            shown.update(fits if len(fits) == 1 else ())
    return shown


_TIME = re.compile(r"[T ,]+\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[AP]M)? ?(?:Z|[-+]\d\d:?\d\d)?$", re.I)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)|(20\d\d)(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)")
_DAY, _MONTH, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[a-z]{3,9})\.?", r"(?P<year>\d{4}|\d\d)"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_NAMED = (
    re.compile(rf"{_WEEKDAY}{_DAY}[-/ ]?{_MONTH}[-/, ]*{_YEAR}"),
    re.compile(rf"{_WEEKDAY}{_MONTH}[-/ ]{_DAY}[-/, ]+{_YEAR}"),
)
_SERIAL = re.compile(r"([3-6]\d{4})(?:\.\d+)?")  # a spreadsheet's day number, 1982 to 2091
_SERIAL_EPOCH = date(1899, 12, 30)


@lru_cache(maxsize=1024)  # a season has few days
def parse_date(text: str, order: str | None = None) -> date:
    """Read an ISO, US, `16-OCT-26` or spreadsheet date. With no order known, `03/04/2026` is refused."""
    orders = (order,) if order else (MONTH_FIRST, DAY_FIRST)
    days = [day for each in orders if (day := _date(text, each))]
    if not days:
        read_as = f" when read {order}" if order and _YEAR_LAST.match(text.strip()) else ""
        raise ValueError(f"{require_value(text).strip()[:_LONGEST]!r} is not a date{read_as}")
    if days[0] != days[-1]:
        raise ValueError(
            f"{text!r} could be {days[0]} or {days[-1]}; write it year first, or "
            f'set date_order = "{MONTH_FIRST}" or "{DAY_FIRST}" in case.toml'
        )
    return days[0]


def _date(text: str, order: str) -> date | None:
    if len(text) > _LONGEST:
        return None
    bare = _TIME.sub("", " ".join(text.split())).lower()
    if match := _YEAR_FIRST.fullmatch(bare):
        year, month, day = (part for part in match.groups() if part)
        return _calendar(year, int(month), day)
    if match := _YEAR_LAST.fullmatch(bare):
        month, day = (match[1], match[2]) if order == MONTH_FIRST else (match[2], match[1])
        return _calendar(match[3], int(month), day)
    if match := _NAMED[0].fullmatch(bare) or _NAMED[1].fullmatch(bare):
        named = (number for number, name in enumerate(MONTHS, 1) if name.startswith(match["month"]))
        return _calendar(match["year"], next(named, 0), match["day"])
    if match := _SERIAL.fullmatch(bare):
        return _SERIAL_EPOCH + timedelta(int(match[1]))
    return None


def _calendar(year: str, month: int, day: str) -> date | None:
    try:
        found = date(int(year) + (2000 if len(year) == 2 else 0), month, int(day))
    except ValueError:
        return None
    return found if 1900 <= found.year < 2200 else None


def date_order_shown(texts: Iterable[str], plausible: Callable[[date], bool] | None = None) -> str | None:
    """The one order of day and month that suits all of a file's dates, if only one does."""
    slashed = {
        text for text in texts if len(text) <= _LONGEST and _YEAR_LAST.fullmatch(_TIME.sub("", text.strip()))
    }
    if not slashed:
        return None
    days = {order: [_date(text, order) for text in slashed] for order in (MONTH_FIRST, DAY_FIRST)}
    orders = [order for order, found in days.items() if all(found)]
    if len(orders) == 2 and plausible:
        orders = [order for order in orders if all(day and plausible(day) for day in days[order])]
    return orders[0] if len(orders) == 1 else None
