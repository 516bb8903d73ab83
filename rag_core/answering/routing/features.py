"""What the classifier sees of an input: its words, and the cues that carry over to words it has never met."""

import re
from itertools import pairwise

from rag_core.text.terms import STOP_WORDS

_CUES = {
    "summary word": r"summar|summer[iy][sz]|recap|overview|tl;? ?dr|\bgist\b|synopsis|run-?down|outline|digest"
    r"|in a nutshell"
    r"|sum (\w+ ){0,3}up|boil \w+ .*down|condense|\bbrief(ly|ing| me)|(key|main|major|important|top|big|core|central) "
    r"(\w+ )?(points?|ideas?|takeaways?|themes?|findings|arguments?|messages?|picture)|takeaways|highlights|abstract"
    r"|short(er)? version|high[- ]level|cliff ?notes|bullet|요약|요점|요지|개요|간추|핵심|줄거리|정리|골자|대략"
    r"|한눈에|압축|요악"
    r"|[한두세\d] ?(줄|문장|문단)로?|[주중]요한? ?(내용|포인트|사항|부분)|전체 ?(적인 )?(내용|흐름)|(무슨"
    r"|어떤) 내용|브리핑|훑어|줄여|추려",
    "document word": r"\b(this|that|the|these|my|whole|entire|all|uploaded) (\w+ )?(doc|document|file|pdf|report"
    r"|paper|article"
    r"|contract|chapter|manual|book|text|meeting|thing|section|transcript|policy)s?\b|문서|파일|보고서|논문|자료"
    r"|계약서|회의록|이 글|본문",
    "question word": r"\b(what|when|where|who|whom|whose|which|why|how)\b|무엇|뭐|뭔|무슨|언제|어디|누구|누가|왜"
    r"|어떻게|어떤|어느|얼마|몇",
    "asks for a particular": r"\b(who|when|where|how (many|long|much))\b|누[구가]|언제|어디|몇 |얼마",
    "about you": r"\b(you|your|yours|yourself|u|ur|ya)\b|(^| )(너|넌|니|네가|니가|당신|너는|너의|너도|너랑|널)( "
    r"|$)|챗봇|봇",
    "asks a favour": r"\b(can|could|would|will|do) you (please )?(tell|explain|give|show|find|list|know|help me"
    r"|describe|check)",
    "about me": r"\b(i|i'm|im|me|my)\b|(^| )(나|난|나는|내가|저|저는|제가|나도)( |$)",
    "pleasantry": r"\b(hi|hey|hello|thanks?|thx|bye|goodbye|morning|night|sorry|cheers|appreciat\w+|grateful|later"
    r"|nice|great"
    r"|awesome|cool|glad|joke|fun|funny|lol|haha\w*)\b|안녕|고마|고맙|감사|반가|반갑|수고|미안|죄송|잘 ?(자|가|있"
    r"|지내)|ㅎㅎ|ㅋㅋ|최고",
    "feeling": r"\b(tired|bored|sad|happy|hungry|lonely|sleepy|stressed|love|hate|feel\w*)\b|피곤|심심|졸[려리]"
    r"|배고|우울|행복|기분"
    r"|힘[들드내]|외로|짜증|사랑|좋[아다네은]|싫|슬[퍼프]|날씨|싶[다어]|오늘|주말|재[미밌]",
    "asks in korean": r"([은는이란]|[인는은던한]가|[나까가]요|[니을일할]까|인지|[았었했였]나|나|냐)\s*\?+\s*$"
    r"|(방법|이유|기준|절차|차이|기간|조건)[은는]?\W*$",
    "tells in korean": r"([다네어아워해파려지군야자게래]|[네어아워해지군세게]요)[\s.!~ㅠㅜ^]*$",
    "question mark": r"\?\s*$",
    "digit": r"\d",
    "jamo": r"[ㄱ-ㅣ]",
    "no vowel": r"\b[b-df-hj-np-tv-xz]{4,}\b|[b-df-hj-np-tv-xz]{6}",
    "keyboard run": r"asd|sdf|dfg|fgh|hjk|jkl|lkj|qwe|zxc|xcv|vbn|uio|oiu|mnb|(\w)\1\1|(\w{2,4})\2",
    "ends open": r"\b(the|a|an|of|and|or|but|if|to|with|because|so|then|was|is)\W*$|(그리고|그래서|근데|하지만"
    r"|그런데|에서|[을를의고서면])\W*$",
}
_PATTERNS = {name: re.compile(pattern) for name, pattern in _CUES.items()}


def cues(text: str) -> list[str]:
    return [name for name, pattern in _PATTERNS.items() if pattern.search(text.lower())]


def shape(text: str) -> list[str]:
    """Cues, alone and in pairs, and with the input's length."""
    words = re.findall(r"[\w']+", text.lower())
    found = cues(text)
    if re.search(r"(?<=[a-z,] )[A-Z][a-z]|[A-Za-z]{2}.*[가-힣]|[가-힣].*[A-Za-z]{2}", text):
        found.append("name")
    if all(word in STOP_WORDS for word in words):
        found.append("only small words")
    if text.isascii() and not any(word in STOP_WORDS for word in words):
        found.append("no small words")
    if not text.isascii() and not re.search(r"[은는이가을를의에도로요다야어해줘지네까]\b", text):
        found.append("no particles")
    length = f"{min(len(words), 4) if len(words) < 6 else min(len(words) // 3 * 3, 12)} words"
    pairs = [f"{first} & {second}" for n, first in enumerate(found) for second in found[n + 1 :]]
    return [length, *found, *pairs, *(f"{cue} & {length}" for cue in found or ["no cue"])]


def phrases(text: str) -> list[str]:
    """Words and pairs of words, and how the input begins and ends."""
    words = ["^", *re.findall(r"[\w']+", text.lower()), "$"]
    endings = [f"-{words[-2][-n:]}" for n in (1, 2, 3)]
    return words[1:-1] + [f"{first} {second}" for first, second in pairwise(words)] + endings
