"""Rules settle the inputs that need no judgement; the fitted model takes the rest."""

import re
from typing import NamedTuple, cast

from rag_core.answering.planning.routing.features import cues
from rag_core.answering.planning.routing.model import probabilities
from rag_core.messages import say
from rag_core.schemas import Route, RouteType
from rag_core.text.normalising import clean, letters, one_line, plain_forms

_KNOWN_WORDS: dict[str, RouteType] = {
    **dict.fromkeys(
        "hi yo ok ty gm 안녕 하이 헬로 감사 땡큐 ㅎㅇ ㄱㅅ ㅂㅂ 잘가 잘자 바이 수고 좋아 최고 미안 방가".split(),
        "chitchat",
    ),
    **dict.fromkeys("요약 정리 개요 요점 핵심".split(), "summary"),
}
_PLEASANTRY = re.compile(
    r"(?:(?:hi|hey|hello|hiya|good (?:morning|afternoon|evening))(?: there| again)?\b"
    r"|(?:thanks(?: a lot)?|thank you(?: so much)?|thx|ok|okay|great|cool|sorry|got it|quick question)(?=\s*[,.!:])"
    r"|(?:안녕하세요|안녕|감사합니다|고마워요?|고맙습니다|죄송한데요?|죄송하지만|저기요?)(?![가-힣]))[\s,.!~:^]*",
    re.I,
)
_SHORTEST = 3
_LONGEST_READ = 600
_REASONS: dict[RouteType, str] = {
    "question": say("routes.question"),
    "summary": say("routes.summary"),
    "chitchat": say("routes.chitchat"),
    "unknown": say("routes.unknown"),
}


class Classification(NamedTuple):
    route: Route
    probabilities: dict[str, float]


def classify(text: str) -> Classification:
    text = one_line(clean(text))[:_LONGEST_READ]
    if known := _KNOWN_WORDS.get(text.lower().strip(" .!?~^")) or _KNOWN_WORDS.get(letters(text)):
        return _certain(known, say("routes.known_word", cause=_REASONS[known]))
    if len(text) < _SHORTEST:
        return _certain("unknown", say("routes.too_short", count=_SHORTEST))
    if not any(character.isalpha() for character in text):
        return _certain("unknown", say("routes.no_words"))
    # Only full-width forms are folded: the full compatibility form would disguise loose Korean letters.
    text = re.sub("[\uff01-\uff5e]+", lambda wide: plain_forms(wide[0]), text)
    judged = _judged(rest := without_pleasantries(text))
    return _judged(text) if rest != text and judged.route.type == "unknown" else judged


def without_pleasantries(text: str) -> str:
    """The text after any greeting or thanks that opens it, unless that is all there is."""
    rest = text
    while match := _PLEASANTRY.match(rest):
        rest = rest[match.end() :]
    return rest if len(letters(rest)) >= _SHORTEST else text


def _judged(text: str) -> Classification:
    chances = probabilities(text)
    label = cast(RouteType, max(chances, key=lambda name: chances[name]))
    signs = ", ".join(cues(text))
    reason = say("routes.with_cues", cause=_REASONS[label], cues=signs) if signs else f"{_REASONS[label]}."
    route = Route(type=label, confidence=round(chances[label], 3), reason=reason)
    return Classification(route, {name: round(chance, 3) for name, chance in chances.items()})


def _certain(label: RouteType, reason: str) -> Classification:
    return Classification(
        Route(type=label, confidence=1, reason=reason), {name: float(name == label) for name in _REASONS}
    )
