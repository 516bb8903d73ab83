"""Says a count as a sentence, in the question's own words where those can be turned round."""

import re

from rag_core.messages import Language, say

_ARE_THERE = re.compile(r"(?i)how many (?P<things>[\w -]+?) (?P<verb>are|were) there(?P<rest>[^?,]*)\??")
_ARE = re.compile(r"(?i)how many (?!of )(?P<things>[\w -]+?) (?P<rest>(?:are|were) [^?]+?)[ ?.]*")
_HAS_A_CLAUSE = re.compile(r"(?i)\b(?:do|does|did|that|which|who|we|you|i|there)\b")
_KOREAN = re.compile(
    r"(?P<things>.+[은는이가]) (?:모두 |총 )?몇 ?(?P<counter>[명건개곳대권])(?:이[야에지]|인가|입니|야|예|[ ?]*$)[^ ]*"
)


def count_sentence(count: int, question: str, language: Language) -> str:
    if language == "ko" and (match := _KOREAN.fullmatch(question)):
        return f"{match['things']} {count:,}{match['counter']}입니다."
    if language == "en" and count != 1:
        if (match := _ARE_THERE.fullmatch(question)) and not _HAS_A_CLAUSE.search(match["things"]):
            return f"There {match['verb'].lower()} {count:,} {match['things']}{match['rest'].rstrip(' .')}."
        if (match := _ARE.fullmatch(question)) and not _HAS_A_CLAUSE.search(question):
            return f"{count:,} {match['things']} {match['rest']}."
    return say("sheets.rows_match", language, count=count)
