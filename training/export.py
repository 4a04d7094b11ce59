"""Writes a trained run as ONNX: `python -m training.export RUN [--to FOLDER]`.

Weights and activations are quantised to integers. The activations' scale comes from the input, so the graph
has no batch dimension: a reading cannot depend on what else was read.
"""

import argparse
import json
import math
from pathlib import Path
from random import Random

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from tieout.reading.local.model import FORMAT, layout, open_session, open_tokenizer
from tieout.reading.local.settings import WEIGHTS
from tieout.reading.local.topics import HEADS, POINTERS
from training.corpus import read_templates
from training.examples import Maker
from training.network import ATTENTION_HEADS, REACH, SHARED, TAPS, WIDTH, Layer, Network
from training.train import load

RUNTIME_OPERATORS = "com.microsoft"
MOST_DRIFT = 0.25  # in a logit, on average, between the trained network and its export


class Builder:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: str, name: str | None = None, **attributes: object) -> str:
        name = name or f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def constant(self, value: object, dtype: type = np.int64) -> str:
        name = f"c{len(self.constants)}"
        array = value.detach().numpy() if isinstance(value, Tensor) else value
        self.constants.append(numpy_helper.from_array(np.asarray(array, dtype), name))
        return name

    def floats(self, value: object) -> str:
        return self.constant(value, np.float32)

    def widened(self, name: str) -> str:
        return self.op("Cast", name, to=TensorProto.FLOAT)

    def quantised(self, weight: Tensor, most: int) -> tuple[Tensor, Tensor]:
        """Each row as whole steps, and the size of its step."""
        step = weight.abs().amax(1, keepdim=True).clamp_min(1e-8) / most
        return (weight / step).round(), step

    def linear(self, states: str, module: nn.Linear) -> str:
        # Seven bits, because processors without VNNI overflow on pairs of eight-bit products.
        steps, step = self.quantised(module.weight, 63)
        weights = self.constant(steps.T, np.int8), self.floats(step.flatten()), "", self.floats(module.bias)
        return self.op("DynamicQuantizeMatMul", states, *weights, domain=RUNTIME_OPERATORS)

    def exact_linear(self, states: str, module: nn.Linear) -> str:
        return self.op(
            "Add", self.op("MatMul", states, self.floats(module.weight.T)), self.floats(module.bias)
        )

    def norm(self, states: str, module: nn.LayerNorm) -> str:
        weight, bias = self.floats(module.weight), self.floats(module.bias)
        return self.op("LayerNormalization", states, weight, bias, epsilon=module.eps)

    def heads(self, states: str) -> str:
        split = self.op("Reshape", states, self.constant([0, ATTENTION_HEADS, -1]))
        return self.op("Transpose", split, perm=[1, 0, 2])

    def flipped(self, scores: str) -> str:
        return self.op("Transpose", scores, perm=[0, 2, 1])


def _layer(g: Builder, layer: Layer, distances: Tensor, states: str, index: str) -> str:
    def against_places(side: str, projection: nn.Linear, where: str) -> str:
        table = projection(distances).unflatten(-1, (ATTENTION_HEADS, -1)).permute(1, 2, 0)
        scores = g.op("MatMul", side, g.widened(g.constant(table, np.float16)))
        return g.op("GatherElements", scores, where, axis=2)

    query, key, value = (g.heads(g.linear(states, each)) for each in (layer.query, layer.key, layer.value))
    scores = g.op(
        "Sum",
        g.op("MatMul", query, g.flipped(key)),
        against_places(query, layer.key, index),
        g.flipped(against_places(key, layer.query, g.flipped(index))),
    )
    weights = g.op(
        "Softmax", g.op("Mul", scores, g.floats(1 / math.sqrt(3 * WIDTH / ATTENTION_HEADS))), axis=-1
    )
    mixed = g.op("Transpose", g.op("MatMul", weights, value), perm=[1, 0, 2])
    mixed = g.linear(g.op("Reshape", mixed, g.constant([0, WIDTH])), layer.mix)
    states = g.norm(g.op("Add", states, mixed), layer.mix_norm)
    fed = g.linear(g.op("Gelu", g.linear(states, layer.up)), layer.down)
    return g.norm(g.op("Add", states, fed), layer.down_norm)


def _distance_index(g: Builder) -> str:
    length = g.op("Squeeze", g.op("Shape", "ids"))
    places = g.op("Range", g.constant(0), length, g.constant(1))
    apart = g.op("Sub", g.op("Unsqueeze", places, g.constant([1])), places)
    index = g.op("Add", g.op("Clip", apart, g.constant(-REACH), g.constant(REACH)), g.constant(REACH))
    return g.op("Expand", index, g.constant([ATTENTION_HEADS, 1, 1]))


@torch.no_grad()
def to_onnx(network: Network) -> onnx.ModelProto:
    g = Builder()
    steps, step = g.quantised(network.words, 127)
    words = g.widened(g.op("Gather", g.constant(steps, np.int8), "ids"))
    words = g.op("Mul", words, g.op("Gather", g.floats(step), "ids"))
    states, index = g.norm(words, network.word_norm), _distance_index(g)
    means = []
    for depth, layer in enumerate([None, *network.layers]):
        states = _layer(g, layer, network.distances, states, index) if layer else states
        if depth in TAPS:
            means.append(g.op("ReduceMean", states, g.constant([0])))
    first, last = (g.op("Gather", states, g.constant([at])) for at in (0, -1))
    summary = g.op("Sub", g.op("Concat", *means, first, last, axis=1), g.floats(network.centre))
    summary = g.op("Div", summary, g.floats(network.spread))
    g.op("MatMul", g.exact_linear(summary, network.parts), g.floats(SHARED), name="choices")
    g.op("Identity", g.exact_linear(states, network.pointers), name="pointers")
    graph = helper.make_graph(
        g.nodes,
        "tieout-local",
        [helper.make_tensor_value_info("ids", TensorProto.INT64, ["tokens"])],
        [
            helper.make_tensor_value_info("choices", TensorProto.FLOAT, [1, sum(map(len, HEADS.values()))]),
            helper.make_tensor_value_info("pointers", TensorProto.FLOAT, ["tokens", len(POINTERS)]),
        ],
        g.constants,
    )
    model = helper.make_model(
        graph,
        opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME_OPERATORS, 1)],
        ir_version=9,
    )
    helper.set_model_props(model, {"format": str(FORMAT), "layout": json.dumps(layout())})
    return model


@torch.no_grad()
def export(run: Path, folder: Path) -> None:
    network = load(run)
    folder.mkdir(parents=True, exist_ok=True)
    onnx.save(to_onnx(network), folder / "model.onnx")
    (folder / "tokenizer.json").write_bytes((run / "tokenizer.json").read_bytes())
    session, tokenizer = open_session(folder), open_tokenizer(folder)
    templates = read_templates(held_out=True)
    sample = Maker(templates, tokenizer, Random(0), vary=False).examples(Random(0).sample(templates, 40))
    drift = np.mean(
        [
            np.abs(
                session.run(None, {"ids": np.array(each.ids)})[0]
                - network(torch.tensor([each.ids]))[0].numpy()
            )
            for each in sample
        ]
    )
    print(
        f"{sum(path.stat().st_size for path in folder.iterdir()) / 1e6:.1f} MB; logits drift by {drift:.3f}"
    )
    if drift > MOST_DRIFT:
        raise SystemExit("the export does not reproduce the trained network")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("--to", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    export(arguments.run, arguments.to)
