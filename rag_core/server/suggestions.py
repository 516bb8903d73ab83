"""Questions to begin with. Each is made from a document's own words, and is offered only once it has been answered."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, zip_longest
from typing import NamedTuple

import rag_core
from rag_core.messages import Language, say
from rag_core.quoting.key_sentences import sections_of
from rag_core.schemas import Document, Scope
from rag_core.server.services import ANSWERS_AT_ONCE, Visit
from rag_core.storage.records import LiveRevision, StoredPassage
from rag_core.text.language import language_of
from rag_core.text.terms import terms

WANTED = 3
_MOST_TRIED = 9
_MOST_DOCUMENTS = 5
_MOST_KEPT = 200
_NUMBER = re.compile(r"^(?:(?i:section|article|clause|chapter|part) \S+|[\dIVX.]+[.)]?|\d[\d.]*|제 ?\d+ ?\S?)(?: +|\()")
logger = logging.getLogger(__name__)

_worker = ThreadPoolExecutor(1, "footnote-suggesting")
_made: dict[tuple[object, ...], Future[list[str]]] = {}


class _Candidate(NamedTuple):
    question: str
    document_id: str
    subject: str = ""
    """Words that the cited passage or its heading must have."""


def suggested(visit: Visit, scope: Scope, documents: list[Document], language: Language) -> list[str] | None:
    """Returns questions about the newest of the documents, or None while they are still being tried."""
    newest = sorted(documents, key=lambda document: document.added)[-_MOST_DOCUMENTS:][::-1]
    readable = tuple(revision.id for revision in visit.library.scope())
    key = (visit.library.settings.data, hash(readable), scope.model_dump_json(), language)
    if key not in _made:
        if len(_made) >= _MOST_KEPT:
            _made.pop(next(iter(_made)), None)
        _made[key] = _worker.submit(_answered, visit, scope, newest, language)
    made = _made[key]
    return made.result() if made.done() else None


def main_headings(visit: Visit, document: Document) -> list[str]:
    """Returns a document's headings at the highest level that has several."""
    corpus = visit.library.corpus(documents=[document.document_id])
    passages = [passage for passage in corpus.text_of(corpus.revisions[0]).passages(0, 2000) if not passage.back_matter]
    return list(dict.fromkeys(section.title for section in sections_of(passages) if section.title))


def _answered(visit: Visit, scope: Scope, documents: list[Document], language: Language) -> list[str]:
    """No language model is asked, since no one has yet chosen to send it anything."""
    questions: list[str] = []
    try:
        assistant = rag_core.Assistant(visit.library.with_settings(llm=None))
        assistant.is_counted = False
        corpus = visit.library.corpus(documents=[document.document_id for document in documents])
        each = [_candidates(live, corpus.text_of(live.id).passages(0, 400), language) for live in corpus.documents]
        in_turn = list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*each)))))
        in_turn.sort(key=lambda candidate: language_of(candidate.subject or candidate.question) != language)
        for candidate in in_turn[:_MOST_TRIED]:
            if (
                len(questions) < WANTED
                and candidate.question not in questions
                and _is_answered(candidate, assistant, scope)
            ):
                questions.append(candidate.question)
    except Exception:  # Whatever goes wrong here, such as a document that has just gone, must not keep the chat away.
        logger.info("No questions could be suggested", exc_info=True)
    summaries = [say("chat_page.suggest_summary", language, name=document.source) for document in documents]
    return [*questions, *summaries][:WANTED]


def _is_answered(candidate: _Candidate, assistant: "rag_core.Assistant", scope: Scope) -> bool:
    with ANSWERS_AT_ONCE:
        answer = assistant.ask(candidate.question, **scope.within())
    if answer.refused or not answer.citations or candidate.document_id not in answer.citations[0].document_ids:
        return False
    if not candidate.subject:
        return answer.certainty == "sure"
    return candidate.subject.lower() in f"{answer.citations[0].heading} {answer.citations[0].quote}".lower()


def _candidates(document: LiveRevision, passages: list[StoredPassage], language: Language) -> Iterator[_Candidate]:
    if document.sheets:
        for column in document.sheets[0][1][::-1][:3]:
            yield _Candidate(say("chat_page.suggest_total", language, column=column), document.document_id)
        for column in document.sheets[0][1][1:3]:
            yield _Candidate(say("chat_page.suggest_count", language, column=column), document.document_id)
        return
    passages = [passage for passage in passages if not passage.back_matter and not passage.is_note]
    for subject in [*_subjects_in_headings(passages), *_subjects_in_text(passages)]:
        if not subject.endswith("?"):
            yield _Candidate(say("chat_page.suggest_subject", language, subject=subject), document.document_id, subject)
        elif language_of(subject) == language:
            yield _Candidate(subject, document.document_id, subject)


def _subjects_in_headings(passages: list[StoredPassage]) -> list[str]:
    """Returns short headings without their numbers, those over the most text first. The title is no subject."""
    sizes: Counter[str] = Counter()
    for passage in passages:
        sizes[passage.heading.rpartition(" > ")[2]] += len(passage.text)
    titles = {passage.heading.partition(" > ")[0] for passage in passages}
    headings = (heading for heading, _ in sizes.most_common() if len(titles) > 1 or heading not in titles)
    subjects = (_NUMBER.sub("", heading).strip(" .:") for heading in headings)
    subjects = (subject.removesuffix(")") if "(" not in subject else subject for subject in subjects)
    return [subject for subject in subjects if terms(subject) and len(subject) < (90 if "?" in subject else 45)]


def _subjects_in_text(passages: list[StoredPassage]) -> list[str]:
    """Returns the commonest nouns, taken to be the words after "the" or "a", or before a Korean particle."""
    text = " ".join(passage.text for passage in passages)
    nouns = re.findall(r"\b(?i:the|an?) ([a-z]{4,})\b(?= (?:is|are|of|must|shall|may|will|has|can)\b|[.,])", text)
    nouns += re.findall(r"([가-힣]{2,6}?)[은을를] ", text)
    return [noun for noun, _ in Counter(nouns).most_common(WANTED + 1) if terms(noun)]
