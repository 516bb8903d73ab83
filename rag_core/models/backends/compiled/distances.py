"""Recognises models that attend by the distance between tokens, as DeBERTa does, and computes those distances."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

USED, PLACES = "distances_used", "places_among_them"
_AS_IN_VERSION_3 = {
    "model_type": "deberta-v2",
    "share_att_key": True,
    "norm_rel_ebd": "layer_norm",
    "type_vocab_size": 0,
}


def is_deberta(config: Mapping[str, Any]) -> bool:
    has_both = set(config.get("pos_att_type") or ()) == {"p2c", "c2p"} and config.get("position_buckets", 0) > 0
    is_plain = not (config.get("position_biased_input", True) or config.get("conv_kernel_size"))
    return has_both and is_plain and all(config.get(name) == value for name, value in _AS_IN_VERSION_3.items())


def distances(count: int, config: Mapping[str, Any]) -> dict[str, NDArray[np.int64]]:
    """Returns the graph's distance inputs for `count` tokens. Far distances share a bucket, on a logarithmic scale."""
    buckets = config["position_buckets"]
    furthest = config["max_position_embeddings"] - 1
    near = buckets // 2
    apart = np.subtract.outer(np.arange(count), np.arange(count))
    far = np.ceil(np.log(np.maximum(abs(apart), near) / near) / math.log(furthest / near) * (near - 1)) + near
    bucketed = np.where(abs(apart) <= near, apart, far * np.sign(apart))
    rows = np.clip(bucketed + buckets, 0, 2 * buckets - 1).astype(np.int64)
    places = np.broadcast_to(rows - rows.min(), (config["num_attention_heads"], count, count))
    return {USED: np.arange(rows.min(), rows.max() + 1), PLACES: np.ascontiguousarray(places)}
