"""How a settlement rounds, and how a spreadsheet would write that."""

from dataclasses import dataclass
from decimal import ROUND_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP
from functools import cache

ROUNDING_MODES = {"half-up": ROUND_HALF_UP, "half-even": ROUND_HALF_EVEN, "down": ROUND_DOWN}

_MOST_FORMULAS = 1000


@dataclass(frozen=True, slots=True)
class Rounding:
    quantity: int
    money: int
    mode: str = ROUND_HALF_UP
    rate: int | None = None
    pooled_discounts: bool = False  # per-unit quality rates are added before they are applied

    def formula(self, expression: str, places: int) -> str:
        return rounded_formulas(places, self.mode).of(expression)

    def __str__(self) -> str:
        mode = next(name for name, mode in ROUNDING_MODES.items() if mode == self.mode)
        pooled = ", discount rates added before they are applied" if self.pooled_discounts else ""
        return f"quantities to {self.quantity} places and money to {self.money}, {mode}{pooled}"


class _RoundedFormulas:
    """Each expression inside its rounding. Every load uses the same few, so each is written once."""

    def __init__(self, places: int, mode: str) -> None:
        self._places, self._mode = places, mode
        self._written: dict[str, str] = {}

    def of(self, expression: str) -> str:
        if (formula := self._written.get(expression)) is None:
            formula = _rounded_formula(expression, self._places, self._mode)
            if len(self._written) < _MOST_FORMULAS:
                self._written[expression] = formula
        return formula


rounded_formulas = cache(_RoundedFormulas)


def _rounded_formula(expression: str, places: int, mode: str) -> str:
    down, up = f"ROUNDDOWN({expression},{places})", f"ROUND({expression},{places})"
    if mode == ROUND_HALF_EVEN:
        # Spreadsheets have no such function. A tie above an even digit makes this a whole number.
        tie = f"ABS({expression})*{10**places}/2-0.25"
        return f"IF(ROUND({tie},7)=ROUND({tie},0),{down},{up})"
    return down if mode == ROUND_DOWN else up
