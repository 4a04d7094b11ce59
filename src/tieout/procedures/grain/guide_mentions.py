"""Finds the tickets, contracts, schedules, sums and dates that a note mentions."""

import datetime
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from tieout.core.guide import DAY, SUM, Mention, Sum, disjoint, matches, name_pattern
from tieout.core.readings import Note
from tieout.intake.prose_amounts import find_amounts
from tieout.intake.prose_dates import find_dates
from tieout.procedures.grain.records import digits_key, match_key

TICKET = "ticket"
CONTRACT = "contract"
SCHEDULE = "schedule"

_NUMBERED = r"\.?\s?(?:(?:number|no\.?|nr\.?)\s?)?[#:]?\s?"
_TICKET_WORD = rf"(?:the\s)?(?:(?:scale\s)?(?:tickets?|tkts?|tix|tckt)|load){_NUMBERED}"
_CONTRACT_WORD = rf"(?:(?:the|this)\s)?(?:contracts?|ctr|ctrct|cntr|contr|ct){_NUMBERED}"
_SCHEDULE_WORD = r"(?:schedule|sched|sch|sheet|scale|table)"
_ID = r"(?:[a-z]{1,4}-?)?\d+(?:-\d+)*[a-z]?(?![.,/]\d)"
_SHORTEST_BARE_NUMBER = 4  # digits: a shorter number is a ticket's only after the word "ticket"
_TICKET_PREFIX = re.compile(r"t(?:kt?)?-?\d", re.IGNORECASE)
_TO_SCHEDULE_A = re.compile(
    r"(?:^S|(?:\b(?i:to|will|can|could|should|please)|['’]ll) s)chedule a"
    r"(?= (?!(?:for|and|to|on|in|instead|not|as|from|is|per|with|but|so"
    r"|effective|starting|rates|discounts)\b)\w)"
)
_RUN = (
    r"(?P<word>(?:tickets|tkts|loads)\s)?#?(?P<first>(?:[a-z]{1,4}-?)?\d{3,9})"
    r"(?:\s?[-–]\s?|\s(?:thru|through|(?P<to>to))\s)#?(?P<last>(?:[a-z]{1,4}-?)?\d{3,9})"
)


@dataclass(frozen=True)
class Names:
    """What things are called in one case."""

    contracts: Sequence[str]
    tickets: Sequence[tuple[str, str]]  # each one's line id and number
    schedules: Sequence[str]
    named_schedule: str | None
    settled_on: datetime.date | None
    delivered_on: datetime.date | None = None

    def mentions(self, note: Note) -> list[Mention]:
        text = note.text
        under = [Mention(0, 0, TICKET, self._sharing(note.under))] if note.under else []
        figures = [*self._days(note), *_sums(text)]
        ids = [*self._contracts(text), *self._runs(text), *self._tickets(text), *self._lookalikes(text)]
        return disjoint([*under, *figures, *ids, *self._schedules(text)])

    @cached_property
    def _lines(self) -> Mapping[str, tuple[str, ...]]:
        """Line ids, by every key under which a note could name them."""
        lines: dict[str, dict[str, None]] = {}
        for line, number in self.tickets:
            for key in (match_key(number), match_key(re.sub(r"^\D+", "", number))):
                lines.setdefault(key, {})[line] = None
        by_line = {match_key(line): (line,) for line, _ in self.tickets}
        return by_line | {key: tuple(found) for key, found in lines.items()}

    @cached_property
    def _unprefixed(self) -> Mapping[str, tuple[str, ...]]:
        """The same for tickets that are only a number, to which a writer may add a prefix."""
        keys = (match_key(number) for _, number in self.tickets if number.isdigit())
        return {key: self._lines[key] for key in keys}

    def _sharing(self, line: str) -> tuple[str, ...]:
        return self._lines.get(match_key(line), (line,))

    def _days(self, note: Note) -> Iterator[Mention]:
        near = self.settled_on or note.date or self.delivered_on or datetime.date.today()
        for found in find_dates(note.text, near, note.date):
            late = self.settled_on is not None and found.day > self.settled_on
            role = "a future day" if late else None
            yield Mention(found.start, found.end, DAY, found.day, role, guessed=found.guessed)

    def _contracts(self, text: str) -> Iterator[Mention]:
        for contract in self.contracts:
            digits = re.sub(r"^\D+", "", contract)
            short = rf"|{_CONTRACT_WORD}{name_pattern(digits)}" if digits else ""
            word = f"(?:{_CONTRACT_WORD}|#)" + ("?" if len(contract) >= _SHORTEST_BARE_NUMBER else "")
            for match in matches(rf"(?:{word}{name_pattern(contract)}{short})(?!-\d)", text):
                yield Mention(*match.span(), CONTRACT, role="this contract")
        if self.contracts:
            for match in matches(rf"{_CONTRACT_WORD}(?=\S*\d\d){_ID}", text):
                yield Mention(*match.span(), CONTRACT, role="another contract")

    def _runs(self, text: str) -> Iterator[Mention]:
        """Tickets given as the first and the last of a run, as in "4106 thru 4114"."""
        for match in matches(_RUN, text):
            ends = [digits_key(match[end]) for end in ("first", "last")]
            if (match["word"] or not match["to"]) and all(end in self._lines for end in ends):
                first, last = map(int, ends)
                keys = (key for key in self._lines if key.isdecimal() and first <= int(key) <= last)
                if lines := tuple(line for key in keys for line in self._lines[key]):
                    yield Mention(*match.span(), TICKET, lines)

    def _tickets(self, text: str) -> Iterator[Mention]:
        for match in matches(rf"(?P<word>{_TICKET_WORD}|#)?(?P<id>{_ID}|(?=[\w-]*\d)\w+(?:-\w+)*)", text):
            word, name = (match["word"] or "").casefold(), match["id"]
            long_enough = len(name) >= _SHORTEST_BARE_NUMBER
            called_a_ticket = word not in ("", "#") and "load" not in word
            lines = self._lines.get(match_key(name))
            if not lines and (called_a_ticket or _TICKET_PREFIX.match(name)):
                lines = self._unprefixed.get(digits_key(name))
            if lines and (called_a_ticket or long_enough or not name.isdigit()):
                yield Mention(*match.span(), TICKET, lines)
            elif called_a_ticket or ("load" in word and long_enough):
                yield Mention(*match.span(), TICKET, role="another ticket")

    def _lookalikes(self, text: str) -> Iterator[Mention]:
        """Ids that are not on file, known by having the shape of those that are."""
        for match in matches(r"#?((?:[a-z]{1,4}-?)?\d+(?:-\d+)*)", text):
            for kind, shapes in self._shapes.items():
                if len(match[1]) >= _SHORTEST_BARE_NUMBER and _shape(match[1]) in shapes:
                    yield Mention(*match.span(), kind, role=f"another {kind}")

    @cached_property
    def _shapes(self) -> Mapping[str, set[str]]:
        return {
            TICKET: {_shape(number) for _, number in self.tickets},
            CONTRACT: set(map(_shape, self.contracts)),
        }

    def _schedules(self, text: str) -> Iterator[Mention]:
        verbs = {match.end() for match in _TO_SCHEDULE_A.finditer(text)}
        for schedule in sorted(self.schedules, key=len, reverse=True):
            named = schedule == self.named_schedule
            role = "the named schedule" if named else "the other schedule"
            for match in matches(rf"(?:the\s)?(?:{_schedule_pattern(schedule)})", text):
                if match.end() not in verbs:
                    yield Mention(*match.span(), SCHEDULE, None if named else (schedule,), role)


def _schedule_pattern(schedule: str) -> str:
    short = re.sub(rf"^{_SCHEDULE_WORD}[\s_-]+", "", schedule, flags=re.IGNORECASE)
    name = name_pattern(short)
    spellings = [rf"(?:discount\s)?{_SCHEDULE_WORD}\.?[\s_-]?[\"']?{name}(?:[\"'](?!s))?"]
    if len(short) > 1:
        return "|".join([*spellings, rf"{name}\s(?:discount\s)?{_SCHEDULE_WORD}"])
    # A letter alone must be a capital, and must not be the article or the name of a bin.
    letter = f"(?-i:{re.escape(short.upper())})"
    after_a_cue = "|".join(
        rf"(?<=\b{cue}\s)" for cue in ("on", "use", "not", "under", "to", "of", "from", "with")
    )
    return "|".join(
        [
            *spellings,
            rf"(?<=the\s){letter}\s(?:{_SCHEDULE_WORD}|discounts)",
            rf"(?:{after_a_cue}){letter}(?=[.,;:!?)]|$|\s(?-i:for|and|to|on|instead|not|as|from|is)\b)",
        ]
    )


def _sums(text: str) -> Iterator[Mention]:
    for found in find_amounts(text):
        yield Mention(found.start, found.end, SUM, Sum(found.value, found.per))


def _shape(name: str) -> str:
    return re.sub(r"\d", "9", re.sub(r"[^\W\d]", "A", name))
