"""Questions put to every document: "the notice period in each lease", "every mention of Kim"."""

import re
from dataclasses import dataclass

from rag_core.answering.asking_for import asks_for_a_number
from rag_core.answering.drafts import Draft, Line
from rag_core.answering.evidence import weigh
from rag_core.answering.quoting.choosing import choose
from rag_core.answering.quoting.context import excerpt, surroundings
from rag_core.answering.quoting.credits import credit
from rag_core.answering.quoting.units import as_lines, units_of
from rag_core.answering.summaries.targets import name_terms
from rag_core.answering.wording import listed, say
from rag_core.library.library import Library
from rag_core.models.reranker import Reranker
from rag_core.retrieval.candidates import look_up
from rag_core.retrieval.query import parse
from rag_core.retrieval.searching import search
from rag_core.schemas import Notice
from rag_core.storage.catalog import LiveRevision
from rag_core.text.language import Language
from rag_core.text.normalising import fold
from rag_core.text.quantities import quantities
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
_ANY_DOCUMENT = frozenset(terms("document file doc pdf 문서 파일 자료"))
_MOST_SEARCHED = 25
_MOST_LISTED = 100
_MENTIONS_QUOTED = 3
_MOST_PASSAGES = 5000


@dataclass(frozen=True)
class Request:
    subject: str
    documents: list[LiveRevision]
    counts_mentions: bool


def request_in(question: str, scope: list[LiveRevision], library: Library) -> Request | None:
    """ "Each" must count documents: in "how much does each employee get?" it does not."""
    if scope and (match := _MENTIONS.search(question)) and terms(subject := match[str(match.lastgroup)].strip("\"'“”")):
        return Request(subject, scope, counts_mentions=True)
    for match in _EACH.finditer(question):
        kind = set(terms(match[str(match.lastgroup)]))
        documents = scope if kind & _ANY_DOCUMENT else _of_kind(kind, scope, library)
        subject = " ".join(f"{question[: match.start()]} {question[match.end() :]}".split())
        if len(documents) > 1 and terms(subject):
            return Request(subject, documents, counts_mentions=False)
    return None


def answer(request: Request, language: Language, library: Library, reranker: Reranker) -> Draft:
    most = _MOST_LISTED if request.counts_mentions else _MOST_SEARCHED
    if request.counts_mentions:
        entries, notices = _mentions(request, language, library)
    else:
        entries, notices = (
            {d.id: _entry(request.subject, d, language, library, reranker) for d in request.documents[:most]},
            [],
        )
    searched = [document for document in request.documents if document.id in entries]
    found = [document for document in searched if entries[document.id]]
    lines = [Line(say("found_in", language, count=len(found), total=len(searched)), "computed")]
    for document in found[:most]:
        lines += [Line(document.source, layout="heading"), *entries[document.id]]
    if absent := [document.source for document in searched if not entries[document.id]]:
        lines.append(Line(say("not_found_in", language, names=listed(absent, language, _MOST_SEARCHED))))
    if left := [document.source for document in [*found[most:], *request.documents[len(searched) :]]]:
        notices.append(
            Notice(code="documents_skipped", message=say("documents_left", language, names=listed(left, language)))
        )
    return Draft(lines, refused=not found, notices=notices)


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


def _entry(
    subject: str, document: LiveRevision, language: Language, library: Library, reranker: Reranker
) -> list[Line]:
    results = search(library, reranker, parse(subject, language), [document.id])
    choices = choose(results, reranker) if weigh(results, is_a_request=False).is_enough else []
    if not choices or (asks_for_a_number(subject) and not quantities(choices[0].unit.text)):
        return []
    unit = choices[0].unit
    return credit(unit.passage, language) + as_lines(
        excerpt(unit, surroundings(library.store.catalog, unit.passage)).units
    )


def _mentions(request: Request, language: Language, library: Library) -> tuple[dict[int, list[Line]], list[Notice]]:
    exact = re.compile(rf"(?<![a-z0-9]){re.escape(fold(request.subject))}(?![a-z0-9])")
    found = look_up(library, terms(request.subject), [document.id for document in request.documents], _MOST_PASSAGES)
    passages = sorted((passage for passage, _ in found), key=lambda passage: passage.id)
    entries: dict[int, list[Line]] = {}
    for document in request.documents:
        own = [passage for passage in passages if passage.revision == document.id]
        units = [unit for passage in own for unit in units_of(passage) if exact.search(fold(unit.text))]
        count = sum(len(exact.findall(fold(unit.text))) for unit in units)
        tally = say("mentions", language, count=count, quoted=min(len(units), _MENTIONS_QUOTED), total=len(units))
        entries[document.id] = [Line(tally, "computed"), *as_lines(units[:_MENTIONS_QUOTED])] if units else []
    cut = Notice(code="list_cut_short", message=f"Only the first {_MOST_PASSAGES:,} matching passages were counted.")
    return entries, [cut] if len(found) == _MOST_PASSAGES else []
