import csv
import io
import json
import shutil
import subprocess
import sys
from decimal import Decimal, localcontext

import pytest

import tieout
from tests.checking.doubtful import Doubter, settlement
from tests.grain.cases import EXAMPLES, REFERENCE
from tieout.checking import batch
from tieout.cli.app import build_app
from tieout.cli.commands import review

TABLES = ("--reader", "tables")
REFERENCE_FILE = EXAMPLES / "GSF-0001.txt"


def rows(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_the_terminal_shows_the_verdict_the_money_the_lines_and_why(cli):
    done = cli("check", EXAMPLES, *TABLES)
    assert done.returncode == 0
    shown = " ".join(done.stdout.split())
    assert "corn-drying-rate STATEMENT-UNDERPAYS $226.77 at stake" in shown
    assert "works drying at $0.027 where the terms say $0.022" in shown
    assert "statement.csv:2 004104,C-4471,878.36,4.56,141.24,3864.08" in shown


def test_one_bad_case_does_not_stop_the_rest_and_order_is_kept(cli, tmp_path):
    (tmp_path / "bad.txt").write_text(REFERENCE.replace("49329", "lots").replace("GSF-0001", "GSF-BAD"))
    (tmp_path / "noise.txt").write_bytes(bytes(range(256)))
    (tmp_path / "empty").mkdir()
    done = cli(
        "check", "bad.txt", "missing.txt", REFERENCE_FILE, "noise.txt", "empty", "--format", "json", *TABLES
    )
    assert done.returncode == 2
    assert [(row["case"], row["status"]) for row in rows(done)] == [
        ("GSF-BAD", "error"),
        ("missing", "error"),
        ("GSF-0001", "checked"),
        ("noise", "error"),
        ("empty", "error"),
    ]
    assert "net_settlement" not in rows(done)[0]
    assert "bad.txt:40: error: net weight: 'lots' is not a number" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("case", "fail_on", "status"),
    [("GSF-0001.txt", "departure", 1), ("GSF-0001.txt", "review", 0), ("soybeans", "departure", 0)],
)
def test_fail_on(cli, case, fail_on, status):
    assert (
        cli("check", EXAMPLES / case, "--fail-on", fail_on, "--format", "json", *TABLES).returncode == status
    )


def test_users_text_stays_text_in_csv_and_in_the_terminal(cli, tmp_path):
    (tmp_path / "a.txt").write_text(REFERENCE.replace("GSF-0001", "=1+1[/bold]\x1b[2J"))
    done = cli("check", "a.txt", "--format", "csv", "--output", "out.csv", *TABLES)
    (row,) = csv.DictReader(io.StringIO((tmp_path / "out.csv").read_text(encoding="utf-8")))
    assert (done.stdout, row["case"], row["variance"]) == ("", "'=1+1[/bold]\ufffd[2J", "-180.80")
    assert "=1+1[/bold]\ufffd[2J" in cli("check", "a.txt", *TABLES).stdout


def test_explain_goes_down_to_file_and_line_with_rule_ids(cli):
    shown = cli("explain", REFERENCE_FILE, "t-98774.wet quantity", *TABLES).stdout
    assert "T-98774.wet_quantity = 823.683 bu  G-1  ROUND(49421 / 60, 3)" in shown
    assert "T-98774.net_weight = 49,421 lb  GSF-0001.txt:38" in shown
    unknown = cli("explain", REFERENCE_FILE, "varience", *TABLES)
    assert (unknown.returncode, "did you mean 'variance'?" in unknown.stderr) == (2, True)


def test_the_starter_checks_as_it_stands_and_is_never_overwritten(cli, tmp_path):
    assert cli("new", "grain", "farm").returncode == 0
    (result,) = tieout.check(tmp_path / "farm", reader="tables")
    assert (result.status, result.problems) == ("checked", [])
    again = cli("new", "grain", "farm")
    assert (again.returncode, "already has case.toml" in again.stderr) == (2, True)


def test_the_starter_s_commented_blocks_work_when_switched_on(tmp_path):
    from tieout.procedures.grain.procedure import PROCEDURE

    for name, text in PROCEDURE.starter().items():
        head, mark, rest = text.partition("to use one.\n")
        extras = "".join(line[2:] + "\n" for line in rest.splitlines())
        (tmp_path / name).write_text((head + mark + extras).replace("Moisture", "H2O"))
    (result,) = tieout.check(tmp_path, reader="tables")
    assert result.figure("1001.storage").value == Decimal("9.57")


@pytest.mark.parametrize(
    ("answers", "net"), [("x\n2\nby phone\n", "29387.25"), ("1\n\n", "28887.25"), ("s\n", None), ("", None)]
)
def test_review_saves_rulings_that_later_runs_apply(tmp_path, monkeypatch, answers, net):
    from typer.testing import CliRunner

    monkeypatch.setattr(batch, "make_reader", lambda name: Doubter())
    path = tmp_path / "a.txt"
    path.write_text(settlement("maybe 500.00"))
    done = CliRunner().invoke(
        build_app("review"), ["review", str(path), "--author", "Preparer"], input=answers
    )
    assert (done.exit_code, "$500.00 at stake" in done.output) == (0, True)
    (result,) = tieout.check(tmp_path)
    assert (result.status, result.to_json()["net_settlement"]) == (
        "checked" if net else "needs-review",
        net or "28887.25",
    )
    assert path.read_text() == settlement("maybe 500.00")


def test_review_again_changes_a_ruling(tmp_path, monkeypatch):
    from typer.testing import CliRunner

    for module in (batch, review):
        monkeypatch.setattr(module, "make_reader", lambda name: Doubter())
    (tmp_path / "a.txt").write_text(settlement("maybe 500.00"))
    nets = []
    for flags, answers in [([], "2\n\n"), ([], "1\n\n"), (["--again"], "1\n\n")]:
        CliRunner().invoke(build_app("review"), ["review", str(tmp_path), *flags], input=answers)
        nets.append(tieout.check(tmp_path)[0].to_json()["net_settlement"])
    assert nets == ["29387.25", "29387.25", "28887.25"]


def test_the_api_gives_typed_results_whatever_the_caller_s_decimal_context():
    with localcontext(prec=3):
        (result,) = tieout.check(REFERENCE_FILE, reader="tables")
        assert isinstance(result, tieout.Result)
        assert (result.figure("net_settlement").value, result.at_stake) == (
            Decimal("28887.25"),
            Decimal("180.80"),
        )
        assert result.to_json()["findings"][0]["amount"] == "-180.80"
    with pytest.raises(ValueError, match="unknown reader"):
        tieout.check(REFERENCE_FILE, reader="psychic")


def test_a_folder_cannot_link_outside_itself(tmp_path):
    shutil.copytree(EXAMPLES / "soybeans", tmp_path / "case")
    (tmp_path / "case" / "notes.txt").symlink_to(REFERENCE_FILE)
    assert "outside the case folder" in tieout.check(tmp_path / "case")[0].problems[0].message


@pytest.mark.parametrize("arguments", [["--help"], ["check", str(EXAMPLES), *TABLES]])
def test_heavy_libraries_load_only_when_needed(arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "tieout", *arguments], capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    heavy = {
        "numpy",
        "onnxruntime",
        "fastapi",
        "sqlalchemy",
        "openai",
        "xlsxwriter",
        "python_calamine",
        "typst",
    }
    assert (done.returncode, "typer" in loaded, loaded & heavy) == (0, True, set())
