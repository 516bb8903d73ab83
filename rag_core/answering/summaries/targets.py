"""Works out what a request for a summary is about: the documents named, selected or last discussed."""

import posixpath
import re
from collections.abc import Sequence

from rag_core.retrieval.named_documents import name_terms
from rag_core.storage.catalog import LiveRevision
from rag_core.storage.records import StoredPassage
from rag_core.text.normalising import fold, numbers
from rag_core.text.terms import terms, word_terms, words

_EVERYTHING = re.compile(
    r"\b(?:all|every\w*|each|both|library|documents|files)\b|모든|모두|전부|문서들|파일들|자료들", re.I
)
_REQUEST_TERMS = frozenset(
    terms(
        """summarise summarize summary sumarize sum up recap overview gist synopsis rundown outline digest tldr tl dr
        brief
        briefly short shorter shorten quick quickly key main major important top big core point idea takeaway theme
        finding
        highlight topic picture essential bottom line give tell write provide make list show pull walk through
        describe explain
        need want know like get let just pls thanks whole entire overall general all every everything each both library
        document doc file pdf docx md txt text thing content uploaded cover say said version high level executive
        bullet one two
        three four five few sentence paragraph word simple plain terms most out down put boil condense nutshell read
        time not
        요약 요약해줘 요약해 요약하면 요약본 정리 정리해줘 정리해 핵심 핵심만 요점 요점만 요지 개요 줄거리 내용
        내용인지 주요 중요한 부분만
        간단히 간단하게 간략히 간략하게 짧게 전체 전체적으로 전반적인 문서 파일 자료 글 주세요 해줘 줘 부탁해
        부탁드립니다 부탁 말해줘 설명해줘
        한 두 세 줄 줄로 문장 문단 모든 모두 전부 대략 대충 주제 포인트 흐름 뽑아줘 간추려 만들어줘 주시겠어요 해봐
        올린"""
    )
)
_KINDS_OF_DOCUMENT = frozenset(
    terms(
        "report paper article contract book manual handbook meeting policy notes page guide judgment judgement "
        "case 페이지 판결 판결문 보고서 논문 계약서 회의록 회의 "
        "책 매뉴얼"
    )
)
_PARTS = frozenset(terms("chapter section part clause article 장 절 조 제 부분 관련 대해 대한 관한"))
_LENGTH = re.compile(r"\d+ ?(?:줄|문장|개|가지|(?:sentence|line|bullet|point|word|paragraph)s?\b)", re.I)


def subject_terms(request: str) -> set[str]:
    """What is left of a request without the words that any request for a summary might use."""
    found = (set(word_terms(word)) for word in words(_LENGTH.sub(" ", request)))
    return {term for of_word in found if not of_word & _REQUEST_TERMS for term in of_word}


def named(request: str, scope: Sequence[LiveRevision]) -> list[LiveRevision]:
    """By whole file name, else by the most words of the file's name or title."""
    if exact := [
        each for each in scope if re.search(rf"(?<![\w-]){re.escape(_file_name(each))}(?![a-z])", fold(request))
    ]:
        return exact
    subject = subject_terms(request) - _PARTS
    shared = {each.id: subject & name_terms(each) for each in scope}
    most = max(map(len, shared.values()), default=0)
    best = [each for each in scope if most and len(shared[each.id]) == most]
    # Of "lease.pdf" and "lease amendment.pdf", "the lease" means the first.
    whole = [each for each in best if {term for term in name_terms(each) if len(term) < 12} <= subject]
    return whole or best


def asks_for_all(request: str) -> bool:
    return _EVERYTHING.search(request) is not None


def names_several(request: str) -> bool:
    """As in "a.pdf and b.pdf" or "the leases", where a name that fits several files is no ambiguity."""
    return re.search(r"\band\b|[a-z]{3}[^s]s\W*$|[와과,] ", request) is not None


def topic_of(request: str, documents: Sequence[LiveRevision]) -> set[str]:
    """The terms that narrow a summary to a part of these documents."""
    names = {term for each in documents for term in [*name_terms(each), *terms(each.source)]}
    return subject_terms(request) - names - _KINDS_OF_DOCUMENT - _PARTS


def on_topic(passages: list[StoredPassage], topic: set[str]) -> list[StoredPassage]:
    """Those under a heading that names the topic, else those that mention most of it."""
    figures = numbers(" ".join(topic))
    headed = [
        passage
        for passage in passages
        if any(_names(heading, topic, figures) for heading in passage.heading.split(" > "))
    ]
    return headed or [passage for passage in passages if len(topic & set(terms(passage.with_heading))) > len(topic) / 2]


def _names(heading: str, topic: set[str], figures: set[str]) -> bool:
    return figures <= numbers(heading) and len(topic & set(terms(heading))) > len(topic) / 2


def _file_name(revision: LiveRevision) -> str:
    return fold(posixpath.basename(revision.source))
