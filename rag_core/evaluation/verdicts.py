"""Scores one answer against its test case: found, attempted, correct or declined."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from rag_core.schemas import Answer, Case, ExpectedSource, Passage
from rag_core.text.normalising import fold, letters

_CHARACTERS_READ = 4000
"""Only this many characters of the passages count, in order, so that longer passages cannot buy a better figure."""
_OVERLAP = 30
"""A passage matches the expected text if they share a run of this many letters, or all of the shorter one."""


def verdicts(case: Case, answer: Answer | None) -> dict[str, bool]:
    if not case.answerable:
        return {"declined": bool(answer and answer.refused)}
    if answer is None:
        return dict.fromkeys(["found", "attempted", "correct"], False)
    cited = [Passage(**citation.model_dump(), text=citation.quote) for citation in answer.citations]
    result = {}
    if case.evidence:
        result["found"] = is_found(case, answer.passages)
    result["attempted"] = not answer.refused
    if case.answers:
        result["correct"] = any(says(answer.answer, reference) for reference in case.answers) and not answer.refused
    elif case.evidence:
        result["correct"] = _has_evidence(case, cited) and not answer.refused
    return result


def is_found(case: Case, passages: list[Passage]) -> bool:
    """Says whether any of the case's evidence is in the leading passages."""
    return _has_evidence(case, list(_leading(passages)))


def _leading(passages: list[Passage]) -> Iterator[Passage]:
    read = 0
    for passage in passages:
        if read < _CHARACTERS_READ:
            yield passage.model_copy(update={"text": passage.text[: _CHARACTERS_READ - read]})
        read += len(passage.text)


def _has_evidence(case: Case, passages: list[Passage]) -> bool:
    return any(_matches(source, passage) for source in case.evidence for passage in passages)


def _matches(source: ExpectedSource, passage: Passage) -> bool:
    """The file must match, and then the expected text or, if none is given, the page."""
    expected_file, actual_file = PurePath(fold(source.source)), PurePath(fold(passage.source))
    if expected_file.name not in (actual_file.name, actual_file.stem):
        return False
    without_link_targets = re.sub(r"\]\([^)\s]*\)", "", source.text or source.passage or "")
    wanted, text = letters(without_link_targets), letters(passage.text)
    if not wanted:
        return source.page in (None, passage.page)
    shorter, longer = sorted((wanted, text), key=len)
    starts = range(0, max(1, len(shorter) - _OVERLAP + 1), 10)
    return bool(shorter) and any(shorter[start : start + _OVERLAP] in longer for start in starts)


def says(text: str, reference: str) -> bool:
    """Says whether the text has the reference answer. A number must stand alone: $4 is not in $14, nor in $4,000."""
    text = re.sub(r"\[\d+\]", " ", fold(text))
    words = re.findall(r"[^\W_]+", fold(reference))
    end = r"(?![a-z0-9])" if reference.isascii() else ""
    end += r"(?![,.]?\d)(?! ?(?:thousand|million|billion|[천만억]))" if words and words[-1][-1].isdigit() else ""
    return bool(words) and re.search(r"(?<![a-z0-9])(?<!\d[,.])" + r"[\W_]*".join(words) + end, text) is not None
