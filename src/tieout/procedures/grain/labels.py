"""What the words on a statement's other lines refer to: freight, drying, an advance, an amendment."""

import re
from collections.abc import Sequence
from functools import lru_cache

from tieout.procedures.grain.terms import WEIGHT, Clause, Stage

_CREDIT = re.compile(r"credit|allowance|refund|rebate|premium|bonus|amend", re.IGNORECASE)
_AMENDMENT = re.compile(r"drying|storage|quality|credit|allowance|amend|adjust", re.IGNORECASE)
_CHARGE = re.compile(
    r"\bless\b|charge|\bfees?\b|freight|\bfrt\b|haul|trucking|cartage|drying|storage|advance|\badv\b|prepa[iy]"
    r"|levy|check.?off|discount|deduct|offset",
    re.IGNORECASE,
)
# Each is one charge, under the names that different offices give it.
_SYNONYMS = [
    re.compile(rf"\b(?:{words})(?: (?:charges?|fees?|discounts?))?\b", re.IGNORECASE)
    for words in (
        "freight|frt|trucking|haul(?:ing|age)?|cartage|transport(?:ation)?",
        "drying|dryer",
        "storage|warehousing",
        "delayed price|price later|dp",
        "advances?|adv|prepayment|prepaid",
        "test[ _]weight|test wt|tw",
        "foreign[ _]material|fm|bcfm",
        "damage|dmg",
    )
]
# Words for a group of clauses, on a statement that totals them together.
_GROUPS = (
    (re.compile(r"check.?off|levy|levies|assessment|promotion", re.IGNORECASE), (Stage.ASSESSMENT,)),
    (re.compile(r"discount|quality|grade", re.IGNORECASE), (Stage.QUALITY,)),
    (re.compile(r"service|fees", re.IGNORECASE), (Stage.SERVICE,)),
    (re.compile(r"deduction|charges", re.IGNORECASE), (Stage.QUALITY, Stage.ASSESSMENT, Stage.SERVICE)),
)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


@lru_cache(maxsize=1024)
def names(label: str, name: str) -> bool:
    """Whether a label is about the named charge. A freight credit is not the freight."""
    if is_credit(label) and not is_credit(name):
        return False
    return _spells(label, name) or any(each.fullmatch(name) and each.search(label) for each in _SYNONYMS)


def _spells(label: str, name: str) -> bool:
    return _letters(name) in _letters(label)


def is_charge(label: str) -> bool:
    return bool(_CHARGE.search(label))


def is_credit(label: str) -> bool:
    return bool(_CREDIT.search(label))


def is_amendment(label: str) -> bool:
    return bool(_AMENDMENT.search(label))


def clauses_named(labels: Sequence[str], clauses: Sequence[Clause]) -> list[list[str]]:
    """For each label, the clauses that it totals: those it names, or else the rest of the group it names."""
    stages = {clause.name: clause.stage for clause in clauses if clause.stage is not WEIGHT}
    return [list(each) for each in _clauses_named(tuple(labels), tuple(stages), tuple(stages.values()))]


@lru_cache(maxsize=256)  # an elevator words every statement alike
def _clauses_named(
    labels: tuple[str, ...], known: tuple[str, ...], stages: tuple[Stage, ...]
) -> list[list[str]]:
    named = [_best_named(label, known) for label in labels]
    for pattern, group in _GROUPS:
        in_group = [name for name, stage in zip(known, stages, strict=True) if stage in group]
        for label, found in zip(labels, named, strict=True):
            if not found and pattern.search(label) and not is_credit(label):
                taken = {name for each in named for name in each}
                found += [name for name in in_group if name not in taken]
    return named


def _best_named(label: str, known: tuple[str, ...]) -> list[str]:
    """Where the terms have both freight and trucking, a label means the one that it spells."""
    found = [name for name in known if names(label, name)]
    return [name for name in found if _spells(label, name)] or found
