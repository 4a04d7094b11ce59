"""Numbers in digits and in words: their value, and the precision that they were written to."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from tieout.core.exact import EXACT, ONE
from tieout.gate.text import pattern

_UNITS = "zero one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_POWERS = {
    **{"hundred": 2, "thousand": 3, "grand": 3, "lakh": 5, "million": 6, "crore": 7, "billion": 9},
    **{"trillion": 12, "k": 3, "m": 6, "mm": 6, "mn": 6, "b": 9, "bn": 9, "cr": 7},
}
_BIG = "hundred|thousand|million|billion|trillion"
_DIGIT_WORDS = _UNITS.split()

NUMBER_WORDS = frozenset(f"{_UNITS} {_TEENS} {_TENS} {_BIG.replace('|', ' ')} dozen lakh crore".split())

_DIGIT = "|".join(_DIGIT_WORDS)
_BELOW_100 = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[ -]?(?:{_DIGIT}))?|{_TEENS.replace(' ', '|')}|{_DIGIT})"
_END = r"(?=fold|\b)"
_WORDS = pattern(
    rf"(?P<whole>(?:{_BELOW_100}|{_BIG}){_END}"
    rf"(?:[ -](?:{_BIG}){_END}|(?:(?<=dred)|(?<=sand)|(?<=lion))(?: and)?[ -]{_BELOW_100}{_END})*)"
    rf"(?: point(?P<places>(?: (?:{_DIGIT})\b)+))?"
)
_DIGITS = pattern(
    r"(?P<grouped>[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+|(?: 000)+)(?!\d)(?:\.\d+)?)"
    r"|\d+,\d\d?(?!\d)|\d*\.\d+(?:e[-+]?\d\d?)?|\d+(?:e[-+]?\d\d?)?"
)
_AND_A_HALF = pattern(r"[ -]and[ -](?:a|one)[ -]half\b| 1/2\b")
_SCALE = pattern(rf"[ -]?({'|'.join(_POWERS)}|dozen)s?\b(?!/)")
_HALF, _TENTH, _DOZEN = Decimal("0.5"), Decimal("0.1"), Decimal(12)


@dataclass(slots=True)
class Numeral:
    value: Decimal
    step: Decimal  # the worth of its last written place
    end: int


def read_numeral(text: str, at: int) -> Numeral | None:
    """The number that starts at this offset of plain, lower-case text."""
    numeral = _in_digits(text, at) or _in_words(text, at)
    if numeral is None:
        return None
    if half := _AND_A_HALF.match(text, numeral.end):
        numeral = Numeral(EXACT.add(numeral.value, _HALF), _TENTH, half.end())
    if scale := _SCALE.match(text, numeral.end):
        factor = _DOZEN if scale[1] == "dozen" else Decimal(10 ** _POWERS[scale[1]])
        value = EXACT.multiply(numeral.value, factor)
        # "$1m" is not a fair rounding of $1.4m, so shorthand is held to a twentieth either way.
        return Numeral(value, min(EXACT.multiply(numeral.step, factor), value.scaleb(-1)), scale.end())
    return numeral


def _in_digits(text: str, at: int) -> Numeral | None:
    if not (found := _DIGITS.match(text, at)):
        return None
    written = found[0].replace(",", "").replace(" ", "") if found["grouped"] else found[0].replace(",", ".")
    value = Decimal(written)
    places = len(written.partition("e")[0].partition(".")[2])
    return Numeral(value, _last_place(places), found.end())


@lru_cache(maxsize=16)
def _last_place(places: int) -> Decimal:
    return Decimal(f"1e-{places}")


def _in_words(text: str, at: int) -> Numeral | None:
    if not (found := _WORDS.match(text, at)):
        return Numeral(ONE, ONE, at) if text.startswith(("dozen", "lakh", "crore"), at) else None
    from text_to_num import text2num

    spaced = re.sub(rf"(?<=ty)(?={_DIGIT})|-", " ", found["whole"])
    try:
        whole = text2num(spaced, "en")
    except ValueError:
        return None
    places = "".join(str(_DIGIT_WORDS.index(word)) for word in (found["places"] or "").split())
    return Numeral(Decimal(f"{whole}.{places}"), _last_place(len(places)), found.end())
