import csv
import io

import pytest

from tests.aid.cases import EXAMPLES, causes, checked, errors, folder
from tieout.procedures.aid.starter import roster_starter

SETTINGS, FILES = folder(EXAMPLES / "award-year")


def roster(settings=SETTINGS, without=(), **added):
    files = {
        name: text + added.get(name[:-4], "") for name, text in FILES.items() if name[:-4] not in without
    }
    return checked(settings, files)


def by_case(found):
    return {each.case: each for each in found.results}


def failures(found):
    return {
        each.case: [str(problem) for problem in each.problems] for each in found.results if not each.outcome
    }


def test_each_withdrawal_is_a_case_with_its_own_findings():
    assert {case[:4]: causes(each.to_json()) for case, each in by_case(roster()).items()} == {
        "1001": [],
        "1002": [("late-return", "0.00")],
        "1003": [("processing-date", "222.75"), ("late-return", "0.00")],
        "1004": [("charges-after-refund", "729.00"), ("late-return", "0.00")],
        "1005": [],
        "1006": [],
        "1007": [("gross-loans", "-19.99")],
    }


def test_the_auditors_summary():
    summary = roster().summary.row
    assert (
        summary.items()
        >= {
            "cases_tested": 7,
            "exceptions": 4,
            "error_rate": "57.1",
            "under_returned": {"cases": 2, "amount": "951.75"},
            "over_returned": {"cases": 1, "amount": "19.99"},
            "no_passing_grade": [{"student": "1008", "term": "2026FA", "aid": "1849.00"}],
            "not_tested": ["Case notes"],
        }.items()
    )
    late = [(each["case"][:4], each["amount"], each["days_late"]) for each in summary["late_returns"]]
    assert late == [("1002", "1390.45", 9), ("1003", "222.75", 109), ("1004", "729.00", 94)]
    assert summary["by_cause"][0]["cause"] == "late-return"
    assert summary["control_totals"][1] == {
        "table": "aid",
        "source": "aid.csv",
        "rows": 15,
        "in_cases": 13,
        "other_students": 2,
        "in_error": 0,
        "total": "28044.50",
    }


def test_a_bad_row_is_an_error_for_that_student_alone():
    found = roster(
        aid="1001,2026FA,FSBU,10,2026-09-04\n7777,2026FA,FPELL,10,2026-09-04\n,2026FA,FPELL,1,2026-09-04\n",
        posted="1009,2026FA,1,,,\n",
        withdrawals="1005,2026FA,official,2026-09-01,,,\n1010,2027SP,official,2027-02-01,,,\n",
    )
    assert failures(found) == {
        "1001-2026FA": ["aid.csv:17: the fund code 'FSBU' is not in the map; add it under [funds]"],
        "1005-2026FA": [
            "withdrawals.csv:9: lines 6 and 9 each give a withdrawal, and no sequence number says "
            "which is current"
        ],
        "1010-2027SP": [
            "withdrawals.csv:10: term 2027SP is not among the [[terms]] of case.toml; expected one of: 2026FA"
        ],
        "1009-2026FA": ["posted.csv:9: student 1009 has posted in term 2026FA, but no withdrawal"],
        "7777-2026FA": [
            "aid.csv:18: student 7777 has aid in term 2026FA, but no withdrawal; "
            "if this table covers everyone, set all_students = true"
        ],
        "aid-line-19": ["aid.csv:19: this row has no student or no term, so it is in no case"],
    }
    assert (found.summary.row["errors"], found.summary.row["cases_tested"]) == (6, 5)


def test_a_withdrawal_with_no_calculation_is_an_exception():
    found = roster(
        withdrawals="1008,2026FA,unofficial,,,,2027-01-05\n", charges="1008,2026FA,Tuition,1000,2026-08-01\n"
    )
    assert causes(by_case(found)["1008-2026FA"].to_json()) == [("not-calculated", "500.00")]
    assert found.summary.row["no_passing_grade"] == []


def test_a_missing_table_makes_its_checks_not_tested():
    settings = SETTINGS.replace("as_of", "all_students = true\nas_of")
    summary = roster(settings, without=("posted", "courses")).summary.row
    assert (summary["under_returned"], summary["no_passing_grade"]) == (None, None)
    assert "Posted calculations" in summary["not_tested"]
    assert errors(SETTINGS, {"withdrawals.csv": FILES["withdrawals.csv"]}) == [
        "case.toml: this roster needs a table named aid, as a file or a sheet"
    ]


def test_the_order_of_rows_changes_nothing():
    def turned(text):
        heading, *rows = text.splitlines()
        return "\n".join([heading, *reversed(rows)])

    def figures(found):
        return {case: (each.outcome.row(), each.findings) for case, each in by_case(found).items()}

    assert figures(checked(SETTINGS, {name: turned(text) for name, text in FILES.items()})) == figures(
        roster()
    )


def test_one_workbook_gives_what_the_files_give():
    openpyxl = pytest.importorskip("openpyxl")
    book = openpyxl.Workbook()
    for name, text in FILES.items():
        sheet = book.create_sheet(name[:-4].title())
        for cells in csv.reader(io.StringIO(text)):
            sheet.append([int(cell) if cell.isdigit() else cell for cell in cells])
    book.save(data := io.BytesIO())
    found = checked(SETTINGS, {"year.xlsx": data.getvalue()})
    assert [each.outcome.row() for each in found.results] == [each.outcome.row() for each in roster().results]


def test_courses_in_sessions_are_modules():
    sessions = (
        'sessions = [{ code = "A", start = 2026-08-24, end = 2026-10-16 }, { code = "B", start = '
        "2026-10-19, end = 2026-12-11 }]\n[funds]"
    )
    courses = (
        "student,term,session,grade,attended\n1001,2026FA,A,W,y\n1001,2026FA,B,W,n\n"
        "1003,2026FA,A,B,y\n1004,2026FA,C,W,y\n"
    )
    settings = SETTINGS.replace("[funds]", sessions).replace("as_of", "all_students = true\nas_of")
    found = by_case(checked(settings, FILES | {"courses.csv": courses}))
    assert found["1001-2026FA"].to_json()["days_in_period"] == 54
    assert found["1003-2026FA"].to_json()["exemption"] == "passed-modules"
    assert (
        found["1004-2026FA"].problems[0].message == "term 2026FA has no session 'C'; add it to its sessions"
    )


def test_an_export_with_no_rows_is_an_error():
    assert errors(SETTINGS, FILES | {"aid.csv": "student,term,fund,disbursed\n"}) == [
        "aid.csv:1: the aid table has no rows; the export may be cut short"
    ]


def test_the_calendar_tells_day_from_month():
    aid = FILES["aid.csv"].replace("2026-09-04", "04/09/2026")
    assert checked(SETTINGS, FILES | {"aid.csv": aid}).summary.row == roster().summary.row


def test_a_withdrawal_with_no_aid_is_an_error_only_if_a_calculation_was_posted():
    withdrawals = "1010,2026FA,official,2026-09-01,,,\n1011,2026FA,official,2026-09-01,,,\n"
    found = roster(withdrawals=withdrawals, posted="1011.0,2026FA,0.086,,,\n")
    assert failures(found) == {
        "1011-2026FA": ["withdrawals.csv:10: the aid table has no row for this student and term"]
    }
    assert found.summary.row["without_aid"] == 1


def test_a_posted_table_with_no_known_figure_is_not_a_clean_audit():
    files = FILES | {"posted.csv": "student,term,R2T4_AMT\n1001,2026FA,5.00\n"}
    assert errors(SETTINGS, files)[0] == (
        "posted.csv:1: no column here is a box or a figure; name yours under [columns.posted] in case.toml"
    )


def test_the_summary_lists_the_columns_that_were_not_read():
    files = FILES | {"withdrawals.csv": FILES["withdrawals.csv"].replace("determined", "found_out", 1)}
    [problem] = checked(SETTINGS, files).summary.row["problems"]
    assert problem["message"] == "these columns were not read: found_out"


def test_the_summary_lists_a_sheet_of_records_that_was_not_read_but_not_a_cover_sheet():
    import openpyxl

    book = openpyxl.Workbook()
    for row in (["Report", "R2T4 extract"], ["Run on", "2027-01-05"]):
        book.active.append(row)
    sheet = book.create_sheet("SFRLOAS")
    for row in (["PIDM", "BEGINS", "ENDS"], ["1001", "2026-09-14", "2026-09-25"]):
        sheet.append(row)
    book.save(data := io.BytesIO())
    [problem] = checked(SETTINGS, FILES | {"extract.xlsx": data.getvalue()}).summary.row["problems"]
    assert problem["message"].startswith("sheet 'SFRLOAS' was not read; tables are named withdrawals")


def test_the_summary_lists_a_second_sheet_of_one_table():
    import openpyxl

    book = openpyxl.Workbook()
    for cells in csv.reader(io.StringIO(FILES["aid.csv"])):
        book.active.append(cells)
    book.active.title = "aid (2)"
    book.save(data := io.BytesIO())
    [problem] = checked(SETTINGS, FILES | {"extract.xlsx": data.getvalue()}).summary.row["problems"]
    assert problem["message"].startswith("sheet 'aid (2)' looks like the aid, but was not read")


def test_a_column_is_not_called_unread_if_another_table_reads_it():
    files = dict(roster_starter("peoplesoft"))
    assert checked(files.pop("case.toml"), files).summary.row["problems"] == []
