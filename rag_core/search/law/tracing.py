"""What the trace records of the reference graph, and the acts that an answer is about."""

from contextlib import suppress

from rag_core.errors import StorageError
from rag_core.library.reference_graph import Target
from rag_core.schemas import GraphEdge, ReferenceTrace
from rag_core.search.hits import Hit
from rag_core.search.law.inquiry import Inquiry
from rag_core.search.law.lookup import Lookup, citing_documents, name_of
from rag_core.storage.records import StoredPassage


def acts_of(inquiry: Inquiry | None, lookup: Lookup | None, cited: list[StoredPassage]) -> list[str]:
    targets = [*_targets(cited, inquiry), *(entry.target for entry in (lookup.entries if lookup else []))]
    return list(dict.fromkeys(target.act.title for target in targets if not isinstance(target.act, str)))


def reference_trace(
    inquiry: Inquiry | None,
    lookup: Lookup | None,
    cited: list[StoredPassage],
    hits: list[Hit],
    *,
    graph_error: str | None,
    vector_error: str | None,
) -> ReferenceTrace | None:
    if not inquiry and graph_error is None:
        return None
    passages = [*cited, *(hit.passage for hit in hits)]
    provisions = list(dict.fromkeys(map(str, _targets(passages, inquiry))))
    cases = list(dict.fromkeys(passage.source for passage in passages if passage.kind == "case"))
    within = lookup.revisions if lookup else []
    documents = inquiry.corpus.documents if inquiry else []
    return ReferenceTrace(
        parsed=list(map(str, inquiry.asked.references)) if inquiry else [],
        constraints=[document.source for document in documents if document.id in within],
        provisions=provisions,
        cases=cases,
        fallback=bool(lookup and not within) or graph_error is not None,
        best_similarity=max((hit.cosine for hit in hits if hit.cosine is not None), default=None),
        graph_error=graph_error,
        vector_error=vector_error,
        no_provision=not (lookup.found if lookup else provisions),
        no_case=not cases,
        edges=list(dict.fromkeys(_edges(inquiry, lookup, cited))) if inquiry else [],
    )


def _targets(passages: list[StoredPassage], inquiry: Inquiry | None) -> list[Target]:
    acts = inquiry.corpus.graph.acts.by_revision if inquiry else {}
    return [
        Target(act, act.unit, passage.provision)
        for passage in passages
        if (act := acts.get(passage.revision)) and passage.provision
    ]


def _edges(inquiry: Inquiry, lookup: Lookup | None, cited: list[StoredPassage]) -> list[GraphEdge]:
    """Returns the edges around the provisions asked for or cited: their acts, what they refer to, what cites them."""
    links: list[tuple[Target | str, Target]] = []
    targets = _targets(cited, inquiry)
    if lookup:
        targets += [entry.target for entry in lookup.found]
        links += [(entry.target, referred_to.target) for entry, referred_to in lookup.followed]
        for entry in lookup.entries:
            links += [
                (name_of(document), entry.target) for document, _ in citing_documents(entry, inquiry.corpus.documents)
            ]
    else:
        names = {document.id: name_of(document) for document in inquiry.corpus.documents}
        target_by_passage = {passage.id: target for passage in cited for target in _targets([passage], inquiry)}
        with suppress(StorageError):
            citations = inquiry.corpus.graph.cited_by(cited)
            links += [
                (target_by_passage.get(mention.passage) or names[mention.revision], target)
                for mention, target in citations
            ]
    targets += [target for _, target in links]
    return [
        *(GraphEdge(start=str(start), relation="cites", end=str(end)) for start, end in links),
        *(GraphEdge(start=str(target), relation="in", end=target.act_name) for target in targets if target.act_name),
    ]
