"""A summary: which documents and subject it is about, and their key sentences from beginning to end."""

from dataclasses import dataclass, replace

from rag_core.documents.tool import PassagesRead, on_subject, read
from rag_core.feature import DirectRequest, Question
from rag_core.library.corpus import Corpus
from rag_core.messages import Language, listed, say
from rag_core.quoting.drafts import Draft, Line, own_words
from rag_core.quoting.key_sentences import Section, evenly, key_sentences, sections_of, stands_alone
from rag_core.quoting.lines import as_lines, credit
from rag_core.quoting.recalling import last_cited
from rag_core.schemas import Notice
from rag_core.search.candidates import look_up
from rag_core.search.evidence import Evidence
from rag_core.search.naming import KINDS_OF_DOCUMENT, Match, each_named, name_terms, named_documents
from rag_core.search.units import Unit, units_of
from rag_core.search.versions_named import versions_named
from rag_core.storage.records import LiveRevision, StoredPassage
from rag_core.text.language import language_of
from rag_core.text.terms import terms
from rag_core.text.word_classes import EVERY

_MOST_DOCUMENTS = 10
_MOST_SENTENCES = 24
_PARTS_OF_A_DOCUMENT = frozenset(terms("chapter section part clause article 장 절 조 제 부분"))


@dataclass(frozen=True)
class Summary(DirectRequest):
    documents: list[LiveRevision]
    """The list is empty if the asker must say which document is meant."""
    subject: frozenset[str] = frozenset()

    def reading_list(self, corpus: Corpus) -> list[StoredPassage]:
        prose = [document for document in self.documents if not document.sheets]
        return [passage for document in prose for passage in read(corpus, document, section=self.subject).sources]

    def suits_a_model_without_tools(self, evidence: Evidence) -> bool:
        return bool(self.documents) and not any(document.sheets for document in self.documents)


def summary_asked(question: Question, corpus: Corpus) -> Summary | None:
    """Gives None where the request has a subject that only a search can find."""
    if not corpus.documents:
        return None
    corpus = versions_named(corpus, question.text).without_rivals(corpus)
    named, is_clear = _named(question, corpus)
    pool = named or corpus.documents
    subject = _subject(question, named if len(pool) > 1 else pool)
    if not (is_clear or len(pool) == 1 or corpus.is_selection or EVERY.search(question.text)):
        pool = _likeliest(question, corpus.only(document.id for document in pool), subject)
    if subject:
        pool = [document for document in pool if on_subject(corpus.text_of(document.id).passages(), subject)]
    return Summary(question, pool, subject) if pool or not subject else None


def _named(question: Question, corpus: Corpus) -> tuple[list[LiveRevision], bool]:
    """Returns the documents that a request names, and whether all of them are meant.

    Not all are meant where a name fits several documents and stands for just one.
    """
    if by_proper_name := named_documents(corpus, question.text, Match.PROPER_NAME):
        return by_proper_name.likeliest, True
    names = each_named(corpus, list(question.classification.names) or [question.classification.subject])
    if not question.classification.names:  # a subject stands for a document only if it is in the document's name
        asked = set(terms(question.classification.subject)) - _PARTS_OF_A_DOCUMENT
        names = [name for name in names if asked & name_terms(name.likeliest[0])]
    is_plural = any(name.lower().endswith(("s", "들")) for name in question.classification.names)
    choices = [name.documents if is_plural else _in_its_language(name.likeliest, question, corpus) for name in names]
    documents = list({document.id: document for choice in choices for document in choice}.values())
    return documents, bool(documents) and (is_plural or len(documents) <= len(choices))


def _in_its_language(documents: list[LiveRevision], question: Question, corpus: Corpus) -> list[LiveRevision]:
    """Of a page and its translation, the one in the request's language is meant."""

    def language(document: LiveRevision) -> Language:
        return language_of(" ".join(passage.text for passage in corpus.text_of(document.id).passages(0, 3)))

    if len(documents) != 2:
        return documents
    return [document for document in documents if language(document) == question.language] or documents


def _subject(question: Question, named: list[LiveRevision]) -> frozenset[str]:
    """Returns the terms of the summary's subject. A name that is no document's may be a subject's, so it counts too."""
    words = " ".join([question.classification.subject, *([] if named else question.classification.names)])
    names = {term for document in named for term in [*name_terms(document), *terms(document.source)]}
    return frozenset(terms(words)) - names - KINDS_OF_DOCUMENT - _PARTS_OF_A_DOCUMENT


def _likeliest(question: Question, pool: Corpus, subject: frozenset[str]) -> list[LiveRevision]:
    """Returns the document under discussion, or else the one with most on the subject, if there is either."""
    passages = [*last_cited(pool, question.history)[:1], *(passage for passage, _ in look_up(pool, subject, 1))]
    for passage in passages:
        if not subject or on_subject(pool.text_of(passage.revision).passages(), subject):
            return [pool.readable[passage.revision]]
    return []


def summary(request: Summary, corpus: Corpus) -> Draft:
    """Quotes each document's key sentences. Sheets are read but not quoted, since a few rows say nothing of a table."""
    language = request.question.language
    if not request.documents:
        names = listed([document.source for document in corpus.documents], language)
        return replace(own_words(say("answers.which_document", language, names=names), refused=True), kind="summary")
    stretches = [read(corpus, document, section=request.subject) for document in request.documents[:_MOST_DOCUMENTS]]
    prose = [stretch for stretch in stretches if stretch.sources and not stretch.document.sheets]
    lines, notices = [], []
    for stretch in prose:
        quoted = _key_sentences_of(stretch, max(3, _MOST_SENTENCES // len(prose)), language)
        lines += quoted.lines
        notices += [_coverage_notice(stretch), *quoted.notices]
    if skipped := [document.source for document in request.documents[_MOST_DOCUMENTS:]]:
        message = say("answers.documents_skipped", names=listed(skipped, language))
        notices.append(Notice(code="documents_skipped", message=message))
    passages = [stretch.sources for stretch in stretches if stretch.sources]
    return Draft(lines, notices=notices, kind="summary", read=passages)


def _key_sentences_of(stretch: PassagesRead, most: int, language: Language) -> Draft:
    sections = sections_of([passage for passage in stretch.sources if not passage.back_matter] or stretch.sources)
    chosen = evenly(sections, most)
    lines = [Line(say("answers.summary_of", language, name=stretch.subject)), *credit(stretch.sources[0], language)]
    quoted: list[Section] = []
    for section, units in zip(chosen, key_sentences(chosen, most), strict=True):
        if units:
            quoted.append(section)
        if units and section.title:
            lines.append(Line(section.title, layout="heading"))
        for line in (line for group in _with_context(units) for line in as_lines(group)):
            lines.append(replace(line, layout="item", prefix="- ") if line.layout in ("paragraph", "item") else line)
    if skipped := [section.title for section in sections if section not in quoted and section.title]:
        message = say("answers.sections_skipped", count=len(skipped), total=len(sections), names=listed(skipped, "en"))
        return Draft(lines).with_notice("sections_skipped", message)
    return Draft(lines)


def _with_context(units: list[Unit]) -> list[list[Unit]]:
    """Gives a table's rows together under its header, and a sentence that cannot stand alone with the one before."""
    groups: list[list[Unit]] = []
    for unit in units:
        earlier = [other for other in units_of(unit.passage) if other.start < unit.start]
        header = [other for other in earlier if other.kind == "header_row"][-1:] if unit.kind == "row" else []
        before = [] if header or stands_alone(unit) else [other for other in earlier[-1:] if other.is_prose]
        if groups and (header or before) and (header or before)[0] in groups[-1]:
            groups[-1].append(unit)
        else:
            groups.append([*header, *before, unit])
    return groups


def _coverage_notice(stretch: PassagesRead) -> Notice:
    key = "answers.summary_whole" if len(stretch.sources) == stretch.total else "answers.summary_part"
    message = say(key, name=stretch.subject, passages=len(stretch.sources), total=stretch.total)
    return Notice(code="summary_coverage", message=message)
