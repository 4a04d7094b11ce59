from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import pytest
from rich.console import Console

import tieout
from tests.checking.doubtful import Doubter, check, credit
from tests.grain.cases import CONTRACT, ROUNDING
from tieout.checking.entries import fill_in, try_out
from tieout.checking.pipeline import check_bundle, load_cases
from tieout.checking.rulings import append_ruling, dump_rulings, parse_rulings, rule
from tieout.core.problems import InputError
from tieout.core.readings import Interpretation, Option
from tieout.core.sources import Bundle
from tieout.intake.bundles import read_bundle
from tieout.procedures.grain import effects
from tieout.reading.reader import make_reader
from tieout.reports.terminal import result_view

NOTE = "maybe 500.00"

# As the first release wrote it. Every later release must apply it.
FORMAT_1 = (Path(__file__).parent / "format-1.rulings.jsonl").read_bytes()


def ruling_on(*notes, candidate=None, author="Preparer", rulings=()):
    result = check(*notes, rulings=rulings)
    return rule(
        result.case, result.outcome.case.notes, result.questions[0].about, candidate, author, "by phone"
    )


def net(result):
    return result.status, result.to_json()["net_settlement"]


def test_a_ruling_settles_its_question_under_any_reader_and_is_credited():
    ruling = ruling_on(NOTE, candidate=credit("500.00"))
    for reader in (None, make_reader("tables")):
        result = check(NOTE, rulings=[ruling], reader=reader)
        assert net(result) == ("checked", "29387.25")
        (reading,) = result.to_json()["readings"]
        assert (reading["author"], reading["ruled"], reading["notes"][0]["quote"]) == ("Preparer", True, NOTE)
    assert result.figure("amendment.1").author == "ruled by Preparer"


def test_a_value_that_a_person_enters_is_shown_as_theirs():
    result = check(NOTE, rulings=[ruling_on(NOTE, candidate=credit("250.00"))])
    assert net(result) == ("checked", "29137.25")
    assert result.readings[0].candidate.label.endswith("(entered by Preparer)")


def test_a_ruling_that_a_note_changes_nothing_is_shown_with_its_quote_and_author():
    result = check(NOTE, rulings=[ruling_on(NOTE)])
    row = result.to_json()
    (shown,) = row["dismissals"]
    assert (row["readings"], shown["author"], shown["notes"][0]["quote"]) == ([], "Preparer", NOTE)
    console = Console(record=True, width=100)
    console.print(result_view(result, detail=False))
    assert "Changes nothing (ruled by Preparer)" in console.export_text()


def test_a_later_ruling_supersedes_an_earlier_one():
    rulings = [ruling_on(NOTE, candidate=credit("500.00")), ruling_on(NOTE, author="Reviewer")]
    assert net(check(NOTE, rulings=rulings)) == ("checked", "28887.25")


def test_a_new_note_in_the_thread_reopens_the_question_and_an_unrelated_one_does_not():
    rulings = [ruling_on(NOTE, candidate=credit("500.00"))]
    assert net(check("chatter first", NOTE, "chatter again", rulings=rulings)) == ("checked", "29387.25")
    reopened = check(NOTE, "maybe not after all", rulings=rulings)
    assert "added after Preparer ruled" in reopened.questions[0].about.prompt
    rulings.append(ruling_on(NOTE, "maybe not after all", rulings=rulings))
    assert net(check(NOTE, "maybe not after all", rulings=rulings)) == ("checked", "28887.25")


def test_a_reader_that_cannot_thread_reopens_on_any_new_note():
    result = check(
        NOTE, "chatter", rulings=[ruling_on(NOTE, candidate=credit("500.00"))], reader=make_reader("tables")
    )
    assert result.status == "needs-review"


def test_a_ruling_lapses_aloud_when_its_note_changes():
    result = check("maybe 900.00", rulings=[ruling_on(NOTE, candidate=credit("500.00"))])
    assert net(result) == ("needs-review", "28887.25")
    assert any("no longer applies" in problem.message for problem in result.problems)


def test_a_ruling_on_another_case_is_not_applied():
    assert check(NOTE, rulings=[replace(ruling_on(NOTE), case="GSF-9")]).status == "needs-review"


def in_folder(name, tickets, rulings=()):
    terms = 'procedure = "grain"\ncommodity = "corn"\nsettlement_date = 2026-10-30\n' + ROUNDING + CONTRACT
    texts = {"case.toml": terms, "tickets.csv": tickets, "notes.txt": f"- {NOTE}\n"}
    files = {name: text.encode() for name, text in texts.items()} | {"rulings.jsonl": dump_rulings(rulings)}
    return check_bundle(Bundle(name, name, "case.toml", files), Doubter()).results[0]


def test_a_ruling_stays_on_its_ticket_when_rows_move_and_the_folder_is_renamed():
    tickets = "Ticket,Net Bu\n1,100\n2,200\n3,400\n"
    asked = in_folder("harvest", tickets)
    case = asked.outcome.case
    ruling = rule(case.id, case.notes, asked.questions[0].about, effects.exclude(case.tickets[1]), "Preparer")
    assert net(in_folder("harvest-2026", "Our loads\n" + tickets, [ruling])) == ("checked", "2000.00")


def test_a_ruling_leaves_another_reader_s_view_of_the_note_s_other_effect():
    note = "maybe 500.00 as a freight credit was agreed, and Schedule A was agreed"
    row = check(note, rulings=[ruling_on(note)], reader=make_reader("keywords")).to_json()
    assert (row["schedule"], row["amendments"]) == ("SCHEDULE-A", [])


class Upgraded(Doubter):
    """The same reader in a later release, now sure that an `odd` note is a credit."""

    def interpret(self, word, notes):
        return Interpretation("credit", notes, (Option(credit("500.00")),), self.name)


@pytest.mark.parametrize(
    ("ruled", "expected"),
    [
        (credit("500.00"), ("checked", "29387.25")),
        (credit("250.00"), ("needs-review", "29137.25")),
        (None, ("needs-review", "28887.25")),
    ],
    ids=["the same", "another sum", "nothing"],
)
def test_a_newer_model_neither_doubles_nor_overrides_a_ruling(ruled, expected):
    assert net(check("odd", rulings=[ruling_on("odd", candidate=ruled)], reader=Upgraded())) == expected


def test_the_answer_to_a_newer_model_s_question_holds():
    first = ruling_on("odd")
    asked = check("odd", rulings=[first], reader=Upgraded())
    second = rule(
        asked.case, asked.outcome.case.notes, asked.questions[0].about, credit("500.00"), "Preparer"
    )
    assert net(check("odd", rulings=[first, second], reader=Upgraded())) == ("checked", "29387.25")


def test_another_reader_s_reading_of_another_record_is_asked_and_not_erased():
    quality = effects.amendment("QUALITY-ALLOWANCE", Decimal("70.00"), None)

    class Other(Doubter):
        name = "other"

        def interpret(self, word, notes):
            return Interpretation("quality", notes, (Option(quality),), self.name)

    (question,) = check(NOTE, rulings=[ruling_on(NOTE)], reader=Other()).questions
    assert [each.option.candidate for each in question.options] == [None, quality]


def test_an_entry_is_refused_if_it_is_negative_aid_or_cannot_be_calculated():
    bundle = read_bundle(Path(tieout.__file__).parent / "procedures/aid/starters/student")
    bundle = bundle.with_files({"notes.txt": b"[2026-10-12] Something happened."})
    procedure, (case,) = load_cases(bundle)
    blanks = {each.effect: each for each in procedure.guide(case).blanks()}
    with pytest.raises(ValueError, match="the amount cannot be negative"):
        fill_in(blanks["aid-amount"], "-400", "")
    (result,) = check_bundle(bundle, make_reader("tables")).results
    about = Interpretation("date", tuple(case.notes), (Option(None),), "local")
    try_out(fill_in(blanks["notice"], "", "2026-10-02"), about, procedure, case, result)
    with pytest.raises(ValueError, match="2025-10-02, is outside the period"):
        try_out(fill_in(blanks["notice"], "", "2025-10-02"), about, procedure, case, result)


def test_a_format_1_ruling_applies():
    assert net(check(NOTE, rulings=parse_rulings(FORMAT_1))) == ("checked", "29387.25")


def test_a_format_1_ruling_is_written_back_as_workspaces_have_stored_it():
    assert dump_rulings(parse_rulings(FORMAT_1)) == FORMAT_1.replace(b'"choice"', b'"effects": [], "choice"')


def test_a_damaged_or_newer_ruling_is_an_error_with_its_line():
    with pytest.raises(InputError) as raised:
        parse_rulings(FORMAT_1.replace(b'"format": 1', b'"format": 2') + b"{}\n")
    assert str(raised.value).splitlines() == [
        "rulings.jsonl:1: this ruling cannot be read: "
        "it has format 2, and this tieout reads 1; upgrade tieout",
        "rulings.jsonl:2: this ruling cannot be read: it lacks 'format'",
    ]


def test_rulings_saved_at_once_are_all_kept(tmp_path):
    path, first = tmp_path / "rulings.jsonl", ruling_on(NOTE)
    path.write_bytes(dump_rulings([first]).rstrip())
    rulings = [replace(first, reason=f"é {number}") for number in range(12)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda ruling: append_ruling(path, ruling), rulings))
    saved = parse_rulings(path.read_bytes())
    assert (saved[0], set(saved[1:])) == (first, set(rulings))
