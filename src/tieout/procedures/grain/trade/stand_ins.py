"""Tickets made from the statement's own lines, for a case that has none on file."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from tieout.core.exact import HUNDRED
from tieout.core.graph import Graph
from tieout.intake.tables import Row, Table
from tieout.procedures.grain.pricing import contract_price
from tieout.procedures.grain.records import SPOT, StatementLine, Ticket, match_key
from tieout.procedures.grain.terms import Terms
from tieout.procedures.grain.trade.grades import GradeReader
from tieout.procedures.grain.trade.tickets.splits import contract_id, join_splits

_NO_TICKETS = "with no tickets on file, quantities and grades are the statement's own, and are unverified"


def stand_in_tickets(table: Table, rows: Mapping[StatementLine, Row], terms: Terms) -> list[Ticket]:
    """With no tickets, each statement line stands in for its own. A repeated line stands for nothing."""
    grader = GradeReader(table, terms, required=())
    tickets: dict[tuple[str, str], Ticket] = {}
    spellings: dict[str, str] = {}
    for line, row in rows.items():
        number = spellings.setdefault(match_key(line.label), line.label)
        if line.quantity is None or line.quantity.value <= 0:
            row.error("quantity", "with no tickets on file, each line must give its quantity")
            continue
        quantity = replace(line.quantity, caveat=_NO_TICKETS)
        if share := terms.share:  # the statement shows only the payee's part of the load
            whole, rule = quantity.value * HUNDRED / share.value, terms.book.allocation
            quantity = Graph().figure(
                f"{line.line_id}.whole_load", whole, terms.unit, rule, "{0}*100/{1}", quantity, share
            )
            quantity.caveat = _NO_TICKETS
        contract = contract_id(row, line.contract, terms) if line.contract else _contract_at(line, terms)
        day = row.optional_date("date", f"{number}.date")
        grades, flags = grader.grades(row, number), grader.flags(row, number)
        ticket = Ticket(
            line.line_id,
            number,
            line.span,
            day,
            grades,
            net_quantity=quantity,
            flags=flags,
            from_statement=True,
        )
        ticket.directions = [(contract, None)] if contract else []
        tickets.setdefault((number, contract or str(line.price and line.price.value)), ticket)
    return join_splits(_told_apart(list(tickets.values())), terms)


def _contract_at(line: StatementLine, terms: Terms) -> str | None:
    """Where the statement names no contracts, the one whose price a line shows."""
    for contract in terms.contracts:
        price = contract_price(Graph(), terms, contract, by_basis=contract.by_basis)
        if price and line.price and price.value == line.price.value:
            return contract.id
    return None


def _told_apart(tickets: list[Ticket]) -> list[Ticket]:
    """The part of a split load that is at no contract's price went at spot."""
    counts = Counter(ticket.number for ticket in tickets)
    return [
        replace(each, directions=[(SPOT, None)]) if counts[each.number] > 1 and not each.directions else each
        for each in tickets
    ]
