"""The two halves of search: by keyword and by vector. If either fails, the other still answers."""

import logging
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from rag_core.errors import StorageError, cause_of, without_paths
from rag_core.library.corpus import Corpus
from rag_core.library.upkeep import passage_term_set
from rag_core.messages import say
from rag_core.models.embedder import Embedder
from rag_core.schemas import Notice
from rag_core.search.hits import Hit
from rag_core.search.query import Query, coverage
from rag_core.storage.records import StoredPassage

logger = logging.getLogger(__name__)


@dataclass
class Report:
    """Records how long each stage of a search took, and which stages failed."""

    seconds: dict[str, float] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)

    @contextmanager
    def stage(self, name: str, if_failed: str | None = None) -> Iterator[None]:
        """Times a stage. With `if_failed`, an error ends only this stage, and becomes a notice with that remedy."""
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


def find_candidates(corpus: Corpus, query: Query, depth: int, report: Report) -> tuple[list[Hit], Embedder]:
    """Returns the best `depth` passages of each half, in no order, and the embedder whose vectors they carry."""
    keyword_scores: dict[int, float] = {}
    with report.stage("keyword", say("answers.keyword_failed")):
        corpus.restore_index()
        if query.terms and corpus.settings.search != "vector":
            keyword_scores = corpus.keyword_scores(query.terms, depth)
    hits = _hits(corpus, list(keyword_scores))
    embedder = _serving_embedder(corpus, report) if corpus.settings.search != "keyword" else None
    with report.stage("vector", say("answers.vector_failed")):
        if embedder:
            hits = _with_vectors(corpus, embedder, query, depth, hits)
    if "keyword" in report.failures and ("vector" in report.failures or not embedder):
        corpus.check_reachable()
        vector_failure = report.failures.get("vector", say("answers.no_vectors"))
        raise StorageError(say("answers.search_failed", cause=report.failures["keyword"], damage=vector_failure))
    for rank, (passage_id, score) in enumerate(keyword_scores.items(), 1):
        if passage_id in hits:
            hits[passage_id].keyword_score, hits[passage_id].keyword_rank = score, rank
    rarity = query.rarity([hit.terms for hit in hits.values()])
    for hit in hits.values():
        hit.coverage = coverage(rarity, hit.terms)
        hit.exactness = query.exactness(hit.terms, hit.passage.with_heading)
    return list(hits.values()), embedder or corpus.models.embedder


def look_up(corpus: Corpus, terms: Collection[str], limit: int, *, edits: int = 0) -> list[tuple[StoredPassage, float]]:
    """Runs a bare keyword search, and returns passages with their scores, best first.

    If the search fails it returns nothing, and leaves the real search to report the failure.
    """
    scores: dict[int, float] = {}
    with Report().stage("keyword", if_failed=""):
        if terms and corpus.documents:
            scores = corpus.keyword_scores(dict.fromkeys(terms, 1.0), limit, edits=edits)
    passages = corpus.passages(scores) if scores else []
    return sorted(((passage, scores[passage.id]) for passage in passages), key=lambda pair: -pair[1])


def unscored_hit(passage: StoredPassage) -> Hit:
    return Hit(passage, passage_term_set(passage.source, passage))


def _hits(corpus: Corpus, ids: list[int]) -> dict[int, Hit]:
    """Loads passages from the catalog, so one that was removed since the index was searched is left out."""
    return {passage.id: unscored_hit(passage) for passage in corpus.passages(ids)}


def _with_vectors(corpus: Corpus, embedder: Embedder, query: Query, depth: int, hits: dict[int, Hit]) -> dict[int, Hit]:
    """Adds the passages nearest to the query, and gives each hit its vector and closeness."""
    query_vector = embedder.embed_query(query.text)
    nearest = corpus.nearest(embedder.key, query_vector, depth)
    hits = hits | _hits(corpus, [passage_id for passage_id in nearest if passage_id not in hits])
    vectors = corpus.vectors_of(embedder.key, list(hits)) if hits else {}
    for passage_id, vector in vectors.items():
        hit = hits[passage_id]
        hit.vector, hit.cosine = vector, float(vector @ query_vector)
        hit.closeness = embedder.closeness(hit.cosine)
        hit.vector_rank = nearest.index(passage_id) + 1 if passage_id in nearest else None
    return hits


def _serving_embedder(corpus: Corpus, report: Report) -> Embedder | None:
    """Returns the embedder whose vectors are searched, if any, and reports passages that still lack a vector."""
    key = corpus.serving_embedder()
    missing, total = corpus.missing_vectors(key)
    if missing:
        message = say("answers.vectors_incomplete", some=total - missing, every=total)
        report.notices.append(Notice(code="vectors_incomplete", message=message))
    if key is None:
        return None
    configured = corpus.models.embedder
    return configured if key == configured.key else Embedder.from_key(key, corpus.settings.runtime)
