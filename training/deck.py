"""Deals the threads to train on next. Those that the network gets wrong come up more often."""

import json
from collections.abc import Sequence
from pathlib import Path
from random import Random

import torch

from tieout.core.files import replacing
from training.corpus import Template

_UNSEEN = 3.0
_KNOWN = 0.06  # the weight of a thread that is read rightly and surely; one that is misread has about 1


class Deck:
    def __init__(self, templates: Sequence[Template], saved: Path | None) -> None:
        self._templates = list({each.line: each for each in templates}.values())
        self._places = {each.line: place for place, each in enumerate(self._templates)}
        known = json.loads(saved.read_text(encoding="utf-8")) if saved and saved.exists() else {}
        self._weights = torch.tensor([known.get(line, _UNSEEN) for line in self._places]).share_memory_()

    def deal(self, count: int, random: Random) -> list[Template]:
        generator = torch.Generator().manual_seed(random.getrandbits(32))
        places = torch.multinomial(self._weights, min(count, len(self._templates)), generator=generator)
        return [self._templates[place] for place in places.tolist()]

    def mark(self, template: Template, miss: float) -> None:
        """`miss` is the probability that the network gave to being wrong about an example made of it."""
        place = self._places[template.line]
        before, weight = float(self._weights[place]), _KNOWN + miss**0.75
        self._weights[place] = weight if before == _UNSEEN else max(weight, (before + weight) / 2)

    def save(self, path: Path) -> None:
        weights = {line: round(float(self._weights[place]), 3) for line, place in self._places.items()}
        with replacing(path) as file:
            json.dump(weights, file)
