"""Whether a leading "Yes" or "No" agrees with the reason that follows it."""

import re

from rag_core.guardrails.facts import is_negated, is_restricted
from rag_core.models.local_models import Entailer

_LEAD = re.compile(r"\W*(?:(?P<yes>yes|네|예)|no|아니[요오]|아닙니다)\W*?[,.!—–-]\W*(?P<reason>.+)", re.I | re.S)
_ASKS = re.compile(
    r"(?:^|[,.] )(?:(?P<verb>can|could|may|must|should|will|is|are|am|was|were|has|have)|do|does|did) "
    r"(?P<subject>(?:(?:the|a|an|my|our|this|either) )?\S+) (?P<rest>[^?]+)\??$",
    re.I,
)
_KOREAN_ENDING = re.compile(r"(?:나요|는가요?|습니까|어요|니|죠)\??$")
_SURE = 0.8


def is_reversed(sentence: str, question: str, entailer: Entailer) -> bool:
    """Whether a sentence's leading "Yes" or "No" is the opposite of what its reason says about the question.

    English and Korean answer a negative question in opposite ways, so such a question is left alone.
    """
    lead = _LEAD.match(sentence)
    asked = _as_statement(question.strip())
    if not lead or not asked or is_negated(question):
        return False
    [judged] = entailer.judge([lead["reason"]], asked)
    if lead["yes"]:
        return judged.contradicts > _SURE and (is_negated(lead["reason"]) or is_restricted(lead["reason"]))
    return judged.follows > _SURE and not (is_negated(lead["reason"]) or is_restricted(lead["reason"]))


def _as_statement(question: str) -> str | None:
    if match := _ASKS.search(question):
        return " ".join(filter(None, match.group("subject", "verb", "rest"))) + "."
    return _KOREAN_ENDING.sub("다.", question) if _KOREAN_ENDING.search(question) else None
