"""Recalls what an earlier answer cited. A turn with no citations, as from a chat client, is traced by its words."""

import re
from collections.abc import Sequence

from rag_core.library.corpus import Corpus
from rag_core.quoting.drafts import is_refusal
from rag_core.schemas import Turn
from rag_core.search.candidates import look_up
from rag_core.search.units import Unit, quotable, units_of
from rag_core.storage.records import StoredPassage
from rag_core.text.normalising import letters, numbers
from rag_core.text.sentences import sentence_spans
from rag_core.text.terms import terms

MARKER = re.compile(r"\[\d+\]")
_SAME_WORDS = 0.6
_AS_GOOD = 0.85
_LEAST_SHARED = 0.3


def answers_in(history: Sequence[Turn]) -> list[Turn]:
    return [turn for turn in history if turn.role == "assistant" and not is_refusal(turn.content)]


def last_cited(corpus: Corpus, history: Sequence[Turn]) -> list[StoredPassage]:
    """Gives the passages in scope behind the last answer, the leading one first."""
    if not (answers := answers_in(history)):
        return []
    if units := _cited_units(corpus, answers[-1]):
        return list(dict.fromkeys(unit.passage for unit in units if unit.passage.revision in corpus.revisions))
    answer_terms = set(terms(MARKER.sub("", answers[-1].content[:1500])))
    matches = look_up(corpus, answer_terms, 3)
    return [
        passage
        for passage, score in matches
        if score >= _AS_GOOD * matches[0][1]
        and len(answer_terms & set(terms(passage.with_heading))) >= _LEAST_SHARED * len(answer_terms)
    ]


def quoted_in(corpus: Corpus, answer: Turn) -> list[Unit]:
    """Gives the sentences of the documents that an answer rested on."""
    if units := _cited_units(corpus, answer):
        return units
    lines = [MARKER.sub("", line) for line in answer.content.split("\n") if MARKER.search(line)]
    sources = (_source_of(corpus, line[start:end]) for line in lines for start, end in sentence_spans(line))
    return list({unit.place: unit for unit in sources if unit}.values())


def _cited_units(corpus: Corpus, answer: Turn) -> list[Unit]:
    ids = [int(citation.passage_id[1:]) for citation in answer.citations if citation.passage_id[0] == "p"]
    passages = {f"p{passage.id}": passage for passage in corpus.passages(ids)} if ids else {}
    units = []
    for citation in answer.citations:
        if passage := passages.get(citation.passage_id):
            start, end = citation.span
            units += [unit for unit in units_of(passage) if unit.start < end and unit.end > start]
    return list(dict.fromkeys(units))


def _source_of(corpus: Corpus, sentence: str) -> Unit | None:
    """Finds a sentence in the documents.

    For one that a model wrote, finds one with its figures and most of its words.
    """
    sentence_terms = set(terms(sentence))
    units = [unit for passage, _ in look_up(corpus, sentence_terms, 5) for unit in quotable(passage)]
    if same := [unit for unit in units if letters(unit.text) == letters(sentence)]:
        return same[0]
    with_its_figures = (unit for unit in units if numbers(sentence) <= numbers(unit.text))
    shares = {unit: len(sentence_terms & set(terms(unit.text))) / len(sentence_terms) for unit in with_its_figures}
    return max((unit for unit in shares if shares[unit] >= _SAME_WORDS), key=shares.__getitem__, default=None)
