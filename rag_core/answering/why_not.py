"""Follows one passage through an answer's stored trace, to the stage that lost it."""

from typing import get_args

from rag_core.errors import InputError
from rag_core.library.corpus import Corpus
from rag_core.messages import Language, say
from rag_core.schemas import Answer, CandidateTrace, Loss, Passage
from rag_core.schemas.work import Stage
from rag_core.search.candidates import look_up
from rag_core.storage.records import StoredPassage
from rag_core.text.normalising import letters
from rag_core.text.terms import terms

_MOST_MATCHES = 200


def why_not(answer: Answer, wanted: str, corpus: Corpus, language: Language) -> Loss:
    """Of several passages with the phrase, the one that got furthest. The answer's own count, even if replaced."""
    if not letters(wanted := wanted.strip()):
        raise InputError(say("why_not.phrase_needed"))
    is_id = wanted[0] == "p" and wanted[1:].isdecimal() and len(wanted) < 16
    own = [passage for passage in answer.passages if passage.passage_id == wanted or _holds(passage, wanted, is_id)]
    losses = [_loss(answer, passage, _late_stage(answer, passage.passage_id) or "unknown", language) for passage in own]
    for other in _in_library(wanted, is_id, corpus):
        if (passage := other.public()).passage_id not in {passage.passage_id for passage in own}:
            stage = _late_stage(answer, passage.passage_id) or _early_stage(answer, other)
            losses.append(_loss(answer, passage, stage, language))
    nowhere = "reading" if _is_unchanged(answer, corpus) and not is_id else "unknown"
    return max(
        losses,
        key=lambda loss: get_args(Stage).index(loss.stage),
        default=Loss(stage=nowhere, explanation=say(f"why_not.{nowhere}", language)),
    )


def _holds(passage: Passage, wanted: str, is_id: bool) -> bool:
    return not is_id and letters(wanted) in letters(f"{passage.heading} {passage.text}")


def _in_library(wanted: str, is_id: bool, corpus: Corpus) -> list[StoredPassage]:
    if is_id:
        return corpus.passages([int(wanted[1:])])
    matches = look_up(corpus, terms(wanted), _MOST_MATCHES)
    return [passage for passage, _ in matches if _holds(passage.public(), wanted, is_id)]


def _is_unchanged(answer: Answer, corpus: Corpus) -> bool:
    """Otherwise the words may have been in a document that has gone since."""
    return all(n in corpus.readable for first, last in answer.trace.searched for n in range(first, last + 1))


def _loss(answer: Answer, passage: Passage, stage: Stage, language: Language) -> Loss:
    rank, candidate = answer.place_of(passage.passage_id)
    facts: dict[str, object] = {"route": say(f"routes.name_{answer.route.type}", language), "rank": rank}
    if candidate:
        facts |= {"other": candidate.duplicate_of, "fused": candidate.fused_rank, "score": candidate.rerank_score}
    return Loss(stage=stage, explanation=say(f"why_not.{stage}", language, **facts), passage=passage)


def _late_stage(answer: Answer, name: str) -> Stage | None:
    calls, (rank, candidate) = answer.trace.model_calls, answer.place_of(name)
    if any(citation.passage_id == name for citation in answer.citations):
        return "cited"
    if any(name in call.sources.values() for call in calls):
        return "decline" if answer.refused else "choice"
    if any(name in call.trimmed for call in calls):
        return "prompt"
    if rank == 1 or (rank and not answer.trace.searches):
        return "decline" if answer.refused else "choice"
    return _in_search(candidate) if candidate else None


def _in_search(candidate: CandidateTrace) -> Stage:
    if candidate.duplicate_of:
        return "duplicate"
    if candidate.rerank_score is not None:
        return "rerank"
    return "fusion" if candidate.fused_rank else "unknown"


def _early_stage(answer: Answer, passage: StoredPassage) -> Stage:
    trace = answer.trace
    if not trace.searched and trace.searches:  # the trace does not say which documents were searched
        return "unknown"
    if not any(first <= passage.revision <= last for first, last in trace.searched):
        return "added_later" if passage.revision > trace.newest_revision else "scope"
    if trace.searches:
        return "search"
    return "routing" if answer.route.type == "chitchat" else "unknown"
