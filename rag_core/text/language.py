"""Which of the two supported languages a text is in."""

import re

from rag_core.messages import Language

_HANGUL_WORD = re.compile("[\u1100-\u11ff\u3130-\u318f\uac00-\ud7a3]+")
_LATIN_WORD = re.compile(r"(?<![\w.`/-])[A-Za-z]+(?![\w`/(-])")


def language_of(text: str) -> Language:
    """A text is Korean if a quarter of its words are. Korean writers use English terms freely; the reverse is rare."""
    korean = len(_HANGUL_WORD.findall(text))
    return "ko" if korean and korean * 3 >= len(_LATIN_WORD.findall(text)) else "en"


def question_language(question: str) -> Language:
    """Works like `language_of`, but grammar outweighs the count of words.

    "What is 전세?" is English, and "CORS preflight cache는?" is Korean.
    """
    if re.match(
        r"\W*(what|how|why|when|where|who|which|is|are|does|do|can|explain|tell|summari[sz]e) ", question, re.I
    ):
        return "ko" if len(_HANGUL_WORD.findall(question)) > len(_LATIN_WORD.findall(question)) else "en"
    return "ko" if re.search(r"[\uac00-\ud7a3]\W*$", question) else language_of(question)
