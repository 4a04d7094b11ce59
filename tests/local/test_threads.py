"""Threading and doubt, with scripted answers in place of the model's."""

from decimal import Decimal
from types import SimpleNamespace

import pytest

from tests.local.cases import grain_case
from tieout.core.guide import SUM, Mention, Sum
from tieout.core.readings import Candidate, Note
from tieout.core.sources import Span
from tieout.reading.local.masking import Passage
from tieout.reading.local.meanings import Meanings
from tieout.reading.local.model import Answers
from tieout.reading.local.passages import LONGEST, is_english, passages
from tieout.reading.local.reader import LocalReader
from tieout.reading.local.settings import Settings
from tieout.reading.local.threads import Entry, gather
from tieout.reading.local.topics import HEADS, POINTERS, topics_of

TOPICS = topics_of("grain")
EFFECT = Candidate("schedule", "B", "B governs")


def sure_of(head, label):
    return {name: 0.998 if name == label else 0.001 for name in HEADS[head]}


def threads(*script):
    """Each line is `role topic`. A reply goes on from any thread on its topic, and from no other."""
    entries = []
    for position, line in enumerate(script):
        role, about = line.split()
        alone = {topic.gate: sure_of(topic.gate, "yes" if topic.name == about else "no") for topic in TOPICS}
        note = Note(str(position), line, Span("notes", position, line))
        entries.append(
            Entry(position, note, Passage(line, ()), alone | {"role": sure_of("role", role)}, TOPICS)
        )

    def ask(thread):
        first, last = thread[0], thread[-1]
        link = "continues" if first.topic == last.topic else "foreign"
        return {"link": sure_of("link", link if last.is_reply else "independent")}

    strands, alternatives = gather(entries, ask)
    doubted = [each.entry.position for each in alternatives if each.probability >= Settings().link_doubt]
    return sorted([entry.position for entry in strand.entries] for strand in strands), doubted


def test_a_reply_skips_chatter_and_threads_on_other_topics():
    found = threads("opens schedule", "chatter other", "opens amend", "opens ticket", "follows schedule")
    assert found == ([[0, 4], [1], [2], [3]], [])


def test_a_reply_that_fits_two_threads_takes_the_later():
    assert threads("opens amend", "opens amend", "follows amend")[0] == [[0], [1, 2]]


def test_two_notes_on_one_subject_are_also_read_together():
    assert threads("opens schedule", "opens schedule") == ([[0], [1]], [1])


def is_asked(text, role, chance):
    """Whether a lone note is a question, when the model gives that chance to the other schedule."""
    labels = {head: sure_of(head, names[0]) for head, names in HEADS.items()}
    labels["role"] = sure_of("role", role)
    labels["schedule"] = dict.fromkeys(HEADS["schedule"], 0.0) | {"none": 1 - chance, "other": chance}
    answers = Answers(labels, {pointer: {None: 1.0} for pointer in POINTERS})
    reader = LocalReader(model=SimpleNamespace(answer=lambda *_: answers))
    return any(each.in_doubt for each in reader.read(*grain_case(text)).interpretations)


@pytest.mark.parametrize(
    ("text", "role", "chance", "asked"),
    [
        ("Fine by us.", "follows", 0.3, False),
        ("Fine by us.", "follows", 0.7, True),
        ("Schedule B is fine by us.", "follows", 0.3, True),
        ("Which sheet applies?", "opens", 0.3, True),
    ],
)
def test_a_reply_to_nothing_that_names_nothing_raises_no_slight_doubt(text, role, chance, asked):
    assert is_asked(text, role, chance) is asked


def test_options_stop_where_too_little_is_left_over():
    settings = Settings(doubt=0.05)
    assert [each.id for each in Meanings({EFFECT: 0.96, None: 0.04}).options(settings)] == [EFFECT.id]
    assert [each.id for each in Meanings({EFFECT: 0.06, None: 0.94}).options(settings)] == ["none", EFFECT.id]


def test_an_admitted_meaning_is_offered_and_does_not_take_the_lead():
    meanings = Meanings.of_nothing()
    meanings.admit(EFFECT, 0.7)
    assert [each.id for each in meanings.options(Settings())] == ["none", EFFECT.id]


@pytest.mark.parametrize("filler", ["A short sentence. ", "no stops at all ", "x"])
def test_a_long_note_is_cut_with_nothing_lost(filler):
    text = (filler * LONGEST)[: LONGEST - 3] + "$120.50" + filler * 60
    mention = Mention(LONGEST - 3, LONGEST + 4, SUM, Sum(Decimal("120.50")))
    cut = passages(text, [mention])
    assert "".join(each.text for each in cut) == text
    assert max(len(each.text) for each in cut) <= LONGEST
    assert [each.text[found.start : found.end] for each in cut for found in each.mentions] == ["$120.50"]


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("José de la Cruz called and is on his way", True),
        ("ok", True),
        ("La beca fue anulada por completo", False),
        ("Die Gebühr wurde nicht erstattet", False),
        ("Грант отменён", False),
    ],
)
def test_other_languages_are_recognised(text, english):
    assert is_english(Passage(text, ())) is english
