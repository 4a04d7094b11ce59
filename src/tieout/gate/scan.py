"""Finds every quantity in plain, lower-case prose. What looks numeric but cannot be read is still one."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise
from operator import attrgetter
from string import ascii_lowercase

from tieout.core.exact import DATE, EXACT, HUNDRED, MONEY, RATIO
from tieout.gate import harmless, phrases
from tieout.gate.numerals import NUMBER_WORDS, Numeral, read_numeral
from tieout.gate.quantity import Quantity
from tieout.gate.text import pattern
from tieout.gate.units import CENTS, DURATIONS, currency_before, unit_after

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|"
    r"sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DAY, _YEAR = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b", r"(?:,? (?P<year>\d{4})\b)?"
_DATES = (
    pattern(r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)\b"),
    pattern(r"(?P<month>\d\d?)/(?P<day>\d\d?)/(?P<year>\d{4})\b"),
    pattern(rf"{_DAY} (?:of )?(?!may [a-z]){_MONTH}{_YEAR}"),
)
_MONTH_BEFORE = pattern(rf"\b{_MONTH} $")
_DAY_AFTER_MONTH = pattern(rf"{_DAY}(?![.,]\d| ?%){_YEAR}")

_TENS = [word for word in NUMBER_WORDS if word.endswith("ty")]
_COMPOUNDS = {ten + unit for ten in _TENS for unit in NUMBER_WORDS} | {f"{each}fold" for each in NUMBER_WORDS}
OPENERS = NUMBER_WORDS | _COMPOUNDS | phrases.PHRASE_WORDS
_TOKEN = pattern(r"[a-z]+|(?<![a-z\d.])\.\d|\d|%")
# Digits, a percent sign, or a point that opens a number. A pattern that starts with a set is sought quickly.
_DIGITS_OR_SIGN = pattern(r"[0-9%.](?:(?<=\d)\d*|(?<=%)|(?<![a-z\d.]\.)\d+)")
_ONLY_LETTERS = bytes(code if chr(code) in ascii_lowercase else ord(" ") for code in range(256))
_NAME = pattern(r"(?<![a-z])(?!x\d)[a-z]+\d\d?(?:\.\d)?(?![\d,.]\d|\d)|covid-19")
_OUT_OF = pattern(r"(?: [a-z]+s| people)?[ -](?:in|out[ -]of|of(?= every)|of)(?: every)?[ -](?:a )?|/")
_ODDS = pattern(r"[ -]to[ -](?=(?:one|1)\b(?![.,]\d))|:(?=\d)")
_BOUND = pattern(
    r"(?P<negated>(?:\b(?:no|not|never|cannot)|n't) (?:\w+ )?)?\b(?:(?P<above>(?:more|greater|higher)"
    r" than|above|exceed(?:s|ing)?|"
    r"(?:^|(?<=[.,;:] )|(?<=\bis )|(?<=\bat )|(?<=\bby )|(?<=\bof )|(?<=just )|(?<=well )|(?<=was ))over|"
    r"in excess of|upwards of)|(?:less|fewer|lower) than|below|under) $"
)
_NARROWLY = pattern(r"\b(?:just|slightly|barely|little|bit|marginally|shade|touch|well|far|way|much) $")
_BOUND_ENDS = ("than ", "above ", "over ", "of ", "below ", "under ", "exceed ", "exceeds ", "exceeding ")
_SHARES_UNIT = pattern(r" ?(?:-|–|—|/|to|and|or|vs\.?|versus|against|of(?: the)?) ?")
_SMALL_BASE = 10
_START = attrgetter("start")


def find_quantities(text: str, counted: Sequence[str] = ()) -> list[Quantity]:
    """`counted` names what the evidence holds a count of, since no number of those is harmless."""
    found: list[Quantity] = []
    reached = 0
    # Most sentences hold no number word, and then only their digits need a look.
    vocabulary = text.encode("ascii", "replace").translate(_ONLY_LETTERS).decode().split()
    wordy = not OPENERS.isdisjoint(vocabulary)
    for token in (_TOKEN if wordy else _DIGITS_OR_SIGN).finditer(text):
        if token.start() >= reached and (not token[0].isalpha() or token[0] in OPENERS):
            quantity, reached = _read(text, token, counted)
            if quantity:
                found.append(_bounded(text, quantity))
    if len(found) > 1:
        _share_units(text, found)
    if not phrases.VAGUE_MARKERS.isdisjoint(vocabulary):
        found += phrases.vague_phrases(text)
    if not text.isascii():
        found += _other_numerals(text)
    return sorted(found, key=_START) if len(found) > 1 else found


def _read(text: str, token: re.Match[str], counted: Sequence[str]) -> tuple[Quantity | None, int]:
    """The quantity that starts at this token, if any, and where to look next."""
    start, end = token.span()
    if token[0] in phrases.PHRASE_WORDS:
        return phrases.read_phrase(text, start, end), end
    currency, opening = currency_before(text, start)
    if not currency and (skip := harmless.idiom_end(text, start)) and not _date(text, start):
        return None, skip
    if not currency and (day := _date(text, start)):
        return day, day.end
    if not (numeral := read_numeral(text, start)):
        return Quantity(start, end, None), end
    quantity = (
        _money(text, opening, numeral, currency) if currency else _measure(text, start, numeral, counted)
    )
    if quantity is None:
        return None, numeral.end
    if quantity.value and _is_negative(text, quantity.start, start):
        quantity.value = quantity.value.copy_negate()
    return quantity, quantity.end


def _date(text: str, at: int) -> Quantity | None:
    if month := _MONTH_BEFORE.search(text, max(at - 11, 0), at):
        found = _DAY_AFTER_MONTH.match(text, at)
    else:
        found = month = next(filter(None, (form.match(text, at) for form in _DATES)), None)
    if not (found and month):
        return None
    number = int(month["month"]) if month["month"].isdigit() else _MONTHS.index(month["month"][:3]) + 1
    day = (int(found["year"]) if found["year"] else None, number, int(found["day"]))
    return Quantity(month.start(), found.end(), None, unit=DATE, day=day)


def _money(text: str, start: int, numeral: Numeral, currency: str) -> Quantity:
    if text.startswith("%", numeral.end):
        return Quantity(start, numeral.end + 1, None)
    return Quantity(start, numeral.end, numeral.value, numeral.step, currency)


def _measure(text: str, start: int, numeral: Numeral, counted: Sequence[str]) -> Quantity | None:
    value, step, end = numeral.value, numeral.step, numeral.end
    unit, unit_end = unit_after(text, end)
    if unit == CENTS:
        return Quantity(start, unit_end, value.scaleb(-2, EXACT), step.scaleb(-2, EXACT), MONEY)
    if unit == MONEY and (cents := _and_cents(text, unit_end)):
        return Quantity(start, cents.end, EXACT.add(value, cents.value), cents.step, MONEY)
    if unit:
        excused = unit in DURATIONS and harmless.is_proposed_length(text, start, unit_end)
        return Quantity(start, unit_end, value, step, unit, excused=excused)
    if proportion := _proportion(text, start, numeral):
        return proportion
    is_counted = text.startswith(tuple(counted), end + 1)
    if _in_a_name(text, start) or (not is_counted and harmless.is_harmless(text, start, end, value)):
        return None
    return Quantity(start, end, value, step, RATIO if text.endswith((" x", "×"), 0, start) else None)


def _and_cents(text: str, at: int) -> Numeral | None:
    numeral = read_numeral(text, at + len(" and ")) if text.startswith(" and ", at) else None
    unit, end = unit_after(text, numeral.end) if numeral else (None, at)
    return (
        Numeral(numeral.value.scaleb(-2, EXACT), Decimal("0.01"), end) if numeral and unit == CENTS else None
    )


def _proportion(text: str, start: int, numeral: Numeral) -> Quantity | None:
    """Reads "two thirds", "2 in 5" and "3 to 1". In "64 of 200", each number is a count of its own."""
    if named := phrases.PARTS.match(text, numeral.end):
        return phrases.parts(start, numeral.value, named)
    odds = _ODDS.match(text, numeral.end)
    link = odds or _OUT_OF.match(text, numeral.end)
    base = read_numeral(text, link.end()) if link else None
    if not (link and base and base.value) or unit_after(text, base.end)[0]:
        return None
    if odds:
        return Quantity(start, base.end, EXACT.divide(numeral.value, base.value), Decimal("0.1"), RATIO)
    if harmless.counts_parts(text, base.end) and base.value <= _SMALL_BASE:
        return None
    # "3 of 8" is two counts, where "three of eight" and "3 in 8" are one share.
    spelt = text[start].isalpha() and numeral.value < _SMALL_BASE
    tally = link[0].endswith(" of ") and "out" not in link[0]
    if "every" in link[0] or spelt or (base.value <= _SMALL_BASE and not tally):
        return phrases.share(start, base.end, numeral.value, base.value)
    return None


def _in_a_name(text: str, at: int) -> bool:
    """Whether the digits belong to a name such as B2B or Q3."""
    start = at
    while start and (text[start - 1].isalpha() or text.endswith("covid-", 0, start)):
        start -= 1
    return start < at and _NAME.match(text, start) is not None


def _is_negative(text: str, start: int, digits: int) -> bool:
    if start < digits and text[digits - 1] == "-":
        return True
    before = text[:start]
    if before.endswith("-"):
        return start == 1 or text[start - 2] in " (="
    return before.endswith(("minus ", "negative ")) and not before.endswith("or minus ")


def _bounded(text: str, quantity: Quantity) -> Quantity:
    if not quantity.side and text[: quantity.start].endswith(_BOUND_ENDS):
        bound = _BOUND.search(text, max(quantity.start - 32, 0), quantity.start)
        if bound and not bound["negated"]:
            quantity.side = 1 if bound["above"] else -1
            # "More than half" only says "a majority", but "just over half" says how large.
            if text[quantity.start : quantity.end] == "half" and not _NARROWLY.search(text, 0, bound.start()):
                quantity.step = HUNDRED
    return quantity


def _share_units(text: str, found: list[Quantity]) -> None:
    """In "27 to 41.5%" and "$10-12", one unit serves both ends."""
    for left, right in pairwise(found):
        if (left.unit is None) == (right.unit is None) or DATE in (left.unit, right.unit):
            continue
        link = _SHARES_UNIT.fullmatch(text, left.end, right.start)
        if link and left.unit is None and ("of" not in link[0] or right.unit in DURATIONS):
            left.unit = right.unit
        elif link and right.unit is None and link[0].strip() in ("-", "–", "to", "vs", "vs.", "versus"):
            right.unit = left.unit


def _other_numerals(text: str) -> Iterator[Quantity]:
    """Numerals with no decimal digits, such as 四十 or ፵."""
    for run in re.finditer(r"[^\x00-\x7f]+", text):
        if any(unicodedata.numeric(character, None) is not None for character in run[0]):
            yield Quantity(run.start(), run.end(), None)
