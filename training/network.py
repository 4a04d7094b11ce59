"""The encoder and its heads.

This is DeBERTa-v3's arithmetic, written out so that it projects only the relative positions that a short
note uses. That halves the cost of training on a CPU.
"""

import json
import math
from collections.abc import Iterable
from pathlib import Path

import torch
from huggingface_hub import snapshot_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from tieout.reading.local.model import open_tokenizer
from tieout.reading.local.topics import HEADS, NONE, POINTERS, TOPICS

BASE = "cross-encoder/nli-deberta-v3-xsmall"
WIDTH, INNER, LAYERS, ATTENTION_HEADS = 384, 1536, 11, 6
VOCABULARY = 32_000
REACH = 63  # tokens farther apart than this are all equally far
# The base model's top layers were tuned to judge entailment, and keep little of what a text is about.
# So the last is left out, and the heads read lower ones too.
TAPS = (0, 4, 8, LAYERS)
_SUMMARY = (len(TAPS) + 2) * WIDTH
_BASE_REACH = 256
_DROPOUT = 0.06
_NAMES_IN_BASE = {
    "query": "attention.self.query_proj",
    "key": "attention.self.key_proj",
    "value": "attention.self.value_proj",
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "down_norm": "output.LayerNorm",
}


def _shared() -> Tensor:
    """Each label's logit is a sum of parts, so that "this did happen" is learned once for every topic."""
    effects = {topic.name: topic.effects for topic in TOPICS}
    labels = []
    for head, names in HEADS.items():
        for name in names:
            parts = {f"{head}:{name}"}
            if head in effects and name != NONE:
                parts.add("happened" if name in effects[head] else name)
                parts |= {name[:-1], name[-1]} if name[-1] in "+-" else set()
            labels.append(parts)
    return torch.tensor([[float(part in parts) for parts in labels] for part in sorted(set().union(*labels))])


SHARED = _shared()


def _split(states: Tensor) -> Tensor:
    return states.unflatten(-1, (ATTENTION_HEADS, -1)).transpose(-2, -3)


def _dropped(states: Tensor, training: bool) -> Tensor:
    """Dropout with one mask for the whole batch: drawing one for each note took a twentieth of the time."""
    return states * functional.dropout(torch.ones(states.shape[1:]), _DROPOUT) if training else states


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query, self.key, self.value, self.mix = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.up, self.down = nn.Linear(WIDTH, INNER), nn.Linear(INNER, WIDTH)
        self.mix_norm, self.down_norm = nn.LayerNorm(WIDTH, 1e-7), nn.LayerNorm(WIDTH, 1e-7)

    def forward(self, states: Tensor, distances: Tensor, index: Tensor, padding: Tensor) -> Tensor:
        query, key, value = _split(self.query(states)), _split(self.key(states)), _split(self.value(states))
        index = index.expand(*query.shape[:2], -1, -1)
        to_place = (query @ _split(self.key(distances)).mT).gather(-1, index)
        from_place = (key @ _split(self.query(distances)).mT).gather(-1, index.mT).mT
        scores = (query @ key.mT + to_place + from_place) / math.sqrt(3 * query.shape[-1]) + padding
        mixed = self.mix((scores.softmax(-1) @ value).transpose(1, 2).flatten(2))
        states = self.mix_norm(states + _dropped(mixed, self.training))
        fed = self.down(functional.gelu(self.up(states)))
        return self.down_norm(states + _dropped(fed, self.training))


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("words", torch.zeros(VOCABULARY, WIDTH))
        self.register_buffer("distances", torch.zeros(2 * REACH + 1, WIDTH))
        self.word_norm = nn.LayerNorm(WIDTH, 1e-7)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.register_buffer("centre", torch.zeros(_SUMMARY))
        self.register_buffer("spread", torch.ones(_SUMMARY))
        self.parts = nn.Linear(_SUMMARY, len(SHARED))
        self.pointers = nn.Linear(WIDTH, len(POINTERS))

    def forward(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """The logits of every head, side by side, and of every pointer at every token. Id 0 is padding."""
        summary, states = self.summarise(ids)
        summary = functional.dropout((summary - self.centre) / self.spread, _DROPOUT, self.training)
        return self.parts(summary) @ SHARED, self.pointers(states)

    def summarise(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """What the choices read (means at several depths, the first token and the last), and every token."""
        real = ids != 0
        reach = min(ids.shape[1] - 1, REACH)
        places = torch.arange(ids.shape[1])
        index = (places[:, None] - places[None, :]).clamp(-reach, reach) + reach
        distances = self.distances[REACH - reach : REACH + reach + 1]
        padding = torch.where(real, 0.0, -1e9)[:, None, None, :]
        states = _dropped(self.word_norm(self.words[ids]), self.training)
        lengths, means = real.sum(1), []
        for depth, layer in enumerate([None, *self.layers]):
            states = layer(states, distances, index, padding) if layer else states
            if depth in TAPS:
                means.append((states * real[..., None]).sum(1) / lengths[:, None])
        return torch.cat([*means, states[:, 0], states[torch.arange(len(ids)), lengths - 1]], -1), states

    @torch.no_grad()
    def standardise(self, batches: Iterable[Tensor]) -> None:
        """Summaries differ little from note to note at first. The heads learn faster if that is scaled up."""
        summaries = torch.cat([self.eval().summarise(ids)[0] for ids in batches])
        self.centre, self.spread = summaries.mean(0), 2 * summaries.std(0).clamp_min(0.1)


def from_base(texts: Iterable[str], run: Path) -> Network:
    """The pretrained encoder with new heads. Its tokenizer is written to the folder `run`."""
    folder = Path(snapshot_download(BASE, allow_patterns=["tokenizer.json", "model.safetensors"]))
    kept = _prune(json.loads((folder / "tokenizer.json").read_text(encoding="utf-8")), texts, run)
    base = {
        name.removeprefix("deberta."): value
        for name, value in load_file(folder / "model.safetensors").items()
    }
    distances = base["encoder.rel_embeddings.weight"][_BASE_REACH - REACH : _BASE_REACH + REACH + 1]
    norm = base["encoder.LayerNorm.weight"], base["encoder.LayerNorm.bias"]
    state = {
        "words": base["embeddings.word_embeddings.weight"][kept],
        "distances": functional.layer_norm(distances, (WIDTH,), *norm, eps=1e-7),
    }
    for part in ("weight", "bias"):
        state[f"word_norm.{part}"] = base[f"embeddings.LayerNorm.{part}"]
        for layer in range(LAYERS):
            for ours, theirs in _NAMES_IN_BASE.items():
                state[f"layers.{layer}.{ours}.{part}"] = base[f"encoder.layer.{layer}.{theirs}.{part}"]
    network = Network()
    network.load_state_dict(network.state_dict() | state)
    return network


def _write_tokenizer(spec: dict, run: Path) -> None:
    text = json.dumps(spec, ensure_ascii=False, separators=(",", ":"))
    (run / "tokenizer.json").write_text(text, encoding="utf-8")


def _prune(spec: dict, texts: Iterable[str], run: Path) -> list[int]:
    """Keeps the common lower-case pieces, and those of `texts`. Returns their ids in the base model."""
    spec |= {"normalizer": {"type": "NFKC"}, "post_processor": None, "added_tokens": []}
    _write_tokenizer(spec, run)
    whole = open_tokenizer(run)
    pieces = spec["model"]["vocab"]
    kept = {0, 1, 2, 3} | {id_ for text in texts for id_ in whole.encode(text.lower()).ids}
    for id_, (piece, _) in enumerate(pieces):  # commonest first
        if len(kept) < VOCABULARY and piece == piece.lower() and not piece.startswith("<0x"):
            kept.add(id_)
    spec["model"]["vocab"] = [[pieces[id_][0], round(pieces[id_][1], 3)] for id_ in sorted(kept)]
    _write_tokenizer(spec, run)
    return sorted(kept)
