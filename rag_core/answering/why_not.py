"""Follows one passage through an answer's stored trace, to the stage that lost it."""

from typing import get_args

from rag_core.errors import InputError
from rag_core.library.library import Library
from rag_core.messages import Language, say
from rag_core.retrieval.candidates import look_up
from rag_core.schemas import Answer, CandidateTrace, Loss
from rag_core.schemas.work import Stage
from rag_core.storage.records import StoredPassage
from rag_core.text.normalising import letters
from rag_core.text.terms import terms

_MOST_MATCHES = 200


def why_not(answer: Answer, wanted: str, library: Library, language: Language) -> Loss:
    """Of several passages with the phrase, the one that got furthest."""
    if not letters(wanted):
        raise InputError(say("why_not.phrase_needed"))
    losses = [_loss(answer, passage, language) for passage in _passages(wanted.strip(), library)]
    return max(
        losses,
        key=lambda loss: get_args(Stage).index(loss.stage),
        default=Loss(stage="reading", explanation=say("why_not.reading", language)),
    )


def _passages(wanted: str, library: Library) -> list[StoredPassage]:
    if (
        wanted[0] == "p"
        and wanted[1:].isdecimal()
        and len(wanted) < 16
        and (found := library.store.catalog.passages([int(wanted[1:])]))
    ):
        visible = {revision.id for revision in library.scope()}
        return [passage for passage in found if passage.revision in visible]
    matches = look_up(library, terms(wanted), [revision.id for revision in library.scope()], _MOST_MATCHES)
    return [passage for passage, _ in matches if letters(wanted) in letters(passage.with_heading)]


def _loss(answer: Answer, passage: StoredPassage, language: Language) -> Loss:
    name = f"p{passage.id}"
    places = [
        (rank, each)
        for search in answer.trace.searches
        for rank, each in enumerate(search.candidates, 1)
        if each.passage_id == name
    ]
    rank, candidate = min(places, key=lambda place: place[0], default=(0, None))
    stage = _late_stage(answer, name, rank, candidate) or _early_stage(answer, passage)
    facts = (
        {"other": candidate.duplicate_of, "fused": candidate.fused_rank, "score": candidate.rerank_score}
        if candidate
        else {}
    )
    return Loss(
        stage=stage,
        explanation=say(
            f"why_not.{stage}", language, route=say(f"routes.name_{answer.route.type}", language), rank=rank, **facts
        ),
        passage=passage.public(),
    )


def _late_stage(answer: Answer, name: str, rank: int, candidate: CandidateTrace | None) -> Stage | None:
    calls = answer.trace.model_calls
    if any(citation.passage_id == name for citation in answer.citations):
        return "cited"
    if rank == 1 and answer.refused:
        return "decline"
    if rank == 1 or any(name in call.sources.values() for call in calls):
        return "choice"
    if any(name in call.trimmed for call in calls):
        return "prompt"
    if candidate is None:
        return None
    return "duplicate" if candidate.duplicate_of else "fusion" if candidate.rerank_score is None else "rerank"


def _early_stage(answer: Answer, passage: StoredPassage) -> Stage:
    trace = answer.trace
    if not any(first <= passage.revision <= last for first, last in trace.searched):
        return "added_later" if passage.revision > trace.newest_revision else "scope"
    if trace.references and trace.references.constraints and passage.source not in trace.references.constraints:
        return "scope"
    return "search" if trace.searches else "routing"
