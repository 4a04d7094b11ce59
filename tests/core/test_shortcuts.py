"""Where the usual input takes a short way, it must arrive where the long way does."""

import json
from decimal import Decimal

from hypothesis import example, given
from hypothesis import strategies as st

from tieout.intake import values
from tieout.procedures.grain import records
from tieout.reports.rows import json_text


@given(st.text("0123456789.,-+_ eEn²٣", max_size=17))
@example("1e3")
@example("1_0")
@example("1.2.3")
@example("5.")
def test_a_bare_number_is_read_as_any_other(text):
    if (value := values.bare_number(text)) is not None:
        assert value.as_tuple() == values._number(text, values.POINT).as_tuple()
        assert value == Decimal(text) == values.bare_number(text)


def test_numbers_are_still_right_once_more_have_been_read_than_are_remembered():
    texts = [f"{whole}.{part:02}" for whole in range(100) for part in range(100)] * 2
    assert [str(values.bare_number(text)) for text in texts] == texts
    assert len(values._remembered) <= values._MOST_REMEMBERED < 10_000


@given(st.from_regex(r"[Tt0-]{0,3}-[0-9a-]{0,5}", fullmatch=True))
def test_the_usual_ticket_number_has_the_key_that_the_pattern_gives(number):
    assert records.match_key(number) == records._unpadded(number)


TEXT = st.text(st.characters(max_codepoint=127)) | st.text(st.characters()) | st.just("\udcff")
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.integers(0, 1000).map(lambda each: each / 1000) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(TEXT, VALUES, max_size=4))
@example({"ticket": values.Stored("1042"), "delete": "\x7f"})
@example({"delete": "\x7f", "empty": [[], {}]})
def test_a_row_is_written_as_the_standard_library_writes_it(row):
    assert json_text(row) == json.dumps(row)
