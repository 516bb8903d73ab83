"""Requests with a set form: for a piece of writing, the conversation so far, or something from each document."""

import re
from dataclasses import dataclass

from rag_core.library.library import Library
from rag_core.retrieval.candidates import look_up
from rag_core.retrieval.named_documents import name_terms
from rag_core.storage.catalog import LiveRevision
from rag_core.text.terms import terms

# A verb is an order only where its object follows: "write-off" and "draft policy" are subjects.
_WRITING = re.compile(
    r"^\W*(?:(?:please|can you|could you) )*"
    r"(?:(?:write|draft|compose)(?= (?:me|us|an?|the)\b)|(?:translate|rewrite|rephrase|paraphrase|simplify)(?=\s|$))"
    r"|\bin (?:plain|simple|simpler) (?:words|terms|english|language)\b|\blike i['’]?m (?:five|5)\b"
    r"|(?:번역|작성)해 ?[줘주봐]|써 ?[줘주]|쉽게 (?:설명|풀어|말해)",
    re.I,
)
_TASK_WORDS = re.compile(
    rf"{_WRITING.pattern}|\b(?:an? )?(?:short |brief )?(?:e-?mail|letter|note|memo|reply"
    rf"|paragraph)(?: to \w+(?: \w+)?)? (?:about|on|explaining)\b"
    r"|\b(?:in|into|to) (?:korean|english)\b|(?:영어|한국어)로|(?:이?메일|편지)[을를]?|세요",
    re.I,
)
_MENTIONS = re.compile(
    r"\b(?:every|all|each)(?: the)? (?:mention|reference|occurrence)s? (?:of|to) (?P<a>.+?)(?: in (?:the|my|all"
    r"|these) .*)?\W*$"
    r"|\b(?:which|what) (?:documents|files) mention (?P<b>.+?)\W*$"
    r"|^(?P<c>.+?)(?:[이가을를]|에 대한) (?:언급[된한]?|나오는|등장하는) ?(?:곳|부분|문서|모든|모두|전부|을)",
    re.I,
)
_EACH = re.compile(
    r"\b(?:in|for|of|across|from|under|(?=each\b))\s?(?:each|every|all)(?: of)?(?: the| my| our"
    r"| these)? (?P<a>[a-z]+)\b"
    r"|(?:^|\s)(?:각|모든) ?(?P<b>[가-힣]+)|(?P<c>[가-힣]{2,}?)(?:별로?|마다)(?=\s)",
    re.I,
)
_RECAP = re.compile(
    r"\b(?:summari[sz]e|summary of|recap(?: of)?|sum up)\b(?: \w+)? "
    r"(?:(?:our|this|the) (?:conversation|chat|discussion)"
    r"|what we(?:['’]ve| have)? (?:discussed|covered|talked about))(?: so far)?(?:,? please)?\W*$"
    r"|^\W*(?:(?:지금까지|여태|이때까지|우리|이|오늘)\S* )*(?:나눈 |한 )?"
    r"(?:대화|채팅)(?: ?내용)?[을를]? (?:\S+ )?(?:요약|정리)",
    re.I,
)
_ANY_DOCUMENT = frozenset(terms("document file doc pdf 문서 파일 자료"))


@dataclass(frozen=True)
class Survey:
    subject: str
    documents: list[LiveRevision]
    counts_mentions: bool


def asks_for_recap(request: str) -> bool:
    return _RECAP.search(request) is not None


def needs_writing(request: str) -> bool:
    return _WRITING.search(request) is not None


def without_writing_task(request: str) -> str:
    """What a request to write, translate or simplify is about."""
    return " ".join(_TASK_WORDS.sub(" ", request).split()) if needs_writing(request) else request


def survey_in(question: str, scope: list[LiveRevision], library: Library) -> Survey | None:
    """ "Each" must count documents: in "how much does each employee get?" it does not."""
    if scope and (match := _MENTIONS.search(question)) and terms(subject := match[str(match.lastgroup)].strip("\"'“”")):
        return Survey(subject, scope, counts_mentions=True)
    for match in _EACH.finditer(question):
        kind = set(terms(match[str(match.lastgroup)]))
        documents = scope if kind & _ANY_DOCUMENT else _of_kind(kind, scope, library)
        subject = " ".join(f"{question[: match.start()]} {question[match.end() :]}".split())
        if len(documents) > 1 and terms(subject):
            return Survey(subject, documents, counts_mentions=False)
    return None


def _of_kind(kind: set[str], scope: list[LiveRevision], library: Library) -> list[LiveRevision]:
    """Those that say so in their name, their title or their opening words."""
    openings = {
        passage.revision: passage
        for passage, _ in look_up(library, kind, [d.id for d in scope], 500)
        if not passage.position
    }
    titles = {
        revision: passage.heading.partition(" > ")[0] or passage.text[:60] for revision, passage in openings.items()
    }
    return [d for d in scope if kind and kind <= name_terms(d) | set(terms(titles.get(d.id, "")))]
