"""Requests about what has been said: more of it, the same again, or all of it so far."""

from dataclasses import replace
from itertools import pairwise

from rag_core.documents.tool import read
from rag_core.feature import DirectRequest, Question, Request
from rag_core.library.corpus import Corpus
from rag_core.messages import Language, say
from rag_core.quoting.drafts import Draft, Line, is_refusal, own_words
from rag_core.quoting.excerpts import excerpt
from rag_core.quoting.lines import as_lines
from rag_core.quoting.recalling import MARKER, answers_in, quoted_in
from rag_core.schemas import Turn
from rag_core.search.units import Unit, units_of
from rag_core.text.normalising import letters, one_line

_ENOUGH_CHARACTERS = 350
_REACH = 12
"""This many passages are read on either side of the last quote."""


class More(DirectRequest):
    """A request for more. Its answer is quoted even with a small language model, which would repeat itself."""


class Again(Request):
    """A request for the last answer in another form, which only a language model can give."""


class Recap(DirectRequest):
    pass


def read_on(question: Question, corpus: Corpus) -> Draft:
    """Quotes the rest of the passage and what follows or, at the document's end, what came just before."""
    last = question.last_cited[0]
    nearby = range(last.position - _REACH, last.position + _REACH)
    passages = read(corpus, corpus.readable[last.revision], positions=nearby).sources
    units = [unit for passage in passages for unit in units_of(passage)]
    earlier_answers = letters(" ".join(answer.content for answer in answers_in(question.history)))
    unquoted = [
        unit for unit in units if letters(unit.text) not in earlier_answers and unit.kind not in ("label", "header_row")
    ]
    onward = [unit for unit in unquoted if unit.passage.position >= last.position]
    onward = onward or [unit for unit in unquoted if unit.passage.heading == last.heading]
    taken: set[Unit] = set()
    for unit in onward:
        is_enough = sum(len(quoted.text) for quoted in taken) >= _ENOUGH_CHARACTERS
        if is_enough or unit.passage.heading != onward[0].passage.heading:
            break
        section = [other for other in units if other.passage.heading == unit.passage.heading]
        taken |= {needed for needed in excerpt(unit, section).units if needed in unquoted or not needed.is_prose}
    if not taken:
        return replace(own_words(say("answers.nothing_more", question.language), refused=True), kind="more")
    return Draft(as_lines(sorted(taken, key=lambda unit: unit.place)), kind="more")


def quote_again(question: Question, corpus: Corpus) -> Draft:
    last = answers_in(question.history)[-1]
    units = quoted_in(corpus, last) or units_of(question.last_cited[0])[:3]
    if _was_unsure(last):
        return Draft([Line(say("answers.unsure", question.language)), *as_lines(units)], "unsure", kind="last_answer")
    return Draft(as_lines(units), kind="last_answer")


def recap(question: Question, corpus: Corpus) -> Draft:
    """Gives each question with the quotes that answered it, from any document that the asker may read."""
    language = question.language
    everything = corpus.only(corpus.readable)
    exchanges = _exchanges_in(question.history)
    if not exchanges:
        return Draft([Line(say("answers.nothing_to_recap", language))], certainty=None, kind="recap")
    lines = [Line(say("answers.recap", language, count=len(exchanges)))]
    for asked, answer in exchanges:
        lines += [Line(one_line(asked.content), layout="heading"), *_what_it_said(answer, everything, language)]
    return Draft(lines, kind="recap")


def _exchanges_in(history: list[Turn]) -> list[tuple[Turn, Turn]]:
    """Pairs each question with its answer.

    It leaves out small talk, which cites nothing, and an earlier recap, which has the questions as its headings.
    """
    exchanges: list[tuple[Turn, Turn]] = []
    for asked, answer in pairwise(history):
        is_recap = any(f"\n**{one_line(earlier.content)}**\n" in answer.content for earlier, _ in exchanges)
        is_answer = MARKER.search(answer.content) or is_refusal(answer.content)
        if (asked.role, answer.role) == ("user", "assistant") and is_answer and not is_recap:
            exchanges.append((asked, answer))
    return exchanges


def _what_it_said(answer: Turn, corpus: Corpus, language: Language) -> list[Line]:
    if is_refusal(answer.content):
        return [Line(say("answers.recap_refused", language))]
    if not (units := quoted_in(corpus, answer)):
        return [Line(say("answers.recap_not_found", language))]
    if _was_unsure(answer):
        return [Line(say("answers.unsure", language)), *as_lines(units)]
    return as_lines(units)


def _was_unsure(answer: Turn) -> bool:
    return answer.content.startswith((say("answers.unsure"), say("answers.unsure", "ko")))
