"""What kind of thing a question asks for, from its wording."""

import re

from rag_core.text.names import names

_PRACTICAL = re.compile(
    r"\b(?:[Ii]|[Ii]m|[Mm]y|me|[Ww]e|our)\b(?<!War I)|(?i:\bhow (?:to|do you|can|should)\b)"
    r"|어떻게|려면|방법\W*$|는 ?법\W*$|싶|안 ?[되돼됨]|에러|오류|뭐임|뭐야|뭐예"
)
_FACT = re.compile(
    r"\b(?:who|whom|whose|when|where|which|what|why|how)\b.*\?|^(?:who|whom|whose|when|where|which|what|why|how|name)\b"
    r"|누[구가군]|언제|어디(?!서 \S+[?]?$)|어딘|무엇|무슨|어느|얼마|몇 ?[년살명월일개회위번세]|(?:[은는]"
    r"|[인는한던]가|[을일]까|[았었했였됐]나)\s*\?*\s*$",
    re.I | re.S,
)
_YES_OR_NO = re.compile(r"\W*(?:is|are|was|were|do|does|did|can|could|may|must|should|will|has|have)\b", re.I)
_NUMBER = re.compile(
    r"\bhow (?:many|much|old)\b|\bwhat (?:percent\w*|year)\b|며칠|몇 ?[년살명월일개회위번세초분시]|얼마(?!나)", re.I
)
_SYMPTOM = re.compile(
    r"\b(?:errors?|fail\w*|crash\w*|broken|wrong|keeps|stuck|never|won['’]?t|doesn['’]?t|can['’]?t|not working"
    r"|getting|but|fix)\b"
    r"|Error\b|\bto (?:stop|prevent)\b"
    r"|에러|오류|안 ?[되돼됨]|고장|실패|뜸|뜨",
    re.I,
)
_WRITING = re.compile(
    r"^\W*(?:(?:please|can you|could you) )*(?:write|draft|compose|translate|rewrite|rephrase|paraphrase"
    r"|simplify)\b(?! (?:access|error|lock))"
    r"|\bin (?:plain|simple|simpler) (?:words|terms|english|language)\b|\blike i['’]?m (?:five|5)\b"
    r"|(?:번역|작성)해 ?[줘주봐]|써 ?[줘주]|쉽게 (?:설명|풀어|말해)",
    re.I,
)
_INSTRUCTION = re.compile(
    r"(?<=\?)\s+(?:(?:If [^.?]*, )?(?:then )?(?:[Pp]lease )?(?i:state|say|explain|round|answer|respond|reply"
    r"|keep it)\b[^?]*)$"
)
_TASK_WORDS = re.compile(
    rf"{_WRITING.pattern}|\b(?:an? )?(?:short |brief )?(?:e-?mail|letter|note|memo|reply"
    rf"|paragraph)(?: to \w+(?: \w+)?)? (?:about|on|explaining)\b"
    r"|\b(?:in|into|to) (?:korean|english)\b|(?:영어|한국어)로|(?:이?메일|편지)[을를]?|세요",
    re.I,
)


def asks_for_a_fact(question: str) -> bool:
    """As opposed to a symptom, a task or a few keywords, which seldom share the wording of their answer."""
    return bool(_FACT.search(question)) and not _PRACTICAL.search(question)


def is_practical(question: str) -> bool:
    """It is about doing something, or is only a few keywords."""
    return bool(_PRACTICAL.search(question)) or not (question.rstrip().endswith("?") or names(question))


def asks_for_a_span(question: str) -> bool:
    """Its answer is a few words of the text, as the answer to "is it allowed?" or "how do I…" is not."""
    return asks_for_a_fact(question) and not _YES_OR_NO.match(question)


def asks_for_a_number(question: str) -> bool:
    return _NUMBER.search(question) is not None


def tells_a_symptom(question: str) -> bool:
    """Someone describing a fault uses words of their own, which the manual need not share."""
    return _SYMPTOM.search(question) is not None


def needs_writing(request: str) -> bool:
    return _WRITING.search(request) is not None


def without_writing_task(request: str) -> str:
    """What a request to write, translate or simplify is about."""
    return " ".join(_TASK_WORDS.sub(" ", request).split()) if needs_writing(request) else request


def without_instructions(request: str) -> str:
    """What follows a question to say how to answer it is not in any passage."""
    return _INSTRUCTION.sub("", request)
