"""Makes examples: threads whole, notes alone, and threads with strangers among them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from tieout.core.guide import Referent, Sum
from tieout.reading.local import topics
from tieout.reading.local.masking import Passage, View, encode, views
from tieout.reading.local.topics import HEADS, LINK, NO, NONE, OTHER, ROLE, YES, Topic, topics_of
from training.corpus import Template
from training.filling import Filled, fill, note_of, passage
from training.variations import varied

_PARTLY_REPEATS = 2  # there are few of these
# Short chatter is what most resembles a reply, so it is mixed in more often.
_SHORT, _SHORT_CHATTER_REPEATS = 60, 3


@dataclass(frozen=True, slots=True)
class Example:
    ids: tuple[int, ...]
    labels: dict[str, int]  # by head; a head that is absent is not taught
    pointers: dict[
        tuple[str, str], tuple[list[int], list[int]]
    ]  # the positions to pick from, and the right ones
    view: View
    template: Template


class Maker:
    def __init__(self, templates: Sequence[Template], tokenizer: Any, random: Random, vary: bool) -> None:
        self._tokenizer, self._random, self._vary = tokenizer, random, vary
        self._groups: dict[tuple[str, str], list[Template]] = defaultdict(list)
        for each in (each for each in templates if not each.partly):
            kinds = ["any", each.voice, each.topic]
            if each.is_chatter and len(each.notes) == 1:
                kinds += ["chatter"] * (_SHORT_CHATTER_REPEATS if len(each.notes[0]) < _SHORT else 1)
            kinds += ["long"] * (len(each.notes) > 1 and not each.is_chatter)
            kinds += ["effect"] * (each.label not in (NONE, topics.UNCLEAR) and len(each.notes) == 1)
            for kind in kinds:
                self._groups[each.procedure, kind].append(each)

    def examples(self, templates: Sequence[Template]) -> list[Example]:
        return [example for template in templates for example in self._from(template)]

    def _from(self, template: Template) -> Iterator[Example]:
        if template.partly:
            yield from (each for _ in range(_PARTLY_REPEATS) for each in self._partly(template))
            return
        template = varied(template, self._random) if self._vary else template
        thread = fill(template, self._random, vary=self._vary)
        passages, chance = thread.passages, self._random.random
        mix = chance() if self._vary else 1.0
        if mix < 0.22:
            yield from self._among_chatter(thread)
        elif mix < 0.26 and len(passages) == 1:
            yield from self._in_one_note(thread)
        elif mix < 0.32:
            yield from self._before_a_stranger(thread)
        else:
            yield from self._examples(passages, [thread], _part(template, len(passages)), template)
        if not self._vary and chance() < 0.3:
            yield from self._before_a_stranger(thread)
        if chance() < (0.2 if template.is_chatter else 0.04):
            yield from self._before_a_stray_answer(thread)
        # An answer within chatter reads as chatter too. Taught as a reply, it makes chatter look like one.
        for index, each in enumerate(passages if len(passages) > 1 and not template.is_chatter else ()):
            if chance() < (0.45 if index else 0.3):
                yield from self._examples([each], [], _part(template, 1, follows=index > 0), template)
        if len(passages) > 2 and not template.is_chatter and chance() < 0.5:
            yield from self._examples(passages[:2], [], {LINK: topics.CONTINUES}, template)

    def _partly(self, template: Template) -> Iterator[Example]:
        """Teaches only the one thing that the label speaks for."""
        thread = fill(template, self._random)
        for example in self._examples(thread.passages, [thread], {}, template):
            if example.labels.get(template.topic):
                taught = {head: index for head, index in example.labels.items() if index}
                yield replace(example, labels=taught)

    def _other(self, thread: Filled, kind: str) -> Filled:
        template = self._random.choice(self._groups[thread.template.procedure, kind])
        return fill(template, self._random, seat=1)

    def _among_chatter(self, thread: Filled) -> Iterator[Example]:
        passages = thread.passages
        at = min(self._random.randint(0, len(passages) + 2), len(passages))  # most often last
        link = topics.INDEPENDENT if at == len(passages) or len(passages) == 1 else topics.CONTINUES
        chatter = self._other(thread, "chatter")
        passages.insert(at, chatter.passages[0])
        return self._examples(passages, [thread, chatter], {LINK: link}, thread.template)

    def _in_one_note(self, thread: Filled) -> Iterator[Example]:
        """A note that says two things, or one thing among pleasantries."""
        other = self._other(thread, self._random.choice(["chatter", "effect", thread.template.voice]))
        if len(other.notes) > 1 or other.notes[0].under or _clash(thread, other):
            return self._examples(thread.passages, [thread], _part(thread.template, 1), thread.template)
        texts = [each.notes[0].text for each in self._random.sample([thread, other], 2)]
        note = note_of(
            texts[0].rstrip(".") + self._random.choice([". ", ". ", "; ", ", and "]) + texts[1],
            thread.notes[0].under,
        )
        part = _part(thread.template, 1) if other.template.is_chatter else {ROLE: topics.OPENS}
        return self._examples(
            [passage(note, thread.template.procedure)], [thread, other], part, thread.template
        )

    def _before_a_stranger(self, thread: Filled) -> Iterator[Example]:
        other = self._other(
            thread, self._random.choice(["any", thread.template.voice, thread.template.topic])
        )
        passages, link = [*thread.passages, other.passages[0]], {LINK: topics.INDEPENDENT}
        if len(other.notes) == 1 and not _clash(thread, other):
            yield from self._examples(passages, [thread, other], link, thread.template)
        else:
            yield from self._examples(passages, [], link, thread.template)
            yield from self._examples(thread.passages, [thread], {}, thread.template)

    def _before_a_stray_answer(self, thread: Filled) -> Iterator[Example]:
        other = self._other(thread, "long")
        if not _clash(thread, other):
            passages = [*thread.passages, self._random.choice(other.passages[1:])]
            yield from self._examples(passages, [], {LINK: topics.FOREIGN}, thread.template)

    def _examples(
        self, passages: Sequence[Passage], threads: Sequence[Filled], part: dict[str, str], template: Template
    ) -> Iterator[Example]:
        asked = topics_of(template.procedure)
        for view in views(passages, asked)[: None if threads else 1]:
            ids, positions = encode(view, self._tokenizer)
            labels = dict(part) if view.first else {}
            pointers = {}
            for topic in (each for each in asked if threads and view.answers(each)):
                touched = any(each.template.topic == topic.name for each in threads)
                labels[topic.gate] = YES if touched else NO
                label, source = _answer(topic, view, threads)
                if label and (touched or _is_idle(threads, self._random)):
                    labels[topic.name] = label
                if source and (kind := topic.pointer) in source.pointed:
                    slots = [
                        (at, slot)
                        for at, slot in zip(positions, view.slots, strict=True)
                        if slot.kind == kind
                    ]
                    right = [at for at, slot in slots if _same(slot.referent, source.pointed[kind])]
                    pointers[topic.name, kind] = [0, *(at for at, _ in slots)], right or [0]
            indices = {head: HEADS[head].index(label) for head, label in labels.items()}
            yield Example(ids, indices, pointers, view, template)


def _is_idle(threads: Sequence[Filled], random: Random) -> bool:
    """Whether to teach `none` for topics that the threads do not touch, as a second guard behind the gate.

    Only threads that change nothing are used, because "this did happen" is shared by all topics.
    """
    if any(each.label != NONE for each in threads):
        return False
    return all(each.template.is_chatter for each in threads) or random.random() < 0.15


def _part(template: Template, notes: int, follows: bool = False) -> dict[str, str]:
    if notes > 1:
        return {} if template.is_chatter else {LINK: topics.CONTINUES}
    role = topics.FOLLOWS if follows else topics.CHATTER if template.is_chatter else topics.OPENS
    gates = {
        topic.gate: YES if topic.name == template.topic else NO for topic in topics_of(template.procedure)
    }
    return {ROLE: role, **gates}


def _clash(one: Filled, other: Filled) -> bool:
    """Whether two threads could be about the same thing, so that neither label would hold for both."""
    if one.template.topic != other.template.topic or one.template.topic == OTHER:
        return False
    if one.template.topic == "amend":
        return not all(
            each.template.slots & {"amount", "rate"} and "waive" not in each.label for each in (one, other)
        )
    return not (one.subjects and other.subjects)


def _answer(topic: Topic, view: View, threads: Sequence[Filled]) -> tuple[str | None, Filled | None]:
    """The label for one topic in one view, and the thread that gives it. No label means not known."""
    focus = view.focus.get(topic.focus or "")
    for thread in threads:
        if thread.template.topic != topic.name:
            continue
        if focus in thread.unknown:
            return None, None
        own = focus is None or any(each.referent == focus for p in thread.passages for each in p.mentions)
        meant = any(_same(focus, subject) for subject in thread.subjects) if thread.subjects else own
        if meant and thread.label != NONE:
            return thread.label, thread
    return NONE, None


def _same(one: Referent | None, other: Referent | None) -> bool:
    if isinstance(one, Sum) and isinstance(other, Sum):
        return one.dollars == other.dollars
    return one == other
