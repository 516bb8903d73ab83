"""DeBERTa, whose attention adds two scores for how far apart each pair of tokens is (He et al., 2021, section 3.1)."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import TensorProto, helper

from rag_core.models.backends.compiled.checkpoint import Floats, Tensors
from rag_core.models.backends.compiled.distances import PLACES, USED
from rag_core.models.backends.compiled.onnx_layers import CONTRIB, OnnxGraph


class RelativeGraph(OnnxGraph):
    def __init__(self, weights: Tensors, config: Mapping[str, Any]) -> None:
        super().__init__(weights, config)
        self._heads = config["num_attention_heads"]
        self._inputs += [helper.make_tensor_value_info(name, TensorProto.INT64, None) for name in (USED, PLACES)]
        table = weights["encoder.rel_embeddings.weight"]
        table = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + config["layer_norm_eps"])
        self._table = table * weights["encoder.LayerNorm.weight"] + weights["encoder.LayerNorm.bias"]

    def attended(self, states: str, norm: str, layer: str, *, first_token_only: bool) -> str:
        levelled, gain = self._levelled(states, norm)
        names = [f"{layer}.attention.self.{part}_proj" for part in ("query", "key", "value")]
        query, key, value = (self._dense(levelled, name, gain) for name in names)
        scale = 1 / math.sqrt(3 * self._config["hidden_size"] / self._heads)
        transposed_places = self._add("Transpose", PLACES, perm=[0, 2, 1])
        query_scores = self._by_distance(query, self._projected(names[1]) * scale, PLACES)
        key_scores = self._add(
            "Transpose", self._by_distance(key, self._projected(names[0]) * scale, transposed_places), perm=[0, 2, 1]
        )
        bias = self._add("Unsqueeze", self._add("Add", query_scores, key_scores), np.array([0]))
        mixed = self._add(
            "MultiHeadAttention", query, key, value, "", "", bias, num_heads=self._heads, scale=scale, domain=CONTRIB
        )
        change = self._dense(mixed, f"{layer}.attention.output.dense")
        return self.normalised(self._add("Add", change, states), f"{layer}.attention.output.LayerNorm")

    def _projected(self, name: str) -> Floats:
        """Projects the table of distances through the named layer. The result's axes are head, feature and distance."""
        rows = self._table @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
        return np.ascontiguousarray(rows.reshape(len(rows), self._heads, -1).transpose(1, 2, 0), np.float32)

    def _by_distance(self, tokens: str, projected: Floats, places: str) -> str:
        by_head = self._add("Reshape", tokens, np.array([-1, self._heads, projected.shape[1]]))
        scores = self._add(
            "MatMul", self._add("Transpose", by_head, perm=[1, 0, 2]), self._add("Gather", projected, USED, axis=2)
        )
        return self._add("GatherElements", scores, places, axis=2)
