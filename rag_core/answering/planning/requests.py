"""Requests with a set form: for a piece of writing, or the conversation so far."""

import re

# A verb is an order only where its object follows: "write-off" and "draft policy" are subjects.
_WRITING = re.compile(
    r"^\W*(?:(?:please|can you|could you) )*"
    r"(?:(?:write|draft|compose)(?= (?:me|us|an?|the)\b)|(?:translate|rewrite|rephrase|paraphrase|simplify)(?=\s|$))"
    r"|\bin (?:plain|simple|simpler) (?:words|terms|english|language)\b|\blike i['’]?m (?:five|5)\b"
    r"|(?:번역|작성)해 ?[줘주봐]|써 ?[줘주]|쉽게 (?:설명|풀어|말해)",
    re.I,
)
_TASK_WORDS = re.compile(
    rf"{_WRITING.pattern}|\b(?:an? )?(?:short |brief )?(?:e-?mail|letter|note|memo|reply"
    rf"|paragraph)(?: to \w+(?: \w+)?)? (?:about|on|explaining)\b"
    r"|\b(?:in|into|to) (?:korean|english)\b|(?:영어|한국어)로|(?:이?메일|편지)[을를]?|세요",
    re.I,
)
_RECAP = re.compile(
    r"\b(?:summari[sz]e|summary of|recap(?: of)?|sum up)\b(?: \w+)? "
    r"(?:(?:our|this|the) (?:conversation|chat|discussion)"
    r"|what we(?:['’]ve| have)? (?:discussed|covered|talked about))(?: so far)?(?:,? please)?\W*$"
    r"|^\W*(?:(?:지금까지|여태|이때까지|우리|이|오늘)\S* )*(?:나눈 |한 )?"
    r"(?:대화|채팅)(?: ?내용)?[을를]? (?:\S+ )?(?:요약|정리)",
    re.I,
)


def asks_for_recap(request: str) -> bool:
    return _RECAP.search(request) is not None


def needs_writing(request: str) -> bool:
    return _WRITING.search(request) is not None


def without_writing_task(request: str) -> str:
    """What a request to write, translate or simplify is about."""
    return " ".join(_TASK_WORDS.sub(" ", request).split()) if needs_writing(request) else request
