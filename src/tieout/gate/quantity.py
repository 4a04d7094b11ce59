"""A quantity as prose states it, and whether a node's value is what it says."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from tieout.core.exact import EXACT, ONE, PERCENT, POINTS, RATIO, ZERO
from tieout.core.graph import Node
from tieout.gate.units import CURRENCIES, canonical

_NUMBERS = (Decimal, int, float)
_MUST_BE_WRITTEN = CURRENCIES | {PERCENT, POINTS}
_QUOTED_BY_SIZE = CURRENCIES | {POINTS}


@dataclass(slots=True)
class Quantity:
    start: int
    end: int
    value: Decimal | None  # None for a date, and for what is too vague to equal anything
    step: Decimal = ONE  # the worth of its last written place
    unit: str | None = None
    side: int = 0  # 1 after "more than", -1 after "less than"
    day: tuple[int | None, int, int] | None = None  # year, month, day
    excused: bool = False  # a proposal, unless it repeats the value of a cited node

    def has_value_of(self, node: Node[Any]) -> bool:
        value = node.value
        if isinstance(value, date):
            return self.day in ((value.year, value.month, value.day), (None, value.month, value.day))
        if self.value is None or (actual := _exact(value)) is None:
            return False
        if self.unit == PERCENT and node.unit == RATIO:
            actual = actual.scaleb(2, EXACT)
        if actual < ZERO <= self.value and canonical(node.unit) in _QUOTED_BY_SIZE:
            actual = actual.copy_abs()
        if actual == self.value:
            return not self.side
        gap = EXACT.subtract(actual, self.value)
        if not self.value or (self.side and (gap > 0) != (self.side > 0)):
            return False
        return EXACT.multiply(gap.copy_abs(), 2) <= self.step

    def has_unit_of(self, node: Node[Any]) -> bool:
        unit = canonical(node.unit)
        if self.day or self.unit == unit:
            return True
        if self.unit is None:
            return unit not in _MUST_BE_WRITTEN
        return (self.unit, unit) in ((PERCENT, RATIO), ("lb", "GBP"))


def _exact(value: object) -> Decimal | None:
    if type(value) is not Decimal:
        if isinstance(value, bool) or not isinstance(value, _NUMBERS):
            return None
        value = Decimal(str(value))
    return value if value.is_finite() else None
