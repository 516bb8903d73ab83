"""Spots a passage that is on the question's subject but lacks its answer, which the reranker scores as highly."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from rag_core.answering.asking_for import asks_for_a_fact, asks_for_a_number, asks_for_a_span, tells_a_symptom
from rag_core.answering.evidence import Evidence
from rag_core.answering.follow_ups import Standalone
from rag_core.answering.quoting.choosing import Choice
from rag_core.answering.quoting.units import Unit, units_of
from rag_core.answering.state import Tools
from rag_core.answering.wording import say
from rag_core.errors import ModelError
from rag_core.retrieval.absent_words import absent_words
from rag_core.retrieval.searching import Results
from rag_core.schemas import Notice
from rag_core.text.language import language_of
from rag_core.text.normalising import fold
from rag_core.text.quantities import possible_quantities, quantities
from rag_core.text.terms import word_terms, words

_NEEDED_MARGIN = -3.5
_STRENGTH_WORTH, _USUAL_STRENGTH = 0.3, 8.0
_NOISE = 0.3
"""Scores closer than this differ only by rounding."""
_SURE_SPAN = 2.0
_SHORT_REQUEST = 6


@dataclass(frozen=True)
class Scrutiny:
    choices: list[Choice]
    why_not: str | None = None
    measures: dict[str, float] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)


def scrutinise(
    asked: Standalone, results: Results, evidence: Evidence, choices: list[Choice], tools: Tools, revisions: list[int]
) -> Scrutiny:
    query, passage = results.query, choices[0].unit.passage
    if query.is_lookup and choices[0].hit.exactness == 1:
        return Scrutiny(choices)
    near_miss = say("near_miss", query.language)
    if asks_for_a_number(asked.question) and not _gives_the_number(asked.question, choices, results):
        return Scrutiny(choices, near_miss)
    is_english_prose = query.language == language_of(passage.text) == "en" and choices[0].unit.kind == "paragraph"
    reads_for_span = is_english_prose and asks_for_a_span(asked.question) and not asked.context
    try:
        scrutiny = _by_span(query.text, evidence, choices, tools, near_miss) if reads_for_span else Scrutiny(choices)
        is_plain_fact = reads_for_span or (asks_for_a_fact(asked.question) and not _is_terse(asked.question))
        if not is_plain_fact and (word := _missing_subject(asked, results, choices[0], tools, revisions)):
            return Scrutiny(choices, say("never_mentioned", query.language, word=word))
    except ModelError as error:
        return Scrutiny(
            choices, notices=[Notice(code="check_failed", message=f"{error} Near misses were not looked for.")]
        )
    return scrutiny


def is_answered_by_second(results: Results, lead: Unit, second: Unit, tools: Tools) -> bool:
    """No one passage holds the answer to a two-step question, so each alone looks like a near miss."""
    try:
        found = tools.answer_finder.find(results.query.text, f"{lead.text} {second.text}")
    except ModelError:
        return False
    return found.margin >= _NEEDED_MARGIN and found.start > len(lead.text)


def _by_span(question: str, evidence: Evidence, choices: list[Choice], tools: Tools, near_miss: str) -> Scrutiny:
    """An extractive model points at the answer or at nothing. Where it points is also the sentence to lead with."""
    allowance = _STRENGTH_WORTH * (evidence.strength - _USUAL_STRENGTH)
    by_passage = {choice.unit.passage.id: choice for choice in reversed(choices)}
    margins = []
    for choice in sorted(by_passage.values(), key=lambda choice: -choice.score)[:2]:
        found = tools.answer_finder.find(question, choice.unit.passage.text)
        margins.append(found.margin)
        if found.margin + allowance < _NEEDED_MARGIN:
            continue
        unit = next(
            (unit for unit in units_of(choice.unit.passage) if unit.start <= found.start < unit.end), choice.unit
        )
        is_in_its_list = choice is choices[0] and choice.unit.text.endswith(":")
        if unit != choices[0].unit and not is_in_its_list and (found.margin >= _SURE_SPAN or choice is not choices[0]):
            lead = replace(choice, unit=unit, score=choices[0].score)
            choices = [lead, *(other for other in choices if other.unit != unit)]
        return Scrutiny(choices, measures={"answer_margin": found.margin})
    return Scrutiny(choices, near_miss, {"answer_margin": max(margins)})


def _missing_subject(
    asked: Standalone, results: Results, lead: Choice, tools: Tools, revisions: list[int]
) -> str | None:
    """A short request hinges on each of its words. One that no document uses is a synonym, or else the subject itself.

    The reranker tells which: it scores the passage lower without a word that it has matched in meaning.
    """
    query, logit = results.query, lead.hit.logit
    if logit is None or asked.has_typing_errors or tells_a_symptom(asked.question) or not _is_terse(asked.question):
        return None
    for word in [
        word for word in absent_words(tools.library, asked.question, results, revisions) if word in query.text
    ][:3]:
        [without] = tools.reranker.logits(query.text.replace(word, ""), [lead.unit.passage.with_heading])
        if without > logit - _NOISE:
            return word
    return None


def _is_terse(question: str) -> bool:
    return sum(bool(word_terms(word)) for word in words(question)) <= _SHORT_REQUEST


def _gives_the_number(question: str, choices: list[Choice], results: Results) -> bool:
    """Asked about study leave, the days of annual leave will not do if another passage is on study leave."""
    lead = choices[0].hit
    for kind, thing in pairwise(words(question)):
        if set(word_terms(kind)) - lead.terms and word_terms(thing) and set(word_terms(thing)) <= lead.terms:
            on_it = [hit.passage.text for hit in results.hits[:3] if fold(f"{kind} {thing}") in fold(hit.passage.text)]
            if on_it and not any(_has_a_number(text, question) for text in on_it):
                return False
    return any(_has_a_number(choice.unit.passage.text, question) for choice in choices)


def _has_a_number(text: str, question: str) -> bool:
    stated = quantities(text) | (
        possible_quantities(re.sub(r"(?i)\b(?:an?|first|may|second)\b(?! (?:year|month|week|day|hour))", "", text))
    )
    return bool(
        stated - quantities(question) or re.search(r"(?i)\b(?:hundreds|thousands|millions|free|none|noon)\b|무료", text)
    )
