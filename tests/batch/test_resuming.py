import json
from decimal import Decimal

import pytest

from tests.batch.running import EXAMPLES, JSON, REFERENCE, check, season
from tests.checking.doubtful import Doubter, credit, settlement
from tieout.checking import batch
from tieout.checking.rulings import rule
from tieout.intake.bundles import read_bundle
from tieout.reports.rendering import as_json
from tieout.workspace.prepared import fingerprint
from tieout.workspace.store import Workspace


@pytest.fixture
def checked(monkeypatch):
    """The names of the bundles that are really checked."""
    names, check_bundle = [], batch.check_bundle
    monkeypatch.setattr(
        batch, "check_bundle", lambda bundle, *rest: names.append(bundle.name) or check_bundle(bundle, *rest)
    )
    return names


def test_a_rerun_does_only_what_is_left_and_writes_the_same(tmp_path, checked):
    folder, place = season(tmp_path / "season", 3), ("--workspace", tmp_path / "board")
    paths = (folder, EXAMPLES / "aid" / "award-year")
    check(*paths, *JSON, *place)
    season(folder, 5)
    (folder / "0001.txt").write_text(REFERENCE.replace("GSF-0001", "S-1").replace("29068.05", "29000.00"))
    checked.clear()
    again = check(*paths, *JSON, *place, "--summary", tmp_path / "again")
    assert checked == ["0001", "0003", "0004"]
    assert again.stderr.splitlines()[-1].endswith(": 3 checked and stored, 3 already there")
    fresh = check(*paths, *JSON, "--summary", tmp_path / "fresh")
    assert (again.stdout, again.stderr.splitlines()[:-1]) == (fresh.stdout, fresh.stderr.splitlines())
    assert (tmp_path / "again").read_text() == (tmp_path / "fresh").read_text() != ""


def test_stored_results_still_set_the_exit_status_and_show_in_the_table(tmp_path, checked):
    arguments = (season(tmp_path / "season", 2), "--workspace", tmp_path / "board", "--reader", "tables")
    check(*arguments, "--jobs", 2)
    again = check(*arguments, "--fail-on", "departure")
    assert (again.exit_code, checked) == (1, [])
    assert "S-1  TERMS-DISPUTE  $180.80 at stake  (grain, reader: tables, stored)" in again.stdout
    assert "2 cases: 2 TERMS-DISPUTE" in again.stdout


def test_failures_and_another_reader_s_work_are_tried_again(tmp_path, checked):
    folder, place = season(tmp_path / "season", 1), ("--workspace", tmp_path / "board")
    (folder / "bad.txt").write_text("not a case")
    for reader in ("tables", "tables", "keywords"):
        assert check(folder, "missing", "--reader", reader, *place).exit_code == 2
    assert checked == ["0000", "bad", "bad", "0000", "bad"]


def test_what_was_written_before_a_stop_is_not_done_again(tmp_path, monkeypatch, checked):
    from tieout.cli.commands.check import resuming

    monkeypatch.setattr(resuming, "_MOST_WAITING", 1)
    folder, place = season(tmp_path / "season", 4), str(tmp_path / "board")
    results = resuming.run_into(place, batch.Batch([folder], "tables"), as_json, None, jobs=1, scheduler=None)
    next(results), next(results)
    results.close()
    assert len(check(folder, *JSON, "--workspace", place).stdout.splitlines()) == 4
    assert checked == ["0000", "0001", "0002", "0003"]


def test_a_ruling_made_on_the_board_holds_even_after_the_file_changes(tmp_path, monkeypatch):
    class Named(Doubter):
        name = "tables"

    monkeypatch.setattr(batch, "make_reader", lambda name: Named())
    path, place = tmp_path / "a.txt", tmp_path / "board"
    path.write_text(settlement("maybe 500.00"))

    def answer():
        row = json.loads(check(path, *JSON, "--workspace", place).stdout)
        return row["status"], Decimal(row["net_settlement"])

    assert answer() == ("needs-review", Decimal("28887.25"))
    with Workspace.open(place, "tables", batch.make_reader) as workspace:
        performed = workspace.perform(workspace.done(fingerprint(read_bundle(path)), "tables").bundle_id)
        [result] = performed.checked.results
        ruling = rule(
            result.case, result.outcome.case.notes, result.questions[0].about, credit("500.00"), "A", ""
        )
        workspace.record(performed, ruling)
    assert answer() == ("checked", Decimal("29387.25"))
    path.write_text(f"Reissued.\n{settlement('maybe 500.00')}")
    assert answer() == ("checked", Decimal("29387.25"))
