"""Sums of money and rates in running text."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from tieout.core.exact import EXACT, HUNDRED, ZERO, rounded

_NUMBER = r"(?P<number>\d{1,3}(?:,\d{3}){1,4}(?:\.\d{1,6})?|\d{1,12}(?:\.\d{1,6})?|\.\d{1,6})"
_START = r"(?<![\w.])(?<!\d[,/])"
_END = r"(?!\w|[.,]\d)"
_DOLLARS = r"(?:dollars?|bucks|usd|dlrs?)\b"
_CENTS = r"(?:[\s-]?(?:cents?|cts?)\b|\s?¢|c\b)"
_PART = r"(?P<part>[1-7]/[248]|[½¼¾⅛⅜⅝⅞]|(?<=\sand\s)(?:a|one|three)[\s-](?:half|quarters?))"
_MULTIPLES = {"k": 1000, " thousand": 1000, " grand": 1000, " hundred": 100}
_MULTIPLE = f"(?P<multiple>{'|'.join(_MULTIPLES)})?"
_SIGN = r"(?:\bUSD?\s?\$|\bUSD|\$)\s?[-−]?"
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


_IN_FIGURES = (
    _pattern(
        rf"{_SIGN}(?P<number>\d{{1,3}}(?:\s\d{{3}})+(?:\.\d\d|{_NOT_A_COUNT})){_END}(?![-/]\d){_NOT_MONEY}"
    ),
    _pattern(rf"{_SIGN}{_NUMBER}{_MULTIPLE}{_END}(?:\s{_DOLLARS})?"),
    _pattern(rf"{_START}{_NUMBER}\s{_DOLLARS}\sand\s(?P<odd>\d\d?){_CENTS}(?!\s?(?:/|per\s|an?\s))"),
    _pattern(rf"{_START}{_NUMBER}{_MULTIPLE}(?:[\s-]?(?:US\s)?{_DOLLARS}|\s?\$(?!\s?\d))"),
    _pattern(rf"{_START}(?:{_NUMBER}(?:\sand\s|[\s-]?))??{_PART}(?:\s(?:of\s)?a)?(?P<cents>{_CENTS})"),
    _pattern(rf"{_START}{_NUMBER}(?P<cents>{_CENTS})"),
    _pattern(rf"{_START}{_NUMBER}(?=\s?(?:/|per\s|a\s)(?:bu|bushel)\b)"),
    # With no sign of currency, only the shape of a figure or the word before it says that it is money.
    _pattern(
        rf"{_START}(?P<number>\d{{1,3}}(?:,\d{{3}}){{1,4}}(?:\.\d\d|{_NOT_A_COUNT})|\d{{1,12}}\.\d\d)"
        rf"{_END}{_NOT_MONEY}"
    ),
    _pattern(
        r"\b(?:charge|credit|allowance|fee|refund|premium|amount|reduced|lowered|credited|cut|decreased)"
        rf"\s(?:of|to|by|is)\s(?P<alone>(?P<number>\d{{2,7}})){_END}(?![-/]){_NOT_MONEY}"
    ),
)
_FRACTION_WORDS = {"a": "1", "one": "1", "three": "3", "half": "2", "quarter": "4"}
_COINS = {
    "a cent and a half": "1.5",
    "a penny": "1",
    "a cent": "1",
    "a nickel": "5",
    "a dime": "10",
    "a quarter": "25",
    "half a cent": "0.5",
    "a half cent": "0.5",
    "a quarter cent": "0.25",
    "a quarter of a cent": "0.25",
    "three quarters of a cent": "0.75",
}
_IN_WORDS = _pattern(
    rf"\b(?:(?P<dollars>(?:a\s(?=hundred|thousand))?{_WORDS})[\s-]{_DOLLARS}(?:\sand\s(?P<odd>{_WORDS})\scents?\b)?"
    rf"|(?P<cents>{_WORDS})(?:\sand\s{_PART})?[\s-]cents?\b"
    rf"|(?<!\sof\s(?=a\scent))(?P<coin>{'|'.join(_COINS).replace(' ', '[ -]')})(?=\s?(?:/|per\s|a\s)bu))"
)

_UNIT = (
    r"(?:(?:wet|dry|net|gross)\s)?(?P<unit>bu(?:shel)?|bsh|cwt|hundredweight|tonne|metric\ston|mt|ton|t|lb|pound|unit"
    r"|(?:truck)?load|truck|trip|car|ticket|acre|point|mile|hour|day|week|month|credit)s?\b"
)
# What may stand between a figure and its unit: "5 cents more per bushel", "a per-bushel credit of 5¢".
_BETWEEN = (
    r"(?:\s(?:more|less|extra|off|back|credit|charge|allowance|premium|discount|fee|rate"
    r"|freight|hauling|drying|storage|quality|for|in|of|is))"
)
_PER = _pattern(
    r"(?:\s?/\s?|[\s-](?:per|an?|each|on\sthe(?=\sbu)|(?:on|for)\s(?:each|every)(?:\sof\sthe\s\w+)?)[\s-]|\s(?=bu\b)"
    rf"|{_BETWEEN}{{1,4}}\s(?:per\s|a\s(?=bu|ton))){_UNIT}"
)
_APIECE = _pattern(r"\s(?:apiece|ea|each)\b(?!\s\w)")
_PER_BEFORE = _pattern(rf"\bper[\s-]{_UNIT}{_BETWEEN}{{1,4}}\s$")
_PER_AGAIN = _pattern(
    r"\.?(?:\s?/\s?|,?\s(?:per|a|(?:for\s)?(?:each|every))\s|,?\s(?=\w+ly\b))"
    r"(?P<unit>point|pt|day|daily|week|month|mo)(?:ly)?\b"
)
_UNITS = {
    "bu": "bushel",
    "bsh": "bushel",
    "hundredweight": "cwt",
    "pound": "lb",
    "metric ton": "tonne",
    "mt": "tonne",
    "t": "tonne",
}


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
    longest_first = sorted((*_in_figures(text), *_in_words(text)), key=lambda each: each[0] - each[1])
    for start, end, value in longest_first:
        if all(end <= other.start or other.end <= start for other in found):
            in_cents = rounded(value)
            value = in_cents if in_cents == value else value
            found.append(FoundAmount(start, end, value, _unit(text, start, end)))
    return sorted(found, key=lambda each: each.start)


def _in_figures(text: str) -> Iterator[tuple[int, int, Decimal]]:
    for spelling in _IN_FIGURES:
        for match in spelling.finditer(text):
            parts = match.groupdict()
            value = Decimal(re.sub(r"[,\s]", "", parts["number"] or "0"))
            if parts.get("part"):
                value = EXACT.add(value, _fraction(parts["part"]))
            if parts.get("odd"):
                value = EXACT.add(value, EXACT.divide(Decimal(parts["odd"]), HUNDRED))
            if parts.get("multiple"):
                value = EXACT.multiply(value, _MULTIPLES[parts["multiple"].casefold()])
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
            cents = Decimal(_COINS[match["coin"].casefold().replace("-", " ")])
        if match["part"]:
            cents = EXACT.add(cents, _fraction(match["part"]))
        yield *match.span(), EXACT.add(dollars, EXACT.divide(cents, HUNDRED))


def _fraction(text: str) -> Decimal:
    parts = re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold().removesuffix("s"))
    top, bottom = (Decimal(_FRACTION_WORDS.get(each, each)) for each in parts)
    return EXACT.divide(top, bottom)


def _count(words: str | None) -> Decimal:
    if not words:
        return ZERO
    from text_to_num import text2num

    return Decimal(text2num(re.sub(r"^a\s", "one ", words.casefold().replace(",", "")), "en"))


def _unit(text: str, start: int, end: int) -> str | None:
    if not (match := _PER.match(text, end) or _PER_BEFORE.search(text, 0, start)):
        return "each" if _APIECE.match(text, end) else None
    unit = match["unit"].casefold()
    unit = _UNITS.get(unit, unit)
    again = _PER_AGAIN.match(text, max(match.end(), end))
    return f"{unit}-{again['unit'].casefold()}" if again else unit
