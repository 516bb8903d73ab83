"""Cuts text into a model's tokens.

XLM-RoBERTa's vocabulary is read by SentencePiece, which needs 70 MB for it where `tokenizers` needs 280, and lets other
threads run while it loads. Models that have the same vocabulary share it.
"""

import threading
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from sentencepiece import SentencePieceProcessor
from tokenizers import Encoding, Tokenizer, models, pre_tokenizers, processors

Span = tuple[int, int]

_START, _END, _UNKNOWN = 0, 2, 3
_XLM_VOCABULARY = 250_002
_NOWHERE = (0, 0)
_loading = threading.Lock()


@dataclass(frozen=True)
class Pieces:
    """The parts of an `Encoding` that the models use."""

    ids: list[int]
    offsets: list[Span]
    sequence_ids: list[int | None]
    """For each token, which text of a pair it is from. A mark is from neither."""

    @property
    def type_ids(self) -> list[int]:
        return [0] * len(self.ids)


Tokens = Encoding | Pieces


class XlmTokenizer:
    def __init__(self, file: Path, window: int) -> None:
        with _loading:
            self._vocabulary = _vocabulary(file.read_bytes())
        self._window = window

    def starts(self, text: str) -> list[int]:
        return [start for start, _ in self._cut(text)[1]]

    def encode(self, text: str | tuple[str, str]) -> Pieces:
        """Gives `<s> A </s>`, or `<s> A </s> </s> B </s>`. A pair that is too long loses the end of its longer text."""
        sides = [self._cut(side) for side in ([text] if isinstance(text, str) else text)]
        room = self._window - 2 * len(sides)
        first_room = room if len(sides) == 1 else max(room // 2, room - len(sides[1][0]))
        pieces = Pieces([], [], [])
        for side, (ids, offsets) in enumerate(sides):
            kept = min(len(ids), room if side else first_room)
            pieces.ids.extend([_END if side else _START, *ids[:kept], _END])
            pieces.offsets.extend([_NOWHERE, *offsets[:kept], _NOWHERE])
            pieces.sequence_ids.extend([None, *[side] * kept, None])
            room -= kept
        return pieces

    def _cut(self, text: str) -> tuple[list[int], list[Span]]:
        """The model numbers each piece one higher than SentencePiece does, whose 0 is the unknown one."""
        cut = self._vocabulary.EncodeAsOffsetMapping(text)
        offsets = []
        for start, end in cut["offsets"]:
            after_spaces = end - len(text[start:end].lstrip())
            offsets.append((after_spaces, max(end, after_spaces + 1)))
        return [number + 1 if number else _UNKNOWN for number in cut["ids"]], offsets


class OtherTokenizer:
    def __init__(self, tokenizer: Tokenizer, window: int) -> None:
        self._tokenizer = tokenizer
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(window)

    def starts(self, text: str) -> list[int]:
        first = self._tokenizer.encode_batch([text], add_special_tokens=False)[0]
        return [start for part in (first, *first.overflowing) for start, _ in part.offsets]

    def encode(self, text: str | tuple[str, str]) -> Encoding:
        """It uses the batch call, since only that lets other threads run."""
        return self._tokenizer.encode_batch([text])[0]


def tokenizer_in(folder: Path, config: dict[str, Any], window: int) -> XlmTokenizer | OtherTokenizer | None:
    is_xlm = config["model_type"] == "xlm-roberta" and config["vocab_size"] == _XLM_VOCABULARY
    if is_xlm and (file := folder / "sentencepiece.bpe.model").is_file():
        return XlmTokenizer(file, window)
    if (file := folder / "tokenizer.json").is_file():
        return OtherTokenizer(Tokenizer.from_file(str(file)), window)
    if config["model_type"] != "roberta" or not (folder / "merges.txt").is_file():
        return None
    tokenizer = Tokenizer(models.BPE.from_file(str(folder / "vocab.json"), str(folder / "merges.txt")))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    marks = ("</s>", config["eos_token_id"]), ("<s>", config["bos_token_id"])
    tokenizer.post_processor = processors.RobertaProcessing(*marks, add_prefix_space=False)
    return OtherTokenizer(tokenizer, window)


@cache
def _vocabulary(model: bytes) -> SentencePieceProcessor:
    return SentencePieceProcessor(model_proto=model)
