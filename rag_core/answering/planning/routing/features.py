"""What the classifier sees of an input: its words, and the cues that carry over to words it has never met.

A cue stays only while it lowers the loss in cross-validation on the examples. None is for a single case.
"""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

from rag_core.messages import say
from rag_core.text.terms import STOP_WORDS

_CUES = {
    say(
        "routes.cue_summary"
    ): r"summar|summer[iy][sz]|recap|overview|tl;? ?dr|\bgist\b|synopsis|run-?down|outline|digest"
    r"|in a nutshell"
    r"|sum (\w+ ){0,3}up|boil \w+ .*down|condense|\bbrief(ly|ing| me)|(key|main|major|important|top|big|core|central) "
    r"(\w+ )?(points?|ideas?|takeaways?|themes?|findings|arguments?|messages?|picture)|takeaways|highlights|abstract"
    r"|short(er)? version|high[- ]level|cliff ?notes|bullet|요약|요점|요지|개요|간추|핵심|줄거리|정리|골자|대략"
    r"|한눈에|압축|요악"
    r"|[한두세\d] ?(줄|문장|문단)로?|[주중]요한? ?(내용|포인트|사항|부분)|전체 ?(적인 )?(내용|흐름)|(무슨"
    r"|어떤) 내용|브리핑|훑어|줄여|추려",
    say(
        "routes.cue_document"
    ): r"\b(this|that|the|these|my|whole|entire|all|uploaded) (\w+ )?(doc|document|file|pdf|report"
    r"|paper|article"
    r"|contract|chapter|manual|book|text|meeting|thing|section|transcript|policy)s?\b|문서|파일|보고서|논문|자료"
    r"|계약서|회의록|이 글|본문",
    say("routes.cue_particular"): r"\b(who|when|where|how (many|long|much))\b|누[구가]|언제|어디|몇 |얼마",
    say(
        "routes.cue_pleasantry"
    ): r"\b(hi|hey|hello|thanks?|thx|bye|goodbye|morning|night|sorry|cheers|appreciat\w+|grateful|later"
    r"|nice|great"
    r"|awesome|cool|glad|joke|fun|funny|lol|haha\w*)\b|안녕|고마|고맙|감사|반가|반갑|수고|미안|죄송|잘 ?(자|가|있"
    r"|지내)|ㅎㅎ|ㅋㅋ|최고",
    say("routes.cue_statement"): r"([다네어아워해파려지군야자게래]|[네어아워해지군세게]요)[\s.!~ㅠㅜ^]*$",
    say("routes.cue_question_mark"): r"\?\s*$",
}
_PATTERNS = {name: re.compile(pattern) for name, pattern in _CUES.items()}


def cues(text: str) -> list[str]:
    text = text.lower()
    return [name for name, pattern in _PATTERNS.items() if pattern.search(text)]


def shape(text: str) -> list[str]:
    """Cues, alone and in pairs, and with the input's length."""
    words = re.findall(r"[\w']+", text.lower())
    found = cues(text)
    if all(word in STOP_WORDS for word in words):
        found.append("only small words")
    length = f"{min(len(words), 4) if len(words) < 6 else min(len(words) // 3 * 3, 12)} words"
    pairs = [f"{first} & {second}" for n, first in enumerate(found) for second in found[n + 1 :]]
    return [length, *found, *pairs, *(f"{cue} & {length}" for cue in found or ["no cue"])]


def phrases(text: str) -> list[str]:
    """Words and pairs of words, and how the input begins and ends."""
    words = ["^", *re.findall(r"[\w']+", text.lower()), "$"]
    endings = [f"-{words[-2][-n:]}" for n in (1, 2, 3)]
    return words[1:-1] + [f"{first} {second}" for first, second in pairwise(words)] + endings


def letter_runs(text: str) -> list[str]:
    """Runs of two to four letters within a word. Korean syllables are taken apart, so 고마워 meets 고맙다."""
    return [run for word in text.lower().split() for run in _runs_in(word)]


@lru_cache(maxsize=4096)
def _runs_in(word: str) -> tuple[str, ...]:
    word = f" {unicodedata.normalize('NFD', word)} "
    return tuple(word[start : start + n] for n in (2, 3, 4) for start in range(len(word) - n + 1))
