"""The slips that need no search: each is one definite change to the terms."""

from collections.abc import Iterator
from decimal import Decimal
from functools import partial

from tieout.core.exact import rounded
from tieout.core.graph import Graph, Number
from tieout.core.records import copied
from tieout.procedures.grain.diagnosis.replay import Slip, Variant
from tieout.procedures.grain.loads import Part
from tieout.procedures.grain.matching import LoadMatch
from tieout.procedures.grain.pricing import contract_price
from tieout.procedures.grain.records import MOISTURE, SPOT, TEST_WEIGHT, StatementLine
from tieout.procedures.grain.scales import Flat, Tiers
from tieout.procedures.grain.settlement import Settlement
from tieout.procedures.grain.terms import Clause, Effect, Stage

_BUSHEL_POUNDS = (56, 60, 48, 50, 32, 34, 45)


def usual_slips(settlement: Settlement) -> list[Slip]:
    governing = settlement.schedule.value if settlement.schedule else None
    others = [name for name in settlement.terms.schedule_names if name != governing]
    slips = [_other_schedule(settlement, name, governing) for name in others]
    if settlement.terms.unit == "bu":
        words = "divides by the measured test weight instead of the contract's bushel weight"
        slips.append(Slip("test-weight-bushels", words, _test_weight))
    slips += [added_shrink(clause) for clause in settlement.terms.dormant if clause.stage is Stage.WEIGHT]
    slips.append(Slip("shrink-omitted", "leaves out the moisture shrink that the contract takes", _no_shrink))
    slips += _other_prices(settlement)
    slips += [
        _waiver_missed(clause)
        for clause in settlement.terms.all_clauses
        if clause.name in settlement.agreed.waived
    ]
    return slips


def method_slips(settlement: Settlement) -> Iterator[Slip]:
    """The right rate, applied the other common way."""
    for clause in settlement.terms.all_clauses:
        scale = clause.scale
        if isinstance(scale, Tiers) and scale.whole_steps is not None:
            words = "prorates part steps of" if scale.whole_steps else "counts part steps as whole ones in"
            other = clause.with_scale(Tiers(scale.tiers, not scale.whole_steps, scale.free))
            yield swapped("different-method", f"{words} {clause.name}", clause, other)
        if clause.effect is Effect.PER_UNIT and not clause.once:
            words = f"charges {clause.name} on {'net' if clause.on_wet else 'wet'} quantity"
            other = copied(clause)
            other.on_wet = not clause.on_wet
            yield swapped("different-method", words, clause, other)


def bushel_weight_slips(settlement: Settlement) -> Iterator[Slip]:
    """Another crop's bushel."""
    ours = settlement.terms.unit_weight
    for pounds in _BUSHEL_POUNDS if settlement.terms.unit == "bu" else ():
        if pounds != ours.value:
            words = f"takes a bushel to be {pounds} lb where the terms say {ours.text}"
            yield Slip(
                "different-quantity", words, partial(_with_unit_weight, ours.with_value(Decimal(pounds)))
            )


def _with_unit_weight(weight: Number, variant: Variant, match: LoadMatch) -> Variant:
    return variant.weighing(weight)


def undue_charges(settlement: Settlement, match: LoadMatch, short: Decimal) -> Iterator[Slip]:
    """The fee a load, and the rate a unit, that would leave this load short by so much."""
    terms, quantity = settlement.terms, sum(line.part.quantity.value for line in match.lines)
    freights = [clause.scale.rates()[0].value for clause in terms.dormant if clause.once]
    rates = [
        (Effect.PER_UNIT, rounded(short / quantity, places), terms.unit) for places in (2, 3, 4) if quantity
    ]
    for effect, rate, per in [(Effect.PER_LOAD, short, "load"), *rates] if short > 0 else ():
        scale = Flat(terms.unit_weight.with_value(rate))
        clause = Clause("undue", terms.book.discount, Stage.SERVICE, effect, scale)
        cause = "freight-not-due" if effect is Effect.PER_UNIT and rate in freights else "charge-not-due"
        yield _adding(cause, f"takes ${rate:f} a {per} that the terms do not provide for", clause)


def _adding(cause: str, words: str, clause: Clause) -> Slip:
    return Slip(cause, words, lambda variant, _: variant.under([*variant.clauses, clause]))


def swapped(cause: str, words: str, old: Clause, new: Clause) -> Slip:
    def alter(variant: Variant, match: LoadMatch) -> Variant | None:
        if old not in variant.clauses:
            return None
        return variant.under([new if clause is old else clause for clause in variant.clauses])

    return Slip(cause, words, alter)


def added_shrink(clause: Clause) -> Slip:
    words = "shrinks the load for moisture, which the contract does not allow"
    return _adding("shrink-not-in-contract", words, clause)


def _printed_price(part: Part, printed: StatementLine | None) -> Number | None:
    return printed.price if printed else None


# No slip at all: every replay already divides a load as the statement does.
SPLIT = Slip("contract-split", "sells the load otherwise than the contracts fill", lambda variant, _: variant)
PRINTED_PRICE = Slip(
    "different-price",
    "uses a price that neither the contract nor the spot prices give",
    lambda variant, _: variant.priced(_printed_price),
)
PRINTED_QUANTITY = Slip(
    "different-quantity",
    "pays for a quantity that the ticket does not give",
    lambda variant, _: variant.as_printed(),
)


def _other_schedule(settlement: Settlement, name: str, governing: str | None) -> Slip:
    words = f"discounts by {name}" + (
        f", but {governing} governs" if governing else ", which is not in force"
    )
    return Slip(
        "other-schedule",
        words,
        lambda variant, match: variant.under(settlement.plan_for(match.ticket, name).clauses),
    )


def _test_weight(variant: Variant, match: LoadMatch) -> Variant | None:
    measured = match.ticket.grades.get(TEST_WEIGHT)
    return variant.weighing(measured) if measured and measured.value else None


def _no_shrink(variant: Variant, match: LoadMatch) -> Variant | None:
    kept = [
        each for each in variant.clauses if not (each.stage is Stage.WEIGHT and MOISTURE in each.readings)
    ]
    return variant.under(kept) if len(kept) < len(variant.clauses) else None


def _waiver_missed(clause: Clause) -> Slip:
    words = f"still charges {clause.name}, which was waived"
    return _adding("amendment", words, clause)


def _other_prices(settlement: Settlement) -> Iterator[Slip]:
    terms = settlement.terms
    for contract in terms.contracts:
        if other := contract_price(Graph(), terms, contract, by_basis=not contract.by_basis):
            used, agreed = (
                ("the flat price", "basis") if contract.by_basis else ("futures plus basis", "flat")
            )
            yield _priced_at(contract.id, other, f"pays {used}, {other.text}, on a {agreed} contract")
        elif contract.by_basis and contract.futures:
            yield _priced_at(contract.id, contract.futures, "pays the futures price without the basis")

    def at_spot(variant: Variant, match: LoadMatch) -> Variant | None:
        spot = terms.spot.get(match.ticket.date.value) if match.ticket.date else None
        return variant.priced(lambda *_: spot) if spot else None

    if terms.spot:
        yield Slip("other-price-basis", "pays the spot price on contract grain", at_spot)
        for name, price in settlement.pricer.prices.items():
            yield _priced_at(SPOT, price, f"pays the price of contract {name} on spot grain")


def _priced_at(contract: str, price: Number, words: str) -> Slip:
    reprice = partial(_price_under, contract, price)
    return Slip("other-price-basis", words, lambda variant, _: variant.priced(reprice))


def _price_under(contract: str, price: Number, part: Part, printed: StatementLine | None) -> Number | None:
    return price if part.contract == contract else None
