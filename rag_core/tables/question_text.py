"""A question's text, from which each part is struck out as it is understood."""

import re
from collections.abc import Iterator

from rag_core.tables.sheets import Column
from rag_core.text.normalising import plain_forms
from rag_core.text.terms import terms, word_terms, words

_KOREAN_ENDING = (
    r"(?:[은는이가을를의에과와도인된한]|에서|으로|이고|이며|이면서|이거나|중|별|하고|됐[가-힣]*|됨|되[가-힣]*"
    r"|하[가-힣]*|했[가-힣]*)*"
)


class Wording:
    def __init__(self, question: str) -> None:
        self.whole = self.left = plain_forms(question)

    def strike(self, start: int, end: int) -> None:
        self.left = self.left[:start] + " " * (end - start) + self.left[end:]

    def take(self, pattern: str) -> re.Match[str] | None:
        return next(self.take_all(pattern), None)

    def take_all(self, pattern: str) -> Iterator[re.Match[str]]:
        while match := re.search(pattern, self.left, re.I):
            self.strike(*match.span())
            yield match

    def places_of(self, phrase: str) -> list[tuple[int, int]]:
        """As a whole word, whatever its plural or its Korean ending."""
        stem = r"[\s_-]*".join(map(re.escape, re.split(r"[\s_-]+", phrase)))
        ending = _KOREAN_ENDING if re.search("[가-힣]$", phrase) else r"(?:['’]?e?s)?(?![a-z0-9])" + _KOREAN_ENDING
        return [match.span() for match in re.finditer(rf"(?<![\w.,-]){stem}{ending}(?![\w-]|[.,]\d)", self.left, re.I)]

    def places_of_column(self, column: Column) -> list[tuple[int, int]]:
        name = re.sub(r"\s*[(\[].*", "", column.name)
        stems = tuple(terms(name.replace("_", " ")))
        singles = re.finditer(r"[A-Za-z]+", self.left) if len(stems) == 1 else ()
        return (self.places_of(name) if name else []) or [
            word.span() for word in singles if word_terms(word[0]) == stems
        ]

    def unknown_words(self) -> list[str]:
        return [word for word in words(self.left) if word_terms(word)]
