"""The conversation so far. History is plain text, so what each answer said is found in the documents again."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from rag_core.answering.planning.requests import asks_for_recap
from rag_core.drafting.drafts import Draft, Line, is_refusal, own_words
from rag_core.drafting.quoted_lines import as_lines
from rag_core.library.library import Library
from rag_core.messages import Language, say
from rag_core.retrieval.candidates import look_up
from rag_core.retrieval.units import Unit, quotable
from rag_core.schemas import Turn
from rag_core.text.normalising import letters, numbers, one_line
from rag_core.text.sentences import sentence_spans
from rag_core.text.terms import terms

_MARKER = re.compile(r"\[\d+\]")
_SAME_WORDS = 0.6


def recap(history: Sequence[Turn], library: Library, revisions: list[int], language: Language) -> Draft:
    asked = [
        (question.content, answer.content)
        for question, answer in pairwise(history)
        if (question.role, answer.role) == ("user", "assistant") and not asks_for_recap(question.content)
        if _MARKER.search(answer.content) or is_refusal(answer.content)
    ]
    if not asked:
        return replace(own_words(say("answers.nothing_to_recap", language)), certainty=None)
    lines = [Line(say("answers.recap", language, count=len(asked)))]
    for question, answer in asked:
        lines += [Line(one_line(question), layout="heading"), *_said(answer, library, revisions, language)]
    return Draft(lines)


def _said(answer: str, library: Library, revisions: list[int], language: Language) -> list[Line]:
    if is_refusal(answer):
        return [Line(say("answers.recap_refused", language))]
    cited = [line for line in answer.split("\n") if _MARKER.search(line)]
    sentences = [
        line[start:end] for line in (_MARKER.sub("", each) for each in cited) for start, end in sentence_spans(line)
    ]
    found = (_source_of(sentence, library, revisions) for sentence in sentences)
    if not (units := list({unit.place: unit for unit in found if unit}.values())):
        return [Line(say("answers.recap_not_found", language))]
    is_unsure = answer.startswith((say("answers.unsure"), say("answers.unsure", "ko")))
    return [*[Line(say("answers.unsure", language))] * is_unsure, *as_lines(units)]


def _source_of(sentence: str, library: Library, revisions: list[int]) -> Unit | None:
    """The sentence itself or, for one that a model wrote, the one with its figures and most of its words."""
    said = set(terms(sentence))
    units = [unit for passage, _ in look_up(library, said, revisions, 5) for unit in quotable(passage)]
    same = (unit for unit in units if letters(unit.text) == letters(sentence))
    shares = {
        unit: len(said & set(terms(unit.text))) / len(said) for unit in units if numbers(sentence) <= numbers(unit.text)
    }
    close = max((unit for unit in shares if shares[unit] >= _SAME_WORDS), key=shares.__getitem__, default=None)
    return next(same, close)
