"""What kind of thing a question asks for, from its wording."""

import re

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


def asks_for_a_fact(question: str) -> bool:
    """As opposed to a symptom, a task or a few keywords, which seldom share the wording of their answer."""
    return bool(_FACT.search(question)) and not _PRACTICAL.search(question)
