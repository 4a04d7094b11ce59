import html
import io
import re
from dataclasses import replace
from zipfile import ZipFile

import openpyxl
import pytest
from sqlalchemy.exc import OperationalError

from tests.documents.checks import bundle_of, files_of
from tests.documents.press import Look
from tests.documents.sales import Sale
from tests.documents.statements import Statement
from tests.web.reading import field, link, words
from tests.workspace.cases import CREDIT, GRANTED, answer, doubtful, example
from tieout.checking.rulings import parse_rulings
from tieout.web import listing

CORN = "grain/corn-drying-rate"


def rows(response, mark):
    """The numbers of the source's lines that carry a mark."""
    source = response.text.partition('class="sheet')[2]
    return [int(line) for line in re.findall(rf'<tr class="[^"]*{mark}[^"]*">\s*<th[^>]*>(\d+)', source)]


def as_upload(bundle, folder=""):
    return [("files", (f"{folder}{name}", data)) for name, data in bundle.files.items()]


@pytest.fixture
def opened(client, workspace):
    return lambda bundle: client.get(f"/cases/{workspace.add(bundle, 'ann').case_ids[0]}")


def test_an_empty_board_offers_the_examples_and_every_one_opens(client):
    assert "Add the examples" in words(client.get("/"))
    worklist = client.post("/examples")
    addresses = re.findall(r'href="(/cases/\w+)"', worklist.text)
    assert f"Added {len(addresses)} cases." in words(worklist)
    assert len(addresses) > 10
    for address in addresses:
        assert "Could not be read" not in words(client.get(address))
    assert f"Already on the board: {len(addresses)} cases." in words(client.post("/examples"))


def test_a_folder_of_cases_is_sorted_as_check_would_sort_it(client):
    files = as_upload(example(CORN), "season/corn/") + as_upload(example("grain/GSF-0005.txt"), "season/")
    files += [("files", ("season/.DS_Store", b"")), ("files", ("season/expected.jsonl", b"{}"))]
    page = words(client.post("/add", files=files))
    assert "Added 2 cases. Left out 1 file" in page
    assert page.index("GSF-0005") < page.index("corn ")


def test_the_worklist_pages_and_searches(client, workspace, monkeypatch):
    monkeypatch.setattr(listing, "PAGE_SIZE", 2)
    for name in ("north", "south", "west"):
        workspace.add(replace(example(CORN), name=name, source=name), "ann")
    first = client.get("/")
    assert "1–2 of 3" in words(first)
    assert "$680.31 at stake" in words(first)
    assert "west" in words(client.get(link(first, "Next")))
    assert "3–3 of 3" in words(client.get("/?page=99999999999999999999"))
    assert "1–1 of 1" in words(client.get("/?q=SOUTH"))
    assert "No case in this view matches" in words(client.get("/?q=east"))


def test_a_settlement_shows_its_waterfall_schedules_and_departing_lines(opened):
    page = opened(example("grain/GSF-0005.txt"))
    assert re.search(r"Settled \$42,035.40 Other schedule .* \+\$438.37 Recomputed \$42,473.77", words(page))
    assert "SCHEDULE-A Governs Moisture $0.0318 a bu for each point over 15.3%" in words(page)
    assert "SCHEDULE-B Does not govern" in words(page)
    assert rows(page, "cited") == [46, 47, 48, 49, 50]


def test_a_withdrawal_shows_its_days_and_deadlines(opened):
    page = opened(example("aid/reversed-grant.txt"))
    assert "Counted: 37 days Excluded: 9 days (Reading week) After the withdrawal: 57 days" in words(page)
    assert "Tables only" in words(page)
    page = words(opened(example("aid/break-slip")))
    assert "Figure Recomputed Posted" in page
    assert "Deadlines" in page


def test_every_figure_opens_and_a_source_lands_on_its_line(client, opened):
    page = opened(example(CORN))
    for address in set(re.findall(r'class="figure" href="([^"#]+)', page.text)):
        assert "Close" in words(client.get(html.unescape(address).replace("?", "/derivation?")))
    derivation = client.get(link(page, "3,634.94"))
    assert rows(client.get(link(derivation, "statement.csv:3")), "here") == [3]


def test_a_workbook_is_shown_by_sheet_and_a_long_file_by_the_stretch(client, opened):
    bundle, book = example(CORN), openpyxl.Workbook()
    for name in ("tickets", "statement"):
        sheet = book.create_sheet(name)
        for line in bundle.files[f"{name}.csv"].decode().splitlines():
            sheet.append(line.split(","))
    book.save(saved := io.BytesIO())
    settings = bundle.files["case.toml"] + b"# filler\n" * 1000
    page = opened(replace(bundle, files={"case.toml": settings, "book.xlsx": saved.getvalue()}))
    assert rows(page, "cited") == list(range(2, 10))
    assert rows(client.get(link(page, "tickets")), "cited") == []
    stretch = client.get(f"{page.url}/source?file=case.toml&line=600")
    assert rows(stretch, "here") == [600]
    assert rows(client.get(link(stretch, "Later lines")), "")[0] == rows(stretch, "")[-1] + 1


def test_an_unreadable_case_points_at_the_line_and_can_be_mended(client, opened):
    good = example(CORN)
    page = opened(
        good.with_files({"tickets.csv": good.files["tickets.csv"].replace(b"004107,2026", b"004107,x")})
    )
    assert "Could not be read" in words(page)
    assert rows(page, "noted") == [3]
    address = page.url.path.replace("/cases/", "/bundles/")
    mended = client.post(f"{address}/files", files=[("files", ("tickets.csv", good.files["tickets.csv"]))])
    assert "Statement underpays" in words(mended)
    assert "replaced the files" in words(mended)
    with ZipFile(io.BytesIO(client.get(link(mended, "Download them")).content)) as earlier:
        assert b"004107,x" in earlier.read("tickets.csv")
    assert [client.get(f"{address}/versions/{number}").status_code for number in (0, 3)] == [404, 404]


def test_a_ruling_from_a_page_whose_files_have_since_changed_is_refused(client, workspace, opened):
    page = opened(doubtful())
    seen = {name: field(page, name) for name in ("question", "files")}
    case_id = workspace.add(doubtful(CREDIT, "Forget the freight."), "bo").case_ids[0]
    refused = client.post(f"{page.url.path}/rulings", data=seen | {"option": GRANTED})
    assert (refused.status_code, workspace.case(case_id).rulings) == (409, [])
    seen["files"] = field(client.get(page.url), "files")
    assert "Ruling saved" in words(client.post(f"{page.url.path}/rulings", data=seen | {"option": GRANTED}))


def test_a_full_disk_is_explained(client, workspace, monkeypatch):
    def full(*_arguments):
        raise OperationalError("INSERT", ["private"], OSError("database or disk is full"))

    monkeypatch.setattr(workspace, "store", full)
    page = client.post("/add", files=as_upload(example(CORN), "corn/"))
    assert (page.status_code, "disk is full" in page.text, "private" in page.text) == (503, True, False)


def test_ruling_signing_off_and_lapsing(client, opened):
    page = opened(doubtful())
    address, question = page.url.path, field(page, "question")
    assert "A credit of $120.00 Statement underpays $26,281.29 Net settlement, +$120.00" in words(page)
    page = client.post(
        f"{address}/rulings", data={"question": question, "option": GRANTED, "reason": "Phoned"}
    )
    assert "Net settlement moved from $26,161.29 to $26,281.29." in words(page)
    seal = field(page, "seal")
    assert "Signed off by" in words(client.post(f"{address}/sign-off", data={"seal": seal}))
    assert field(client.get(f"{address}/notes"), "question") == question
    page = client.post(f"{address}/rulings", data={"question": question, "option": "none", "rulings": "0"})
    assert "has lapsed" in words(page)
    assert "Someone else has also just ruled" in words(page)
    assert client.post(f"{address}/sign-off", data={"seal": seal}).status_code == 409
    saved = parse_rulings(client.get(link(page, "rulings.jsonl")).content)
    assert [ruling.reason for ruling in saved] == ["Phoned", ""]


def test_a_roster_has_a_summary_and_signs_off_its_clean_cases(client, workspace):
    workspace.add(example("grain/soybeans"), "ann")
    roster = client.post("/add", files=as_upload(example("aid/award-year"), "award-year/"))
    assert "Error rate" in words(roster)
    offer = client.get(link(roster, "Sign off 3 clean cases"))
    ticked = re.findall(r'name="case" value="([^"]+)"', offer.text)
    after = client.post("/sign-off", data={"case": ticked[:2], "back": field(offer, "back")})
    assert (len(ticked), after.url.path) == (3, roster.url.path)
    assert "Signed off 2 cases." in words(after)
    with ZipFile(io.BytesIO(client.get(link(roster, "Workbook")).content)) as workbook:
        assert "xl/workbook.xml" in workbook.namelist()


def test_next_walks_the_open_cases_in_order(client, workspace):
    for path in ("grain/soybeans", CORN, "grain/GSF-0005.txt"):
        workspace.add(example(path), "ann")
    page, titles = client.get(link(client.get("/"), "GSF-0005")), []
    while page.url.path != "/":
        titles.append(words(page).split()[0])
        page = client.get(link(page, "Next case"))
    assert titles == ["GSF-0005", "corn-drying-rate", "soybeans"]


def test_next_goes_on_from_where_a_case_stood_before_its_rulings(client, workspace):
    first, second = (
        workspace.add(replace(doubtful(), name=name, source=name), "ann").case_ids[0] for name in "ab"
    )
    question = field(client.get(f"/cases/{first}"), "question")
    for case_id in (first, second):
        answer(workspace, case_id, GRANTED)
    for option in ("none", GRANTED, "none"):
        page = client.post(f"/cases/{first}/rulings", data={"question": question, "option": option})
        assert "Net settlement moved" in words(page)
    assert client.get(link(page, "Next case")).url.path == f"/cases/{second}"
    assert client.get(link(page, "Next case")).url.path == "/"


@pytest.mark.parametrize(("form", "start"), [("pdf", b"%PDF"), ("xlsx", b"PK"), ("html", b"<!doctype")])
def test_a_workpaper_downloads(client, opened, form, start):
    response = client.get(f"{opened(example(CORN)).url}/workpaper.{form}")
    assert response.content[:9].lower().startswith(start.lower())
    assert f'attachment; filename="corn-drying-rate.{form}"' in response.headers["content-disposition"]


def test_a_value_from_a_pdf_is_boxed_on_its_page(client, opened):
    sale = Sale(3, 5, slip="drying rate")
    statement = Statement(sale, "adjustments", Look(), seed=2).pdf()
    page = opened(bundle_of(files_of(sale, "statement.pdf", statement)))
    assert '<rect class="cited"' in page.text
    settled = client.get(link(page, f"${sale.total:,}"))
    assert '<rect class="here"' in client.get(link(settled, "statement.pdf[page")).text
    picture = html.unescape(re.search(r'src="(/bundles/[^"]+)"', page.text)[1])
    assert client.get(picture).content.startswith(b"\x89PNG")
