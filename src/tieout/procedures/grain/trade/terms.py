"""The terms in case.toml."""

from collections.abc import Sequence
from datetime import date
from decimal import ROUND_DOWN, ROUND_HALF_EVEN, Decimal
from itertools import combinations

from tieout.core.exact import COUNT, HUNDRED, MONEY, PERCENT
from tieout.core.graph import Node, Number, source
from tieout.core.problems import suggestion
from tieout.intake.settings import Settings
from tieout.intake.values import parse_date
from tieout.procedures.grain.records import MOISTURE, SPOT, match_key
from tieout.procedures.grain.rounding import ROUNDING_MODES, Rounding
from tieout.procedures.grain.rulebook import TRADE
from tieout.procedures.grain.scales import Tier, Tiers
from tieout.procedures.grain.terms import (
    RATE,
    Adjustment,
    Averaging,
    Clause,
    Contract,
    Effect,
    Schedule,
    Stage,
    Terms,
)
from tieout.procedures.grain.trade.clauses import periods_overlap, read_clauses, read_period, reading_unit
from tieout.procedures.grain.trade.commodities import COMMODITIES, Commodity, commodity_named
from tieout.procedures.grain.trade.headings import reading_called

_UNITS = {
    "bu": "bu",
    "bushel": "bu",
    "bushels": "bu",
    "cwt": "cwt",
    "tonne": "tonne",
    "tonnes": "tonne",
    "mt": "tonne",
}
_MOST_PLACES = 8
_DEAREST_BUSHEL = 100
_USUAL_SHRINK = Decimal("1.4")

# The commonest first.
_USUAL_ROUNDINGS = (
    *(Rounding(quantity, money) for money in (2, 5) for quantity in (2, 3, 4, 1, 0)),
    *(Rounding(quantity, 2, pooled_discounts=True) for quantity in (2, 3)),
    *(Rounding(quantity, 2, mode) for mode in (ROUND_HALF_EVEN, ROUND_DOWN) for quantity in (2, 3)),
)


def read_terms(settings: Settings) -> Terms:
    commodity = settings.text("commodity")
    crop = commodity_named(commodity.value)
    unit = _UNITS[settings.choice("unit", _UNITS, crop.unit if crop else "bu")]
    settled = settings.optional_date("settlement_date")
    clauses = read_clauses(settings, settled)
    schedules = _schedules(settings, settled, clauses)
    share = settings.optional_number("share_percent", PERCENT, positive=True)
    if share and share.value > HUNDRED:
        settings.error("share_percent", f"share_percent cannot be more than 100, and is {share.text}")
    terms = Terms(
        book=TRADE,
        commodity=commodity.value,
        unit=unit,
        unit_weight=_unit_weight(settings, commodity, crop, unit),
        settlement_date=settled,
        contracts=_contracts(settings, unit),
        clauses=clauses,
        schedules=schedules,
        named_schedule=_named_schedule(settings, schedules),
        roundings=_roundings(settings.section("rounding")),
        tolerance_amount=settings.optional_number("tolerance_amount", MONEY),
        tolerance_percent=settings.optional_number("tolerance_percent", PERCENT),
        spot=_spot(settings.section("spot")),
        schedule_date=settings.optional_date("schedule_date"),
        averages=[_averaging(each) for each in settings.sections("averages")],
        share=share,
        adjustments=_adjustments(settings),
        producer=_optional_text(settings, "producer"),
        elevator=_optional_text(settings, "elevator"),
    )
    if "unit" not in settings:
        _refuse_price_by_the_tonne(settings, terms)
    if crop and not any(
        each.stage is Stage.WEIGHT and MOISTURE in each.readings for each in terms.all_clauses
    ):
        terms.dormant = [_usual_shrink(commodity, base) for base in crop.base_moistures]
    return terms


def _optional_text(settings: Settings, key: str) -> str:
    return node.value if (node := settings.optional_text(key)) else ""


def _unit_weight(settings: Settings, commodity: Node[str], crop: Commodity | None, unit: str) -> Number:
    stated = settings.optional_number("bushel_weight", "lb", positive=True)
    if unit != "bu":
        pounds_or_kilograms = (Decimal(100), "lb") if unit == "cwt" else (Decimal(1000), "kg")
        return source(
            "unit_weight", *pounds_or_kilograms, settings.span("unit" if "unit" in settings else "commodity")
        )
    if stated is None and commodity.value and not (crop and crop.bushel_pounds):
        # Buckwheat is no misspelling of wheat, nor popcorn of corn.
        other_crop = any(name in commodity.value.casefold() for name in COMMODITIES)
        hint = "so" if other_crop else f"{suggestion(commodity.value, COMMODITIES).rstrip('?')}; otherwise"
        settings.error(
            "commodity", f"no bushel weight is known for {commodity.value!r}; {hint} give bushel_weight"
        )
    pounds = Decimal(crop.bushel_pounds or 1) if crop else Decimal(1)
    return stated or source("bushel_weight", pounds, "lb", settings.span("commodity"))


def _usual_shrink(commodity: Node[str], base: str) -> Clause:
    """Not a term. Diagnosis tries it, to recognise a shrink that the terms do not allow."""
    assert commodity.span is not None
    start, rate = (
        source("usual_shrink", value, PERCENT, commodity.span) for value in (Decimal(base), _USUAL_SHRINK)
    )
    return Clause(
        "shrink",
        TRADE.net_quantity,
        Stage.WEIGHT,
        Effect.WEIGHT_PERCENT,
        Tiers([Tier(start, True, rate)], False),
        (MOISTURE,),
    )


def _contracts(settings: Settings, unit: str) -> list[Contract]:
    contracts: list[Contract] = []
    for each in settings.sections("contracts"):
        contract = _contract(each, unit)
        if match_key(contract.id) in (SPOT, *(match_key(other.id) for other in contracts if other.id)):
            each.error("id", f"the id {contract.id!r} is already taken")
        contracts.append(contract)
    return contracts


def _contract(each: Settings, unit: str) -> Contract:
    flat, futures = (each.optional_number(key, RATE, positive=True) for key in ("price", "futures"))
    basis = each.optional_number("basis", RATE, signed=True)
    pricing = each.choice("pricing", ("flat", "basis"), "")
    by_basis = pricing == "basis" if pricing else flat is None
    if (futures is None or basis is None) if by_basis else flat is None:
        each.error(
            None, "a contract needs a price, or both futures and basis; unpriced grain cannot be settled"
        )
    elif flat and futures and basis and not pricing and flat.value != futures.value + basis.value:
        each.error(
            "price", 'price is not futures plus basis; say which applies with pricing = "flat" or "basis"'
        )
    contract = Contract(
        each.text("id").value,
        flat,
        futures,
        basis,
        by_basis,
        fees=[fee for key in ("fee", "roll_fee") if (fee := each.optional_number(key, RATE, signed=True))],
        quantity=each.optional_number("quantity", unit, positive=True),
        delivered=each.optional_number("delivered", unit),
        delivery=read_period(each, "delivery_from", "delivery_until"),
    )
    _refuse_no_price(each, contract)
    return contract


def _refuse_no_price(each: Settings, contract: Contract) -> None:
    """A basis or a fee written in cents takes away more than the whole price."""
    start = contract.futures if contract.by_basis else contract.flat
    basis = contract.basis.value if contract.by_basis and contract.basis else 0
    if start and start.value > 0:
        price = start.value + basis - sum(fee.value for fee in contract.fees)
        if price <= 0:
            key = "basis" if start.value + basis <= 0 else None
            each.error(key, f'the price comes to {price}; money is in dollars, so 37 cents is "0.37"')


def _refuse_price_by_the_tonne(settings: Settings, terms: Terms) -> None:
    """Bushels are only the default, and no crop fetches this much for one."""
    prices = [
        *(each.futures if each.by_basis else each.flat for each in terms.contracts),
        *terms.spot.values(),
    ]
    if dear := next((each for each in prices if each and each.value > _DEAREST_BUSHEL), None):
        advice = 'set unit = "tonne" if it is by the tonne, or write it in dollars if it is in cents'
        settings.problems.error(f"{dear.text} is too much for a {terms.unit}; {advice}", dear.span)


def _spot(prices: Settings) -> dict[date, Number]:
    spot: dict[date, Number] = {}
    for key in prices:
        price = prices.number(key, RATE, positive=True)
        try:
            if spot.setdefault(parse_date(key), price).value != price.value:
                prices.error(key, f"{key} has two spot prices")
        except ValueError as failure:
            prices.error(key, f"[spot] is keyed by date: {failure}")
    return spot


def _schedules(settings: Settings, settled: Node[date] | None, common: Sequence[Clause]) -> list[Schedule]:
    listed = settings.sections("schedules")
    schedules = [
        Schedule(
            each.text("name").value, read_clauses(each, settled, common), read_period(each, "from", "until")
        )
        for each in listed
    ]
    for each, schedule in zip(listed, schedules, strict=True):
        if any(clause.once for clause in schedule.clauses):
            each.error(None, "a rule that is charged on the settlement belongs outside the schedules")
    for (_, first), (each, second) in combinations(zip(listed, schedules, strict=True), 2):
        if not periods_overlap(first.period, second.period):
            continue
        if first.name == second.name:
            each.error("name", f"two versions of schedule {second.name!r} are in force on the same days")
        elif "schedule" not in settings:
            each.error(
                "name",
                f'both {first.name!r} and {second.name!r} could apply; set schedule = "..."',
            )
    return schedules


def _named_schedule(settings: Settings, schedules: Sequence[Schedule]) -> Node[str] | None:
    named = settings.optional_text("schedule")
    names = [schedule.name for schedule in schedules]
    if named and named.value not in names:
        hint = suggestion(named.value, names) if names else "add it under [[schedules]]"
        settings.error("schedule", f"there is no schedule {named.value!r}; {hint}")
    return named


def _roundings(stated: Settings) -> list[Rounding]:
    """What is stated is fixed. If the places of both quantity and money are, nothing else is tried."""
    quantity, money, rate = (
        node.value if (node := stated.optional_integer(key, COUNT, most=_MOST_PLACES)) else None
        for key in ("quantity", "money", "rate")
    )
    mode = ROUNDING_MODES.get(stated.choice("mode", ROUNDING_MODES, ""))
    discounts = stated.choice("discounts", ("separate", "pooled"), "")
    usual = _USUAL_ROUNDINGS if quantity is None or money is None else _USUAL_ROUNDINGS[:1]
    roundings = (
        Rounding(
            each.quantity if quantity is None else quantity,
            each.money if money is None else money,
            mode or each.mode,
            rate,
            discounts == "pooled" if discounts else each.pooled_discounts,
        )
        for each in usual
    )
    return list(dict.fromkeys(roundings))


def _averaging(each: Settings) -> Averaging:
    reading = reading_called(each.text("reading").value)
    places = each.optional_integer("places", COUNT, most=_MOST_PLACES)
    up_to, floor = (each.optional_number(key, reading_unit(reading)) for key in ("up_to", "floor"))
    return Averaging(reading, places.value if places else 2, up_to, floor, each.flag("flagged_loads_alone"))


def _adjustments(settings: Settings) -> list[Adjustment]:
    advances = []
    for each in settings.sections("advances"):
        each.optional_date("date")  # for the reader's benefit: an advance comes off whenever it was paid
        advances.append(
            Adjustment(_optional_text(each, "name") or "advance", each.number("amount", MONEY), True)
        )
    return advances + [
        Adjustment(each.text("name").value, each.number("amount", MONEY, signed=True), False)
        for each in settings.sections("adjustments")
    ]
