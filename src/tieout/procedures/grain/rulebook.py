"""The wording that derivations cite for each step. The two input forms number the same steps apart."""

from dataclasses import dataclass

from tieout.core.graph import Rule


@dataclass(slots=True)
class Rulebook:
    wet_quantity: Rule
    exclusion: Rule
    net_quantity: Rule
    price: Rule
    discount: Rule
    extras: Rule
    net: Rule
    grade: Rule
    allocation: Rule


_GRADE = Rule("T-2", "A load is graded by its own ticket, unless the terms say to average.")
_ALLOCATION = Rule(
    "T-4",
    "The payee's share of each load fills the contracts in turn. What is left sells at that day's spot.",
)

GSR = Rulebook(
    wet_quantity=Rule("G-1", "Gross bushels are net pounds over the contract's bushel weight, to 3 places."),
    exclusion=Rule("G-2", "A load that a note puts on another contract, bin or settlement is left out."),
    net_quantity=Rule("G-3", "Bushels shrink for moisture only under CONTRACT-SHRINK, to 3 places."),
    price=Rule("G-4", "The price is flat, or futures plus basis, as the contract says. Value is to cents."),
    discount=Rule(
        "G-5",
        "The named schedule governs unless both sides agreed the other in time. Each rate is to 4 places, "
        "and their sum applies to settled bushels.",
    ),
    extras=Rule(
        "G-6",
        "Freight is due only under FOB-FARM. An amendment counts if agreed and in effect by settlement.",
    ),
    net=Rule("G-7", "The net is the amounts, less freight, plus amendments. Variance is net less settled."),
    grade=_GRADE,
    allocation=_ALLOCATION,
)

TRADE = Rulebook(
    wet_quantity=Rule("T-1", "Wet quantity is the scale's net weight over the weight of one unit."),
    grade=_GRADE,
    net_quantity=Rule("T-3", "Net quantity is wet quantity less what the weight rules take."),
    allocation=_ALLOCATION,
    price=Rule("T-5", "The price is flat, or futures plus basis less fees. Value is quantity times price."),
    discount=Rule("T-6", "Quality rules come off the value first, then assessments, then services."),
    exclusion=Rule("T-7", "A load that a note puts on another contract, bin or settlement is left out."),
    extras=Rule(
        "T-8", "Advances come off the settlement. An amendment counts if agreed and in effect by then."
    ),
    net=Rule(
        "T-9", "The net is the lines and the settlement's own items, to cents. Variance is net less settled."
    ),
)
