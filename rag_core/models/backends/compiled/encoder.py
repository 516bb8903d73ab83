"""An `Encoder` is a tokenizer and a compiled graph. Any number of threads may share one."""

import json
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from rag_core.models.backends.compiled.checkpoint import Floats, ReaderTensors, Tensors
from rag_core.models.backends.compiled.distances import distances, is_deberta
from rag_core.models.backends.compiled.tokenizing import Tokens, tokenizer_in
from rag_core.models.backends.runtime import MOST_TOKENS, READER_CHANGES
from rag_core.models.worked_out import load_or_build

_FAMILY = ("bert", "roberta", "xlm-roberta")
_VOCABULARY = "embeddings.word_embeddings.weight"


class UnsupportedError(Exception):
    """The model is of a kind that only torch runs."""


def described(path: Path) -> Any:
    return json.loads(path.read_text("utf-8")) if path.is_file() else {}


class Encoder:
    def __init__(
        self,
        folder: Path,
        *,
        needs: str = _VOCABULARY,
        first_token_only: bool,
        threads: int,
        window: int = MOST_TOKENS,
        is_reader: bool = False,
    ) -> None:
        """`needs` names a tensor that the caller will read. A model without it is unsupported."""
        config = described(folder / "config.json")
        if not _is_plain(config) or not (folder / "model.safetensors").is_file():
            raise UnsupportedError
        self.weights = (ReaderTensors if is_reader else Tensors)(folder / "model.safetensors")
        if not all(name in self.weights for name in (needs, "embeddings.LayerNorm.weight")):
            raise UnsupportedError
        self._config = config
        self._is_relative = is_deberta(config)
        self.window = min(config["max_position_embeddings"], window, MOST_TOKENS)
        if not self._is_relative:
            # RoBERTa counts positions from after its padding token's number.
            skipped = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
            self._positions = self.weights["embeddings.position_embeddings.weight"][skipped:]
            self._sides = self.weights["embeddings.token_type_embeddings.weight"]
            self.window = min(len(self._positions), self.window)
        if not (tokenizer := tokenizer_in(folder, config, self.window)):
            raise UnsupportedError
        self._tokenizer = tokenizer
        inputs = [folder / "model.safetensors", folder / "config.json", *sorted(Path(__file__).parent.glob("*.py"))]
        inputs += [READER_CHANGES] if is_reader else []
        make = partial(_compiled, self.weights, config, first_token_only)
        self._session = load_or_build(f"graph {first_token_only}", inputs, make, partial(_session, threads=threads))
        self._input = self._session.get_inputs()[0].name

    def token_starts(self, text: str) -> list[int]:
        return self._tokenizer.starts(text)

    def tokens(self, text: str | tuple[str, str]) -> Tokens:
        """Returns the tokens, cut to the window."""
        return self._tokenizer.encode(text)

    def states(self, tokens: Tokens) -> Floats:
        """Runs the graph, and returns a row for each token or, with `first_token_only`, for the first alone."""
        summed = self.weights.rows(_VOCABULARY, tokens.ids)
        if not self._is_relative:
            summed += self._positions[: len(summed)]
            summed += self._sides[tokens.type_ids if self._config["model_type"] == "bert" else 0]
        distance_inputs = distances(len(summed), self._config) if self._is_relative else {}
        return np.asarray(self._session.run(None, {self._input: summed[None], **distance_inputs})[0][0])


def _is_plain(config: dict[str, Any]) -> bool:
    return (
        (config.get("model_type") in _FAMILY or is_deberta(config))
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and "layer_norm_eps" in config
        and not config.keys() & {"auto_map", "quantization_config"}
    )


def _compiled(weights: Tensors, config: dict[str, Any], first_token_only: bool) -> bytes:
    from rag_core.models.backends.compiled.onnx_layers import OnnxGraph, encoder_graph
    from rag_core.models.backends.compiled.relative_positions import RelativeGraph

    layers = RelativeGraph(weights, config) if is_deberta(config) else OnnxGraph(weights, config)
    return encoder_graph(layers, config["num_hidden_layers"], first_token_only=first_token_only)


def _session(graph: Path | bytes, threads: int) -> Any:
    # The fused form of adding and normalising is three times as slow as the two apart, so it is disabled.
    return onnxruntime.InferenceSession(
        graph, _options(threads), providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


def _options(threads: int) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # It would keep a memory plan for every length of text.
    options.add_session_config_entry("session.force_spinning_stop", "1")  # Otherwise idle threads hold their cores.
    return options
