"""The two halves of search. Either may fail, and the other still answers."""

import logging
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from rag_core.errors import StorageError, cause_of, without_paths
from rag_core.library.corpus import Corpus
from rag_core.library.upkeep import passage_terms
from rag_core.messages import say
from rag_core.models.embedder import Embedder
from rag_core.schemas import Notice
from rag_core.search.hits import Hit
from rag_core.search.query import Query, coverage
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


def find_candidates(corpus: Corpus, query: Query, depth: int, report: Report) -> tuple[list[Hit], Embedder]:
    """Gives the best `depth` of each half, in no order, and the embedder whose vectors they carry."""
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
        by_meaning = report.failures.get("vector", say("answers.no_vectors"))
        raise StorageError(say("answers.search_failed", cause=report.failures["keyword"], damage=by_meaning))
    for rank, (passage, score) in enumerate(keyword_scores.items(), 1):
        if passage in hits:
            hits[passage].keyword_score, hits[passage].keyword_rank = score, rank
    rarity = query.rarity([hit.terms for hit in hits.values()])
    for hit in hits.values():
        hit.coverage = coverage(rarity, hit.terms)
        hit.exactness = query.exactness(hit.terms, hit.passage.with_heading)
    return list(hits.values()), embedder or corpus.models.embedder


def look_up(corpus: Corpus, terms: Collection[str], limit: int, *, edits: int = 0) -> list[tuple[StoredPassage, float]]:
    """Is a bare keyword search, best first. It finds nothing if it fails, and leaves the real search to say so."""
    scores: dict[int, float] = {}
    with Report().stage("keyword", if_failed=""):
        if terms and corpus.documents:
            scores = corpus.keyword_scores(dict.fromkeys(terms, 1.0), limit, edits=edits)
    passages = corpus.passages(scores) if scores else []
    return sorted(((passage, scores[passage.id]) for passage in passages), key=lambda pair: -pair[1])


def unscored_hit(passage: StoredPassage) -> Hit:
    return Hit(passage, frozenset(passage_terms(passage.source, passage)))


def _hits(corpus: Corpus, ids: list[int]) -> dict[int, Hit]:
    """The catalog has the last word: a passage removed since the index was asked is not returned."""
    return {passage.id: unscored_hit(passage) for passage in corpus.passages(ids)}


def _with_vectors(corpus: Corpus, embedder: Embedder, query: Query, depth: int, hits: dict[int, Hit]) -> dict[int, Hit]:
    target = embedder.embed_query(query.text)
    nearest = corpus.nearest(embedder.key, target, depth)
    hits = hits | _hits(corpus, [passage for passage in nearest if passage not in hits])
    vectors = corpus.vectors_of(embedder.key, list(hits)) if hits else {}
    for passage, vector in vectors.items():
        hit = hits[passage]
        hit.vector, hit.cosine = vector, float(vector @ target)
        hit.closeness = embedder.closeness(hit.cosine)
        hit.vector_rank = nearest.index(passage) + 1 if passage in nearest else None
    return hits


def _serving_embedder(corpus: Corpus, report: Report) -> Embedder | None:
    key = corpus.serving_embedder()
    missing, total = corpus.missing_vectors(key)
    if missing:
        message = say("answers.vectors_incomplete", some=total - missing, every=total)
        report.notices.append(Notice(code="vectors_incomplete", message=message))
    if key is None:
        return None
    chosen = corpus.models.embedder
    return chosen if key == chosen.key else Embedder.from_key(key, corpus.settings.runtime)
