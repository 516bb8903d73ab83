"""Requests that go through documents one by one: "in each", "which of these", "compare" and "list all"."""

import re
from dataclasses import dataclass

from rag_core.library.library import Library
from rag_core.retrieval.candidates import look_up
from rag_core.retrieval.named_documents import name_terms
from rag_core.storage.catalog import LiveRevision
from rag_core.text.normalising import one_line
from rag_core.text.terms import terms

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
_WHICH = re.compile(
    r"^\W*(?:which|do any|does any|is there any) (?:ones? )?(?:of (?:these|them|those|the|my|our) ?)?(?P<a>[a-z]+s\b)?"
    r"|\b(?:in|of) any of (?:these|them)(?: (?P<b>[a-z]+s)\b)?"
    r"|(?:어[느떤] (?P<c>[가-힣]+?)(?:에는?|이|가)? |(?P<d>[가-힣]+?)(?:[은는이가]) (?:어느 ?것|어떤 ?[것거게]|뭐"
    r"|무엇|어디)\S*$)",
    re.I,
)
_COMPARE = re.compile(r"(?i)^\W*(?:please )?compare\b|비교\S*(?: ?[줘주]\S*)?")
_AMONG = re.compile(
    r"(?i)\b(?:across|in|between|of|among|for) (?:all )?(?:these|those|them|both|the two|my|our)(?: (?:documents"
    r"|files|contracts|agreements))?\W*$"
    r"|\beach (?:\w+ )?(?=has|have|must|can|may)"
)
_ABSENT = re.compile(
    r"(?i)\b(?:(?:has|have|contains?|includes?) no|(?:do|does)(?: not|n['’]t) (?:have|contain|include|mention)"
    r"|lacks?|(?:is|are) (?:missing|silent on))\b|없는"
)
_LISTS = {
    "deadline": r"deadlines?|time limits?|due dates?|기한|마감",
    "amount": r"amounts|sums of money|금액",
    "date": r"dates|날짜",
    "obligation": r"obligations?|duties|의무",
    "exception": r"exceptions?|exclusions?|예외",
}
_WHOLE = re.compile(r"(?i)\b(?:list|all|every)\b|모든|모두|전부|나열|목록")
_OF_A_LIST = frozenset(
    terms(
        "list all every show give find mention under "
        "모든 모두 전부 나열 나열해줘 목록 정리 정리해줘 알려줘 뽑아줘 해줘 사항"
    )
)
_MOST_LISTED = 5
_ANY_DOCUMENT = frozenset(terms("document file doc pdf 문서 파일 자료"))
_ANY_CONTRACT = frozenset(terms("contract agreement 계약 계약서"))
_KINDS_OF_PAPER = frozenset(terms("lease policy nda report handbook licence license 약관 규정 보고서"))


@dataclass(frozen=True)
class Survey:
    subject: str
    documents: list[LiveRevision]
    counts_mentions: bool
    wants_absent: bool = False


@dataclass(frozen=True)
class Listing:
    kind: str
    documents: list[LiveRevision]
    subject: frozenset[str]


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
    return _comparison(question, scope) or _choice(question, scope, library)


def listing_in(question: str, scope: list[LiveRevision]) -> Listing | None:
    found = ((kind, re.search(rf"(?i)(?<![a-z])(?:{words})(?![a-z])\S*", question)) for kind, words in _LISTS.items())
    kind, match = next((pair for pair in found if pair[1]), ("", None))
    if not (match and _WHOLE.search(question)):
        return None
    documents = named_in(question, scope) or scope
    if not 0 < len(documents) <= _MOST_LISTED or any(each.sheets for each in documents):
        return None
    names = {term for each in documents for term in name_terms(each)}
    rest = set(terms(question.replace(match[0], " "))) - _OF_A_LIST - _ANY_DOCUMENT - _ANY_CONTRACT - names
    return Listing(kind, documents, frozenset(rest)) if len(rest) <= 2 else None


def named_in(question: str, scope: list[LiveRevision]) -> list[LiveRevision]:
    """By a word of their name that the question writes with a capital, or by all of it."""
    asked, capitalised = set(terms(question)), set(terms(" ".join(re.findall(r"(?<!^)\b[A-Z]\w+", question))))
    names = {each.id: {term for term in name_terms(each) if term.isalpha()} for each in scope}
    common = set.intersection(*names.values()) if len(names) > 1 else set()
    return [each for each in scope if (names[each.id] - common) & capitalised or set() < names[each.id] <= asked]


def _comparison(question: str, scope: list[LiveRevision]) -> Survey | None:
    """Of documents, so not "compare annual and sick leave"."""
    if not _COMPARE.search(question) or len(scope) < 2:
        return None
    named, subject = named_in(question, scope), _COMPARE.sub(" ", question)
    if len(named) > 1:
        subject = re.split(r"(?i) (?:in|of|between|across) (?=.*\band\b)(?!.* (?:in|between|across) )", subject)[0]
    elif not (_AMONG.search(subject) or set(terms(subject)) & (_ANY_DOCUMENT | _ANY_CONTRACT)):
        return None
    subject = one_line(_AMONG.sub(" ", subject))
    return (
        Survey(subject, named if len(named) > 1 else _without_sheets(scope), counts_mentions=False)
        if terms(subject)
        else None
    )


def _without_sheets(scope: list[LiveRevision]) -> list[LiveRevision]:
    return [each for each in scope if not each.sheets] or scope


def _choice(question: str, scope: list[LiveRevision], library: Library) -> Survey | None:
    """ "Which" must choose among documents: in "which holidays are paid?" it does not."""
    if not (match := _WHICH.search(question)) or len(scope) < 2:
        return None
    kind, start, end = set(terms(match[match.lastgroup] if match.lastgroup else "")), *match.span()
    is_of_these = re.search(r"(?i)of (?:these|them|those)", match[0])
    if kind & _ANY_DOCUMENT:
        documents = scope
    elif kind & _ANY_CONTRACT:
        documents = [each for each in scope if each.kind == "act" or name_terms(each) & _ANY_CONTRACT] or scope
        documents = _without_sheets(scope) if is_of_these else documents
    elif is_of_these or re.match(r"(?i)\W*which (?:ones? )?(?=ha[sv]|lack|do)", question):
        documents = _of_kind(kind, scope, library)
        documents, end = (documents, end) if documents else (scope, match.start("a") if match["a"] else end)
    else:
        documents = _of_kind(kind, scope, library) if kind <= _KINDS_OF_PAPER else []
    rest = f"{question[:start]} {question[end:]}"
    subject = one_line(_ABSENT.sub(" ", rest))
    return (
        Survey(subject, documents, False, bool(_ABSENT.search(rest))) if len(documents) > 1 and terms(subject) else None
    )


def _of_kind(kind: set[str], scope: list[LiveRevision], library: Library) -> list[LiveRevision]:
    """Those that say so in their name, their title or their opening words."""
    matches = look_up(library, kind, [document.id for document in scope], max(500, 5 * len(scope)))
    candidates = {passage.revision for passage, _ in matches}
    openings = {
        revision: passage
        for revision in candidates
        for passage in library.store.catalog.passages_of(revision, 0, 1)[:1]
    }
    titles = {
        revision: passage.heading.partition(" > ")[0] or passage.text[:60] for revision, passage in openings.items()
    }
    return [d for d in scope if kind and kind <= name_terms(d) | set(terms(titles.get(d.id, "")))]
