"""What was agreed: prices, the clauses that take weight or money off a load, and how to round."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum

from tieout.core.graph import Node, Number, Rule
from tieout.core.records import copied
from tieout.procedures.grain.rounding import Rounding
from tieout.procedures.grain.rulebook import Rulebook
from tieout.procedures.grain.scales import Limits, Scale

RATE = "USD/unit"

DAYS_STORED = "days"  # a reading that comes from the calendar, not from the ticket


class Effect(StrEnum):
    WEIGHT_PERCENT = "weight-percent"
    PER_UNIT = "per-unit"
    VALUE_PERCENT = "value-percent"
    PER_LOAD = "per-load"


class Stage(StrEnum):
    """The order in which clauses apply."""

    WEIGHT = "weight"
    QUALITY = "quality"
    ASSESSMENT = "assessment"
    SERVICE = "service"


# Reading a member from its class is slow in Python 3.11, and these are read for every load.
PER_UNIT, PER_LOAD, WEIGHT, QUALITY = Effect.PER_UNIT, Effect.PER_LOAD, Stage.WEIGHT, Stage.QUALITY


@dataclass(slots=True)
class Period:
    start: date | None = None
    end: date | None = None

    def holds(self, day: date) -> bool:
        return (self.start is None or self.start <= day) and (self.end is None or day <= self.end)


@dataclass(slots=True)
class Clock:
    """How a storage or delayed-price clause counts its days."""

    starts: str  # at each "ticket", or at the "first", "last" or "average" delivery
    not_before: Node[date] | None
    until: Node[date]
    both_ends: bool


@dataclass(slots=True, eq=False)
class Clause:
    """One term that takes weight or money off a load. A negative rate is a premium."""

    name: str
    rule: Rule
    stage: Stage
    effect: Effect
    scale: Scale
    readings: tuple[str, ...] = ()  # summed, where there are several
    flags: tuple[str, ...] = ()  # applies only to a load with one of these
    on_wet: bool = False
    of_remaining: bool = False  # a percent of the weight that earlier clauses left
    once: bool = False  # charged on the settlement's total rather than line by line
    cap: Number | None = None
    minimum: Number | None = None
    tax: Number | None = None
    share: Number | None = (
        None  # the payee's percent of this charge, where it is not their share of the grain
    )
    only_if: Limits | None = None
    rejection: Limits | None = None
    period: Period | None = None
    clock: Clock | None = None

    def with_scale(self, scale: Scale) -> "Clause":
        clause = copied(self)
        clause.scale = scale
        return clause


@dataclass(slots=True)
class Schedule:
    """A discount schedule. Dated versions of one schedule share its name."""

    name: str
    clauses: Sequence[Clause]
    period: Period | None = None


@dataclass(slots=True, eq=False)
class Contract:
    """Priced by `flat`, or else by futures + basis - fees."""

    id: str
    flat: Number | None
    futures: Number | None
    basis: Number | None
    by_basis: bool
    pricing: Node[str] | None = None  # where the record says which price applies
    fees: Sequence[Number] = ()
    quantity: Number | None = None  # None takes every load
    delivered: Number | None = None  # on earlier settlements
    delivery: Period | None = None


@dataclass(slots=True)
class Averaging:
    """Loads share one reading, weighted by size. Those past `up_to` stand alone."""

    reading: str
    places: int
    up_to: Number | None
    floor: Number | None
    flagged_alone: bool


@dataclass(slots=True)
class Adjustment:
    """A sum that the contract puts on the settlement as a whole, such as an advance already paid."""

    name: str
    amount: Number
    deducted: bool


@dataclass(slots=True)
class Terms:
    book: Rulebook
    commodity: str
    unit: str
    unit_weight: Number  # of one unit
    settlement_date: Node[date] | None
    contracts: Sequence[Contract]
    clauses: Sequence[Clause]  # those that apply under any schedule
    schedules: Sequence[Schedule]
    named_schedule: Node[str] | None
    # One when the terms state it. Otherwise the usual conventions, of which the best fit is used.
    roundings: Sequence[Rounding]
    tolerance_amount: Number | None = None
    tolerance_percent: Number | None = None
    spot: Mapping[date, Number] = field(default_factory=dict)
    schedule_date: Node[date] | None = None  # picks the dated schedule; each delivery date if None
    averages: Sequence[Averaging] = ()
    share: Number | None = None
    adjustments: Sequence[Adjustment] = ()
    # Printed in the contract but not in force, such as the shrink factor under no shrink.
    dormant: Sequence[Clause] = ()
    producer: str = ""
    elevator: str = ""

    @property
    def schedule_names(self) -> list[str]:
        return list(dict.fromkeys(schedule.name for schedule in self.schedules))

    @property
    def all_clauses(self) -> list[Clause]:
        clauses = list(self.clauses)
        for schedule in self.schedules:
            clauses += schedule.clauses
        return clauses
