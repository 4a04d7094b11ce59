"""What a note can do to a settlement, and which readings pass the date test."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from tieout.core.exact import dollars
from tieout.core.readings import Candidate, Note, Reading
from tieout.procedures.grain.records import GrainCase, Ticket

SCHEDULE = "schedule"
EXCLUDE = "exclude"
AMENDMENT = "amendment"
AMENDMENT_RATE = "amendment-rate"
WAIVE = "waive"

DRYING_CHARGE = "DRYING-CHARGE"
FREIGHT_CREDIT = "FREIGHT-CREDIT"
QUALITY_ALLOWANCE = "QUALITY-ALLOWANCE"
STORAGE_CHARGE = "STORAGE-CHARGE"
AMENDMENT_KINDS = (DRYING_CHARGE, FREIGHT_CREDIT, QUALITY_ALLOWANCE, STORAGE_CHARGE)

_ANOTHER = re.compile(
    r"\b(?:another|a further|a second)\s(?:[$\d]|(?:\w+\s)?(?:credit|charge|allowance)\b)", re.IGNORECASE
)


def kind_words(kind: str) -> str:
    return kind.lower().replace("-", " ")


def schedule(name: str, day: date | None = None) -> Candidate:
    return Candidate(SCHEDULE, name, f"{name} governs{_from(day)}", day=day)


def exclude(ticket: Ticket) -> Candidate:
    return Candidate(EXCLUDE, ticket.id, f"Ticket {ticket.number} is not part of this settlement")


def amendment(kind: str, amount: Decimal, day: date | None) -> Candidate:
    """`amount` is signed as it moves the producer's money."""
    label = f"The producer gets {dollars(abs(amount))} {_way(amount)} for {_cause(kind)}{_from(day)}"
    return Candidate(AMENDMENT, kind, label, amount, day)


def amendment_rate(kind: str, rate: Decimal, day: date | None, unit: str = "bu") -> Candidate:
    label = f"The producer gets ${abs(rate):f} a {unit} {_way(rate)} for {_cause(kind)}{_from(day)}"
    return Candidate(AMENDMENT_RATE, kind, label, rate, day)


def waive(clause_name: str, day: date | None = None) -> Candidate:
    return Candidate(WAIVE, clause_name, f"The {clause_name} charge is waived{_from(day)}", day=day)


def _from(day: date | None) -> str:
    return f", from {day}" if day else ""


def _way(amount: Decimal) -> str:
    return "less" if amount < 0 else "more"


def _cause(kind: str) -> str:
    return kind.partition("-")[0].lower()


@dataclass(slots=True)
class Agreed:
    """The readings that are in effect by the settlement date."""

    schedule: Reading | None = None
    excluded: dict[str, Reading] = field(default_factory=dict)  # by the ticket's id
    amendments: list[Reading] = field(default_factory=list)
    waived: dict[str, Reading] = field(default_factory=dict)  # by the clause's name


def in_effect(case: GrainCase, readings: Sequence[Reading]) -> Agreed:
    """Readings come in the order of their notes, so a later schedule replaces an earlier one."""
    agreed = Agreed()
    settled = case.terms.settlement_date
    for reading in readings:
        candidate = reading.candidate
        if candidate.day and settled and candidate.day > settled.value:
            continue
        if candidate.effect == SCHEDULE and candidate.subject in case.terms.schedule_names:
            agreed.schedule = reading
        elif candidate.effect == EXCLUDE:
            agreed.excluded[candidate.subject] = reading
        elif candidate.effect == WAIVE:
            agreed.waived[candidate.subject] = reading
        elif candidate.effect in (AMENDMENT, AMENDMENT_RATE) and not _restates(reading, agreed.amendments):
            agreed.amendments.append(reading)
    return agreed


def tells_of_another(note: Note) -> bool:
    return bool(_ANOTHER.search(note.text))


def _restates(reading: Reading, earlier: Sequence[Reading]) -> bool:
    """The same sum of the same kind, on the same day or with no day, is one amendment told twice."""
    new = reading.candidate
    return not any(map(tells_of_another, reading.notes)) and any(
        (old.effect, old.subject, old.amount) == (new.effect, new.subject, new.amount)
        and (old.day == new.day or None in (old.day, new.day))
        for old in (reading.candidate for reading in earlier)
    )
