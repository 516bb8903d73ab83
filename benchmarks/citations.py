"""Measures how well a language model cites, before and after the guardrails.

footnote ask --batch questions.jsonl > answers.jsonl
python benchmarks/citations.py answers.jsonl
"""

import json
import sys
from pathlib import Path

from rag_core import Answer


def figures(answers: list[Answer]) -> dict[str, float]:
    """Counts the sentences that are rightly cited. Framing sentences claim nothing, and are left out."""
    asked = [answer for answer in answers if answer.trace.model_calls]
    written = [check for answer in asked for check in answer.trace.checks if check.support != "framing"]
    shown = [sentence for answer in asked for sentence in answer.sentences if sentence.support != "framing"]
    fell_back = [answer for answer in asked if not answer.refused and answer.trace.steps[-1].name == "quote"]
    return {
        "questions": len(answers),
        "put_to_the_model": len(asked),
        "sentences_written": len(written),
        "cited_rightly_by_the_model": _share(sum(check.as_cited for check in written), len(written)),
        "cited_after_reciting": _share(sum(check.support != "unsupported" for check in written), len(written)),
        "cited_as_shown": _share(sum(bool(sentence.citations) for sentence in shown), len(shown)),
        "answers_given": sum(not answer.refused for answer in asked),
        "fell_back_to_quoting": len(fell_back),
    }


def _share(part: int, whole: int) -> float:
    return round(part / whole, 3) if whole else 0.0


if __name__ == "__main__":
    lines = Path(sys.argv[1]).read_text("utf-8").split("\n")
    print(json.dumps(figures([Answer.model_validate_json(line) for line in lines if line.strip()])))
