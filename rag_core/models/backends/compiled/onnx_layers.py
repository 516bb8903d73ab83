"""Writes an encoder's layers as an ONNX graph. It takes one text's summed embeddings, so it has no padding or mask."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from rag_core.models.backends.compiled.checkpoint import Floats, Tensors

INPUT = "embeddings"
CONTRIB = "com.microsoft"


def encoder_graph(graph: "OnnxGraph", count: int, *, first_token_only: bool) -> bytes:
    """With `first_token_only`, the last of the `count` layers skips the tokens that nothing would read."""
    norm = "embeddings.LayerNorm"
    states = graph.normalised(INPUT, norm)
    for n in range(count):
        layer = f"encoder.layer.{n}"
        states = graph.attended(states, norm, layer, first_token_only=first_token_only and n == count - 1)
        states = graph.fed_forward(states, layer)
        norm = f"{layer}.output.LayerNorm"
    return graph.serialised(states)


class OnnxGraph:
    def __init__(self, weights: Tensors, config: Mapping[str, Any]) -> None:
        self._weights, self._config = weights, config
        self._nodes: list[NodeProto] = []
        self._inputs = [helper.make_tensor_value_info(INPUT, TensorProto.FLOAT, [1, "tokens", config["hidden_size"]])]
        self._constants: list[TensorProto] = []

    def normalised(self, states: str, norm: str) -> str:
        gain, bias = self._weights[f"{norm}.weight"], self._weights[f"{norm}.bias"]
        return self._add("LayerNormalization", states, gain, bias, epsilon=self._config["layer_norm_eps"])

    def attended(self, states: str, norm: str, layer: str, *, first_token_only: bool) -> str:
        levelled, gain = self._levelled(states, norm)
        key, value = (self._dense(levelled, f"{layer}.attention.self.{part}", gain) for part in ("key", "value"))
        if first_token_only:
            first = [np.array([number]) for number in (0, 1, 1)]  # These are the slice's start, stop and axis.
            states, levelled = self._add("Slice", states, *first), self._add("Slice", levelled, *first)
        query = self._dense(levelled, f"{layer}.attention.self.query", gain)
        heads = self._config["num_attention_heads"]
        mixed = self._add("MultiHeadAttention", query, key, value, num_heads=heads, domain=CONTRIB)
        change = self._dense(mixed, f"{layer}.attention.output.dense")
        return self.normalised(self._add("Add", change, states), f"{layer}.attention.output.LayerNorm")

    def fed_forward(self, states: str, layer: str) -> str:
        levelled, gain = self._levelled(states, f"{layer}.attention.output.LayerNorm")
        wide = self._add("Gelu", self._dense(levelled, f"{layer}.intermediate.dense", gain), domain=CONTRIB)
        # A few tokens have huge values here. On one scale for the whole text, they would leave the rest no precision.
        peaks = self._add("Add", self._add("ReduceMax", wide, np.array([-1])), np.array([0.2], np.float32))
        product = self._product(self._add("Div", wide, peaks), self._weights[f"{layer}.output.dense.weight"].T)
        change = self._add("Add", self._add("Mul", product, peaks), self._weights[f"{layer}.output.dense.bias"])
        return self.normalised(self._add("Add", change, states), f"{layer}.output.LayerNorm")

    def serialised(self, output: str) -> bytes:
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "encoder", self._inputs, outputs, self._constants)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid(CONTRIB, 1)]
        return bytes(helper.make_model(graph, ir_version=10, opset_imports=versions).SerializeToString())

    def _levelled(self, states: str, norm: str) -> tuple[str, Floats]:
        """Divides the states by their norm's gain, and returns them with that gain.

        The gain makes a few features huge. Moving it into the next weights halves the error of 8-bit quantisation.
        """
        gain = np.abs(self._weights[f"{norm}.weight"])
        gain = np.maximum(gain, 0.05 * gain.mean())
        return self._add("Mul", states, 1 / gain), gain

    def _dense(self, states: str, name: str, gain: Floats | None = None) -> str:
        matrix = self._weights[f"{name}.weight"].T
        return self._product(states, matrix if gain is None else matrix * gain[:, None], self._weights[f"{name}.bias"])

    def _product(self, states: str, matrix: Floats, *bias: Floats) -> str:
        # Without VNNI, x86 adds neighbouring products in 16 bits. Each pair of weights must stay within 128.
        scales = np.maximum(np.abs(matrix).max(0), np.abs(matrix[::2] + matrix[1::2]).max(0)) / 127 + 1e-12
        rounded = np.round(matrix / scales).astype(np.int8)
        return self._add("DynamicQuantizeMatMul", states, rounded, scales, "", *bias, domain=CONTRIB)

    def _add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        names = [operand if isinstance(operand, str) else self._constant(operand) for operand in inputs]
        output = f"step{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, values: Any) -> str:
        self._constants.append(numpy_helper.from_array(values, f"constant{len(self._constants)}"))
        return self._constants[-1].name
