"""What the trace records of the reference graph, and the acts that an answer is about."""

from contextlib import suppress

from rag_core.answering.legal.cases import citing_documents, name_of
from rag_core.answering.state import State
from rag_core.errors import StorageError
from rag_core.library.graph import Target
from rag_core.retrieval.searching import TOP
from rag_core.schemas import GraphEdge, ReferenceTrace
from rag_core.storage.records import StoredPassage


def acts_of(state: State) -> list[str]:
    asked = [entry.target for entry in state["lookup"].entries] if "lookup" in state else []
    cited = [target for passage in state["draft"].cited() if (target := _target(passage, state))]
    return list(dict.fromkeys(target.act.title for target in [*cited, *asked] if not isinstance(target.act, str)))


def reference_trace(state: State) -> ReferenceTrace | None:
    if "graph" not in state and "graph_error" not in state:
        return None
    hits = state["results"].hits[:TOP] if "results" in state else []
    passages = [*state["draft"].cited(), *(hit.passage for hit in hits)]
    provisions = list(dict.fromkeys(str(target) for passage in passages if (target := _target(passage, state))))
    cases = list(dict.fromkeys(passage.source for passage in passages if passage.kind == "case"))
    lookup, asked = state.get("lookup"), state["plan"].references
    within = lookup.revisions if lookup else []
    return ReferenceTrace(
        parsed=[str(reference) for reference in asked.references] if asked else [],
        constraints=[revision.source for revision in state["scope"] if revision.id in within],
        provisions=provisions,
        cases=cases,
        fallback=bool(lookup and not within) or "graph_error" in state,
        best_similarity=max((hit.cosine for hit in hits if hit.cosine is not None), default=None),
        graph_error=state.get("graph_error"),
        vector_error=next((notice.message for notice in state["notices"] if notice.code == "vector_failed"), None),
        no_provision=not (lookup.found if lookup else provisions),
        no_case=not cases,
        edges=list(dict.fromkeys(_edges(state))),
    )


def _target(passage: StoredPassage, state: State) -> Target | None:
    act = state["graph"].acts.by_revision.get(passage.revision) if "graph" in state else None
    return Target(act, act.unit, passage.provision) if act and passage.provision else None


def _edges(state: State) -> list[GraphEdge]:
    """Around the provisions asked for or cited: their acts, what they refer to, and what cites them."""
    cited, names = state["draft"].cited(), {revision.id: name_of(revision) for revision in state["scope"]}
    links: list[tuple[Target | str, Target]] = []
    targets = [target for passage in cited if (target := _target(passage, state))]
    if lookup := state.get("lookup"):
        targets += [entry.target for entry in lookup.found]
        links += [(entry.target, other.target) for entry, other in lookup.followed]
        links += [
            (name_of(each), entry.target)
            for entry in lookup.entries
            for each, _ in citing_documents(entry, state["scope"])
        ]
    elif "graph" in state:
        by_id = {passage.id: passage for passage in cited}
        with suppress(StorageError):
            found = state["graph"].cited_by(cited)
            links += [
                (_target(by_id[mention.passage], state) or names[mention.revision], target) for mention, target in found
            ]
    targets += [target for _, target in links]
    return [
        *(GraphEdge(start=str(start), relation="cites", end=str(end)) for start, end in links),
        *(GraphEdge(start=str(target), relation="in", end=target.act_name) for target in targets if target.act_name),
    ]
