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
from rag_core.text.sentences import sentences
from rag_core.text.terms import terms

_MOST_MATCHES = 200
_MOST_SENTENCES = 10


def why_not(answer: Answer, wanted: str, corpus: Corpus, language: Language) -> Loss:
    """Finds where a passage was lost. `wanted` is the passage's id or a phrase in it.

    If several passages have the phrase, the one that got furthest is reported. The passages stored with the answer
    count too, even if their document has been replaced since. Sentences that no one passage holds are each followed.
    """
    wanted = wanted.strip()
    if not letters(wanted):
        raise InputError(say("why_not.phrase_needed"))
    whole = _furthest(answer, wanted, corpus, language)
    pieces = [piece for line in wanted.splitlines() for piece in sentences(line) if letters(piece)]
    if whole.passage or len(pieces) < 2:
        return whole
    parts = [
        _furthest(answer, piece, corpus, language).model_copy(update={"words": piece})
        for piece in pieces[:_MOST_SENTENCES]
    ]
    return min(parts, key=_how_far).model_copy(update={"parts": parts})


def _how_far(loss: Loss) -> int:
    return get_args(Stage).index(loss.stage)


def _furthest(answer: Answer, wanted: str, corpus: Corpus, language: Language) -> Loss:
    is_id = wanted[0] == "p" and wanted[1:].isdecimal() and len(wanted) < 16
    in_answer = [
        passage
        for passage in answer.passages
        if passage.passage_id == wanted or (not is_id and _has_phrase(passage, wanted))
    ]
    losses = [
        _loss(answer, passage, _late_stage(answer, passage.passage_id) or "unknown", language) for passage in in_answer
    ]
    ids_in_answer = {passage.passage_id for passage in in_answer}
    for stored in _in_library(wanted, is_id, corpus):
        passage = stored.public()
        if passage.passage_id not in ids_in_answer:
            stage = _late_stage(answer, passage.passage_id) or _early_stage(answer, stored)
            losses.append(_loss(answer, passage, stage, language))
    default_stage = "reading" if _is_unchanged(answer, corpus) and not is_id else "unknown"
    return max(
        losses,
        key=_how_far,
        default=Loss(stage=default_stage, explanation=say(f"why_not.{default_stage}", language)),
    )


def _has_phrase(passage: Passage, phrase: str) -> bool:
    return letters(phrase) in letters(f"{passage.heading} {passage.text}")


def _in_library(wanted: str, is_id: bool, corpus: Corpus) -> list[StoredPassage]:
    if is_id:
        return corpus.passages([int(wanted[1:])])
    matches = look_up(corpus, terms(wanted), _MOST_MATCHES)
    return [passage for passage, _ in matches if _has_phrase(passage.public(), wanted)]


def _is_unchanged(answer: Answer, corpus: Corpus) -> bool:
    """Says whether every searched document can still be read. If not, the phrase may have been in one that is gone."""
    searched = (revision for first, last in answer.trace.searched for revision in range(first, last + 1))
    return all(revision in corpus.readable for revision in searched)


def _loss(answer: Answer, passage: Passage, stage: Stage, language: Language) -> Loss:
    rank, candidate = answer.place_of(passage.passage_id)
    facts: dict[str, object] = {"route": say(f"routes.name_{answer.route.type}", language), "rank": rank}
    if candidate:
        facts |= {"other": candidate.duplicate_of, "fused": candidate.fused_rank, "score": candidate.rerank_score}
    return Loss(stage=stage, explanation=say(f"why_not.{stage}", language, **facts), passage=passage)


def _late_stage(answer: Answer, passage_id: str) -> Stage | None:
    """Returns the last stage that the passage reached, or None if the trace does not show it as a candidate."""
    calls = [call for call in answer.trace.model_calls if call.purpose != "verdicts"]
    rank, candidate = answer.place_of(passage_id)
    if any(citation.passage_id == passage_id for citation in answer.citations):
        return "cited"
    if any(passage_id in call.sources.values() for call in calls):
        return "decline" if answer.refused else "choice"
    if any(passage_id in call.trimmed for call in calls):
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
    """Returns the stage that lost a passage which never became a candidate."""
    trace = answer.trace
    if not trace.searched and trace.searches:  # The trace does not say which documents were searched.
        return "unknown"
    if not any(first <= passage.revision <= last for first, last in trace.searched):
        return "added_later" if passage.revision > trace.newest_revision else "scope"
    if trace.searches:
        return "unknown" if any(search.is_incomplete for search in trace.searches) else "search"
    return "routing" if answer.route.type == "chitchat" else "unknown"
