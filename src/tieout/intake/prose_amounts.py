"""Sums of money and rates in running text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from tieout.core.exact import EXACT, HUNDRED, ZERO, rounded

_NUMBER = r"(?P<number>\d{1,3}(?:,\d{3}){1,4}(?:\.\d{1,6})?|\d{1,12}(?:\.\d{1,6})?|\.\d{1,6})"
_START = r"(?<![\w.])(?<!\d[,/])"
_END = r"(?!\w|[.,]\d)"
_DOLLARS = r"(?:dollars?|bucks|usd|dlrs?)\b"
_CENTS = r"(?:[\s-]?(?:cents?|cts?)\b|\s?¢|c\b)"
_PART = r"(?P<part>[13]/[24]|[½¼¾])"
_NOT_MONEY = (
    r"(?!\s?(?:%|#|(?:percent|pct|points?|pts?|lbs?|pounds?|bu|bushels?|tons?|tonnes?|kg|cwt|moisture|tw|gpa"
    r"|test weight|hours?|hrs?|credits|credit hours|miles?|days?|loads?|acres?|[ap]m)\b))"
)
# After a whole number these are what it counts. After one with cents they start the next phrase.
_NOT_A_COUNT = (
    r"(?!\s?(?:ac|ha|hectares?|mi|gal|gallons?|lit(?:re|er)s?|ft|feet|sq|square f\w+|head(?! office)|bales?"
    r"|rpm|pp[mb]|students|pages|copies|letters|clock hours)\b)"
)
_WORD = (
    r"(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand)"
)
_WORDS = rf"{_WORD}(?:,?(?:\sand\s|[\s-]){_WORD}){{0,10}}"


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


# The first spelling to claim a stretch of text keeps it.
_IN_FIGURES = (
    _pattern(rf"(?:\bUSD?\s?\$|\bUSD|\$)\s?[-−]?{_NUMBER}(?P<thousands>k)?{_END}(?:\s{_DOLLARS})?"),
    _pattern(rf"{_START}{_NUMBER}(?P<thousands>k)?(?:[\s-]?(?:US\s)?{_DOLLARS}|\s?\$(?!\s?\d))"),
    _pattern(rf"{_START}(?:{_NUMBER}[\s-]?)??{_PART}(?P<cents>{_CENTS})"),
    _pattern(rf"{_START}{_NUMBER}(?P<cents>{_CENTS})"),
    _pattern(rf"{_START}{_NUMBER}(?=\s?(?:/|per\s|a\s)(?:bu|bushel)\b)"),
    # With no sign of currency, only the shape of a figure or the word before it says that it is money.
    _pattern(
        rf"{_START}(?P<number>\d{{1,3}}(?:,\d{{3}}){{1,4}}(?:\.\d\d|{_NOT_A_COUNT})|\d{{1,12}}\.\d\d)"
        rf"{_END}{_NOT_MONEY}"
    ),
    _pattern(
        r"\b(?:charge|credit|allowance|fee|refund|premium|amount|reduced|lowered|credited)\s(?:of|to|by|is)\s"
        rf"(?P<alone>(?P<number>\d{{2,7}})){_END}(?![-/]){_NOT_MONEY}"
    ),
)
_IN_WORDS = _pattern(
    rf"\b(?:(?P<dollars>(?:a\s(?=hundred|thousand))?{_WORDS})[\s-]{_DOLLARS}(?:\sand\s(?P<odd>{_WORDS})\scents?\b)?"
    rf"|(?P<cents>{_WORDS})(?P<half>\sand\sa\shalf)?[\s-]cents?\b"
    r"|(?P<coin>a\s(?:penny|cent|nickel|dime|quarter)|half\sa\scent)(?=\s?(?:/|per\s|a\s)bu))"
)
_COINS = {
    "a penny": "1",
    "a cent": "1",
    "a nickel": "5",
    "a dime": "10",
    "a quarter": "25",
    "half a cent": "0.5",
}
_PARTS = {
    "1/2": "0.5",
    "2/4": "0.5",
    "1/4": "0.25",
    "3/4": "0.75",
    "3/2": "1.5",
    "½": "0.5",
    "¼": "0.25",
    "¾": "0.75",
}
_PER = _pattern(
    r"(?:\s?/\s?|[\s-](?:per|an?|each|on\s(?:each|every)|for\s(?:each|every))[\s-](?:(?:wet|dry|net|gross)\s)?|\s(?=bu\b))"
    r"(?P<unit>bu(?:shel)?|cwt|hundredweight|tonne|ton|lb|pound|unit|load|ticket|point|mile|day|week|month|credit)s?\b"
)
_PER_AGAIN = _pattern(r"\.?(?:\s?/\s?|\s(?:per|a|each)\s)(?P<unit>point|pt|day|week|month|mo)\b")
_UNITS = {"bu": "bushel", "hundredweight": "cwt", "pound": "lb"}


@dataclass(frozen=True, slots=True)
class FoundAmount:
    """Dollars, never negative: the words around a figure say which way it goes."""

    start: int
    end: int  # of the figure and its currency, without the unit that follows a rate
    value: Decimal
    per: str | None = None  # "bushel", "load", "bushel-month" and so on, for a rate


def find_amounts(text: str) -> list[FoundAmount]:
    """The sums and rates in a text, in order."""
    found: list[FoundAmount] = []
    for start, end, value in (*_in_figures(text), *_in_words(text)):
        if all(end <= other.start or other.end <= start for other in found):
            in_cents = rounded(value)
            found.append(FoundAmount(start, end, in_cents if in_cents == value else value, _unit(text, end)))
    return sorted(found, key=lambda each: each.start)


def _in_figures(text: str) -> Iterator[tuple[int, int, Decimal]]:
    for spelling in _IN_FIGURES:
        for match in spelling.finditer(text):
            parts = match.groupdict()
            value = Decimal((parts["number"] or "0").replace(",", ""))
            if parts.get("part"):
                value = EXACT.add(value, Decimal(_PARTS[parts["part"]]))
            if parts.get("thousands"):
                value = EXACT.multiply(value, 1000)
            if parts.get("cents"):
                value = EXACT.divide(value, HUNDRED)
            yield *match.span("alone" if "alone" in parts else 0), value


def _in_words(text: str) -> Iterator[tuple[int, int, Decimal]]:
    for match in _IN_WORDS.finditer(text):
        try:
            dollars, cents = _count(match["dollars"]), _count(match["odd"] or match["cents"])
        except ValueError:
            continue  # number words that make no number, such as "five six"
        if match["coin"]:
            cents = Decimal(_COINS[" ".join(match["coin"].casefold().split())])
        if match["half"]:
            cents = EXACT.add(cents, Decimal("0.5"))
        yield *match.span(), EXACT.add(dollars, EXACT.divide(cents, HUNDRED))


def _count(words: str | None) -> Decimal:
    if not words:
        return ZERO
    from text_to_num import text2num

    return Decimal(text2num(re.sub(r"^a\s", "one ", words.casefold().replace(",", "")), "en"))


def _unit(text: str, at: int) -> str | None:
    if not (match := _PER.match(text, at)):
        return None
    unit = match["unit"].casefold()
    unit = _UNITS.get(unit, unit)
    again = _PER_AGAIN.match(text, match.end())
    return f"{unit}-{again['unit'].casefold()}" if again else unit
