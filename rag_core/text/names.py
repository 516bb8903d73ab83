"""Proper names in Latin script, by their capitals."""

import re

from rag_core.text.terms import STOP_WORDS

_WORD = r"[A-ZÀ-Þ](?:[^\W_가-힣]|[-&](?=\w))*"
_NAME = re.compile(rf"(?<![\w`]){_WORD}(?:\.? (?:(?:of|de|the|von|van|la) )*{_WORD})*")
_SENTENCE_START = re.compile(r"(?:^|[.!?:]\s|\n)[\W\d]*$")


def names(text: str) -> list[str]:
    """A lone capitalised word that opens a sentence is not taken for one."""
    found = []
    for match in _NAME.finditer(text):
        opens_sentence = _SENTENCE_START.search(text[max(0, match.start() - 12) : match.start()])
        for n, run in enumerate(re.split(r"(?<=[a-z]{3})\. ", match[0])):
            words = run.split()
            if (opens_sentence or n) and (
                words[0].lower() in STOP_WORDS or (len(words) == 1 and words[0][1:].islower())
            ):
                words = words[1:]
            if len("".join(words)) > 1:
                found.append(" ".join(words))
    return list(dict.fromkeys(found))
