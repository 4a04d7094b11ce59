"""Dates in running text, with or without a year."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?P<name>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
_WEEKDAY = r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\.?,?\s)"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_TO_NINTH = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"]
_ORDINALS = [
    *_TO_NINTH,
    *("tenth", "eleventh", "twelfth"),
    *(f"{stem}teenth" for stem in ("thir", "four", "fif", "six", "seven", "eigh", "nine")),
    "twentieth",
    *(f"twenty {each}" for each in _TO_NINTH),
    *("thirtieth", "thirty first"),
]
_DAY_IN_WORDS = f"(?P<day>{'|'.join(_ORDINALS).replace(' ', '[ -]')})"
_YEAR = r"(?:(?:\.?,?\s?|\sof\s)(?P<year>(?:19|20)\d\d|['’]\d\d))?"
# Some spellings are dates only after a word that leads up to one.
_CUED = "(?:{})".format(
    "|".join(
        rf"(?<=\b{cue}\s)" for cue in ("on", "effective", "eff", r"eff\.", r"as\sof", "dated", "starting")
    )
)
# A bare day is one only where its phrase ends: there is "on the 2nd", and "on the 2nd truck".
_PHRASE_ENDS = (
    r"(?=[^\w\s]|$|\s(?:[^\w\s]|(?:and|or|but|so|as|at|by|for|from|in|on|onwards?|forward|to|with|per|not|when"
    r"|after|before|because|since|the|an?|i|we|he|she|they|it|is|was|that|which)\b))"
)
_START = rf"(?<![\w$])(?<!\d[.,/])(?:{_WEEKDAY}(?=\d{{1,2}}\D|\d{{4}}|[a-z]))?"
# A figure that runs on, or that has a unit, is not the end of a date.
_END = r"(?!\w|[.,/:]\d|\s?(?:%|¢|(?:cents?|percent|pct|lbs?|bu|bushels?|dollars)\b))"

_SPELLINGS = tuple(
    re.compile(_START + spelling + _END, re.IGNORECASE)
    for spelling in (
        r"(?P<year>(?:19|20)\d\d)(?P<mark>[-/.])(?P<month>\d{1,2})(?P=mark)(?P<day>\d{1,2})(?:T[\d:]+Z?)?",
        r"(?P<first>\d{1,2})(?P<mark>[-/.])(?P<second>\d{1,2})(?P=mark)(?P<year>(?:19|20)?\d\d)",
        rf"(?P<year>(?:19|20)\d\d)-{_MONTH}-{_DAY}",
        rf"{_DAY}(?P<mark>[-/]?){_MONTH}(?P=mark)(?P<year>(?:19|20)?\d\d)",
        rf"{_CUED}{_DAY}\s{_MONTH}\s(?P<year>\d\d)(?![\s-]?[ap]m\b){_PHRASE_ENDS}",
        rf"{_MONTH}-{_DAY}-(?P<year>(?:19|20)?\d\d)",
        rf"{_MONTH}(?:\.?\s?|-|\sthe\s){_DAY}{_YEAR}",
        rf"(?:the\s)?{_DAY}(?:\s(?:day\s)?of\s|[-\s]?){_MONTH}{_YEAR}",
        rf"{_MONTH}\.?\s(?:the\s)?{_DAY_IN_WORDS}{_YEAR}{_PHRASE_ENDS}",
        rf"(?:the\s)?{_DAY_IN_WORDS}\sof\s{_MONTH}{_YEAR}",
        r"(?P<first>\d{1,2})(?P<mark>/)(?P<second>\d{1,2})",
        rf"{_CUED}(?P<first>\d{{1,2}})(?P<mark>-)(?P<second>\d{{1,2}})(?!-){_PHRASE_ENDS}",
    )
)
_FRACTION = re.compile(r"[123]/[2348][\s-](?:of|a|an|the|load|credit|day|hour|time|mile|inch|point)\b", re.I)
_SCORE = re.compile(r"(?:(?<=\bscored\s)|(?<=\bgot\s)|(?<=\bsplit\s))\d+/\d+(?![\d/])", re.I)
_MAY_AS_A_VERB = re.compile(r"\d\smay\s(?:be|have|not|need|go|also|still|want|get|come|belong)\b", re.I)
_ANOTHER_YEAR = re.compile(r",?\s(?:of\s)?(last|next)\syear\b(?!['’])", re.IGNORECASE)
_ANOTHER_DAY = re.compile(
    r"(?:,\s(?=\w+(?:,\s\d|,?\s(?:and|&)\s\d))|,?\s(?:and|&|thru|through)\s|\s?[-–]\s?)"
    rf"(?P<day>\d{{1,2}})(?:st|nd|rd|th)?{_END}(?!-){_PHRASE_ENDS}",
    re.IGNORECASE,
)
_OFFSETS = {
    "the day before yesterday": -2,
    "the day after tomorrow": 2,
    "yesterday": -1,
    "today": 0,
    "tomorrow": 1,
}
# "Two weeks from today" is not today.
_NOT_COUNTED_FROM = "".join(
    rf"(?<!{words} )"
    for words in ("ago", "week", "days from", "week from", "weeks from", "month from", "months from")
)
_RELATIVE = re.compile(
    rf"\b(?:{_NOT_COUNTED_FROM}(?P<word>{'|'.join(_OFFSETS)})(?!['’]s)"
    rf"|(?:{_CUED}|(?<=\bfrom\s)|(?=the\s\w+\sof\s))the\s(?P<day>\d{{1,2}})(?:st|nd|rd|th)"
    rf"(?:\sof\s(?P<month>last|this|next)\smonth|{_PHRASE_ENDS}))(?!\w)",
    re.IGNORECASE,
)
_STEPS = {"last": -1, "this": 0, "next": 1}
_WITHIN_REACH = datetime.timedelta(days=100)


@dataclass(frozen=True, slots=True)
class FoundDate:
    start: int
    end: int
    day: datetime.date
    guessed: bool = False  # its day and month were swapped, though they make a date as they stand


def find_dates(text: str, near: datetime.date, written: datetime.date | None = None) -> list[FoundDate]:
    """The dates in a text, in order.

    A date with no year takes the one that puts it closest to `near`. `5/7` is month first, unless only
    day first gives a date within reach of `near`. "Yesterday" and "on the 7th" need the day `written`.
    """
    found: list[FoundDate] = []
    spelled = list(_spelled(text, near, written or near))
    listed = (each for first in spelled for each in _listed_after(first, text))
    for each in (*spelled, *listed, *(_relative(text, written) if written else ())):
        if all(each.end <= other.start or other.end <= each.start for other in found):
            found.append(each)
    return sorted(found, key=lambda each: each.start)


def _spelled(text: str, near: datetime.date, today: datetime.date) -> Iterator[FoundDate]:
    for spelling in _SPELLINGS:
        for match in spelling.finditer(text):
            start, end = match.span()
            is_a_ratio = _FRACTION.match(text, start) or _SCORE.match(text, start)
            if is_a_ratio or _MAY_AS_A_VERB.search(text, start, end + 8):
                continue
            parts = match.groupdict()
            if year := parts.get("year"):
                years = [_full_year(year)]
            elif other := _ANOTHER_YEAR.match(text, end):
                years = [today.year + _STEPS[other[1].casefold()]]
            else:
                years = [near.year - 1, near.year, near.year + 1]
            if readings := list(_readings(parts, years, near)):
                day = next((each for each in readings if abs(each - near) <= _WITHIN_REACH), readings[0])
                yield FoundDate(start, end, day, day != readings[0])


def _readings(parts: dict[str, str | None], years: list[int], near: datetime.date) -> Iterator[datetime.date]:
    for month, day in _months_and_days(parts):
        if days := [each for year in years if (each := _date(year, month, day))]:
            yield min(days, key=lambda each: abs(each - near))


def _listed_after(first: FoundDate, text: str) -> Iterator[FoundDate]:
    """The later days of "Oct 2, 4 and 6" or "Oct 5-9"."""
    last = first
    if not re.search(rf"{_MONTH}\.?\s?{_DAY}$", text[first.start : first.end], re.IGNORECASE):
        return
    while (match := _ANOTHER_DAY.match(text, last.end)) and int(match["day"]) > last.day.day:
        if not (day := _date(last.day.year, last.day.month, int(match["day"]))):
            return
        yield (last := FoundDate(match.start("day"), match.end(), day))


def _months_and_days(parts: dict[str, str | None]) -> list[tuple[int, int]]:
    """What the figures could be, the usual order first."""
    if (first := parts.get("first")) and (second := parts.get("second")):
        orders = [(int(first), int(second)), (int(second), int(first))]
        return orders[::-1] if parts["mark"] == "." else orders
    name = parts.get("name")
    month = _MONTHS.index(name[:3].casefold()) + 1 if name else int(parts["month"] or 0)
    return [(month, _day_of_month(parts["day"] or "0"))]


def _day_of_month(text: str) -> int:
    return int(text) if text.isdigit() else _ORDINALS.index(text.casefold().replace("-", " ")) + 1


def _relative(text: str, written: datetime.date) -> Iterator[FoundDate]:
    for match in _RELATIVE.finditer(text):
        if match["word"]:
            days = [written + datetime.timedelta(days=_OFFSETS[match["word"].casefold()])]
        else:
            steps = [_STEPS[match["month"].casefold()]] if match["month"] else _STEPS.values()
            months = (divmod(written.year * 12 + written.month - 1 + step, 12) for step in steps)
            days = [day for year, month in months if (day := _date(year, month + 1, int(match["day"])))]
        if days:
            yield FoundDate(match.start(), match.end(), min(days, key=lambda day: abs(day - written)))


def _full_year(digits: str) -> int:
    year = int(digits.lstrip("'’"))
    return year + 2000 if year < 100 else year


def _date(year: int, month: int, day: int) -> datetime.date | None:
    try:
        return datetime.date(year, month, day)
    except ValueError:
        return None
