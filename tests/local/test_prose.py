from datetime import date
from decimal import Decimal

import pytest

from tieout.intake.prose_amounts import find_amounts
from tieout.intake.prose_dates import find_dates

NEAR = date(2026, 5, 20)


@pytest.mark.parametrize(
    "spelling",
    [
        "2026-05-07",
        "2026/5/7",
        "2026-May-07",
        "05/07/2026",
        "5/7/26",
        "5-7-2026",
        "5/7",
        "07.05.2026",
        "7 May 2026",
        "07-May-26",
        "7MAY2026",
        "7 May",
        "the 7th of May",
        "May 7",
        "may 7th",
        "May 07, 2026",
        "MAY 7 2026",
        "May 7, '26",
        "May the 7th",
        "Thursday, May 7",
        "Thu 5/7",
        "5-7",
        "7 May 26",
        "May seventh",
        "the seventh of May",
        "May 7 of 2026",
    ],
)
def test_every_spelling_of_a_date_is_found_whole(spelling):
    text = f"agreed, effective {spelling}. Thanks"
    assert [(text[each.start : each.end], each.day) for each in find_dates(text, NEAR)] == [
        (spelling, date(2026, 5, 7))
    ]


@pytest.mark.parametrize(
    "text",
    [
        "ticket 12 may have gone to the bin",
        "ticket 1042 and contract HC-2026",
        "1/2 of the load",
        "2 1/2 cents a bushel",
        "moisture 15.5, call 555-12-3456",
        "February 30",
        "in March 2026",
        "$5.10 in May",
        "scored 9/10 on the quiz",
        "enrolled 3/4-time",
        "on 3-4 loads",
    ],
)
def test_other_figures_are_not_dates(text):
    assert find_dates(text, NEAR) == []


def test_a_missing_year_is_the_nearest_one():
    assert [each.day for each in find_dates("Dec. 28 or Jan 3", date(2027, 1, 10))] == [
        date(2026, 12, 28),
        date(2027, 1, 3),
    ]


def test_day_first_is_used_only_when_month_first_is_out_of_reach():
    assert [(each.day, each.guessed) for each in find_dates("25/5, 12/05/2026, 5/6", NEAR)] == [
        (date(2026, 5, 25), False),
        (date(2026, 5, 12), True),
        (date(2026, 5, 6), False),
    ]


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("on the 20th of last month", ["2026-05-20"]),
        ("the 1st of next month", ["2026-07-01"]),
        ("the day before yesterday", ["2026-05-31"]),
        ("May 1 next year", ["2027-05-01"]),
        ("May 2, 4 and 6", ["2026-05-02", "2026-05-04", "2026-05-06"]),
        ("May 5-9", ["2026-05-05", "2026-05-09"]),
        ("May 5 and 6 loads", ["2026-05-05"]),
        ("May 5, 26", ["2026-05-05"]),
        ("two weeks from today", []),
        ("on the 2nd truck", []),
    ],
)
def test_the_words_around_a_date_can_change_it(text, days):
    assert [str(each.day) for each in find_dates(text, NEAR, date(2026, 6, 2))] == days


def test_relative_days_need_the_day_that_the_note_was_written():
    text = "signed yesterday, effective the 29th"
    assert find_dates(text, NEAR) == []
    assert [each.day for each in find_dates(text, NEAR, date(2026, 6, 2))] == [
        date(2026, 6, 1),
        date(2026, 5, 29),
    ]


@pytest.mark.parametrize(
    "spelling",
    [
        "$1,250.00",
        "$1250",
        "$ 1,250",
        "US$1,250",
        "USD 1250.00",
        "1,250.00 USD",
        "1250 dollars",
        "1250$",
        "$1.25k",
        "$1 250.00",
        "1.25 thousand dollars",
        "1,250.00",
        "1250.00",
        "1,250",
        "1250",
        "one thousand two hundred and fifty dollars",
        "twelve hundred fifty bucks",
    ],
)
def test_every_spelling_of_a_sum_is_found_whole(spelling):
    text = f"a credit of {spelling}, agreed"
    assert [(text[each.start : each.end], str(each.value), each.per) for each in find_amounts(text)] == [
        (spelling, "1250.00", None)
    ]


@pytest.mark.parametrize(
    ("text", "value", "per"),
    [
        ("3 cents a bushel", "0.03", "bushel"),
        ("3¢/bu", "0.03", "bushel"),
        ("3c per wet bu.", "0.03", "bushel"),
        ("2 1/2 cents per bushel", "0.025", "bushel"),
        ("$.035/bu", "0.035", "bushel"),
        ("0.0425 per bushel", "0.0425", "bushel"),
        ("two and a half cents a bushel", "0.025", "bushel"),
        ("a nickel a bushel", "0.05", "bushel"),
        ("3 and 1/2 cents a bushel", "0.035", "bushel"),
        ("3 and a half cents a bushel", "0.035", "bushel"),
        ("2 5/8 cents a bushel", "0.02625", "bushel"),
        ("three quarters of a cent per bushel", "0.0075", "bushel"),
        ("a 5 cent freight credit per bushel", "0.05", "bushel"),
        ("a per-bushel allowance of $0.05", "0.05", "bushel"),
        ("$4/MT", "4", "tonne"),
        ("$25 per truck", "25", "truck"),
        ("$25 apiece", "25", "each"),
        ("$180 freight credit per Dave", "180", None),
        ("$180 flat, not per bushel", "180", None),
        ("4 cents a bushel monthly", "0.04", "bushel-month"),
        ("$15 a load", "15", "load"),
        ("150 dollars and 5 cents", "150.05", None),
        ("4 cents a bushel per month", "0.04", "bushel-month"),
    ],
)
def test_rates_keep_their_units(text, value, per):
    assert [(each.value, each.per) for each in find_amounts(text)] == [(Decimal(value), per)]


@pytest.mark.parametrize(
    "text",
    [
        "15.50% moisture",
        "52,340 lb",
        "2,400 ac",
        "1,250 gal",
        "812.50 bu",
        "bin 12, ext. 4410",
        "five six dollars",
        "v1.25.3",
    ],
)
def test_other_figures_are_not_money(text):
    assert find_amounts(text) == []


@pytest.mark.parametrize(
    "text", ["reversed 1,849.00 students account updated", "1,849 head office approved it"]
)
def test_a_word_that_could_be_counted_does_not_hide_a_sum(text):
    assert [each.value for each in find_amounts(text)] == [1849]
