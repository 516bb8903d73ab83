"""Checks what the language model wrote, and decides how sure the answer is."""

from collections.abc import Callable
from dataclasses import dataclass

from rag_core.agent.writer import as_line, traced_check
from rag_core.answering.quoting import finished, refusal
from rag_core.answering.state import State, Update
from rag_core.errors import ModelError
from rag_core.guardrails.citing import Checked, Checker
from rag_core.guardrails.policy import CheckedReply
from rag_core.messages import Language, say
from rag_core.quoting.drafts import Draft, Line, numbered
from rag_core.schemas import Certainty, Notice
from rag_core.search.query import without_a_lacked_word
from rag_core.text.language import language_of
from rag_core.text.markdown import as_escaped_markdown
from rag_core.text.normalising import letters
from rag_core.text.terms import terms

_SURE_RELEVANCE = 0.5
"""A sentence at least this relevant to the question is taken to answer it."""
_UNSURE_RELEVANCE = 0.3
"""A sentence at least this relevant to the question is worth showing as unsure."""
_NEAR_MISS_GAIN = 0.15
"""If leaving a word out of the question raises the relevance by this much, the sentence is a near miss."""
_WORDS_TRIED = 3


def guard(state: State) -> Update:
    """Checks the model's reply. If it cannot be shown, no draft is returned and the answer is quoted instead."""
    writer, agent = state.writer, state.agent
    log = state.corpus.log
    question = state.request.question
    assert writer is not None and agent.answer is not None and agent.checker is not None
    is_cut = agent.answer.reply.finish == "length"
    try:
        review = writer.policy.review(agent.answer_text, agent.checker, question.language, was_cut_off=is_cut)
        certainty = None if review.fatal else _certainty(review, state)
    except ModelError as error:  # A reply that cannot be checked is not shown.
        log.lose_model(error)
        return {}
    log.checks += map(traced_check, review.checked)
    if _asks_back(review, question.text):
        return {"draft": Draft([as_line(checked) for checked in review.kept], "none", kind="written")}
    lacks_evidence = not (state.evidence.is_near or state.evidence.is_by_number or agent.has_evidence)
    if certainty == "none" or _only_says_what_is_lacking(review) or (lacks_evidence and review.fatal):
        return {"draft": finished(refusal(state), state)}
    if review.fatal:
        log.lose_model(review.fatal, review.fatal.code)
        return {}
    notices = [Notice(code=mended.code, message=str(mended)) for mended in review.mended]
    draft = Draft(_lines(review, certainty, question.language), certainty, notices, kind="written")
    return {"draft": finished(draft, state)}


@dataclass
class EarlyChecks:
    """Checks each sentence while the model writes the next. `emit` gets the answer's text as it becomes final."""

    checker: Checker
    state: State
    emit: Callable[[str], None]
    _checked: int = 0
    _sent: str = ""
    _certainty: Certainty | None = None

    def __call__(self, so_far: str) -> None:
        assert self.state.writer is not None
        complete_sentences = len(self.checker.claims(so_far)) - 1
        if complete_sentences <= self._checked:
            return
        self._checked = complete_sentences
        language = self.state.request.question.language
        review = self.state.writer.policy.review(so_far, self.checker, language, is_partial=True)
        if review.fatal or _is_legal(review) or not any(checked.quotes for checked in review.kept):
            return
        self._certainty = self._certainty or _certainty(review, self.state)
        sentences, _ = numbered(_lines(review, self._certainty, language))
        text = as_escaped_markdown(sentences, language)
        if sentences[-1].support == "quoted":  # The marker is held back, since the next sentence may share it.
            text = text.rpartition(" [")[0]
        if self._certainty != "none" and text.startswith(self._sent) and text != self._sent:
            self.emit(text[len(self._sent) :])
            self._sent = text


def _lines(review: CheckedReply, certainty: Certainty | None, language: Language) -> list[Line]:
    """Turns the checked sentences into the answer's lines.

    A translated sentence is followed by the original words. If no sentence is supported, the words that the doubtful
    ones cited are quoted at the end.
    """
    lines = [Line(say("answers.unsure", language))] if certainty == "unsure" else []
    for checked in review.kept:
        lines.append(as_line(checked))
        if checked.claim.layout not in ("paragraph", "continuation"):
            continue
        for quote in checked.quotes:
            is_translated = language_of(quote.text) != language_of(checked.claim.text)
            if is_translated and all(line.text != quote.text for line in lines):
                lines.append(Line(quote.text, "quoted", (quote,), "continuation"))
    if not any(checked.quotes for checked in review.kept):
        doubted = dict.fromkeys(checked.in_doubt for checked in review.kept if checked.in_doubt)
        lines += [Line(quote.text, "quoted", (quote,)) for quote in doubted]
    return lines


def _certainty(review: CheckedReply, state: State) -> Certainty:
    """Judges by the first sentence that makes a claim, which must be supported and be about what was asked."""
    evidence = state.evidence
    lead = next(checked for checked in review.kept if checked.support != "framing")
    fallback: Certainty = "unsure" if state.agent.has_evidence or evidence.is_near else "none"
    if not lead.quotes:
        return fallback
    if evidence.certainty == "sure" or (evidence.lookup and evidence.lookup.found):
        return "sure"
    relevance, gain = _relevance_and_gain(lead, state)
    if relevance >= _SURE_RELEVANCE and gain < _NEAR_MISS_GAIN:
        return "sure"
    return "unsure" if relevance >= _UNSURE_RELEVANCE else fallback


def _relevance_and_gain(lead: Checked, state: State) -> tuple[float, float]:
    """Returns the sentence's relevance to the question, and the most that it gains when the question loses a word.

    Only words that the sentence and its passages lack are left out. A large gain shows a near miss, such as a sentence
    on annual leave for a question on paternity leave.
    """
    question = state.request.question.query.text
    reranker = state.corpus.models.reranker
    sentence = lead.claim.text
    terms_present = frozenset(terms(" ".join([sentence, *(quote.passage.with_heading for quote in lead.quotes)])))
    shorter_questions = without_a_lacked_word(question, terms_present, _WORDS_TRIED)
    relevance, *relevances_to_shorter = reranker.relevances([question, *shorter_questions], sentence)
    return relevance, max([relevance, *relevances_to_shorter]) - relevance


def _is_legal(review: CheckedReply) -> bool:
    """Says whether the first cited sentence cites a statute or a case. Such a reply is rearranged once it is whole."""
    first_quotes = next((checked.quotes for checked in review.kept if checked.quotes), ())
    return any(quote.passage.kind for quote in first_quotes)


def _only_says_what_is_lacking(review: CheckedReply) -> bool:
    return bool(review.checked) and all(checked.is_remark for checked in review.checked)


def _asks_back(review: CheckedReply, question: str) -> bool:
    """Says whether the reply only asks what a vague question means. Echoing the question does not count."""
    texts = [checked.claim.text for checked in review.checked]
    only_asks = (
        bool(texts) and texts[-1].endswith("?") and all(checked.support == "framing" for checked in review.checked)
    )
    return only_asks and letters(question) not in letters("".join(texts))
