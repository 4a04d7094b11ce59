"""Exact decimals, their units, and the one place where they are rounded."""

from decimal import (
    ROUND_CEILING,
    ROUND_DOWN,
    ROUND_FLOOR,
    ROUND_HALF_EVEN,
    ROUND_HALF_UP,
    ROUND_UP,
    Context,
    Decimal,
    DivisionByZero,
    FloatOperation,
    InvalidOperation,
    Overflow,
)
from typing import Any

ZERO = Decimal(0)
ONE = Decimal(1)
HUNDRED = Decimal(100)

# Units that mean the same in every procedure. A procedure names its own beside its rules.
MONEY = "USD"
PERCENT = "percent"
POINTS = "points"
COUNT = "count"
DAYS = "days"
RATIO = "ratio"
DATE = "date"
CHOICE = "choice"

MAX_PLACES = 12

# Calculations run in this context, so that a caller's own precision cannot change a figure
# and a float that strays into the arithmetic raises.
_TRAPS: list[Any] = [InvalidOperation, DivisionByZero, Overflow, FloatOperation]
EXACT = Context(prec=60, traps=_TRAPS)

# A third times 0.015 is exactly half a cent, but comes out as 0.00499…9. Dropping the last
# digits before rounding puts it back on the tie.
_trim = Context(prec=40).plus

_QUANTA = tuple(Decimal(f"1e-{places}") for places in range(MAX_PLACES + 1))
_ZEROS = tuple(Decimal(f"0e-{places}") for places in range(MAX_PLACES + 1))
_QUANTISERS = {
    mode: Context(EXACT.prec, mode, traps=_TRAPS).quantize
    for mode in (ROUND_HALF_UP, ROUND_HALF_EVEN, ROUND_DOWN, ROUND_UP, ROUND_CEILING, ROUND_FLOOR)
}


def rounded(value: Decimal, places: int = 2, mode: str = ROUND_HALF_UP) -> Decimal:
    """Round to a number of decimal places: half-up to cents unless told otherwise."""
    if not value and type(value) is Decimal:  # many rates are zero
        return _ZEROS[places]
    return _QUANTISERS[mode](_trim(value), _QUANTA[places]) or _ZEROS[places]  # never "-0.00"


def money_text(value: Decimal) -> str:
    """Money for programs: `-1234.50`."""
    return str(rounded(value))  # with two places there is never an exponent


def dollars(value: Decimal) -> str:
    """Money for people: `-$1,234.50`."""
    cents = rounded(value)
    size = format(cents.copy_abs(), ",f")
    return f"-${size}" if cents < ZERO else f"${size}"
