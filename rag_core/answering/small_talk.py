"""Short, friendly replies that need no language model."""

import re

from rag_core.answering.drafts import Draft, own_words
from rag_core.answering.wording import say
from rag_core.text.language import Language

_KINDS = {
    "thanks": r"\b(thanks?|thx|ty|cheers|appreciate\w*|grateful|helpful)\b|고마|고맙|감사|땡큐|덕분|ㄱㅅ",
    "goodbye": r"\b(bye|goodbye|see (you|ya)|good ?night|farewell|take care|later|to go)\b|안녕히|잘 ?[가자있]"
    r"|다음에|바이|갈게|ㅂㅂ",
    "about_me": r"\b(who|what|which|are|do|can|how do)\b.*\b(you|your|i ask)\b|yourself|footnote|^help|누구|이름"
    r"|소개|정체|할 [수줄]|도와|(^| )(너[는도 ]|넌)",
    "hello": r"\b(hi|hey|hello|hiya|howdy|greetings|morning|afternoon|evening)\b|안녕|반가|반갑|하이|헬로|아침|ㅎㅇ",
}
_ASKS_AFTER_ME = r"\bhow (are|have) (you|u)\b"


def small_talk(text: str, language: Language) -> Draft:
    text = re.sub(_ASKS_AFTER_ME, "", text.lower())
    kind = next((kind for kind, pattern in _KINDS.items() if re.search(pattern, text)), "small_talk")
    return own_words(say(kind, language))
