"""Loads a model's tokenizer. Models with one vocabulary share it: a multilingual one takes 280 MB and a second."""

import hashlib
import json
import marshal
import threading
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer, models, pre_tokenizers, processors

from rag_core.models.worked_out import as_bytes, load_or_build

_vocabularies: dict[str, Any] = {}
_loading = threading.Lock()


def tokenizer_in(folder: Path, config: dict[str, Any]) -> Tokenizer | None:
    if (file := folder / "tokenizer.json").is_file():
        return _shared(file)
    if config["model_type"] != "roberta" or not (folder / "merges.txt").is_file():
        return None
    tokenizer = Tokenizer(models.BPE.from_file(str(folder / "vocab.json"), str(folder / "merges.txt")))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    marks = ("</s>", config["eos_token_id"]), ("<s>", config["bos_token_id"])
    tokenizer.post_processor = processors.RobertaProcessing(*marks, add_prefix_space=False)
    return tokenizer


def _shared(file: Path) -> Tokenizer:
    digest, kind, rest = load_or_build(
        "tokenizer", [file, Path(__file__)], lambda: _apart(file), lambda stored: json.loads(as_bytes(stored))
    )
    with _loading:
        if digest not in _vocabularies:
            _vocabularies[digest] = _unigram(file) if kind == "Unigram" else Tokenizer.from_file(str(file)).model
    steps = Tokenizer.from_str(json.dumps(rest))
    tokenizer = Tokenizer(_vocabularies[digest])
    for name in ("normalizer", "pre_tokenizer", "post_processor"):
        setattr(tokenizer, name, getattr(steps, name))
    tokenizer.add_tokens([token for _, token in sorted(steps.get_added_tokens_decoder().items())])
    return tokenizer


def _apart(file: Path) -> bytes:
    """Returns, as JSON, a digest of the vocabulary, its kind, and the tokenizer without the vocabulary."""
    whole = json.loads(file.read_bytes())
    digest = hashlib.sha256(json.dumps(whole["model"], sort_keys=True).encode()).hexdigest()
    without = whole | {"model": {"type": "WordLevel", "vocab": {}, "unk_token": ""}}
    return json.dumps([digest, whole["model"].get("type"), without]).encode()


def _unigram(file: Path) -> Any:
    """Builds a Unigram model from its cached pieces, which takes two thirds of the time that reading the file does."""

    def arguments() -> bytes:
        model = json.loads(file.read_bytes())["model"]
        return marshal.dumps(([*map(tuple, model["vocab"])], model["unk_id"], model.get("byte_fallback", False)))

    return load_or_build(
        "pieces", [file, Path(__file__)], arguments, lambda stored: models.Unigram(*marshal.loads(as_bytes(stored)))
    )
