"""Finds the documents that some words name. This is the one resolver: each caller says how strong a match it needs."""

import posixpath
import re
from enum import IntEnum
from pathlib import PurePosixPath
from typing import NamedTuple

from rag_core.errors import DocumentNotFoundError
from rag_core.library.corpus import Corpus
from rag_core.library.scoping import narrowed
from rag_core.search.candidates import look_up
from rag_core.storage.records import LiveRevision
from rag_core.text.normalising import fold, letters, one_line
from rag_core.text.terms import terms
from rag_core.text.word_classes import AND

ANY_DOCUMENT = frozenset(terms("document doc file pdf docx md txt text 문서 파일 자료 글"))
ANY_CONTRACT = frozenset(terms("contract agreement 계약 계약서"))
KINDS_OF_DOCUMENT = (ANY_DOCUMENT | ANY_CONTRACT).union(
    terms(
        "lease policy nda licence license report paper article book manual handbook guide meeting notes page judgment "
        "judgement case 약관 규정 보고서 논문 책 매뉴얼 회의 회의록 페이지 판결 판결문"
    )
)
_CAPITALISED = re.compile(r"(?<![\w.])(?=((?:[A-Z0-9][\w&]*(?: (?:& |and )?)?){1,4}))")
_PERIOD = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|(?<![a-z])q[1-4](?!\d)", re.I)
_LONGEST_WORD = 12
"""A longer term of a file's name is several words run together, which nobody types."""


class Match(IntEnum):
    """How plainly some words name a document, weakest first."""

    SOME_WORDS = 1
    """The words include one from the document's name or title, as "the lease" does."""
    ALL_WORDS = 2
    """The words include every word of the document's name and title."""
    PROPER_NAME = 3
    """The words include its file's name, a report's company (`Acme_2023_annual.pdf`) or a case's first party."""


class NamedDocuments(NamedTuple):
    documents: list[LiveRevision]
    likeliest: list[LiveRevision]
    """The documents that fit best, as by their year, or by having no other word in their name."""
    rest: str = ""
    """For a proper name, the other words. The name is on every page of such a document, so it tells no pages apart."""


def named_documents(corpus: Corpus, words: str, least: Match) -> NamedDocuments | None:
    by_name = _by_file_name(corpus, words) or _by_proper_name(corpus, words)
    if not by_name and least == Match.SOME_WORDS:
        return _by_some_words(corpus, words)
    if not by_name and least == Match.ALL_WORDS:
        asked = set(terms(words))
        fully_named = [document for document in corpus.documents if set() < name_terms(document) <= asked]
        return NamedDocuments(fully_named, fully_named) if fully_named else None
    return by_name


def each_named(corpus: Corpus, names: list[str]) -> list[NamedDocuments]:
    """Resolves each name by itself, also within a list such as "Acme and Brisk"."""
    pieces = (piece for name in names for piece in AND.split(name))
    return [named for piece in pieces if (named := named_documents(corpus, piece, Match.SOME_WORDS))]


def the_document(corpus: Corpus, name: str) -> LiveRevision:
    """Gives the one document in scope that a language model means by a name or an id, or raises an error."""
    try:
        return narrowed(corpus.documents, {"documents": [name]})[0]
    except DocumentNotFoundError:
        named = named_documents(corpus, name, Match.SOME_WORDS)
        if named is None or len(named.likeliest) > 1:
            raise
        return named.likeliest[0]


def name_terms(document: LiveRevision) -> set[str]:
    name = f"{posixpath.splitext(document.source)[0]} {document.title or ''}"
    return set(terms(re.sub(r"[-_/]", " ", name)))


def _by_file_name(corpus: Corpus, words: str) -> NamedDocuments | None:
    if "." not in words:
        return None
    folded = fold(words)
    documents = []
    rest = words
    for document in corpus.documents:
        name = fold(posixpath.basename(document.source))
        if "." in name and name in folded and re.search(rf"(?<![\w-]){re.escape(name)}(?![a-z])", folded):
            documents.append(document)
            rest = re.sub(re.escape(name), " ", rest, flags=re.I)
    return NamedDocuments(documents, documents, one_line(rest)) if documents else None


def _by_proper_name(corpus: Corpus, words: str) -> NamedDocuments | None:
    """Finds the documents of the company or party that the words name.

    Returns None if there are two such names, since the words are then about neither alone.
    """
    by_name: dict[str, list[LiveRevision]] = {}
    for document in corpus.documents:
        if name := _proper_name(document):
            by_name.setdefault(letters(name), []).append(document)
    if not by_name:
        return None
    mentioned: dict[str, list[LiveRevision]] = {}
    for run in _CAPITALISED.finditer(words):
        capitalised = run[1].split()
        for count in range(len(capitalised), 0, -1):
            name = " ".join(capitalised[:count])
            if documents := by_name.get(letters(name)) or by_name.get(letters(name.replace(" and ", " "))):
                mentioned[name] = documents
    if len({letters(name) for name in mentioned}) != 1:
        return None
    documents = next(iter(mentioned.values()))
    fits = [_fit_of_period(document.source, words) for document in documents]
    likeliest = [document for document, fit in zip(documents, fits, strict=True) if fit == max(fits)]
    rest = re.sub(rf"\b(?:{'|'.join(map(re.escape, mentioned))})(?!\w)(?:['’]s?)?", " ", words)
    return NamedDocuments(documents, likeliest, one_line(rest))


def _proper_name(document: LiveRevision) -> str:
    """Returns a case's first private party or a report's company, from the file's name. Other documents have none."""
    words = re.split(r"[\s_-]+", PurePosixPath(document.source).stem)
    first, *rest = words
    if document.kind == "case":
        parties = re.split(r"(?i) vs?\.? ", " ".join(words))
        private = [party for party in parties if not re.match(r"(?i)(?:the )?(?:state|union|people|r)\b", party)]
        return " ".join(_PERIOD.sub("", private[0]).split()[:2]) if private and len(parties) == 2 else ""
    is_report = document.pages and not document.kind and _PERIOD.search(" ".join(rest)) and not first.isdigit()
    return first if is_report else ""


def _fit_of_period(source: str, words: str) -> float:
    """Scores how well the years and quarters in a file's name match those in the words."""
    in_name = {period.lower() for period in _PERIOD.findall(source)}
    asked = {period.lower() for period in _PERIOD.findall(words)}
    return len(in_name & asked) - len(in_name - asked) / 2


def _by_some_words(corpus: Corpus, words: str) -> NamedDocuments | None:
    """Finds the documents that have the most of the words in their name, or in the title that they open with."""
    asked = set(terms(words)) - ANY_DOCUMENT
    titles = _opening_titles(corpus, asked)
    names = {document.id: name_terms(document) for document in corpus.documents}
    shared = {revision: len(asked & (name | titles.get(revision, set()))) for revision, name in names.items()}
    if not (most := max(shared.values(), default=0)):
        return None
    documents = [document for document in corpus.documents if shared[document.id] == most]
    by_name = [document for document in documents if asked & names[document.id]]
    # Of "lease.pdf" and "lease amendment.pdf", "the lease" means the first.
    fully_named = [
        document for document in by_name if {term for term in names[document.id] if len(term) < _LONGEST_WORD} <= asked
    ]
    return NamedDocuments(documents, fully_named or by_name or documents)


def _opening_titles(corpus: Corpus, asked: set[str]) -> dict[int, set[str]]:
    """Returns the terms of the title that each document opens with, by revision.

    Only the documents that have one of the asked words somewhere are read, and only their first passage.
    """
    matches = look_up(corpus, asked, max(500, 5 * len(corpus.documents)))
    titles = {}
    for revision in {passage.revision for passage, _ in matches}:
        for first in corpus.text_of(revision).passages(0, 1):
            titles[revision] = set(terms(first.heading.partition(" > ")[0] or first.text[:60]))
    return titles
