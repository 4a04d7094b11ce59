"""Finds the funds, charges, sums and dates that a note mentions."""

import datetime
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from tieout.core.guide import DAY, SUM, Mention, Sum, disjoint, matches, name_pattern
from tieout.core.readings import Note
from tieout.intake.prose_amounts import FoundAmount, find_amounts
from tieout.intake.prose_dates import find_dates

FUND = "fund"
CHARGE = "charge"

# Words that name a sort of thing. Alone, one names a row only after "the".
_SORTS = {
    FUND: ("grant", "loan", "scholarship", "award", "prize", "bursary"),
    CHARGE: ("fee", "fees", "charge", "charges", "fine", "plan"),
}
# Words of a name that mean too much else to stand for it.
_EVERYDAY = re.compile(
    "and|of|the|for|federal|direct|state|student|campus|college|university|open|access|supported|support|hardship"
    "|household|parent|grad|graduate|plus|teach|book|late|course|service|services|activity|fall|spring|summer"
    "|term|program|general|health|registration|library|other|aid|fund|on|off|work|study|room|board"
)
_UNSUBSIDIZED = r"(?:un|non)[\s-]?sub(?:sidi[sz]ed)?"
_SHORT_FORMS = {
    "laboratory": "labs?",
    "technology": "tech",
    "unsubsidized": _UNSUBSIDIZED,
    "subsidized": "sub|subsidised",
    "fseog": "seog",
    "housing": "dorm(?=\\s(?:charge|fee|bill))",
    "fee": "fees",
    "fees": "fee",
}
_MONEY_WORDS = re.compile(
    r"\$|\d\.\d\d|\b(?:fees?|fines?|charg|bill|credit|cr\b|refund|waiv|remov|revers|cancel|void|reduc|prorat|dollars"
    r"|account|owe|off\b|forg[ia]v|zero|row\b|line\b)",
    re.IGNORECASE,
)
_FAMILIAR_FUNDS = (
    rf"pell|f?seog|teach\sgrant|(?:parent|grad)\splus|subsidi[sz]ed\sloan|{_UNSUBSIDIZED}(?:\sloan)?"
)
_BECOMES = re.compile(r"\b(?:to|now)\s$", re.IGNORECASE)
# After a charge's name, these make it the name of something else.
_OFFSHOOT = re.compile(r"\s(?:deposit|permit|insurance|protection|surcharge|differential)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Row:
    id: str
    kind: str
    name: str
    amount: Decimal
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True)
class Names:
    """What things are called in one case."""

    rows: Sequence[Row]
    near: datetime.date  # a day in the term, which gives a year to dates that have none
    roles: Mapping[datetime.date, str]  # the days that the records print
    absent_funds: Sequence[str] = ()  # the scheme's funds that are not on this ledger

    def mentions(self, note: Note) -> list[Mention]:
        text = note.text
        days = [
            Mention(found.start, found.end, DAY, found.day, self.roles.get(found.day), guessed=found.guessed)
            for found in find_dates(text, self.near, note.date)
        ]
        sums = [
            Mention(found.start, found.end, SUM, Sum(found.value, found.per), None, self._priced(found, text))
            for found in find_amounts(text)
        ]
        return _narrowed(disjoint([*days, *sums, *self._named(text)]))

    def _priced(self, found: FoundAmount, text: str) -> tuple[str, ...]:
        """The rows that print this sum. Of two with one name, the other may be what was changed to it."""
        rows = [row for row in self.rows if row.amount == found.value]
        if _BECOMES.search(text, 0, found.start):
            rows = [row for row in rows if sum(other.name == row.name for other in self.rows) == 1]
        return tuple(row.id for row in rows)

    def _named(self, text: str) -> list[Mention]:
        found = [
            Mention(*match.span(), kind, rows, guessed=self._may_be_another(match, rows))
            for (kind, pattern), rows in self._patterns.items()
            for match in matches(pattern, text)
            if kind == FUND or self._is_about_a_charge(match[0], text)
        ]
        absent = "|".join([*map(name_pattern, self.absent_funds), _FAMILIAR_FUNDS])
        for match in matches(rf"(?:the\s)?(?:{absent})", text):
            found.append(Mention(*match.span(), FUND, role="another fund"))
        found.sort(key=lambda mention: mention.start - mention.end)  # the longest name wins
        return found

    def _may_be_another(self, match: re.Match[str], ids: Sequence[str]) -> bool:
        """Whether the words may be part of a longer name: "tuition deposit", "Northstar Access Grant"."""
        before, after = match.string[: match.start()], match.string[match.end() :]
        if _OFFSHOOT.match(after):
            return True
        names = (name for row in self.rows if row.id in ids for name in (row.id, row.name, *row.aliases))
        if any(matches("|".join(map(name_pattern, names)), match[0])):
            return False
        beside = re.findall(r"^ ([A-Z][a-z]+)", after)
        if not match[0].casefold().startswith("the "):
            beside += re.findall(r"\b([A-Z][a-z]+)(?<!ed) $", before)
        return any(not _EVERYDAY.fullmatch(word.casefold()) for word in beside)

    def _is_about_a_charge(self, words: str, text: str) -> bool:
        """Part of a name counts only where a note speaks of money: there are lab fees, and lab reports."""
        name = words.casefold().removeprefix("the ")
        exact = any(name in (row.name.casefold(), row.id.casefold()) for row in self.rows)
        return exact or bool(_MONEY_WORDS.search(text))

    @cached_property
    def _patterns(self) -> Mapping[tuple[str, str], tuple[str, ...]]:
        """Every way to name a row, and the rows that it could name."""
        patterns: dict[tuple[str, str], dict[str, None]] = {}
        for row in self.rows:
            for pattern in _spellings(row):
                patterns.setdefault((row.kind, pattern), {})[row.id] = None
        return {key: tuple(rows) for key, rows in patterns.items()}


def _spellings(row: Row) -> Iterator[str]:
    sorts = _SORTS[row.kind]
    any_sort = rf"(?:\s(?:{'|'.join(sorts)}))?"
    words = re.findall(r"[^\W_]+", row.name.casefold())
    if re.fullmatch(r"[A-Za-z]+-?\d+", row.id):
        yield rf"(?:(?:ledger\s)?(?:row|line)\s)?{name_pattern(row.id)}"
    for alias in row.aliases:
        # A code that is also an everyday word, such as PLUS, counts only in capitals.
        yield (
            rf"(?:the\s)?(?-i:{name_pattern(alias.upper())})"
            if _EVERYDAY.fullmatch(alias.casefold())
            else rf"(?:the\s)?{name_pattern(alias)}{any_sort}"
        )
    for start in range(len(words)):
        for end in range(start + 1, len(words) + 1):
            run = words[start:end]
            telling = any(word not in sorts and not _EVERYDAY.fullmatch(word) for word in run)
            joined_up = len(run) > 1 and not {"and", "of", "the", "for"} & {run[0], run[-1]}
            if run == words or joined_up or (len(run) == 1 and telling and len(run[0]) > 2):
                yield r"(?:the\s)?" + r"[\s/&,()-]{1,3}".join(map(_word_pattern, run)) + any_sort
    if words and words[-1] in sorts and row.kind == FUND:
        yield rf"the\s{words[-1]}"
    if len(words) > 2 and row.kind == FUND:
        yield rf"(?:the\s)?(?-i:{re.escape(''.join(word[0] for word in words).upper())})"


def _word_pattern(word: str) -> str:
    if word == "and":
        return "(?:and|&)"
    return f"(?:{word}|{_SHORT_FORMS[word]})" if word in _SHORT_FORMS else re.escape(word)


def _narrowed(mentions: list[Mention]) -> list[Mention]:
    """Words that fit several rows mean the one whose id, fuller name or amount the note also gives."""
    exact = {rows[0] for each in mentions if isinstance(rows := each.referent, tuple) and len(rows) == 1}
    priced = {row for each in mentions for row in each.printed_for}
    narrowed = []
    for each in mentions:
        rows = each.referent if isinstance(each.referent, tuple) else ()
        fewer = tuple(row for row in rows if row in exact) or tuple(row for row in rows if row in priced)
        narrowed.append(replace(each, referent=fewer) if fewer else each)
    return narrowed


def day_roles(
    withdrawal: datetime.date | None, leaves: Sequence[tuple[datetime.date, datetime.date]]
) -> dict[datetime.date, str]:
    """Words for the days that the records print."""
    roles = {last: "leave end" for _, last in leaves} | {first: "leave start" for first, _ in leaves}
    return roles | ({withdrawal: "record date"} if withdrawal else {})
