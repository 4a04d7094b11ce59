"""Makes a run to train on from exported weights: `python -m training.restore RUN [--weights FOLDER]`.

The layers come back as they were rounded for export. The word vectors are never trained, so they are taken
afresh from the base model, with a vocabulary that covers today's notes.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from tieout.reading.local.settings import WEIGHTS
from training.corpus import read_templates
from training.network import Network, from_base


def _constants(graph: onnx.GraphProto, kind: str) -> Iterator[list[Tensor]]:
    """The stored inputs of each operator of one kind that has any, in the order that `export` wrote them."""
    stored = {each.name: each for each in graph.initializer}
    for node in graph.node:
        if node.op_type == kind and (names := [name for name in node.input if name in stored]):
            yield [torch.tensor(numpy_helper.to_array(stored[name])) for name in names]


def _assign(module: nn.Module, weight: Tensor, bias: Tensor) -> None:
    module.load_state_dict({"weight": weight, "bias": bias})


def read_into(network: Network, graph: onnx.GraphProto) -> None:
    linears = [each for each in network.layers.modules() if isinstance(each, nn.Linear)]
    for linear, (steps, step, bias) in zip(linears, _constants(graph, "DynamicQuantizeMatMul"), strict=True):
        _assign(linear, (steps * step).T, bias)
    norms = [each for each in network.modules() if isinstance(each, nn.LayerNorm)]
    for norm, (weight, bias) in zip(norms, _constants(graph, "LayerNormalization"), strict=True):
        _assign(norm, weight, bias)
    [parts], _, [pointers] = _constants(graph, "MatMul")
    *_, [parts_bias], [pointers_bias] = _constants(graph, "Add")
    _assign(network.parts, parts.T, parts_bias)
    _assign(network.pointers, pointers.T, pointers_bias)
    [[network.centre]], [[network.spread]] = _constants(graph, "Sub"), _constants(graph, "Div")


def restore(weights: Path, run: Path) -> None:
    run.mkdir(parents=True, exist_ok=True)
    network = from_base((note for each in read_templates(held_out=False) for note in each.notes), run)
    read_into(network, onnx.load(weights / "model.onnx").graph)
    torch.save(network.state_dict(), run / "network.pt")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("--weights", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    restore(arguments.weights, arguments.run)
