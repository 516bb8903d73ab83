"""Answers a question to one document about a known kind of clause, and judges how sure the answer is."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from rag_core.errors import ModelError
from rag_core.library.corpus import Corpus, DocumentText
from rag_core.models.local_models import probability
from rag_core.models.weights import Signals, Weights, linear_score
from rag_core.schemas import Certainty
from rag_core.search.clauses.kinds import KindAsked, genres_of, kind_asked
from rag_core.search.clauses.scanning import search_for_clause
from rag_core.search.evidence import Evidence
from rag_core.search.hybrid import Results
from rag_core.search.query import Query
from rag_core.search.units import Unit
from rag_core.storage.records import Quote
from rag_core.text.particulars import PATTERNS
from rag_core.text.terms import terms

SURE, SHOWN = 0.62, 0.2
"""These are thresholds on a chance. People act on "not found", so it is said only where little comes near."""


@dataclass(frozen=True)
class Clause:
    asked: KindAsked
    evidence: Evidence

    @property
    def settles_it(self) -> bool:
        """Says whether an ordinary search can be skipped.

        It can for a plainly worded question, unless the clause is in doubt and a sentence has all of the question's
        words.
        """
        query_terms = set(terms(self.evidence.results.query.text))
        is_literal = any(query_terms <= set(terms(sentence.unit.text)) for sentence in self.evidence.sentences)
        return self.asked.is_plain and (self.evidence.certainty == "sure" or not is_literal)

    def outdoes(self, ordinary: Evidence) -> bool:
        """Says whether the clause beats an ordinary search, for a question that only resembles the usual ones."""
        clause = self.evidence
        if ordinary.certainty == "sure":
            return self.asked.is_likely and clause.certainty == "sure" and ordinary.chance < clause.chance
        return clause.certainty != "none" and (self.asked.is_likely or clause.chance >= SURE)


def find_clause(corpus: Corpus, query: Query) -> Clause | None:
    """Gives None unless there is one document in scope, and the query asks for a known kind of clause."""
    if len(corpus.documents) != 1 or corpus.settings.search == "keyword" or query.context or query.phrases:
        return None
    [document] = corpus.documents
    embedder, weights = corpus.models.embedder, corpus.models.weights
    text = corpus.text_of(document.id)
    with suppress(ModelError):  # the ordinary search reports the failure
        if not document.sheets and (asked := kind_asked(query.text, _genres(text, document.source), embedder)):
            results = search_for_clause(asked.kind, query, text, embedder, weights.clause)
            return Clause(asked, _judged(asked, results, weights, corpus.settings.caution))
    return None


@lru_cache(maxsize=1024)
def _genres(text: DocumentText, source: str) -> frozenset[str]:
    return genres_of(source, " ".join(passage.with_heading for passage in text.passages(0, 6)))


def _judged(asked: KindAsked, results: Results, weights: Weights, caution: float) -> Evidence:
    if not results.sentences:
        return Evidence(results)
    lead = results.sentences[0]
    signals = {name: float(value) for name, value in lead.signals.items()} | {"share": lead.chance}
    chance = probability(linear_score(signals, weights.clause_right) - caution / 2)
    worth = probability(linear_score(signals, weights.clause_there) - caution / 2)
    certainty = certainty_of(chance if asked.is_likely else 0, worth, signals)
    verdict = {"chance": chance, "least_to_be_sure": SURE, "worth_showing": worth, "least_to_show": SHOWN}
    gist = _gist(lead.unit, asked.kind.gist)
    return Evidence(results, certainty, chance, verdict | signals, gist, is_near=certainty != "none")


def certainty_of(chance: float, worth: float, signals: Signals) -> Certainty:
    """A sentence that is more like another kind of clause is never sure."""
    is_another_kind = signals["contrast"] < 0 and signals["other_wording"] > signals["wording"]
    comes_near = worth >= SHOWN or (chance >= SHOWN and signals["wording"] + signals["own_words"] > 0)
    if chance >= SURE and not is_another_kind:
        return "sure"
    return "unsure" if comes_near else "none"


def _gist(unit: Unit, kinds: tuple[str, ...]) -> Quote | None:
    """Returns the date, period or other particular that is the short answer.

    The sentence must have just one of that kind, since of two periods either may be the answer.
    """
    if "~~" in unit.text:  # some of the sentence is struck out
        return None
    for kind in kinds:
        matches = list(PATTERNS[kind].finditer(unit.text))
        if len({match[0] for match in matches}) == 1:
            return Quote(unit.passage, unit.start + matches[0].start(), unit.start + matches[0].end())
    return None
