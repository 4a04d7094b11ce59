"""Which contract each load fills, and at what price."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from tieout.core.graph import Graph, Number, sum_of
from tieout.core.problems import InputError, error
from tieout.procedures.grain.formulas import signed_sum
from tieout.procedures.grain.loads import LoadCalculator, Part, Weighed
from tieout.procedures.grain.records import SPOT, GrainCase, StatementLine, Ticket, same_number
from tieout.procedures.grain.terms import RATE, Contract, Terms


def contract_price(graph: Graph, terms: Terms, contract: Contract, *, by_basis: bool) -> Number | None:
    """The contract's price on either basis. None if it does not print the figures for that one."""
    first, basis = (contract.futures, contract.basis) if by_basis else (contract.flat, None)
    if first is None or (by_basis and basis is None):
        return None
    parts = (first, basis) if basis else (first,)
    value, formula = signed_sum(parts, contract.fees)
    inputs = (*parts, *contract.fees, contract.pricing) if contract.pricing else (*parts, *contract.fees)
    return graph.derive(f"{contract.id}.price", value, RATE, terms.book.price, formula, inputs)


class Pricer:
    """Fills the contracts load by load. Only a split load makes new figures, so the graph stays shallow."""

    def __init__(self, case: GrainCase, calculator: LoadCalculator) -> None:
        self._case, self._calculator, self._terms = case, calculator, case.terms
        self.prices: dict[str, Number] = {}
        self._in_turn: list[tuple[Contract, Number | None]] = []
        self._filled: dict[Contract, list[Number]] = {}
        self._room: dict[Contract, Decimal] = {}
        for contract in case.terms.contracts:
            self._in_turn.append((contract, None))
            if price := contract_price(calculator.graph, case.terms, contract, by_basis=contract.by_basis):
                self.prices[contract.id] = price
            if contract.quantity:
                self._filled[contract] = [contract.delivered] if contract.delivered else []
                self._room[contract] = contract.quantity.value - sum_of(self._filled[contract])

    def allocate(self, load: Weighed, printed: Sequence[StatementLine]) -> list[Part]:
        ticket, rest = load.ticket, load.owned
        parts: list[Part] = []
        for contract, portion in self._directed(ticket) if ticket.directions else self._in_turn:
            taken = self._take(load, contract, rest, portion) if portion or contract.quantity else rest
            if taken is None:
                continue
            parts.append(Part(contract.id, taken, self.prices[contract.id]))
            if taken is rest:
                return parts
            rest = self._figure(
                f"{ticket.number}.after.{contract.id}", rest.value - taken.value, "{0}-{1}", rest, taken
            )
        return [*parts, Part(SPOT, rest, self._required_spot(ticket, printed))]

    def _directed(self, ticket: Ticket) -> list[tuple[Contract, Number | None]]:
        """Those that the ticket names come first. If it names spot as well, the others are passed over."""
        contracts = self._terms.contracts
        named = [
            (each, portion) for name, portion in ticket.directions for each in contracts if each.id == name
        ]
        if any(name == SPOT for name, _ in ticket.directions):
            return named
        return named + [(each, None) for each in contracts if all(each is not other for other, _ in named)]

    def _take(self, load: Weighed, contract: Contract, rest: Number, portion: Number | None) -> Number | None:
        node_id = f"{load.ticket.number}.{contract.id}.quantity"
        taken = rest
        if portion and contract.id != load.ticket.directions[-1][0]:
            portions = [each for _, each in load.ticket.directions if each]
            value = load.owned.value * portion.value / sum(each.value for each in portions)
            whole = "+".join(f"{{{index}}}" for index in range(2, len(portions) + 2))
            rule = self._terms.book.allocation
            share = self._calculator.quantity(
                node_id, value, rule, f"{{0}}*{{1}}/({whole})", (load.owned, portion, *portions)
            )
            taken = share if share.value < rest.value else rest
        if contract.quantity is None:
            return taken
        room = self._room[contract]
        if room <= 0:
            return None
        if room < taken.value:
            rule, unit = self._terms.book.allocation, self._terms.unit
            earlier = self._filled[contract]
            filled = (
                [self._calculator.graph.total(f"{contract.id}.filled", unit, rule, earlier)]
                if earlier
                else []
            )
            taken = self._figure(node_id, room, "{0}-{1}" if filled else "{0}", contract.quantity, *filled)
        self._room[contract] -= taken.value
        self._filled[contract].append(taken)
        return taken

    def _figure(self, node_id: str, value: Decimal, formula: str, *inputs: Number) -> Number:
        return self._calculator.graph.figure(
            node_id, value, self._terms.unit, self._terms.book.allocation, formula, *inputs
        )

    def contract_named(self, name: str | None) -> Contract | None:
        return (
            same_number(name, {contract.id: contract for contract in self._terms.contracts}) if name else None
        )

    def spot(self, ticket: Ticket, printed: Sequence[StatementLine]) -> Number | None:
        """That day's spot price; or, where none is on file, the one that the statement gives this load."""
        if ticket.date and (price := self._terms.spot.get(ticket.date.value)):
            return price
        return self._printed_spot(printed)

    def _printed_spot(self, printed: Sequence[StatementLine]) -> Number | None:
        contract_prices = {price.value for price in self.prices.values()}
        for line in printed[::-1]:
            if not line.price or self.contract_named(line.contract):
                continue
            if line.contract or line.price.value not in contract_prices:
                return replace(line.price, caveat="spot prices are the statement's own, and are unverified")
        return None

    def _required_spot(self, ticket: Ticket, printed: Sequence[StatementLine]) -> Number:
        """A statement that shows no spot sale of this load still gives the best figure to hand."""
        if price := self.spot(ticket, printed):
            return price
        if self._case.statement and not self._terms.spot:
            own = (line.price for line in printed if line.price)
            if price := self._printed_spot(self._case.statement.loads) or next(own, None):
                stand_in = f"{price.text} from the statement stands in, unverified"
                return replace(price, caveat=f"ticket {ticket.number} has no spot price, so {stand_in}")
        day = ticket.date.text if ticket.date else "its date, which is missing"
        message = f"ticket {ticket.number} sells at spot, but [spot] in case.toml has no price for {day}"
        raise InputError(error(message, ticket.span))
