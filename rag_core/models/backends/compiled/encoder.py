"""A tokenizer and a compiled graph. Any number of threads may share one."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Encoding, Tokenizer, models, pre_tokenizers, processors

from rag_core.models.backends.compiled.checkpoint import Floats, Weights
from rag_core.models.backends.compiled.onnx_layers import INPUT, Graph, encoder_graph
from rag_core.models.backends.compiled.relative_positions import RelativeGraph, distances, is_deberta
from rag_core.models.backends.runtime import MOST_TOKENS

_FAMILY = ("bert", "roberta", "xlm-roberta")
_VOCABULARY = "embeddings.word_embeddings.weight"


class UnsupportedError(Exception):
    """The model is of a kind that only torch runs."""


def described(path: Path) -> Any:
    return json.loads(path.read_text("utf-8")) if path.is_file() else {}


class Encoder:
    def __init__(
        self, folder: Path, *, needs: str = _VOCABULARY, first_token_only: bool, threads: int, window: int = MOST_TOKENS
    ) -> None:
        """`needs` is a tensor that the caller will read."""
        config = described(folder / "config.json")
        if not _is_plain(config) or not (folder / "model.safetensors").is_file():
            raise UnsupportedError
        self.weights = Weights(folder / "model.safetensors")
        if not all(name in self.weights for name in (needs, "embeddings.LayerNorm.weight")):
            raise UnsupportedError
        self._config, self._is_relative = config, is_deberta(config)
        self.window = min(config["max_position_embeddings"], window, MOST_TOKENS)
        if not self._is_relative:
            # RoBERTa counts positions from after its padding token's number.
            skipped = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
            self._positions = self.weights["embeddings.position_embeddings.weight"][skipped:]
            self._sides = self.weights["embeddings.token_type_embeddings.weight"]
            self.window = min(len(self._positions), self.window)
        self._tokenizer = _tokenizer(folder, config)
        self._tokenizer.enable_truncation(self.window)
        layers = (RelativeGraph if self._is_relative else Graph)(self.weights, config)
        graph = encoder_graph(layers, config["num_hidden_layers"], first_token_only=first_token_only)
        # The fused form of adding and normalising is three times as slow as the two apart.
        self._session = onnxruntime.InferenceSession(
            graph, _options(threads), providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
        )

    def token_starts(self, text: str) -> list[int]:
        first = self._tokenizer.encode_batch([text], add_special_tokens=False)[0]
        return [start for part in (first, *first.overflowing) for start, _ in part.offsets]

    def tokens(self, text: str | tuple[str, str]) -> Encoding:
        """Cut to the window. Only the batch call lets other threads run meanwhile."""
        return self._tokenizer.encode_batch([text])[0]

    def states(self, tokens: Encoding) -> Floats:
        """A row for each token, or for the first alone."""
        summed = self.weights.rows(_VOCABULARY, tokens.ids)
        if not self._is_relative:
            summed += self._positions[: len(tokens)]
            summed += self._sides[tokens.type_ids if self._config["model_type"] == "bert" else 0]
        others = distances(len(tokens), self._config) if self._is_relative else {}
        return np.asarray(self._session.run(None, {INPUT: summed[None], **others})[0][0])


def _is_plain(config: dict[str, Any]) -> bool:
    return (
        (config.get("model_type") in _FAMILY or is_deberta(config))
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and "layer_norm_eps" in config
        and not config.keys() & {"auto_map", "quantization_config"}
    )


def _tokenizer(folder: Path, config: dict[str, Any]) -> Tokenizer:
    if (folder / "tokenizer.json").is_file():
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.no_padding()
        return tokenizer
    if config["model_type"] != "roberta" or not (folder / "merges.txt").is_file():
        raise UnsupportedError
    tokenizer = Tokenizer(models.BPE.from_file(str(folder / "vocab.json"), str(folder / "merges.txt")))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    marks = ("</s>", config["eos_token_id"]), ("<s>", config["bos_token_id"])
    tokenizer.post_processor = processors.RobertaProcessing(*marks, add_prefix_space=False)
    return tokenizer


def _options(threads: int) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # it would keep a plan for every length of text
    options.add_session_config_entry("session.force_spinning_stop", "1")  # or idle threads hold their cores
    return options
