"""What a question wants of the provision that it names."""

import re
from typing import NamedTuple

from rag_core.text.terms import terms, word_terms, words

_CITING = re.compile(
    r"\b(?:cases?|judge?ments?|decisions?|rulings?|precedents?|documents?|files?|orders|authorities|case law)\b.{0,40}"
    r"\b(?:cit\w+|refer\w*|mention\w*|rel(?:y|ies|ied|ying)|invok\w+|discuss\w*|deal\w*|involv\w+|appl(?:y|ies|ied|ying)|interpret\w*|consider\w*)\b"
    r"|\b(?:is|was|were|been) cited\b|\bcited (?:in|by)\b|\bcited\W*$|\b(?:who|what) cites?\b|\bcitations?\b"
    r"|^\W*(?:(?:list|show|find|give|get)(?: me)?(?: all| any)?(?: the)?|any|all|which|are there(?: any)?|how many)? ?"
    r"(?:cases|judge?ments|decisions|precedents|case law)\b"
    r"|(?:인용|언급|적용|원용|참조|다룬|관련|관한|나오는|나온).{0,12}(?:판결|판례|사건|문서|결정)|(?:판결|판례|사건).{0,12}(?:인용|언급|목록|찾아)",
    re.I,
)
_COUNTERPART = re.compile(
    r"\b(?:equivalent|counterpart|correspond\w*|replac\w+|successor)\b|대응|(?:해당|상응)하는 조", re.I
)
_OF_COURTS = re.compile(
    r"\b(?:courts?|judges?|bench|held|hold|cases?|judge?ments?|interpret\w*|appell\w+|accused)\b|판결|판례|법원|해석",
    re.I,
)
_ASKS_FOR_THE_TEXT = frozenset(
    terms(
        """say said says state provide provides provision explain describe tell show give read quote text mean meaning
        deal cover contain content lay down difference between compare comparison versus vs summarise summarize summary
        under section article clause act law full exactly last first both simple terms words define guarantee same
        equivalent counterpart corresponding replaced"""
    )
)
_ASKS_IN_KOREAN = re.compile(
    r"내용|설명|규정|알려|보여|요약|비교|차이|조문|조항|전문|무엇|뭐|어떤|대해|대한|관해|주세요|해줘|줘|의미|뜻"
)


class Intent(NamedTuple):
    wants_citing: bool = False
    wants_counterpart: bool = False
    is_about_cases: bool = False
    subject: tuple[str, ...] = ()
    """The words that ask for more than the provision's text."""


def intent_of(rest: str) -> Intent:
    """`rest` is the question without its references."""
    return Intent(bool(_CITING.search(rest)), wants_counterpart(rest), bool(_OF_COURTS.search(rest)), _subject(rest))


def wants_counterpart(question: str) -> bool:
    return _COUNTERPART.search(question) is not None


def _subject(rest: str) -> tuple[str, ...]:
    return tuple(
        word
        for word in words(rest)
        if len(word) > 1
        and word_terms(word)
        and not _ASKS_IN_KOREAN.match(word)
        and not set(word_terms(word)) <= _ASKS_FOR_THE_TEXT
    )
