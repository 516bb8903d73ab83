"""Reads the documents that a summary is about, and quotes their key sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rag_core.answering.planning.follow_ups import last_cited
from rag_core.answering.summaries import targets
from rag_core.answering.summaries.key_sentences import Section, evenly, key_sentences, sections_of
from rag_core.drafting.credits import credit
from rag_core.drafting.drafts import Draft, Line, own_words
from rag_core.drafting.quoted_lines import as_lines
from rag_core.library.library import Library
from rag_core.messages import Language, listed, say
from rag_core.retrieval.candidates import look_up
from rag_core.schemas import Notice, Turn
from rag_core.storage.catalog import LiveRevision
from rag_core.storage.records import StoredPassage
from rag_core.text.language import language_of, question_language

MOST_DOCUMENTS = 10
_MOST_SENTENCES = 24


@dataclass(frozen=True)
class ReadThrough:
    """What was read of one document."""

    source: str
    passages: list[StoredPassage]
    total: int


def documents_meant(
    request: str, history: Sequence[Turn], scope: list[LiveRevision], is_selection: bool, library: Library
) -> list[LiveRevision]:
    """Empty if it cannot be told."""
    named = targets.named(request, scope)
    if len(named) == 2 and " and " not in request and not targets.asks_for_all(request):
        named = [each for each in named if _is_in(question_language(request), each, library)] or named
    if len(named) == 1 or (named and (targets.asks_for_all(request) or targets.names_several(request))):
        return named
    pool = named or scope
    if len(pool) == 1 or is_selection or targets.asks_for_all(request):
        return pool
    discussed = {passage.revision for passage in last_cited(history, library, [each.id for each in pool])[:1]}
    topic = targets.topic_of(request, named)
    likely = [each for each in pool if each.id in discussed] + _best_on(topic, pool, library)
    return [each for each in likely if not topic or read_through(request, [each], library)][:1]


def _is_in(language: Language, document: LiveRevision, library: Library) -> bool:
    """Of a page and its translation, the one in the request's language is meant."""
    return language_of(" ".join(each.text for each in library.store.catalog.passages_of(document.id, 0, 3))) == language


def _best_on(topic: set[str], pool: list[LiveRevision], library: Library) -> list[LiveRevision]:
    found = look_up(library, topic, [each.id for each in pool], 1)
    return [each for each in pool for passage, _ in found if each.id == passage.revision]


def read_through(request: str, documents: list[LiveRevision], library: Library) -> list[ReadThrough]:
    """All of each document or, where the request names a subject, all that it has on that."""
    topic = targets.topic_of(request, documents)
    readings = []
    for document in documents[:MOST_DOCUMENTS]:
        passages = library.store.catalog.passages_of(document.id)
        readings.append(
            ReadThrough(document.source, targets.on_topic(passages, topic) if topic else passages, len(passages))
        )
    return [reading for reading in readings if reading.passages]


def names_subject(request: str) -> bool:
    return bool(targets.topic_of(request, []))


def ask_which(scope: list[LiveRevision], language: Language) -> Draft:
    names = listed([each.source for each in scope], language)
    return own_words(say("answers.which_document", language, names=names), refused=True)


def quoted_summary(readings: list[ReadThrough], language: Language) -> Draft:
    most = max(3, _MOST_SENTENCES // len(readings))
    drafts = [_of_one(reading, most, language) for reading in readings]
    return Draft(
        [line for draft in drafts for line in draft.lines], notices=[n for draft in drafts for n in draft.notices]
    )


def coverage_notice(reading: ReadThrough, language: Language) -> Notice:
    key = "answers.summary_whole" if len(reading.passages) == reading.total else "answers.summary_part"
    message = say(key, language, name=reading.source, passages=len(reading.passages), total=reading.total)
    return Notice(code="summary_coverage", message=message)


def _of_one(reading: ReadThrough, most: int, language: Language) -> Draft:
    sections = sections_of(reading.passages)
    kept = evenly(sections, most)
    lines = [Line(say("answers.summary_of", language, name=reading.source)), *credit(reading.passages[0], language)]
    quoted = [pair for pair in zip(kept, key_sentences(kept, most), strict=True) if pair[1]]
    kept = [section for section, _ in quoted]
    for section, units in quoted:
        lines += [Line(section.title, layout="heading")] if section.title else []
        for line in (line for unit in units for line in as_lines([unit])):
            lines.append(replace(line, layout="item", prefix="- ") if line.layout in ("paragraph", "item") else line)
    notices = [coverage_notice(reading, language)]
    if len(kept) < len(sections):
        notices.append(_skipped_notice(sections, kept, language))
    return Draft(lines, notices=notices)


def _skipped_notice(sections: list[Section], kept: list[Section], language: Language) -> Notice:
    firsts = {section.passages[0].id for section in kept}
    names = [section.title or "…" for section in sections if section.passages[0].id not in firsts]
    message = say(
        "answers.sections_skipped", language, count=len(names), total=len(sections), names=listed(names, language)
    )
    return Notice(code="sections_skipped", message=message)
