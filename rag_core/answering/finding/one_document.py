"""A question put to one document. A known kind of clause is looked for through all of it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from rag_core.answering.judging.verdict import Verdict
from rag_core.errors import ModelError
from rag_core.library.library import Library
from rag_core.models.reranker import probability
from rag_core.models.weights import Signals, Weights, weighed
from rag_core.retrieval.clause_kinds import Asked, genres_of, kind_asked
from rag_core.retrieval.clause_search import search_for_clause
from rag_core.retrieval.query import Query
from rag_core.retrieval.searching import Results
from rag_core.retrieval.units import Unit
from rag_core.schemas import Certainty
from rag_core.storage.catalog import Catalog, LiveRevision
from rag_core.storage.records import Quote
from rag_core.text.particulars import PATTERNS
from rag_core.text.terms import terms

SURE, SHOWN = 0.62, 0.2
"""Chances. People act on "not found", so it is said only where little comes near."""


@dataclass(frozen=True)
class Clause:
    asked: Asked
    results: Results
    verdict: Verdict

    @property
    def settles_it(self) -> bool:
        """No ordinary search is needed. One is where a sentence has all of the question's own words."""
        asked = set(terms(self.results.query.text))
        is_literal = any(asked <= set(terms(each.unit.text)) for each in self.results.sentences)
        return self.asked.is_plain and (self.verdict.certainty == "sure" or not is_literal)

    def outdoes(self, other: Verdict) -> bool:
        """An ordinary search, for a question that only resembles the usual ones."""
        if other.certainty == "sure":
            return self.asked.is_likely and self.verdict.certainty == "sure" and other.chance < self.verdict.chance
        return self.verdict.certainty != "none" and (self.asked.is_likely or self.verdict.chance >= SURE)


def clause_in(document: LiveRevision, query: Query, library: Library, weights: Weights) -> Clause | None:
    if library.settings.search == "keyword" or document.sheets or query.last_turn or query.phrases:
        return None
    catalog, embedder = library.store.catalog, library.embedder
    with suppress(ModelError):  # the ordinary search says so
        if asked := kind_asked(query.text, _genres(catalog, document.id, document.source), embedder):
            results = search_for_clause(asked.kind, query, document.id, catalog, embedder, weights.clause)
            return Clause(asked, results, _verdict(asked, results, weights, library.settings.caution))
    return None


@lru_cache(maxsize=1024)
def _genres(catalog: Catalog, revision: int, source: str) -> frozenset[str]:
    return genres_of(source, " ".join(each.with_heading for each in catalog.passages_of(revision, 0, 6)))


def _verdict(asked: Asked, results: Results, weights: Weights, caution: float) -> Verdict:
    if not results.sentences:
        return Verdict("none")
    lead = results.sentences[0]
    signals = {**lead.signals, "share": lead.chance}
    chance, worth = (
        probability(weighed(signals, each) - caution / 2) for each in (weights.clause_right, weights.clause_there)
    )
    certainty = certainty_of(chance * asked.is_likely, worth, signals)
    shown = {"chance": chance, "least_to_be_sure": SURE, "worth_showing": worth, "least_to_show": SHOWN}
    verdict = Verdict(certainty, chance, results.sentences, shown | {k: float(v) for k, v in signals.items()})
    return replace(verdict, answering_words=_gist(lead.unit, asked.kind.gist), is_near=certainty != "none")


def certainty_of(chance: float, worth: float, signals: Signals) -> Certainty:
    """A sentence that is more like another kind of clause is never sure."""
    is_another = signals["contrast"] < 0 and signals["other_wording"] > signals["wording"]
    comes_near = worth >= SHOWN or (chance >= SHOWN and signals["wording"] + signals["own_words"] > 0)
    return "sure" if chance >= SURE and not is_another else "unsure" if comes_near else "none"


def _gist(unit: Unit, kinds: tuple[str, ...]) -> Quote | None:
    """Only if the sentence has just one, since of two periods either may be the answer."""
    for kind in kinds if "~~" not in unit.text else ():
        found = list(PATTERNS[kind].finditer(unit.text))
        if len({match[0] for match in found}) == 1:
            return Quote(unit.passage, unit.start + found[0].start(), unit.start + found[0].end())
    return None
