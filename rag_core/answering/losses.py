"""Follows one passage through an answer's stored trace, to the stage that lost it."""

from rag_core.answering.wording import Phrases
from rag_core.errors import InputError
from rag_core.library.library import Library
from rag_core.retrieval.candidates import look_up
from rag_core.schemas import Answer, CandidateTrace, Loss
from rag_core.schemas.work import Stage
from rag_core.storage.records import StoredPassage
from rag_core.text.language import Language
from rag_core.text.normalising import letters
from rag_core.text.terms import terms

_MOST_MATCHES = 200
_WORDS: dict[Stage, tuple[str, str]] = {
    "reading": (
        "No passage holds these words. The file may not be in the library, or that part of it was not read: see "
        "its text under Documents.",
        "이 표현이 들어 있는 구절이 없습니다. 파일이 없거나 그 부분을 읽지 못했을 수 있으니 문서 페이지에서 "
        "추출된 텍스트를 확인하세요.",
    ),
    "added_later": (
        "Its document was added or changed after the question was asked.",
        "질문한 뒤에 추가되거나 바뀐 문서입니다.",
    ),
    "scope": ("Its document was outside the scope of the search.", "검색 범위 밖에 있는 문서입니다."),
    "routing": (
        "The input was classed as {route}, so nothing was searched for.",
        "입력이 {route}(으)로 분류되어 검색하지 않았습니다.",
    ),
    "search": (
        "Neither keyword search nor search by meaning had it among its candidates.",
        "키워드 검색과 의미 검색 모두 후보로 찾지 못했습니다.",
    ),
    "duplicate": (
        "It was taken for a copy or translation of {other}, which stood for both.",
        "{other}의 사본 또는 번역으로 보아 하나로 합쳤습니다.",
    ),
    "fusion": (
        "It was a candidate, but fusion put it at {fused}, below those that were reranked.",
        "후보에는 들었지만 결합 순위가 {fused}위여서 재순위화되지 못했습니다.",
    ),
    "rerank": (
        "The reranker gave it {score:.2f}, which left it at {rank}.",
        "재순위화 점수가 {score:.2f}이어서 {rank}위가 되었습니다.",
    ),
    "decline": (
        "It came first, but the evidence was judged too weak, or a near miss.",
        "1위였지만 근거가 약하거나 답을 담고 있지 않다고 판단했습니다.",
    ),
    "prompt": (
        "It was ranked high enough, but was trimmed to make the prompt fit.",
        "순위는 충분했지만 프롬프트 길이를 맞추느라 빠졌습니다.",
    ),
    "choice": (
        "It was in front of the last step, which used another passage.",
        "마지막 단계까지 갔지만 다른 구절이 쓰였습니다.",
    ),
    "cited": ("It was not lost: the answer cites it.", "빠지지 않았습니다. 답변에 인용되어 있습니다."),
}
_say = Phrases({str(stage): words for stage, words in _WORDS.items()})


def why_not(answer: Answer, wanted: str, library: Library, language: Language) -> Loss:
    """Of several passages with the phrase, the one that got furthest."""
    if not letters(wanted):
        raise InputError("Give a phrase from the passage, or its id.")
    losses = [_loss(answer, passage, language) for passage in _passages(wanted.strip(), library)]
    return max(
        losses,
        key=lambda loss: list(_WORDS).index(loss.stage),
        default=Loss(stage="reading", explanation=_say("reading", language)),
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
        explanation=_say(stage, language, route=answer.route.type, rank=rank, **facts),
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
