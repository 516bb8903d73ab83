"""Makes a follow-up searchable without a language model, by giving it the words of the turns that it leans on."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from rag_core.answering import classifier
from rag_core.errors import ModelError
from rag_core.feature import Classification
from rag_core.library.corpus import Corpus
from rag_core.models.weights import Signals, linear_score
from rag_core.quoting.recalling import answers_in
from rag_core.schemas import Turn
from rag_core.search.candidates import look_up
from rag_core.search.query import Query, parse
from rag_core.text.terms import terms, word_terms, words
from rag_core.text.word_classes import OPENING_CONJUNCTION, PRONOUN, without_greeting

_WITH_NO_SUBJECT = ("more", "rework")
_MOST_EARLIER = 4
_PASSAGES_COMPARED = 5
_LONGEST_CONTEXT = 300
_USUAL_CLOSENESS = 0.3
"""That of two questions on one library."""


def query_for(text: str, classification: Classification, history: Sequence[Turn], corpus: Corpus) -> Query:
    own_words = without_greeting(text)
    if classification.label == "write" and terms(classification.subject):
        own_words = classification.subject
    asked = _questions_with_a_subject(history, corpus)
    recent = [*asked[-3:], *(answer.content for answer in answers_in(history)[-1:])]
    conversation = " ".join(said[:_LONGEST_CONTEXT] for said in recent)
    context = ""
    if asked and classification.label in _WITH_NO_SUBJECT:
        own_words, context = "", _context(asked, corpus)
    elif asked and _follows(own_words, asked[-1], corpus):
        context = _context(asked, corpus)
    query = parse(own_words, context=context, conversation=conversation)
    return replace(query, wants=classification.label, last_question=asked[-1] if asked else "")


def _questions_with_a_subject(history: Sequence[Turn], corpus: Corpus) -> list[str]:
    """Gives the latest few, oldest first."""
    latest_first = (turn.content for turn in reversed(history) if turn.role == "user")
    embedder = corpus.query_embedder
    with_one = (text for text in latest_first if classifier.classify(text, embedder).label not in _WITH_NO_SUBJECT)
    return [without_greeting(text)[:_LONGEST_CONTEXT] for text in islice(with_one, _MOST_EARLIER)][::-1]


def _context(asked: list[str], corpus: Corpus) -> str:
    """Gives the last question and, if that was a follow-up too, the one that began the subject."""
    opening = len(asked) - 1
    while opening and _follows(asked[opening], asked[opening - 1], corpus):
        opening -= 1
    return " ".join(dict.fromkeys([asked[opening], asked[-1]]))


def _follows(question: str, earlier: str, corpus: Corpus) -> bool:
    return linear_score(signals_of(question, earlier, corpus), corpus.models.weights.follows) > 0


def signals_of(question: str, earlier: str, corpus: Corpus) -> Signals:
    closeness = _USUAL_CLOSENESS
    with suppress(ModelError):  # search will say so
        if embedder := corpus.query_embedder:
            closeness = embedder.closeness(float(embedder.embed_query(question) @ embedder.embed_query(earlier)))
    return {
        "carries_on": bool(OPENING_CONJUNCTION.search(question)),
        "points_back": bool(PRONOUN.search(question)),
        "subject_words": math.log1p(sum(bool(word_terms(word)) for word in words(question))),
        "closeness": closeness,
        "words_elsewhere": _share_held(question, question, corpus) - _share_held(question, earlier, corpus),
    }


def _share_held(question: str, found_by: str, corpus: Corpus) -> float:
    """Gives the largest share of the question's terms that one of the best passages for some words holds."""
    if not (own := set(terms(question))):
        return 0
    found = look_up(corpus, terms(found_by), _PASSAGES_COMPARED)
    return max((len(own & set(terms(passage.with_heading))) / len(own) for passage, _ in found), default=0)
