"""Warnings about a settlement. None of them changes the verdict."""

from collections.abc import Iterator
from itertools import chain

from tieout.core.exact import ZERO
from tieout.core.problems import Problem, warning
from tieout.core.sources import CASE_FILE
from tieout.procedures.grain.settlement import Settlement


def cautions(settlement: Settlement) -> list[Problem]:
    found = [
        *_late_deliveries(settlement),
        *_rejectable(settlement),
        *_worthless(settlement),
        *_gone(settlement),
    ]
    if len(settlement.terms.roundings) > 1:
        basis = "fits the statement best" if settlement.case.statement else "is the most usual"
        message = f"rounding is not stated, so this uses what {basis}: {settlement.calculator.rounding}"
        found.append(warning(message, CASE_FILE))
    return found + [warning(caveat) for caveat in _caveats(settlement)]


def _caveats(settlement: Settlement) -> list[str]:
    """Every caveat starts on a figure or on one of its inputs, so there is no need to walk the graph."""
    nodes = settlement.graph.named.values()
    own = [node.caveat for node in nodes if node.caveat]
    return list(dict.fromkeys([each.caveat for node in nodes for each in node.inputs if each.caveat] + own))


def _late_deliveries(settlement: Settlement) -> Iterator[Problem]:
    periods = {contract.id: contract.delivery for contract in settlement.terms.contracts if contract.delivery}
    for ticket, lines in settlement.lines.items() if periods else ():
        for line in lines:
            name = line.part.contract
            if name in periods and ticket.date and not periods[name].holds(ticket.date.value):
                message = (
                    f"ticket {ticket.number}, of {ticket.date.text}, is outside {name}'s delivery period"
                )
                yield warning(message, ticket.span)


def _rejectable(settlement: Settlement) -> Iterator[Problem]:
    any_limit = any(clause.rejection for clause in settlement.terms.all_clauses)
    for ticket in settlement.lines if any_limit else ():
        for limits in [
            clause.rejection for clause in settlement.plan_for(ticket).clauses if clause.rejection
        ]:
            if (grade := ticket.grades.get(limits.reading)) and not limits.holds(grade.value):
                reading = limits.reading.replace("_", " ")
                message = (
                    f"ticket {ticket.number} has {reading} of {grade.text}, at which the buyer may reject it"
                )
                yield warning(message, ticket.span)


def _worthless(settlement: Settlement) -> Iterator[Problem]:
    lines = chain.from_iterable(settlement.lines.values())
    for ticket in dict.fromkeys([line.load.ticket for line in lines if line.amount.value < ZERO]):
        message = (
            f"the deductions on ticket {ticket.number} exceed its value; rates are in dollars, not cents"
        )
        yield warning(message, ticket.span)


def _gone(settlement: Settlement) -> Iterator[Problem]:
    """A ruling can outlive the ticket that it was about."""
    for ticket_id, reading in settlement.agreed.excluded.items():
        if all(ticket.id != ticket_id for ticket in settlement.case.tickets):
            yield warning(
                f"{ticket_id}, {reading.credit} to be left out, is not on file", reading.notes[0].span
            )
