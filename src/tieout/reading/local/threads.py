"""Groups notes into threads: a later note can accept, correct or undo an earlier one, however far back."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from tieout.core.guide import DAY
from tieout.core.readings import Note
from tieout.reading.local.masking import Passage
from tieout.reading.local.topics import (
    CHATTER,
    CONTINUES,
    FOLLOWS,
    FOREIGN,
    INDEPENDENT,
    LINK,
    OPENS,
    OTHER,
    ROLE,
    TOPICS,
    YES,
    Topic,
)

Labels = Mapping[str, Mapping[str, float]]

_RIVALS = 3  # threads that a note is tried against
_WORTH_TRYING = 0.01
_RECENCY = 0.12  # how much less likely a reply is to skip each thread in between
_CHATTER_PULL = 0.02  # a reply seldom answers chatter
_ORPHANS = 0.02  # how often a reply answers nothing on file
_SAME_SUBJECT_ODDS = 4.0
_SAME_SUBJECT_FLOOR = 0.25  # notes on one subject are always read together too
_ONE_A_CASE = frozenset(topic.name for topic in TOPICS if topic.focus is None and topic.name != OTHER)


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    """One passage, and what the model makes of it alone."""

    position: int
    note: Note
    passage: Passage
    alone: Labels
    asked: Sequence[Topic]

    @property
    def about(self) -> dict[str, float]:
        return {topic.name: self.alone[topic.gate][YES] for topic in self.asked}

    @property
    def topic(self) -> str:
        return max(self.about, key=self.about.__getitem__)

    @property
    def is_chatter(self) -> bool:
        return self.alone[ROLE][CHATTER] > 0.5

    @property
    def heed(self) -> float:
        """1, falling towards 0 as it becomes surer that this is chatter."""
        return min(1.0, 2 * (1 - self.alone[ROLE][CHATTER]))

    @property
    def is_reply(self) -> bool:
        return self.alone[ROLE][FOLLOWS] > 0.5

    @property
    def is_empty_alone(self) -> bool:
        """A remark that names nothing and opens nothing, which has a meaning only as an answer."""
        return self.alone[ROLE][OPENS] < 0.5 and not self.passage.mentions

    @property
    def subjects(self) -> set[object]:
        """The records and sums that it names, and its topic if a case has only one such thing."""
        named: set[object] = {
            each.referent for each in self.passage.mentions if each.referent and each.kind != DAY
        }
        return named | (set() if self.is_reply else {self.topic} & _ONE_A_CASE)


@dataclass(eq=False)
class Strand:
    """A thread while it is being gathered."""

    entries: list[Entry] = field(default_factory=list)
    subjects: set[object] = field(default_factory=set)

    @property
    def is_chatter(self) -> bool:
        return self.entries[0].is_chatter and all(each.is_chatter or each.is_reply for each in self.entries)


@dataclass(frozen=True, slots=True)
class Alternative:
    """An entry may belong to `other` and not to `home`. An empty `other` is a thread of its own."""

    entry: Entry
    home: Strand
    other: Strand
    probability: float


@dataclass(frozen=True, slots=True)
class _Rival:
    strand: Strand
    shared: bool  # it has a subject in common with the entry
    pull: float  # how likely it is to be the one answered, by its place alone
    promise: float


def gather(
    entries: Sequence[Entry], ask: Callable[[Sequence[Entry]], Labels]
) -> tuple[list[Strand], list[Alternative]]:
    """The likeliest threads, in the order of their last notes, and where else each entry could belong."""
    strands: list[Strand] = []
    alternatives = []
    for entry in entries:
        (home, _), *others = sorted(_places(entry, strands, ask).items(), key=lambda place: -place[1])
        if home.entries:
            strands.remove(home)
        strands.append(home)
        home.entries.append(entry)
        home.subjects |= entry.subjects
        alternatives += [Alternative(entry, home, other, chance) for other, chance in others]
    return strands, alternatives


def _places(
    entry: Entry, strands: Sequence[Strand], ask: Callable[[Sequence[Entry]], Labels]
) -> dict[Strand, float]:
    """How likely the entry is to go on from each thread, or to start one."""
    odds, weights = 0.0, {}
    for rival in sorted(_rivals(entry, strands), key=lambda each: -each.promise)[:_RIVALS]:
        strand = rival.strand
        link = ask([strand.entries[0], *strand.entries[1:][-3:], entry])[LINK]
        own_odds = link[CONTINUES] / (link[INDEPENDENT] + _ORPHANS * link[FOREIGN])
        if rival.shared and not strand.is_chatter:
            own_odds = max(own_odds * _SAME_SUBJECT_ODDS, _SAME_SUBJECT_FLOOR)
        own_odds *= entry.heed**2
        odds = max(odds, own_odds)
        weights[strand] = rival.pull * min(own_odds, 1.0) * link[CONTINUES] / (1.05 - link[CONTINUES])
    joins, total = odds / (1 + odds), sum(weights.values())
    return {Strand(): 1 - joins} | {
        strand: joins * weight / total for strand, weight in weights.items() if weight
    }


def _rivals(entry: Entry, strands: Sequence[Strand]) -> Iterator[_Rival]:
    """The threads that are worth asking the model about, latest first."""
    subjects, about, follows = entry.subjects, entry.about, entry.alone[ROLE][FOLLOWS]
    skipped = 0
    for strand in reversed(strands):
        last = strand.entries[-1]
        shared = bool(subjects & strand.subjects) or last.note is entry.note
        if not shared and entry.note.under not in (None, last.note.under):
            continue  # a note under one record does not answer a note under another
        alike = sum(chance * about[topic] for topic, chance in strand.entries[0].about.items())
        if strand.is_chatter:
            pull = _CHATTER_PULL
            promise = pull * follows * (shared or last.position == entry.position - 1)
        elif shared:
            pull, promise = 1.0, 1.0 + alike
        else:
            pull = _RECENCY ** (min(skipped, 3) + (last.note.under != entry.note.under))
            # A note that names nothing of its own may be about an older thread on its topic.
            promise = follows * (pull + alike / 2) + (pull if subjects else 1.0) * alike / 4
        skipped += not strand.is_chatter
        if promise * entry.heed >= _WORTH_TRYING:
            yield _Rival(strand, shared, pull, promise)
