"""An extractive model that points at a question's answer in a passage, or says that it holds none."""

from pathlib import Path
from typing import Any, NamedTuple

from rag_core.models.loading import LocalModel

_LONGEST_ANSWER = 40


class Finding(NamedTuple):
    margin: float
    """How much better the best span is than no answer at all."""
    start: int
    end: int


class AnswerFinder(LocalModel):
    def find(self, question: str, text: str) -> Finding:
        import torch

        with self._running() as (tokenizer, model), torch.inference_mode():
            inputs = tokenizer(
                question, text, truncation=True, max_length=512, return_offsets_mapping=True, return_tensors="pt"
            )
            offsets = inputs.pop("offset_mapping")[0].tolist()
            in_text = torch.tensor([side == 1 for side in inputs.sequence_ids()])
            output = model(**inputs.to(model.device))
            scores = (output.start_logits[0][:, None] + output.end_logits[0][None, :]).cpu()
            allowed = (in_text[:, None] & in_text[None, :]).triu().tril(_LONGEST_ANSWER)
            first, last = divmod(int(scores.masked_fill(~allowed, -1e4).argmax()), len(offsets))
            return Finding(float(scores[first, last] - scores[0, 0]), offsets[first][0], offsets[last][1])

    def _load(self, folder: Path) -> Any:
        import torch
        from transformers import AutoModelForQuestionAnswering, AutoTokenizer

        model = AutoModelForQuestionAnswering.from_pretrained(folder, local_files_only=True, dtype=torch.float32)
        return AutoTokenizer.from_pretrained(folder), model.to("cuda" if torch.cuda.is_available() else "cpu")
