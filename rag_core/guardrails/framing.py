"""Sentences that claim nothing about the subject, such as a remark on what the documents lack."""

import re

from rag_core.guardrails.facts import is_negated, missing_figures

_SOURCES = r"(?:sources?|documents?|passages?|excerpts?|extracts?|context|materials?|texts?|files?)"
_OF_SAYING = re.compile(
    r"\b(?:says?|said|mention\w*|states?|stated|specif(?:y|ie[sd])|address\w*|discuss\w*|describ\w+|indicat\w+|explain\w*"
    r"|spell\w* out|information|details?|references?|I\b.*\b(?:find|found|see|tell|confirm|determine|locate))\b"
    rf"|\b{_SOURCES}\b.*\b(?:cover|give|provide|include|contain|list|show|answer|define|has|have)s?\b"
    rf"|\b(?:in|from|by) (?:the|these|your|any of the) (?:\w+ )?{_SOURCES}\b"
    r"|나와 ?있|나오지|언급|명시|기재|적혀|찾[을지]|확인[할되]|알 수|(?:정보|내용|설명)[이은가는도]|다루|(?:문서"
    r"|자료|출처)에",
    re.I,
)
_LACKING = re.compile(r"\b(?:silent|unclear|unable to|omits?|lacks?)\b", re.I)
_MUST = re.compile(r"\b(?:must|shall|may|should|need|allowed|required|you can(?:not|'t)?)\b|[여해]야|[서면] 안", re.I)
_GOES_ON = re.compile(r"[,;:—] *(?:but|although|though|however|only|it|they)\b|;|지만|으나|는데", re.I)
_OPENING = re.compile(r"^(?:however|but|unfortunately|also|note that|다만|하지만|그러나),? ", re.I)
_ASSUMES = re.compile(r"I (?:assume|am assuming|take it) (?:that )?you[^,;]*", re.I)


def is_remark(text: str, given: str) -> bool:
    """Whether a sentence only remarks on what the documents lack, or on what the writer assumes.

    It does not if it goes on to state something, states a rule ("must not mention"), or brings a figure of its own.
    """
    text = _OPENING.sub("", text)
    lacks = _LACKING.search(text) or (is_negated(text) and _OF_SAYING.search(text))
    opening = re.split(r"\b(?:whether|if|how|what|when|who|which)\b|[는을]지", text)[0]
    is_plain = not (_GOES_ON.search(text) or _MUST.search(opening) or missing_figures(text, given))
    return bool(_ASSUMES.fullmatch(text) or (lacks and is_plain and _is_about_sources(text)))


def _is_about_sources(text: str) -> bool:
    kinds = "handbook|contract|agreement|policy|lease|manual|guide|terms|rules|act|section|clause"
    named = rf"\b(?:{_SOURCES}|{kinds}|nothing|I|there|it)\b"
    return re.search(rf"{named}|not (?:\w+ )?(?:stated|specified|mentioned)|[가-힣]", text, re.I) is not None
