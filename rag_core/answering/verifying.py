"""Checks a text of the user's own against the documents. Each of its claims is searched for by itself."""

import re
import time
from dataclasses import replace

from rag_core.answering.assembling import as_ranges, file_notices, without_those_on_one_query
from rag_core.errors import InputError
from rag_core.guardrails.checker import Checker, TextCheck
from rag_core.guardrails.claims import Claim, claims_of
from rag_core.guardrails.grounds import Grounds, nearest_words, overlap
from rag_core.guardrails.policy import as_line
from rag_core.library.corpus import Corpus
from rag_core.messages import say
from rag_core.quoting.drafts import Draft, numbered
from rag_core.quoting.verdicts import check_length
from rag_core.schemas import Answer, OnProgress, Progress, Route, Trace
from rag_core.search.evidence import Evidence
from rag_core.search.finding import find
from rag_core.search.hybrid import TOP
from rag_core.search.query import parse
from rag_core.storage.records import Quote, StoredPassage
from rag_core.text.language import language_of
from rag_core.text.markdown import as_markdown
from rag_core.text.normalising import clean
from rag_core.text.terms import terms
from rag_core.text.word_classes import PRONOUN

MOST_SENTENCES = 400
_PASSAGES_A_CLAIM = 4
_FEWEST_TERMS = 4
_LONGEST_QUERY = 500
_ALIKE = 0.6


def verified(text: str, corpus: Corpus, checker: Checker, on_progress: OnProgress | None) -> Answer:
    start, log = time.perf_counter(), corpus.log
    claims = _claims_in(text)
    if not corpus.documents:
        raise InputError(say("verifying.no_documents"))
    checker.fetch_model(on_progress)
    numbers: dict[StoredPassage, int] = {}
    found_for = {}
    nearest: dict[Claim, tuple[Quote, ...]] = {}
    subject: StoredPassage | None = None
    for n, claim in enumerate(claims):
        if on_progress:
            on_progress(Progress(stage="searching", done=n, total=len(claims)))
        evidence = _search_for(claim, claims[n - 1] if n else None, corpus)
        found = _of_the_right_document(evidence.sources[:_PASSAGES_A_CLAIM], claim, subject) if evidence else []
        found_for[claim] = [numbers.setdefault(passage, len(numbers) + 1) for passage in found]
        if evidence and evidence.is_near:
            nearest[claim] = (nearest_words(claim.statement, found[0]),)
            subject = found[0] if overlap(claim.statement, found[0].with_heading) >= _ALIKE else subject
    sources = {n: passage for passage, n in numbers.items()}
    check = TextCheck(checker, Grounds(sources, found_for=found_for), log)
    for stop in range(len(claims)):
        if on_progress:
            on_progress(Progress(stage="checking", done=stop, total=len(claims)))
        check.so_far(claims[: stop + 1])
    checked = [
        replace(sentence, quotes=nearest.get(sentence.claim, ())) if sentence.finding == "unconfirmed" else sentence
        for sentence in check.finish(claims)
    ]
    draft = Draft([as_line(sentence) for sentence in checked])
    draft = replace(draft, certainty="sure" if draft.cited() else "none")
    sentences, citations = numbered(draft.lines)
    language = language_of(text)
    # A claim that is not found may be in a part that was not read, so every document's warnings count then.
    is_any_not_found = any(sentence.finding == "unconfirmed" for sentence in checked)
    warnings = file_notices(draft.cited(), corpus.documents, of_all=is_any_not_found)
    notices = without_those_on_one_query(log.notices) + warnings
    return Answer(
        answer=as_markdown(sentences, language),
        refused=draft.refused,
        certainty=draft.certainty,
        route=Route(type="question", confidence=1, reason=say("verifying.reason")),
        sentences=sentences,
        citations=citations,
        passages=[passage.public() for passage in dict.fromkeys([*draft.cited(), *list(numbers)[:TOP]])],
        notices=list(dict.fromkeys(notice.in_language(language) for notice in notices)),
        checked_by=check.checked_by,
        trace=Trace(
            question=clean(text),
            language=language,
            shape="verified",
            searched=as_ranges(sorted(corpus.revisions)),
            newest_revision=max(corpus.readable),
            model=corpus.settings.llm,
            model_calls=log.model_calls,
            shown=log.shown,
            checks=[sentence.traced(check.grounds) for sentence in checked],
        ),
        seconds=time.perf_counter() - start,
    )


def _claims_in(text: str) -> list[Claim]:
    """Citation markers at a sentence's end belong to other sources, and are left out. Other brackets stay."""
    check_length(text)
    text = _unwrapped(clean(text))
    claims = [
        replace(claim, markers=()) for claim in claims_of(text, re.findall(r"\S+ ?\[\d+\](?= ?\w)(?! [A-Z])", text))
    ]
    if not claims:
        raise InputError(say("verifying.empty"))
    if len(claims) > MOST_SENTENCES:
        raise InputError(say("verifying.too_many_sentences", count=len(claims), most=MOST_SENTENCES))
    return claims


def _unwrapped(text: str) -> str:
    """Joins the lines of a paragraph that a mail program has wrapped, so that a sentence is checked whole."""
    return re.sub(r"(?m)^(?![#|`])(.{49,}[^.!?:|\s]) *\n(?=[^\W\d]|\d+[^\d.)]|[(“\"$€£])", r"\1 ", text)


def _search_for(claim: Claim, previous: Claim | None, corpus: Corpus) -> Evidence | None:
    """A short sentence, or one with a pronoun, is searched for together with what it stands under or follows."""
    statement, context = claim.statement[:_LONGEST_QUERY], ""
    if not terms(statement):
        return None
    if len(terms(statement)) < _FEWEST_TERMS or PRONOUN.search(statement):
        context = (claim.under or (previous.statement if previous else ""))[:_LONGEST_QUERY]
    return find(corpus, parse(statement, context=context))


def _of_the_right_document(
    found: list[StoredPassage], claim: Claim, subject: StoredPassage | None
) -> list[StoredPassage]:
    """Two policies often differ in one figure alone. A claim is held to the one that the text has been speaking of.

    Otherwise a wrong figure would be confirmed by the other policy. A claim may still turn to that one by naming it.
    """
    if subject is None:
        return found
    own = [passage for passage in found if passage.document == subject.document]
    has_its_words = any(overlap(claim.statement, nearest_words(claim.statement, near).text) >= _ALIKE for near in own)
    other_names = set(terms(" ".join(passage.source for passage in found))) - set(terms(subject.source))
    return own if has_its_words and other_names.isdisjoint(terms(claim.statement)) else found
