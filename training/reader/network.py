"""The reader on torch, for training: the published reranker, with outputs for each token as well as for the whole."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from tokenizers import Encoding, Tokenizer
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification

from rag_core.models.backends.runtime import READER_WINDOW

NEW_OUTPUTS = ("whole", "each_token")
_FROZEN_LAYERS = 4


class NetworkOutput(NamedTuple):
    answers: Tensor
    bears: Tensor
    tokens: Tensor
    """For each token: whether its sentence answers, and whether the answer starts or ends there."""


class Network(nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.enable_truncation(READER_WINDOW)
        self.tokenizer.no_padding()
        published: Any = AutoModelForSequenceClassification.from_pretrained(folder)
        self.embeddings, self.encoder = published.roberta.embeddings, published.roberta.encoder
        self.classifier = published.classifier
        width, self._heads = published.config.hidden_size, published.config.num_attention_heads
        self.whole, self.each_token = nn.Linear(width, 2), nn.Linear(width, 3)
        # Both outputs start from the published score, which is too sure of itself and too low for everyday wording.
        self.whole.weight.data[:] = self.classifier.out_proj.weight / 2
        self.whole.bias.data[:] = self.classifier.out_proj.bias / 2 + torch.tensor([0.5, 2.5])
        for frozen in (self.embeddings, self.encoder.layer[:_FROZEN_LAYERS], self.classifier.out_proj):
            frozen.requires_grad_(False)
        self._published = {name: tensor.detach().clone() for name, tensor in self.trained().items()}
        self.eval()  # One pass over the examples needs no dropout.

    def trained(self) -> dict[str, nn.Parameter]:
        return {name: tensor for name, tensor in self.named_parameters() if tensor.requires_grad}

    def forward(self, texts: list[Encoding]) -> list[NetworkOutput]:
        """The texts are laid end to end and not padded, which on a processor saves a third of the time."""
        lengths = [len(text) for text in texts]
        with torch.autocast("cpu", torch.bfloat16):
            states = torch.cat([self.embeddings(input_ids=torch.tensor([text.ids]))[0] for text in texts])
            for layer in self.encoder.layer:
                states = layer.attention.output(self._attended(layer.attention.self, states, lengths), states)
                states = layer.output(layer.intermediate(states), states)
        outputs = []
        for of_text in torch.split(states.float(), lengths):
            answers, bears = self.whole(torch.tanh(self.classifier.dense(of_text[0])))
            outputs.append(NetworkOutput(answers, bears, self.each_token(of_text)))
        return outputs

    def _attended(self, attention: Any, states: Tensor, lengths: list[int]) -> Tensor:
        """It is written out in full precision, since on a processor torch's own is several times as slow."""
        by_text = [
            projection(states).float().unflatten(1, (self._heads, -1)).transpose(0, 1).split(lengths, 1)
            for projection in (attention.query, attention.key, attention.value)
        ]
        with torch.autocast("cpu", enabled=False):
            mixed = [
                (query / query.shape[2] ** 0.5 @ key.mT).softmax(2) @ value
                for query, key, value in zip(*by_text, strict=True)
            ]
        return torch.cat(mixed, 1).transpose(0, 1).flatten(1)

    def save_changes(self, path: Path) -> None:
        """Saves how each published tensor has changed, in 8 bits or fewer, and the new ones whole."""
        arrays: dict[str, Any] = {}
        for name, tensor in self.trained().items():
            is_new = name.startswith(NEW_OUTPUTS)
            values = (tensor.detach() - (0 if is_new else self._published[name])).numpy()
            if is_new or values.ndim == 1:
                arrays[name] = values
            else:
                scales = np.abs(values).max(1, keepdims=True) / 31 + 1e-12
                arrays[name], arrays[f"{name}.scales"] = np.round(values / scales).astype(np.int8), scales
        np.savez_compressed(path, **arrays)
