"""Sections 1 and 2, read into the general terms."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import dataclass

from tieout.core.exact import CHOICE, MONEY, PERCENT
from tieout.core.graph import Node, Number, source
from tieout.core.problems import Problems, suggestion
from tieout.core.sources import Span
from tieout.procedures.grain.gsr.sections import Fields
from tieout.procedures.grain.records import DAMAGE, MOISTURE, TEST_WEIGHT
from tieout.procedures.grain.rounding import Rounding
from tieout.procedures.grain.rulebook import GSR
from tieout.procedures.grain.scales import Flat, Tier, Tiers
from tieout.procedures.grain.terms import (
    PER_UNIT,
    QUALITY,
    RATE,
    WEIGHT,
    Clause,
    Contract,
    Effect,
    Period,
    Schedule,
    Stage,
    Terms,
)

ROUNDING = Rounding(quantity=3, money=2, rate=4, pooled_discounts=True)

_KEYS = (
    "CONTRACT",
    "COMMODITY",
    "PRODUCER",
    "ELEVATOR",
    "DELIVERY PERIOD",
    "SETTLEMENT DATE",
    "PRICING BASIS",
    "FUTURES MONTH",
    "FUTURES PRICE",
    "BASIS",
    "FLAT PRICE",
    "BUSHEL WEIGHT",
    "DISCOUNT AUTHORITY",
    "SHRINK POLICY",
    "SHRINK BASE MOISTURE",
    "SHRINK FACTOR",
    "FREIGHT TERMS",
    "FREIGHT RATE",
    "TOLERANCE AMOUNT",
    "TOLERANCE PERCENT",
)
_IDS = {key: key.lower().replace(" ", "_") for key in _KEYS}
_ENTRY = re.compile(rf"({'|'.join(_KEYS)})(?::? (.*)|:?)", re.IGNORECASE)
_BLANKS = frozenset({"", "-", "N/A"})
_TO = re.compile(" to ", re.IGNORECASE)
_SCHEDULE = re.compile(r"SCHEDULE[- ](\w+):?", re.IGNORECASE)
_LINKS = re.compile(r"each at per bu\w*", re.IGNORECASE)
_READINGS = {"moisture": MOISTURE, "test weight": TEST_WEIGHT, "damage": DAMAGE}
_RATE_EXAMPLE = "DS-A01  MOISTURE  each 1.0 pct over 15.5  at 0.0386 per bushel"


def _key_and_value(span: Span, problems: Problems) -> tuple[str, str] | None:
    key, _, value = span.text.strip().partition("  ")
    if key in _IDS:  # set out in columns, as the file is usually printed
        return key, _single_spaced(value.lstrip())
    if entry := _ENTRY.fullmatch(_single_spaced(span.text.strip())):
        return entry[1].upper(), entry[2] or ""
    key = re.split(r"\s{2,}|\t", span.text.strip())[0]
    problems.error(f"{key!r} is not a term of the contract; {suggestion(key, _KEYS)}", span)
    return None


def _single_spaced(text: str) -> str:
    return text if text.isprintable() and "  " not in text else " ".join(text.split())


@dataclass(slots=True)
class _Entry:
    text: str
    span: Span


class _Contract:
    """The keys of section 1."""

    def __init__(self, lines: list[Span], fields: Fields, date_order: str | None, start: Span) -> None:
        self.fields, self.date_order, self.start = fields, date_order, start
        self.entries: dict[str, _Entry] = {}
        for span in lines:
            if (given := _key_and_value(span, fields.problems)) is None:
                continue
            key, value = given
            if self.entries.setdefault(key, _Entry(value, span)).text != value:
                fields.problems.error(f"{key} is given twice, with different values", span)

    def _entry(self, key: str, required: bool) -> _Entry | None:
        entry = self.entries.get(key)
        if entry and entry.text.upper() not in _BLANKS:
            return entry
        if required:
            self.fields.problems.error(
                f"{key} is {'blank' if entry else 'missing'}", entry.span if entry else self.start
            )
        return None

    def text(self, key: str, required: bool = False) -> str:
        return entry.text if (entry := self._entry(key, required)) else ""

    def number(self, key: str, unit: str, required: bool, *, signed: bool = False) -> Number | None:
        entry = self._entry(key, required)
        return self.fields.number(_IDS[key], entry.text, unit, entry.span, signed=signed) if entry else None

    def date(self, key: str, text: str | None = None) -> Node[datetime.date] | None:
        entry = self._entry(key, True)
        return self.fields.date(_IDS[key], text or entry.text, entry.span, self.date_order) if entry else None

    def choice(self, key: str, options: Sequence[str]) -> Node[str]:
        entry = self._entry(key, True) or _Entry("", self.start)
        text, span = entry.text, entry.span
        word = text.upper().replace(" ", "-")
        if text and options and word not in options:
            self.fields.problems.error(f"{key} cannot be {text!r}; {suggestion(word, options)}", span)
        return source(_IDS[key], word, CHOICE, span)

    def period(self, key: str) -> Period | None:
        if not (entry := self._entry(key, False)):
            return None
        ends = [self.date(key, text) for text in _TO.split(entry.text)]
        if len(ends) != 2:
            self.fields.problems.error(f"{key} must be two dates with 'to' between them", entry.span)
        return Period(*[end.value for end in ends[:2] if end])


def read_terms(
    contract_lines: list[Span],
    schedule_lines: list[Span],
    fields: Fields,
    date_order: str | None,
    start: Span,
) -> Terms | None:
    """None if an error leaves too little to build the terms from."""
    keys = _Contract(contract_lines, fields, date_order, start)
    schedules = _schedules(schedule_lines, fields)
    pricing = keys.choice("PRICING BASIS", ("FLAT", "BASIS"))
    by_basis = pricing.value == "BASIS"
    contract = Contract(
        keys.text("CONTRACT", required=True),
        keys.number("FLAT PRICE", RATE, pricing.value == "FLAT"),
        keys.number("FUTURES PRICE", RATE, by_basis),
        keys.number("BASIS", RATE, by_basis, signed=True),
        by_basis,
        pricing,
        delivery=keys.period("DELIVERY PERIOD"),
    )
    clauses, dormant = _shrink_and_freight(keys)
    bushel = keys.number("BUSHEL WEIGHT", "lb", True)
    if bushel and not bushel.value and not fields.problems:
        fields.problems.error("BUSHEL WEIGHT must be more than zero", bushel.span)
    settled = keys.date("SETTLEMENT DATE")
    named = keys.choice("DISCOUNT AUTHORITY", [each.name for each in schedules])
    amount, percent = (
        keys.number("TOLERANCE AMOUNT", MONEY, True),
        keys.number("TOLERANCE PERCENT", PERCENT, True),
    )
    if bushel is None:
        return None
    return Terms(
        book=GSR,
        commodity=keys.text("COMMODITY"),
        unit="bu",
        unit_weight=bushel,
        settlement_date=settled,
        contracts=(contract,),
        clauses=clauses,
        schedules=schedules,
        named_schedule=named,
        roundings=(ROUNDING,),
        tolerance_amount=amount,
        tolerance_percent=percent,
        dormant=dormant,
        producer=keys.text("PRODUCER"),
        elevator=keys.text("ELEVATOR"),
    )


def _shrink_and_freight(keys: _Contract) -> tuple[list[Clause], list[Clause]]:
    """The clauses in force, and those whose figures are printed but switched off."""
    clauses: list[Clause] = []
    dormant: list[Clause] = []
    shrinks = keys.choice("SHRINK POLICY", ("NONE", "CONTRACT-SHRINK")).value == "CONTRACT-SHRINK"
    base, factor = (
        keys.number("SHRINK BASE MOISTURE", PERCENT, shrinks),
        keys.number("SHRINK FACTOR", PERCENT, shrinks),
    )
    if base and factor:
        scale = Tiers([Tier(base, True, factor)], whole_steps=False)
        shrink = Clause("shrink", GSR.net_quantity, WEIGHT, Effect.WEIGHT_PERCENT, scale, (MOISTURE,))
        (clauses if shrinks else dormant).append(shrink)
    due = keys.choice("FREIGHT TERMS", ("FOB-FARM", "DELIVERED")).value == "FOB-FARM"
    if rate := keys.number("FREIGHT RATE", RATE, due):
        freight = Clause("freight", GSR.extras, Stage.SERVICE, PER_UNIT, Flat(rate), once=True)
        (clauses if due else dormant).append(freight)
    return clauses, dormant


def _schedules(lines: list[Span], fields: Fields) -> list[Schedule]:
    found: dict[str, dict[str, Clause]] = {}
    headings: dict[str, Span] = {}
    name = None
    for span in lines:
        words = span.text.split()
        if name and (clause := _discount(words, span, fields)):
            if found[name].setdefault(clause.name, clause) is not clause:
                fields.problems.error(f"{name} has two rates for {clause.name}", span)
        elif heading := _SCHEDULE.match(" ".join(words)):
            name = f"SCHEDULE-{heading[1].upper()}"
            found.setdefault(name, {})
            headings[name] = span
        else:
            fields.problems.error(f"expected a schedule's name, or a rate such as: {_RATE_EXAMPLE}", span)
    for name, clauses in found.items():
        if len(clauses) < len(_READINGS):
            missing = [each.upper() for each in _READINGS if each not in clauses]
            fields.problems.error(f"{name} has no rate for {' or '.join(missing)}", headings[name])
    if not lines:
        fields.problems.error("section 2 has no discount schedule")
    return [Schedule(name, list(clauses.values())) for name, clauses in found.items()]


def _discount(words: list[str], span: Span, fields: Fields) -> Clause | None:
    """None unless the line is worded as `_RATE_EXAMPLE` is."""
    if len(words) < 11:
        return None
    each, step_text, _, direction, trigger, at, rate, per, bushel = words[-9:]
    line_id, title, direction = words[0], " ".join(words[1:-9]).lower(), direction.lower()
    reading = _READINGS.get(title)
    if not (reading and direction in ("over", "under") and _are_links(each, at, per, bushel)):
        return None
    unit = "lb" if reading == TEST_WEIGHT else PERCENT
    step = None if step_text == "1.0" else fields.number(f"{line_id}.step", step_text, unit, span)
    if step and not step.value:
        fields.refuse(step.id, "it must be more than zero", span)
    start = fields.number(f"{line_id}.trigger", trigger, unit, span)
    tier = Tier(start, direction == "over", fields.number(f"{line_id}.rate", rate, RATE, span), step)
    return Clause(title, GSR.discount, QUALITY, PER_UNIT, Tiers([tier], False), (reading,))


def _are_links(each: str, at: str, per: str, bushel: str) -> bool:
    if each == "each" and at == "at" and per == "per" and bushel == "bushel":
        return True
    return _LINKS.fullmatch(f"{each} {at} {per} {bushel}") is not None
