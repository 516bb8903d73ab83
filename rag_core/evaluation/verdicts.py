"""The verdicts on one answer."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from rag_core.schemas import Answer, Case, ExpectedSource, Passage
from rag_core.text.normalising import fold, letters

_CHARACTERS_READ = 4000
"""Of the passages in order, so that longer passages cannot buy a better figure."""
_OVERLAP = 30


def verdicts(case: Case, answer: Answer | None) -> dict[str, bool]:
    if not case.answerable:
        return {"declined": bool(answer and answer.refused)}
    if answer is None:
        return dict.fromkeys(["found", "attempted", "correct"], False)
    cited = [Passage(**citation.model_dump(), text=citation.quote) for citation in answer.citations]
    found = {"found": is_found(case, answer.passages)} if case.evidence else {}
    is_right = any(says(answer.answer, each) for each in case.answers) if case.answers else _holds(case, cited)
    correct = {"correct": is_right and not answer.refused} if case.answers or case.evidence else {}
    return found | {"attempted": not answer.refused} | correct


def is_found(case: Case, passages: list[Passage]) -> bool:
    return _holds(case, [*_leading(passages)])


def _leading(passages: list[Passage]) -> Iterator[Passage]:
    read = 0
    for passage in passages:
        if read < _CHARACTERS_READ:
            yield passage.model_copy(update={"text": passage.text[: _CHARACTERS_READ - read]})
        read += len(passage.text)


def _holds(case: Case, passages: list[Passage]) -> bool:
    return any(_is_at(source, passage) for source in case.evidence for passage in passages)


def _is_at(source: ExpectedSource, passage: Passage) -> bool:
    ours, theirs = (PurePath(fold(name)) for name in (source.source, passage.source))
    if ours.name not in (theirs.name, theirs.stem):
        return False
    wanted, text = letters(re.sub(r"\]\([^)\s]*\)", "", source.text or source.passage or "")), letters(passage.text)
    if not wanted:
        return source.page in (None, passage.page)
    shorter, longer = sorted((wanted, text), key=len)
    return bool(shorter) and any(
        shorter[n : n + _OVERLAP] in longer for n in range(0, max(1, len(shorter) - _OVERLAP + 1), 10)
    )


def says(text: str, reference: str) -> bool:
    """A number must stand alone: 25 is not in 125."""
    text, words = re.sub(r"\[\d+\]", " ", fold(text)), re.findall(r"[^\W_]+", fold(reference))
    end = r"(?![a-z0-9])" if reference.isascii() else ""
    return bool(words) and re.search(r"(?<![a-z0-9])" + r"[\W_]*".join(words) + end, text) is not None
