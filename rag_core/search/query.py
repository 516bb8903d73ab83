"""A query, taken apart once for every stage of search."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from rag_core.messages import Language
from rag_core.text.language import question_language
from rag_core.text.normalising import letters, plain_forms
from rag_core.text.terms import is_identifier, terms, word_terms, words

_CONTEXT_WEIGHT = 0.5
_QUOTED = re.compile(r'"([^"]{3,200})"|“([^”]{3,200})”')


@dataclass(frozen=True)
class Query:
    text: str
    language: Language
    terms: dict[str, float]
    """The search terms with their weights. Those from earlier turns count for less than the question's own."""
    focus: frozenset[int]
    """The documents under discussion."""
    background: frozenset[str]
    """Terms of the conversation, which break ties for a question that may or may not have changed the subject."""
    identifiers: frozenset[str]
    """The terms of words that are typed exactly: codes, versions, names of files."""
    phrases: tuple[str, ...]
    is_lookup: bool
    """The query is little else than identifiers or a quoted phrase, so finding those is the whole task."""

    own_words: str
    context: str
    """For a follow-up, the earlier questions that it leans on."""
    conversation: str
    """The latest turns, from which `background` comes."""

    wants: str = "passage"
    """The classifier's label for the request."""
    last_question: str = ""
    wants_every_version: bool = False
    is_for_a_rule: bool = False
    """Statutes are searched for a provision that may share none of the query's words."""
    likeliest: frozenset[int] = frozenset()
    """The documents that the question names."""
    favoured: Mapping[int, float] = field(default_factory=dict)
    """What is added to the fused scores of some passages, by id."""

    @property
    def last_turn(self) -> str:
        """A follow-up's own words. It is empty for a question that stands alone."""
        return self.own_words if self.context else ""

    def reworded(self, words: str, *, keeps_context: bool = True) -> "Query":
        context = self.context if keeps_context else ""
        query = parse(words, self.language, context=context, conversation=self.conversation, focus=self.focus)
        return replace(query, wants=self.wants, last_question=self.last_question)

    def exactness(self, passage_terms: Collection[str], text: str) -> float:
        """Returns the share of the query's identifiers and quoted phrases that a text contains."""
        is_present = [term in passage_terms for term in self.identifiers]
        is_present += [phrase in letters(text) for phrase in self.phrases]
        return sum(is_present) / len(is_present) if is_present else 0.0

    def own(self, rarity: dict[str, float]) -> dict[str, float]:
        """Returns `rarity` without the terms of earlier turns, unless it has no others."""
        return {term: worth for term, worth in rarity.items() if self.terms[term] == 1} or rarity

    def rarity(self, texts: Collection[frozenset[str]]) -> dict[str, float]:
        """Returns a weight for each term, which is high where few of the texts contain the term."""
        return {
            term: weight * math.log((len(texts) + 2) / (sum(term in text_terms for text_terms in texts) + 1))
            for term, weight in self.terms.items()
        }


def parse(
    text: str,
    language: Language | None = None,
    *,
    context: str = "",
    conversation: str = "",
    focus: frozenset[int] = frozenset(),
) -> Query:
    text = plain_forms(text)
    unquoted = [word for word in words(_QUOTED.sub(" ", text)) if word_terms(word)]
    is_short = len(unquoted) <= 2
    exact = [word for word in unquoted if is_identifier(word) or (is_short and _is_code(word))]
    phrases = tuple(filter(None, (letters("".join(match)) for match in _QUOTED.findall(text))))
    # A query of nothing but small words, such as "the who", is still worth a try as it stands.
    own_terms = terms(text)
    if not own_terms and not context:
        own_terms = [word.casefold() for word in words(text)]
    return Query(
        text=f"{context} {text}".strip(),
        language=language or question_language(text),
        terms=dict.fromkeys(terms(context), _CONTEXT_WEIGHT) | dict.fromkeys(own_terms, 1.0),
        focus=focus,
        background=frozenset(terms(conversation)) - set(own_terms),
        identifiers=frozenset(word_terms(word)[0] for word in exact),
        phrases=phrases,
        own_words=text,
        context=context,
        conversation=conversation,
        is_lookup=not context and bool(exact or phrases) and len(unquoted) - len(exact) <= 1,
    )


def coverage(rarity: dict[str, float], held: Collection[str]) -> float:
    """Returns the share of the weight in `rarity` that belongs to terms in `held`."""
    return math.fsum(worth for term, worth in rarity.items() if term in held) / sum(rarity.values()) if rarity else 0.0


def _is_code(word: str) -> bool:
    return len(word) > 1 and (word.isupper() or word.isdigit())
