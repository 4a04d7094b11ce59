"""Warnings about a settlement. None of them changes the verdict."""

from tieout.core.exact import ZERO
from tieout.core.problems import Problem, warning
from tieout.core.sources import CASE_FILE
from tieout.procedures.grain.settlement import Settlement


def cautions(settlement: Settlement) -> list[Problem]:
    found = (
        _late_deliveries(settlement) + _rejectable(settlement) + _worthless(settlement) + _gone(settlement)
    )
    if len(settlement.terms.roundings) > 1:
        basis = "fits the statement best" if settlement.case.statement else "is the most usual"
        message = f"rounding is not stated, so this uses what {basis}: {settlement.calculator.rounding}"
        found.append(warning(message, CASE_FILE))
    return found + [warning(caveat) for caveat in settlement.graph.caveats()]


def _late_deliveries(settlement: Settlement) -> list[Problem]:
    periods = {contract.id: contract.delivery for contract in settlement.terms.contracts if contract.delivery}
    found = []
    for ticket, lines in settlement.lines.items():
        for line in lines:
            name = line.part.contract
            if ticket.date and (period := periods.get(name)) and not period.holds(ticket.date.value):
                message = (
                    f"ticket {ticket.number}, of {ticket.date.text}, is outside {name}'s delivery period"
                )
                found.append(warning(message, ticket.span))
    return found


def _rejectable(settlement: Settlement) -> list[Problem]:
    if not any(clause.rejection for clause in settlement.terms.all_clauses):
        return []
    found = []
    for ticket in settlement.lines:
        for limits in [
            clause.rejection for clause in settlement.plan_for(ticket).clauses if clause.rejection
        ]:
            if (grade := ticket.grades.get(limits.reading)) and not limits.holds(grade.value):
                reading = limits.reading.replace("_", " ")
                message = (
                    f"ticket {ticket.number} has {reading} of {grade.text}, at which the buyer may reject it"
                )
                found.append(warning(message, ticket.span))
    return found


def _worthless(settlement: Settlement) -> list[Problem]:
    cause = "exceed its value; rates are in dollars, not cents"
    return [
        warning(f"the deductions on ticket {ticket.number} {cause}", ticket.span)
        for ticket, lines in settlement.lines.items()
        if any(line.amount.value < ZERO for line in lines)
    ]


def _gone(settlement: Settlement) -> list[Problem]:
    """A ruling can outlive the ticket that it was about."""
    return [
        warning(f"{ticket_id}, {reading.credit} to be left out, is not on file", reading.notes[0].span)
        for ticket_id, reading in settlement.agreed.excluded.items()
        if all(ticket.id != ticket_id for ticket in settlement.case.tickets)
    ]
