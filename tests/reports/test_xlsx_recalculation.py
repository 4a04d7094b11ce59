"""LibreOffice recomputes workbooks from which every cached result has been removed."""

import io
import re
import shutil
import subprocess
import zipfile
from datetime import date, datetime
from decimal import ROUND_HALF_EVEN, Decimal

import openpyxl
import pytest
from python_calamine import CalamineWorkbook

from tests.reports import papers
from tieout.checking.batch import check_paths
from tieout.core.exact import MONEY, rounded
from tieout.core.graph import Graph, Kind, Rule, source
from tieout.core.sources import Span
from tieout.procedures.grain.rounding import Rounding
from tieout.reports.workpaper.paper import Binder, name_of
from tieout.reports.xlsx import document

pytestmark = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")

RULE = Rule("B-1", "Arithmetic.")


def without_results(workbook):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as whole, zipfile.ZipFile(out, "w") as stripped:
        for name in whole.namelist():
            content = re.sub(rb"</f><v(>[^<]*</v>| ?/>)", b"</f>", whole.read(name))
            assert b"</f><v" not in content
            stripped.writestr(name, content)
    return out.getvalue()


def recalculated(workbooks, folder):
    """Each workbook's sheets, as rows of values. One run does them all, since starting up is slow."""
    for name, workbook in workbooks.items():
        (folder / f"{name}.xlsx").write_bytes(without_results(workbook))
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "out"]
    subprocess.run([*command, *(f"{name}.xlsx" for name in workbooks)], cwd=folder, check=True, timeout=600)
    books = {name: CalamineWorkbook.from_path(folder / "out" / f"{name}.xlsx") for name in workbooks}
    return {
        name: {sheet: book.get_sheet_by_name(sheet).to_python() for sheet in book.sheet_names}
        for name, book in books.items()
    }


def mismatches(batch, sheets):
    """Figures whose recomputed value is not the engine's, and how many formulas were compared."""
    rows, wrong, live = iter(sheets["Workings"]), [], 0
    for paper in Binder(batch).papers:
        if paper.outcome:
            next(row for row in rows if row[0] == "CALCULATED")
        for node in (node for node in paper.nodes if node.kind is Kind.FIGURE):
            # A row with no Tie only repeats a term of a long sum.
            found = next(row[1] for row in rows if row[0] == name_of(node) and row[4])
            live += node.formula is not None
            if not same(node.value, found):
                wrong.append((paper.result.case, node.id, node.formula, node.value, found))
    return wrong, live


def same(ours, found):
    if isinstance(ours, Decimal):
        return isinstance(found, float | int) and abs(Decimal(found) - ours) < Decimal("1e-7")
    return ours == (found.date() if isinstance(found, datetime) and isinstance(ours, date) else found)


def given(name, text):
    return source(name, Decimal(text), MONEY, Span("books.csv", 1, text))


def hard_arithmetic():
    """Exact ties that binary puts on the wrong side, and a sum with more terms than SUM takes."""
    graph, even = Graph(), Rounding(2, 2, ROUND_HALF_EVEN)
    for step in range(70, 131):
        high, low = given(f"high{step}", f"{1500 + step}e-2"), given(f"low{step}", "15")
        tie = given(f"tie{step}", str(Decimal(4000) + Decimal(10 * step - 1005).scaleb(-3)))
        base = given(f"base{step}", "4000")
        gap = tie.value - base.value
        graph.figure(f"steps{step}", Decimal(step), MONEY, RULE, "ROUNDUP(({0}-{1})/0.01,0)", high, low)
        graph.figure(f"whole{step}", Decimal(step), MONEY, RULE, "ROUNDDOWN(({0}-{1})*100,0)", high, low)
        graph.figure(f"up{step}", rounded(gap), MONEY, RULE, "ROUND({0}-{1},2)", tie, base)
        graph.figure(
            f"even{step}",
            rounded(gap, 2, ROUND_HALF_EVEN),
            MONEY,
            RULE,
            even.formula("{0}-{1}", 2),
            tie,
            base,
        )
    terms = [graph.add(given(f"term{each}", f"{each}.01")) for each in range(600)]
    graph.total("nothing", MONEY, RULE, [])
    return [papers.bare(graph, graph.total("total", MONEY, RULE, terms[::2]))]


def with_input(batch, name, value):
    book, out = openpyxl.load_workbook(io.BytesIO(document(batch))), io.BytesIO()
    (cell,) = (cells[1] for cells in book["Workings"].iter_rows() if cells[0].value == name)
    cell.value = value
    book.save(out)
    return out.getvalue()


@pytest.fixture(scope="module")
def batches():
    examples = [
        *papers.example("grain"),
        *papers.example("aid/break-slip"),
        *papers.example("aid/reversed-grant.txt"),
    ]
    return {
        "cases": [*examples, papers.noted(sure=True), papers.provisional(), papers.settlement(paid=None)],
        "roster": papers.example("aid/award-year"),
        "hard": hard_arithmetic(),
    }


@pytest.fixture(scope="module")
def books(batches, tmp_path_factory):
    workbooks = {name: document(batch) for name, batch in batches.items()}
    workbooks["heavier"] = with_input([papers.settlement()], "004100 · net weight", 56560)
    workbooks["later"] = with_input(papers.example("aid/break-slip"), "withdrawal · notice", date(2026, 3, 5))
    return recalculated(workbooks, tmp_path_factory.mktemp("workbooks"))


def summary_value(sheets, label):
    return next(row[1] for row in sheets["Summary"] if row[0] == label)


@pytest.mark.parametrize("name", ["cases", "roster", "hard"])
def test_every_figure_recomputes_to_ours(name, batches, books):
    assert all(result.outcome for checked in batches[name] for result in checked.results)
    wrong, live = mismatches(batches[name], books[name])
    assert wrong == []
    assert live > 200
    assert "changed" not in [row[4] for row in books[name]["Workings"]]


def test_a_heavier_load_raises_the_net(books):
    assert summary_value(books["heavier"], "Recomputed net") == 12040
    assert summary_value(books["heavier"], "Variance") == 340
    assert summary_value(books["heavier"], "Workings").startswith("Values were changed")
    assert summary_value(books["hard"], "Workings").startswith("Every figure")


def test_a_later_withdrawal_earns_more_aid(books):
    """53 days of 108 is 49.1%, of $7,409.00."""
    assert summary_value(books["later"], "Days completed") == 53
    assert summary_value(books["later"], "Aid earned") == pytest.approx(3637.82, abs=1e-9)


def test_the_known_answer_cases_recompute(shared, tmp_path):
    batch = list(
        check_paths([shared / "cases" / name for name in ("gsr", "trade", "asas", "federal")], "keywords")
    )
    batch = batch[::3]  # for speed
    wrong, live = mismatches(batch, recalculated({"known": document(batch)}, tmp_path)["known"])
    assert wrong == []
    assert live > 1000
