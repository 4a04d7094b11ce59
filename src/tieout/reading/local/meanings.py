"""Turns the model's answers about one thread into a probability for each candidate."""

import datetime
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from tieout.core.guide import Referent, Sense, SenseGuide, Sum
from tieout.core.readings import Candidate, Option, Thread
from tieout.reading.local.model import Answers
from tieout.reading.local.settings import Settings
from tieout.reading.local.topics import NONE, UNCLEAR, Topic

_NEGLIGIBLE = 1e-4
_PLAUSIBLE = 0.15  # of an unclear thread's effects, those with this share of their probability are offered
_MOST_OPTIONS = 6


@dataclass
class Meanings:
    """What a thread may mean for one subject. None changes nothing."""

    chances: dict[Candidate | None, float] = field(default_factory=lambda: defaultdict(float))
    unplaced: float = 0.0  # the chance that it reports a change which fits no candidate

    @classmethod
    def of_nothing(cls) -> "Meanings":
        return cls(defaultdict(float, {None: 1.0}))

    @property
    def likeliest(self) -> Candidate | None:
        return max(self.chances, key=self.chances.__getitem__, default=None)

    @property
    def is_unlikely(self) -> bool:
        """Whether it more likely changes nothing than anything at all."""
        return self.chances.get(None, 0.0) - self.unplaced > 0.5

    def add(self, placed: list[Candidate | None], chance: float) -> None:
        if not placed:
            self.unplaced += chance
        for candidate in placed or [None]:
            self.chances[candidate] += chance / max(len(placed), 1)

    def discount(self, share: float) -> None:
        """Keeps only a share of every chance that something changed."""
        self.unplaced *= share
        for each in self.chances:
            self.chances[each] *= share
        self.chances[None] += 1 - share

    def admit(self, candidate: Candidate | None, chance: float) -> None:
        """Makes room for another meaning, which does not displace the likeliest."""
        for each in self.chances:
            self.chances[each] *= 1 - chance
        leader = self.likeliest
        self.chances[candidate] = min(self.chances[candidate] + chance, self.chances[leader] * 0.99)

    def options(self, settings: Settings) -> tuple[Option, ...]:
        """The likeliest meaning, then the others until too little is left over to matter."""
        ranked = sorted(self.chances.items(), key=lambda pair: -pair[1])
        options: list[Option] = []
        for at, (candidate, chance) in enumerate(ranked[:_MOST_OPTIONS]):
            if options and sum(rest for _, rest in ranked[at:]) < settings.doubt:
                break
            options.append(Option(candidate, min(chance, 1.0)))
        asked = len(options) > 1 or self.unplaced >= settings.unplaced
        if asked and all(option.candidate for option in options):
            options.append(Option(None, self.chances.get(None, 0.0)))
        return tuple(options)


def weigh(
    topic: Topic, focus: Referent | None, answers: Answers, guide: SenseGuide, thread: Thread
) -> Meanings:
    labels = answers.labels[topic.name]
    senses = dict(_senses(topic, focus, answers))
    meanings = Meanings()
    meanings.add([None], labels[NONE] + labels[UNCLEAR] / 2)
    for sense, chance in senses.items():
        if chance > _NEGLIGIBLE:
            meanings.add(list(guide.place(sense, thread)), chance)
    if labels[UNCLEAR] > _NEGLIGIBLE:
        least = min(_PLAUSIBLE * sum(senses.values()), max(senses.values()))
        plausible = [sense for sense, chance in senses.items() if chance >= least]
        for sense in plausible:
            placed = list(guide.place(sense, thread))
            meanings.add(placed, labels[UNCLEAR] / 2 / len(plausible))
            meanings.unplaced += 0 if placed else labels[UNCLEAR] / 2 / len(plausible)
    return meanings


def _senses(topic: Topic, focus: Referent | None, answers: Answers) -> Iterator[tuple[Sense, float]]:
    """Each effect with each thing that the model could point at, and the product of their probabilities."""
    picks = answers.pointers[topic.name, topic.pointer] if topic.pointer else {None: 1.0}
    for label in topic.effects:
        for pick, chance in picks.items():
            found = (focus, pick)
            sense = Sense(
                f"{topic.name}:{label}",
                focus if isinstance(focus, tuple) else (),
                next((each for each in found if isinstance(each, Sum)), None),
                pick if isinstance(pick, datetime.date) else None,
            )
            yield sense, answers.labels[topic.name][label] * chance
