"""A value that a person enters when none of a question's options is right."""

from dataclasses import replace
from decimal import localcontext
from typing import Any

from tieout.checking.results import Result
from tieout.core.exact import EXACT
from tieout.core.problems import InputError
from tieout.core.procedure import Case, Procedure
from tieout.core.readings import Candidate, Interpretation, Reading
from tieout.intake.values import parse_date, parse_number


def fill_in(blank: Candidate, amount_text: str, day_text: str) -> Candidate:
    """A blank with the person's amount and date, where it has places for them. Raises ValueError."""
    amount = None if blank.amount is None else parse_number(amount_text)
    if blank.unsigned and amount is not None and amount < 0:
        raise ValueError(f"the amount cannot be negative, and is {amount}")
    day = None if blank.day is None else parse_date(day_text)
    given = ", ".join(str(value) for value in (amount, day) if value is not None)
    return replace(blank, amount=amount, day=day, label=f"{blank.label}: {given}" if given else blank.label)


def try_out(
    entry: Candidate, about: Interpretation, procedure: Procedure[Any], case: Case, result: Result
) -> None:
    """Raises ValueError if the case cannot be calculated with the entry, as with a date in the wrong year."""
    others = [each for each in result.readings if set(each.notes).isdisjoint(about.notes)]
    try:
        with localcontext(EXACT):
            procedure.calculate(case, [*others, Reading(entry, about.notes, about.author, ruled=True)])
    except InputError as failure:
        raise ValueError(failure.problems[0].message) from None
