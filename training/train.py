"""Fine-tunes the encoder: `python -m training.train FOLDER [--steps N] [--minutes N] [--start FOLDER]`."""

import argparse
import math
import multiprocessing
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch import Tensor, nn

from tieout.core.files import replacing
from tieout.reading.local.model import open_tokenizer
from tieout.reading.local.topics import HEADS, LINK, POINTERS, ROLE
from training.corpus import Template, read_templates
from training.deck import Deck
from training.examples import Example, Maker
from training.network import LAYERS, Network, from_base

TOKENS_A_BATCH = 576
EXAMPLES_A_BATCH = 16  # roughly
THREADS_A_DEAL = 800
WARM_UP = 25  # steps
HELD_LAYERS = 3
LAYER_DECAY = 0.92  # each layer learns this much more slowly than the one above
HEAD_BOOST = 3
SMOOTHING = 0.002
ABSENT = -100


def batches(examples: Sequence[Example], random: Random) -> list[list[Example]]:
    """Batches of like length, so that little is spent on padding."""
    made: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda each: len(each.ids) * random.uniform(1, 1.1)):
        if len(example.ids) * len(made[-1]) >= TOKENS_A_BATCH:
            made.append([])
        made[-1].append(example)
    random.shuffle(made)
    return made


def padded(batch: Sequence[Example]) -> Tensor:
    return nn.utils.rnn.pad_sequence([torch.tensor(each.ids) for each in batch], batch_first=True)


def judge(
    network: Network, batch: Sequence[Example], tally: Counter[tuple[str, bool]]
) -> tuple[Tensor, Tensor]:
    """The batch's summed loss, and each example's chance of a miss. Answers are counted into `tally`."""
    choices, pointers = network(padded(batch))
    loss, surprise = torch.zeros(()), torch.zeros(len(batch))
    for head, logits in zip(HEADS, choices.split([len(labels) for labels in HEADS.values()], 1), strict=True):
        wanted = torch.tensor([each.labels.get(head, ABSENT) for each in batch])
        loss += nn.functional.cross_entropy(logits, wanted, reduction="sum", label_smoothing=SMOOTHING)
        surprise += nn.functional.cross_entropy(logits.detach(), wanted, reduction="none")
        for each, right in zip(batch, (logits.argmax(1) == wanted).tolist(), strict=True):
            if head in each.labels and head in (each.template.topic, ROLE, LINK):
                tally[head, right] += 1
    for row, example in enumerate(batch):
        for pointer, (offered, right) in example.pointers.items():
            logits = pointers[row, :, POINTERS.index(pointer)]
            astray = logits[offered].logsumexp(0) - logits[right].logsumexp(0)
            loss += astray
            surprise[row] += astray.detach()
            tally["pointer", offered[int(logits[offered].argmax())] in right] += 1
    return loss, (1 - (-surprise).exp()).clamp_min(0)


def optimiser_for(network: Network, rate: float) -> torch.optim.AdamW:
    heads = [*network.parts.parameters(), *network.pointers.parameters()]
    groups = [{"params": heads, "lr": rate * HEAD_BOOST}]
    for depth, module in enumerate([network.word_norm, *network.layers]):
        groups.append({"params": list(module.parameters()), "lr": rate * LAYER_DECAY ** (LAYERS - depth)})
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), eps=1e-6, weight_decay=0.01, fused=True)


def shares(tally: Counter[tuple[str, bool]]) -> str:
    heads = sorted({head for head, _ in tally})
    return " ".join(
        f"{head} {tally[head, True] / (tally[head, True] + tally[head, False]):.3f}" for head in heads
    )


def load(folder: Path) -> Network:
    network = Network()
    network.load_state_dict(torch.load(folder / "network.pt"))
    return network.eval()


@dataclass(frozen=True)
class Run:
    """What the workers share. Each updates the one network as it goes, without waiting for the others."""

    folder: Path
    network: Network
    tokenizer: Any
    templates: Sequence[Template]
    deck: Deck
    steps_taken: Tensor

    def endless(self, random: Random) -> Iterator[list[Example]]:
        maker = Maker(self.templates, self.tokenizer, random, vary=True)
        while True:
            yield from batches(maker.examples(self.deck.deal(THREADS_A_DEAL, random)), random)

    def work(self, steps: int, minutes: float, rate: float, seed: int, reports: bool) -> None:
        """The rate falls to zero at the last step or the last minute, whichever comes first."""
        torch.manual_seed(seed)
        optimiser = optimiser_for(self.network.train(), rate)
        peaks = [group["lr"] for group in optimiser.param_groups]
        began, tally = time.monotonic(), Counter[tuple[str, bool]]()
        for step, batch in enumerate(self.endless(Random(seed)), 1):
            spent = (time.monotonic() - began) / 60
            if (done := max(int(self.steps_taken.add_(1)) / steps, spent / minutes)) >= 1:
                return
            for group, peak in zip(optimiser.param_groups, peaks, strict=True):
                group["lr"] = peak * min(step / WARM_UP, 1 - done)
            self._learn(batch, optimiser, tally)
            if reports and step % 100 == 0:
                print(f"{spent:4.0f} min, step {int(self.steps_taken)}: {shares(tally)}", flush=True)
                tally.clear()
                self.save()

    def _learn(
        self, batch: Sequence[Example], optimiser: torch.optim.AdamW, tally: Counter[tuple[str, bool]]
    ) -> None:
        loss, misses = judge(self.network, batch, tally)
        (loss / EXAMPLES_A_BATCH).backward()
        nn.utils.clip_grad_norm_(self.network.parameters(), 2.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        for example, miss in zip(batch, misses.tolist(), strict=True):
            self.deck.mark(example.template, miss)

    def save(self) -> None:
        with replacing(self.folder / "network.pt", binary=True) as file:
            torch.save(self.network.state_dict(), file)
        self.deck.save(self.folder / "deck.json")


def prepare(folder: Path, start: Path | None) -> Run:
    templates = read_templates(held_out=False)
    folder.mkdir(parents=True, exist_ok=True)
    if start:
        network = load(start)
        (folder / "tokenizer.json").write_bytes((start / "tokenizer.json").read_bytes())
    else:
        network = from_base((note for each in templates for note in each.notes), folder)
    tokenizer = open_tokenizer(folder)
    deck = Deck(templates, start and start / "deck.json")
    run = Run(folder, network, tokenizer, templates, deck, torch.zeros((), dtype=torch.int64).share_memory_())
    if start:
        # The lowest layers have little left to learn, and holding them saves a fifth of the time.
        nn.ModuleList([network.word_norm, *network.layers[:HELD_LAYERS]]).requires_grad_(False)
    else:
        network.standardise(map(padded, islice(run.endless(Random(0)), 20)))
    network.share_memory()
    return run


def train(run: Run, steps: int, minutes: float, rate: float, seed: int, workers: int) -> None:
    forked = multiprocessing.get_context("fork")
    others = [
        forked.Process(target=run.work, args=(steps, minutes, rate, seed + at, False), daemon=True)
        for at in range(1, workers)
    ]
    for other in others:
        other.start()
    run.work(steps, minutes, rate, seed, reports=True)
    for other in others:
        other.join()
    run.save()
    print(f"{int(run.steps_taken)} steps")
    if any(other.exitcode for other in others):
        raise SystemExit("a worker failed, so the run is saved but had fewer steps than it should")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--steps", type=int, default=2400, help="of about 16 examples each")
    parser.add_argument("--minutes", type=float, default=math.inf)
    parser.add_argument("--rate", type=float, default=2e-4)
    parser.add_argument("--start", type=Path, help="go on from this run, not from the base model")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--workers", type=int, default=1, help="processes, one for each core")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(arguments.seed)
    run = prepare(arguments.folder, arguments.start)
    train(run, arguments.steps, arguments.minutes, arguments.rate, arguments.seed, arguments.workers)
