import pickle
from decimal import Decimal, FloatOperation, localcontext

import pytest

from tieout.core.exact import EXACT, MONEY, dollars, money_text, rounded
from tieout.core.files import replacing
from tieout.core.graph import Graph, Kind, Rule, source, walk
from tieout.core.problems import InputError, Problems, suggestion
from tieout.core.sources import Span

RULE = Rule("X-1", "Add them up.")
SPAN = Span("book.xlsx", 7, "1\t2", sheet="Loads")


@pytest.mark.parametrize(
    ("value", "text"), [("2.675", "2.68"), ("-2.675", "-2.68"), ("-0.004", "0.00"), ("1E+3", "1000.00")]
)
def test_rounding_is_half_up_and_never_gives_minus_zero(value, text):
    assert money_text(Decimal(value)) == text


def test_a_tie_reached_through_a_division_that_does_not_end_still_rounds_up():
    with localcontext(EXACT):
        assert rounded(Decimal(1) / 30 * Decimal("900.15")) == Decimal("30.01")


def test_a_float_cannot_enter_the_arithmetic():
    with localcontext(EXACT), pytest.raises(FloatOperation):
        Decimal(0.1)  # noqa: RUF032


@pytest.mark.parametrize("missing", [None, 0.0, ""])
def test_what_is_no_figure_is_not_rounded_to_zero(missing):
    with pytest.raises(TypeError):
        rounded(missing)


def test_dollars():
    assert dollars(Decimal("-1234.5")) == "-$1,234.50"


def test_a_long_sum_stays_shallow_and_inherits_its_terms_caveats():
    terms = [source(f"t{n}", Decimal(n), MONEY, SPAN) for n in range(5000)]
    terms[17].caveat = "unverified"
    total = Graph().total("total", MONEY, RULE, terms)
    assert pickle.loads(pickle.dumps(total)).value == 12_497_500
    assert total.caveats() == ["unverified"]
    assert list(walk([total, terms[0]])) == [*terms, total]


def test_problems_are_gathered_with_their_places():
    problems = Problems()
    problems.warn("only a warning")
    problems.raise_errors()
    problems.error("it is blank", SPAN)
    with pytest.raises(InputError) as raised:
        problems.raise_errors("case-1")
    carried = pickle.loads(pickle.dumps(raised.value))
    assert (carried.case, str(carried)) == (
        "case-1",
        "only a warning\nbook.xlsx:7: on sheet 'Loads', it is blank",
    )


def test_suggestions():
    assert suggestion("PRCIE", ["price", "basis"]) == "did you mean 'price'?"
    assert suggestion("zzz", ["price", "basis"]) == "expected one of: basis, price"


def test_a_graph_files_its_nodes_in_order_and_the_latest_under_an_id():
    graph, read = Graph(), source("a", Decimal(1), MONEY, SPAN)
    first = graph.figure("b", Decimal(1), MONEY, RULE, "{0}", read)
    assert graph.named == {"b": first}
    later = [graph.figure(name, Decimal(2), MONEY, RULE, "{0}*2", read) for name in "cb"]
    assert list(graph.named.items()) == [("b", later[1]), ("c", later[0])]
    assert (read.kind, first.kind, graph.find("a")) == (Kind.SOURCE, Kind.FIGURE, read)


def test_a_file_is_replaced_only_by_a_draft_that_was_finished(tmp_path):
    path = tmp_path / "rows.jsonl"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as file:
        file.write("half")
        raise KeyboardInterrupt
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("rows.jsonl", "old")]
    with replacing(path, private=True) as file:
        file.write("new")
    assert (path.read_text(), path.stat().st_mode & 0o077) == ("new", 0)
