from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

import tieout
from tests.local.cases import aid_case, grain_case
from tieout.checking.pipeline import load_cases
from tieout.core.guide import Sense, Sum
from tieout.intake.bundles import read_bundle
from tieout.reading.local.masking import Passage, views
from tieout.reading.local.topics import topics_of


def masked(procedure, case):
    guide = procedure.guide(case)
    passages = [Passage(note.text, tuple(guide.mentions(note))) for note in case.notes]
    return [" || ".join(view.texts) for view in views(passages, topics_of(procedure.name))]


def placed(procedure, case, *sense, **parts):
    return [each and each.id for each in procedure.guide(case).place(Sense(*sense, **parts), case.notes)]


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        (
            "Use Sched. B, not SCHEDULE-A, on hc 2759.",
            "use the other schedule, not the named schedule, on this contract.",
        ),
        (
            "Settle on B. A man will call about bin B.",
            "settle on the other schedule. a man will call about bin b.",
        ),
        ("Tkt #85002 and T-11111 went on HC-9001", "ticket x and another ticket went on another contract"),
        ("$120 from May 9, not 4/1 or 2026-06-01", "$x from date 2, not date 1 or a future day"),
        ("Called to schedule a truck", "called to schedule a truck"),
        ("back to schedule a for this one", "back to the named schedule for this one"),
        ("Load 2 of 3 was 15.50% wet [SEP]", "load 2 of 3 was 15.50% wet [sep]"),
    ],
)
def test_grain_mentions_become_their_roles(note, expected):
    assert masked(*grain_case(note)) == [expected]


def test_each_ticket_and_each_sum_comes_into_focus_once():
    assert masked(*grain_case("T-85002 and T-17501: $5 or $6")) == [
        "ticket x and another ticket: $x or $y",
        "another ticket and ticket x: $y or $x",
    ]


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("The Meridian grant (L-01) of 3,170.33 is now $900", "fund x (fund x) of $full is now $2"),
        ("lab fee credited; Pell untouched", "charge x credited; another fund untouched"),
        (
            "Away 6/23 to June 29, left Aug 3, seen 8/10",
            "away leave start to leave end, left record date, seen date 1",
        ),
        ("The un-subsidized loan is gone", "another fund is gone"),
        ("Hardship appeal: open access on campus", "hardship appeal: open access on campus"),
    ],
)
def test_aid_mentions_become_their_roles(note, expected):
    assert masked(*aid_case(note)) == [expected]


def test_words_that_fit_two_funds_mean_either():
    procedure, case = aid_case("The grant was reversed.")
    (mention,) = procedure.guide(case).mentions(case.notes[0])
    assert placed(procedure, case, "aid:reversed", mention.referent) == [
        "aid-reversed:L-01",
        "aid-reversed:L-02",
    ]


def test_code_does_the_arithmetic_of_by_and_to():
    procedure, case = aid_case("-")
    hundred = Sum(Decimal("100.00"))
    assert placed(procedure, case, "aid:reduced", ("L-01",), hundred) == ["aid-amount:L-01:3070.33"]
    assert placed(procedure, case, "charge:amount", ("C-02",), hundred) == ["charge-credit:C-02:414.47"]
    assert placed(procedure, case, "charge:credit", ("C-02",), Sum(Decimal(600))) == []


def test_a_second_credit_offers_the_total():
    procedure, case = aid_case("Credited $50 on tuition.", "Another $30 has been credited.")
    assert placed(procedure, case, "charge:credit", ("C-01",), Sum(Decimal("30.00"))) == [
        "charge-credit:C-01:30.00",
        "charge-credit:C-01:80.00",
    ]


def test_part_of_a_charges_name_needs_talk_of_money():
    assert masked(*aid_case("Lab report is in; housing was told")) == ["lab report is in; housing was told"]
    assert masked(*aid_case("Housing was refunded")) == ["charge x was refunded"]


def test_a_note_older_than_its_record_moves_nothing():
    assert placed(*aid_case("[2028-08-13] -"), "aid:reversed", ("L-01",)) == [None]


def test_a_schedule_named_in_words_is_resolved_against_the_contract():
    assert placed(*grain_case("-"), "schedule:posted") == ["schedule:SCHEDULE-B"]
    assert placed(*grain_case("-"), "schedule:own") == [None]


def test_a_rate_must_be_in_the_contracts_unit_and_in_effect():
    procedure, case = grain_case("-")
    cents = Decimal("0.03")
    assert placed(procedure, case, "amend:quality+", sum=Sum(cents, "bushel")) == [
        "amendment-rate:QUALITY-ALLOWANCE:0.03"
    ]
    assert placed(procedure, case, "amend:quality+", sum=Sum(cents, "load")) == []
    assert placed(procedure, case, "amend:quality+", sum=Sum(cents), day=date(2026, 5, 11)) == [None]


def test_a_note_under_one_ticket_cannot_remove_another_on_its_own():
    procedure, case = grain_case(under="T-17501 went to storage")
    assert placed(procedure, case, "ticket:out", ("ST-0102",)) == [None, "exclude:ST-0102"]


@pytest.mark.parametrize(
    ("note", "sense", "expected"),
    [
        (
            "Use B from 10/5/2026",
            Sense("schedule:other", day=date(2026, 5, 10)),
            [None, "schedule:SCHEDULE-B"],
        ),
        ("Use B from 5/10/2026", Sense("schedule:other", day=date(2026, 5, 10)), ["schedule:SCHEDULE-B"]),
        (
            "5 cents a bushel on T-17501",
            Sense("amend:freight+", sum=Sum(Decimal("0.05"), "bushel")),
            [None, "amendment-rate:FREIGHT-CREDIT:0.05"],
        ),
        (
            "5 cents for freight",
            Sense("amend:freight+", sum=Sum(Decimal("0.05"))),
            ["amendment-rate:FREIGHT-CREDIT:0.05", "amendment:FREIGHT-CREDIT:0.05"],
        ),
    ],
    ids=["day and month swapped", "as written", "a rate on one ticket", "cents with no unit"],
)
def test_what_code_had_to_guess_on_a_settlement_is_left_to_a_person(note, sense, expected):
    procedure, case = grain_case(note)
    assert [each and each.id for each in procedure.guide(case).place(sense, case.notes)] == expected


@pytest.mark.parametrize(
    ("note", "asked"),
    [
        ("The Meridian grant was reversed.", False),
        ("Reversed Meridian Access Grant Monday.", False),
        ("The Northstar Access Grant was reversed.", True),
        ("The Meridian Merit Scholarship was reversed.", True),
        ("The tuition deposit was refunded.", True),
    ],
)
def test_part_of_a_longer_name_is_left_to_a_person(note, asked):
    procedure, case = aid_case(note)
    (mention,) = procedure.guide(case).mentions(case.notes[0])
    label = "aid:reversed" if mention.kind == "fund" else "charge:removed"
    assert (None in placed(procedure, case, label, mention.referent)) is asked


def test_a_day_after_the_note_was_written_is_left_to_a_person():
    procedure, case = aid_case("[2028-08-20] -")
    assert None not in placed(procedure, case, "date:notice", day=date(2028, 8, 20))
    assert None in placed(procedure, case, "date:notice", day=date(2028, 8, 21))


def test_a_second_reduction_offers_the_total():
    procedure, case = aid_case("L-01 was reduced by $100.", "And by a further $70.33.")
    assert "aid-amount:L-01:3000.00" in placed(procedure, case, "aid:reduced", ("L-01",), Sum(Decimal(100)))


def test_another_credit_of_the_same_sum_offers_both():
    procedure, case = grain_case("Agreed $180 for freight.", "Agreed another $180 for the Elm farm.")
    assert placed(procedure, case, "amend:freight+", sum=Sum(Decimal("180.00"))) == [
        "amendment:FREIGHT-CREDIT:180.00",
        "amendment:FREIGHT-CREDIT:360.00",
    ]


def starter(example, note):
    bundle = read_bundle(Path(tieout.__file__).parent / example)
    procedure, (case,) = load_cases(bundle.with_files({"notes.txt": note.encode()}))
    return procedure, case


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Ticket T-4110", ("004110",)),
        ("Tickets 4106-4114", ("004106", "004110", "004114")),
        ("4106 thru 4110", ("004106", "004110")),
    ],
)
def test_a_ticket_is_found_with_a_prefix_or_within_a_run(words, expected):
    procedure, case = starter("examples/grain/corn-notes", f"{words} went to storage.")
    assert [each.referent for each in procedure.guide(case).mentions(case.notes[0])] == [expected]


def test_a_credit_that_is_confirmed_later_may_date_from_either_note():
    notes = "[2026-09-12] Tuition was credited $500.\n\n[2026-10-12] Confirmed."
    procedure, case = starter("procedures/aid/starters/student", notes)
    assert placed(procedure, case, "charge:credit", ("C-tuition",), Sum(Decimal(500))) == [
        "charge-credit:C-tuition:500",
        "charge-credit:C-tuition:500:2026-09-12",
    ]


def test_candidates_hold_only_the_figures_that_the_thread_gives():
    procedure, case = grain_case("Drying of $120 from 5/1 or from 6/1; see T-17501.")
    found = procedure.guide(case).candidates(case.notes)
    assert {"schedule:SCHEDULE-B", "exclude:ST-0102", "amendment:DRYING-CHARGE:-120.00:2026-05-01"} <= {
        each.id for each in found
    }
    assert {abs(each.amount) for each in found if each.amount} == {120}
    assert {each.day for each in found} == {None, date(2026, 5, 1)}
    assert "exclude:ST-0101" not in {each.id for each in found}


@pytest.mark.parametrize("make", [grain_case, aid_case])
def test_a_person_can_enter_any_effect_that_a_reader_can_choose(make):
    procedure, case = make("T-17501, lab fee, L-01: $50 or 3 cents a bushel on 5/1")
    guide = procedure.guide(case)
    blanks = {(each.effect, each.subject) for each in guide.blanks()}
    offered = {(each.effect, each.subject) for each in guide.candidates(case.notes)}
    assert len(offered) > 5
    assert offered <= blanks
