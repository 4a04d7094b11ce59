import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError

from tests.aid.cases import Chosen
from tests.workspace.cases import ALLOWANCE, CREDIT, GRANTED, answer, doubtful, example, net, readers
from tieout.checking.pipeline import check_bundle
from tieout.checking.rulings import dump_rulings
from tieout.core.problems import InputError
from tieout.procedures.aid import effects
from tieout.workspace.answers import Answer, Docket
from tieout.workspace.errors import RefusedError
from tieout.workspace.history import history
from tieout.workspace.prepared import fingerprint
from tieout.workspace.saving import stored_rulings
from tieout.workspace.signing import Signer, sign_off, sign_off_clean
from tieout.workspace.store import Workspace
from tieout.workspace.tables import rulings
from tieout.workspace.worklist import listed

BEFORE, AFTER = "26161.29", "26281.29"


@pytest.fixture
def case_id(workspace):
    return workspace.add(doubtful(), "ann").case_ids[0]


def sign(workspace, case_id, signer=None):
    sign_off(workspace.engine, case_id, workspace.case(case_id).seal, signer or Signer("bo"))


def standing(workspace, case_id):
    case = listed(workspace.engine, case_id)
    return "signed" if case.signed else "lapsed" if case.lapsed else "unsigned"


def test_a_ruling_moves_the_stored_figures_and_is_the_record_that_check_reads(workspace, case_id):
    assert (listed(workspace.engine, case_id).state, net(workspace, case_id)) == ("question", BEFORE)
    ruling = answer(workspace, case_id, GRANTED, reason="Phoned the desk")
    assert (listed(workspace.engine, case_id).state, net(workspace, case_id)) == ("departs", AFTER)
    beside = doubtful().with_files({"rulings.jsonl": dump_rulings([ruling])})
    row = check_bundle(beside, readers("unsure")).results[0].to_json()
    assert [json.loads(each) for each in workspace.done(fingerprint(doubtful()), "unsure").rows] == [row]


def test_a_later_ruling_supersedes_and_erases_nothing(workspace, case_id):
    for option, expected in ((GRANTED, AFTER), ("none", BEFORE), (GRANTED, AFTER)):
        answer(workspace, case_id, option)
        assert net(workspace, case_id) == expected
    events = history(workspace.engine, workspace.case(case_id))
    assert [event.overtaken for event in events] == ["", "Superseded", "Superseded", ""]


def test_a_value_can_be_entered_when_no_option_is_right(workspace, case_id):
    case = workspace.case(case_id)
    docket, question = Docket(workspace, case), case.result.questions[0]
    blank = next(each for each in docket.blanks(question.about) if each.subject == "FREIGHT-CREDIT")
    with pytest.raises(InputError, match="nothing was recorded"):
        docket.rule(Answer(question.id, blank=blank.id, amount="lots", day="2026-10-01"), "ann")
    ruling = docket.rule(Answer(question.id, blank=blank.id, amount="$1,000.00", day="2026-10-01"), "ann")
    assert (ruling.entered, net(workspace, case_id)) == (True, "27161.29")


def test_a_note_that_the_reader_passed_over_can_be_ruled_on(workspace):
    case_id = workspace.add(example("aid/reversed-grant.txt"), "ann", reader="tables").case_ids[0]
    docket = Docket(workspace, workspace.case(case_id))
    question = next(each for each, _ in docket.questions() if "pulled" in each.about.notes[0].text)
    docket.rule(Answer(question.id, blank="aid-reversed:L-03"), "ann")
    assert workspace.case(case_id).result.to_json()["aid_in_calculation"] == "4150.00"


def test_a_ruling_on_one_student_gives_the_roster_that_a_full_check_would(workspace):
    notes = b"student,term,date,note\n1003,2026FA,2026-12-01,The Pell grant was pulled back.\n"
    added = workspace.add(example("aid/award-year").with_files({"notes.csv": notes}), "ann", reader="tables")
    case = next(each for each in map(workspace.case, added.case_ids) if each.result.case == "1003-2026FA")
    docket = Docket(workspace, case)
    question = docket.questions()[0][0]
    blank = next(each for each in docket.blanks(question.about) if each.effect == "aid-reversed")
    docket.rule(Answer(question.id, blank=blank.id), "ann")
    quick, full = (
        each.perform(added.bundle_id).prepared for each in (workspace, Workspace(workspace.engine))
    )
    assert (quick.cases, quick.summary) == (full.cases, full.summary)
    assert quick.summary != case.performed.prepared.summary


def test_rulings_beside_a_case_are_imported_once_and_an_old_one_never_wins(workspace, case_id):
    made = answer(workspace, case_id, GRANTED)
    old = replace(made, candidate=None, author="cy", time=datetime(2020, 1, 1, tzinfo=UTC))
    for _ in range(2):
        workspace.add(doubtful().with_files({"rulings.jsonl": dump_rulings([old])}), "ann")
    assert [ruling.author for ruling in workspace.case(case_id).rulings] == ["cy", "ann"]
    assert history(workspace.engine, workspace.case(case_id))[-1].action.endswith("(imported by ann)")
    assert net(workspace, case_id) == AFTER


def test_rulings_made_under_a_former_name_are_shown_sealed_and_held_against_their_author(workspace, case_id):
    rulings = {"rulings.jsonl": dump_rulings([answer(workspace, case_id, GRANTED)])}
    renamed = replace(doubtful(), name="harvest", source="harvest").with_files(rulings)
    case = workspace.case(workspace.add(renamed, "cy").case_ids[0])
    assert (net(workspace, case.id), [each.author for each in case.rulings]) == (AFTER, ["ann"])
    assert [ruler for _, ruler in Docket(workspace, case).questions()] == ["ann"]
    with pytest.raises(RefusedError, match="someone else"):
        sign(workspace, case.id, Signer("ann", independent=True))
    sign(workspace, case.id)
    again = {"rulings.jsonl": dump_rulings([answer(workspace, case_id, GRANTED, reason="Phoned")])}
    workspace.add(renamed.with_files(again), "cy")
    assert standing(workspace, case.id) == "lapsed"


@pytest.mark.parametrize(("choice", "aid"), [(0, "2000"), (1, "3000")])
def test_notes_of_one_day_that_disagree_can_be_ruled_on(workspace, choice, aid):
    def amount(dollars):
        return lambda case: effects.aid_amount(case.aid[0], Decimal(dollars))

    desk = Workspace(workspace.engine, "chosen", lambda _: Chosen(amount(3000), amount(2000)))
    notes = {"notes.txt": b"- [2026-03-06] One.\n- [2026-03-06] Two.\n"}
    case = desk.case(desk.add(example("aid/break-slip").with_files(notes), "ann").case_ids[0])
    (question,) = case.result.questions
    Docket(desk, case).rule(Answer(question.id, question.options[choice].option.id), "ann")
    result = desk.case(case.id).result
    assert (result.questions, result.readings[-1].candidate.amount) == ([], Decimal(aid))
    assert result.outcome.headline.value == question.options[choice].amount


def test_a_stored_ruling_with_a_key_from_a_later_release_is_still_one_ruling(workspace, case_id):
    ruling = answer(workspace, case_id, GRANTED)
    bundle_id = workspace.add(doubtful(), "ann").bundle_id
    record = json.dumps({**ruling.to_json(), "later": True})
    with workspace.engine.begin() as connection:
        connection.execute(rulings.insert(), {"bundle_id": bundle_id, "record": record, "recorded_by": "ann"})
        assert stored_rulings(connection, bundle_id) == (json.dumps(ruling.to_json()),)


def test_an_unreadable_rulings_file_is_an_error_and_not_dropped(workspace):
    added = workspace.add(doubtful().with_files({"rulings.jsonl": b"{"}), "ann")
    assert "this ruling cannot be read" in listed(workspace.engine, added.case_ids[0]).remark


def test_people_ruling_at_once_lose_nothing(workspace):
    case_id = workspace.add(doubtful(CREDIT, ALLOWANCE), "ann").case_ids[0]
    desks = [Workspace(workspace.engine, "unsure", readers) for _ in range(6)]
    dockets = [Docket(desk, desk.case(case_id)) for desk in desks]  # all look before any rules

    def grant(number):
        question = dockets[number].opened.result.questions[number % 2]
        dockets[number].rule(Answer(question.id, question.options[1].option.id), f"reviewer {number}")

    with ThreadPoolExecutor(len(desks)) as pool:
        list(pool.map(grant, range(len(desks))))
    assert net(workspace, case_id) == "26401.29"
    assert len(workspace.case(case_id).rulings) == len(desks)


def test_a_ruling_on_files_that_were_replaced_meanwhile_is_refused(workspace, case_id):
    case = workspace.case(case_id)
    workspace.add(doubtful("Never mind."), "bo")
    with pytest.raises(RefusedError, match="just changed"):
        Docket(workspace, case).rule(Answer(case.result.questions[0].id, GRANTED), "ann")
    assert workspace.bundle(case_id).files["notes.txt"] == b"Never mind.\n"


@pytest.mark.parametrize("table", ["rulings", "signoffs", "versions"])
def test_the_database_refuses_to_change_or_erase_history(workspace, case_id, table):
    answer(workspace, case_id, GRANTED)
    sign(workspace, case_id)
    sqlite = workspace.engine.dialect.name == "sqlite"
    wholesale = f"INSERT OR REPLACE INTO {table} SELECT * FROM {table}" if sqlite else f"TRUNCATE {table}"
    for statement in (f"UPDATE {table} SET id = 9", f"DELETE FROM {table}", wholesale):
        with (
            pytest.raises(DBAPIError, match="never changed or erased"),
            workspace.engine.begin() as connection,
        ):
            connection.execute(text(statement))


def test_a_sign_off_lapses_when_rulings_or_files_change(workspace, case_id):
    answer(workspace, case_id, GRANTED)
    sign(workspace, case_id)
    workspace.add(doubtful(), "ann")
    assert standing(workspace, case_id) == "signed"
    answer(workspace, case_id, "none")
    assert standing(workspace, case_id) == "lapsed"
    sign(workspace, case_id)
    assert standing(workspace, case_id) == "signed"
    workspace.add(doubtful(CREDIT, "Thanks for your business."), "ann")
    assert standing(workspace, case_id) == "lapsed"


def test_a_sign_off_is_refused_unless_it_is_of_what_stands(workspace, case_id):
    seen = workspace.case(case_id).seal
    with pytest.raises(RefusedError, match="open questions"):
        sign(workspace, case_id)
    answer(workspace, case_id, GRANTED)
    with pytest.raises(RefusedError, match="changed since"):
        sign_off(workspace.engine, case_id, seen, Signer("bo"))
    with pytest.raises(RefusedError, match="someone else"):
        sign(workspace, case_id, Signer("ann", independent=True))
    assert standing(workspace, case_id) == "unsigned"


def test_only_clean_cases_sign_off_in_bulk(workspace):
    paths = ("grain/soybeans", "grain/GSF-0005.txt", "aid/reversed-grant.txt")
    ids = [workspace.add(example(path), "ann").case_ids[0] for path in paths]
    seals = {each: listed(workspace.engine, each).seal for each in ids} | {ids[2]: "seen before it changed"}
    assert sign_off_clean(workspace.engine, seals, Signer("bo")) == 1
    assert [standing(workspace, each) for each in ids] == ["signed", "unsigned", "unsigned"]
