"""The two halves of search. Either may fail, and the other still answers."""

import logging
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from rag_core.errors import StorageError, cause_of, without_paths
from rag_core.library.library import Library
from rag_core.library.upkeep import mending, passage_terms, restore_index
from rag_core.messages import say
from rag_core.models.embedder import Embedder
from rag_core.retrieval.hits import Hit
from rag_core.retrieval.query import Query, coverage
from rag_core.schemas import Notice
from rag_core.storage.records import StoredPassage

logger = logging.getLogger(__name__)


@dataclass
class Report:
    """What a search spent, and what it could not do."""

    seconds: dict[str, float] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)

    @contextmanager
    def stage(self, name: str, if_failed: str | None = None) -> Iterator[None]:
        """With `if_failed`, an error ends only this stage, and becomes a notice."""
        start = time.perf_counter()
        try:
            yield
        except Exception as error:  # LanceDB and the models raise errors of every kind
            if if_failed is None:
                raise
            logger.debug("The %s stage failed", name, exc_info=True)
            self.failures[name] = without_paths(cause_of(error))
            self.notices.append(
                Notice(
                    code=f"{name}_failed",
                    message=say("answers.stage_failed", remedy=if_failed, cause=self.failures[name]),
                )
            )
        finally:
            self.seconds[name] = self.seconds.get(name, 0) + time.perf_counter() - start


def find_candidates(
    library: Library, query: Query, revisions: list[int], depth: int, report: Report
) -> tuple[list[Hit], Embedder]:
    """The best `depth` of each half, in no order, and the embedder whose vectors they carry."""
    keyword_scores: dict[int, float] = {}
    with report.stage("keyword", say("answers.keyword_failed")):
        restore_index(library.store)
        if query.terms and library.settings.search != "vector":
            keyword_scores = mending(
                library.store, lambda: library.store.index.search_keywords(query.terms, revisions, depth)
            )
    hits = _hits(library, list(keyword_scores))
    embedder = _serving_embedder(library, revisions, report) if library.settings.search != "keyword" else None
    with report.stage("vector", say("answers.vector_failed")):
        if embedder:
            hits = mending(library.store, lambda: _with_vectors(library, embedder, query, revisions, depth, hits))
    if "keyword" in report.failures and ("vector" in report.failures or not embedder):
        library.store.files.check_reachable()
        by_meaning = report.failures.get("vector", say("answers.no_vectors"))
        raise StorageError(say("answers.search_failed", cause=report.failures["keyword"], damage=by_meaning))
    for rank, (passage, score) in enumerate(keyword_scores.items(), 1):
        if passage in hits:
            hits[passage].keyword_score, hits[passage].keyword_rank = score, rank
    rarity = query.rarity([hit.terms for hit in hits.values()])
    for hit in hits.values():
        hit.coverage = coverage(rarity, hit.terms)
        hit.exactness = query.exactness(hit.terms, hit.passage.with_heading)
    return list(hits.values()), embedder or library.embedder


def look_up(
    library: Library, terms: Collection[str], revisions: list[int], limit: int, *, edits: int = 0
) -> list[tuple[StoredPassage, float]]:
    """A bare keyword search, best first, for the steps around the real one. It is that one which reports a failure."""
    found: dict[int, float] = {}
    with Report().stage("keyword", if_failed=""):
        if terms and revisions:
            found = library.store.index.search_keywords(dict.fromkeys(terms, 1.0), revisions, limit, edits=edits)
    passages = library.store.catalog.passages(found) if found else []
    return sorted(((passage, found[passage.id]) for passage in passages), key=lambda pair: -pair[1])


def unscored_hit(passage: StoredPassage) -> Hit:
    return Hit(passage, frozenset(passage_terms(passage.source, passage)))


def _hits(library: Library, ids: list[int]) -> dict[int, Hit]:
    """The catalog has the last word: a passage removed since the index was asked is not returned."""
    passages = library.store.catalog.passages(ids)
    return {passage.id: unscored_hit(passage) for passage in passages}


def _with_vectors(
    library: Library, embedder: Embedder, query: Query, revisions: list[int], depth: int, hits: dict[int, Hit]
) -> dict[int, Hit]:
    if not library.store.index.has_vectors(embedder.key):  # a repair has just dropped them
        raise StorageError(say("answers.vectors_damaged"))
    index, target = library.store.index, embedder.embed_query(query.text)
    nearest = list(index.search_vectors(embedder.key, target, revisions, depth))
    hits = hits | _hits(library, [passage for passage in nearest if passage not in hits])
    for passage, vector in (index.vectors_by(embedder.key, "passage", list(hits)) if hits else {}).items():
        hit = hits[passage]
        hit.vector, hit.cosine = vector, float(vector @ target)
        hit.closeness = embedder.closeness(hit.cosine)
        hit.vector_rank = nearest.index(passage) + 1 if passage in nearest else None
    return hits


def _serving_embedder(library: Library, revisions: list[int], report: Report) -> Embedder | None:
    """The embedder with the most vectors: after a change, the old one until the new one has caught up."""
    counts, total = library.store.catalog.vector_counts()
    wanted = library.embedder.key
    key = max([wanted, *counts], key=lambda key: counts.get(key, 0))
    done = counts.get(key, 0)
    if done < total:  # the notice counts only what was searched: the rest may not be the asker's to know of
        both = library.store.catalog.passage_counts(key), library.store.catalog.passage_counts(None)
        some, every = (sum(counted.get(revision, 0) for revision in revisions) for counted in both)
        message = say("answers.vectors_incomplete", some=some, every=every)
        report.notices += [Notice(code="vectors_incomplete", message=message)] * (some < every)
    if not done:
        return None
    return library.embedder if key == wanted else Embedder.from_key(key, library.settings.runtime)
