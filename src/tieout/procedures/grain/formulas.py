"""Sums and products that write their own formulas, so that the two cannot part."""

from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache

from tieout.core.exact import HUNDRED
from tieout.core.graph import Number, sum_of


def signed_sum(added: Sequence[Number], taken: Sequence[Number]) -> tuple[Decimal, str]:
    """A value, and its formula over the inputs `(*added, *taken)`."""
    return sum_of(added) - sum_of(taken), sum_formula(len(added), len(taken))


@lru_cache(maxsize=256)
def sum_formula(added: int, taken: int) -> str:
    signs = "+" * added + "-" * taken
    return "".join([f"{sign}{{{index}}}" for index, sign in enumerate(signs)]).removeprefix("+") or "0"


class Product:
    def __init__(self, first: Number) -> None:
        self.value, self.formula, self.inputs = first.value, "{0}", [first]

    def times(self, factor: Number, less: Sequence[Number] = ()) -> "Product":
        if less:
            self.value *= factor.value - sum_of(less)
            self.formula += f"*({'-'.join(map(self._cite, (factor, *less)))})"
        else:
            self.value *= factor.value
            self.formula += f"*{self._cite(factor)}"
        return self

    def over(self, divisor: Number) -> "Product":
        if divisor.value:
            self.value /= divisor.value
            self.formula += f"/{self._cite(divisor)}"
        return self

    def percent(self) -> "Product":
        self.value /= HUNDRED
        self.formula += "/100"
        return self

    def _cite(self, node: Number) -> str:
        self.inputs.append(node)
        return f"{{{len(self.inputs) - 1}}}"
