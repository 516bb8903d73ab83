"""The checks on what the language model wrote, and how sure the answer is."""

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

_ANSWERS = 0.5
_BEARS = 0.3
"""Relevances, of a sentence to the question."""
_MATTERS = 0.15
_WORDS_TRIED = 3


def guard(state: State) -> Update:
    """Gives no draft if the reply cannot be shown, and the answer is then quoted."""
    writer, agent, log, question = state.writer, state.agent, state.corpus.log, state.request.question
    assert writer is not None and agent.answer is not None and agent.checker is not None
    is_cut = agent.answer.reply.finish == "length"
    try:
        review = writer.policy.review(agent.answer_text, agent.checker, question.language, was_cut_off=is_cut)
        certainty = None if review.fatal else _certainty(review, state)
    except ModelError as error:  # what cannot be checked is not shown
        log.lose_model(error)
        return {}
    log.checks += map(traced_check, review.checked)
    if _asks_back(review, question.text):
        return {"draft": Draft([as_line(checked) for checked in review.kept], "none", kind="written")}
    is_far = not (state.evidence.is_near or state.evidence.is_by_number or agent.has_evidence)
    if certainty == "none" or _only_says_what_is_lacking(review) or (is_far and review.fatal):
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
        if (count := len(self.checker.claims(so_far)) - 1) <= self._checked:
            return
        self._checked, language = count, self.state.request.question.language
        review = self.state.writer.policy.review(so_far, self.checker, language, is_partial=True)
        if review.fatal or _is_legal(review) or not any(checked.quotes for checked in review.kept):
            return
        self._certainty = self._certainty or _certainty(review, self.state)
        sentences, _ = numbered(_lines(review, self._certainty, language))
        text = as_escaped_markdown(sentences, language)
        if sentences[-1].support == "quoted":  # the next may share its marker
            text = text.rpartition(" [")[0]
        if self._certainty != "none" and text.startswith(self._sent) and text != self._sent:
            self.emit(text[len(self._sent) :])
            self._sent = text


def _lines(review: CheckedReply, certainty: Certainty | None, language: Language) -> list[Line]:
    """Beside a translation stand the original words, and beside a sentence in doubt those that it cited."""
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
    """Goes by the first sentence that claims something: it must hold, and be about what was asked."""
    evidence, lead = state.evidence, next(checked for checked in review.kept if checked.support != "framing")
    otherwise: Certainty = "unsure" if state.agent.has_evidence or evidence.is_near else "none"
    if not lead.quotes:
        return otherwise
    if evidence.certainty == "sure" or (evidence.lookup and evidence.lookup.found):
        return "sure"
    relevance, missed = _fit(lead, state)
    if relevance >= _ANSWERS and missed < _MATTERS:
        return "sure"
    return "unsure" if relevance >= _BEARS else otherwise


def _fit(lead: Checked, state: State) -> tuple[float, float]:
    """How well the sentence answers, and how much better once a word that its passages lack is left out of the
    question. That tells a near miss: annual leave, for a question on paternity leave."""
    question, reranker, said = state.request.question.query.text, state.corpus.models.reranker, lead.claim.text
    held = frozenset(terms(" ".join([said, *(quote.passage.with_heading for quote in lead.quotes)])))
    shorter = without_a_lacked_word(question, held, _WORDS_TRIED)
    whole, *without = reranker.relevances([question, *shorter], said)
    return whole, max([whole, *without]) - whole


def _is_legal(review: CheckedReply) -> bool:
    """It opens on a statute or a case, and so is rearranged once it is whole."""
    return any(quote.passage.kind for quote in next((checked.quotes for checked in review.kept if checked.quotes), ()))


def _only_says_what_is_lacking(review: CheckedReply) -> bool:
    return bool(review.checked) and all(checked.is_remark for checked in review.checked)


def _asks_back(review: CheckedReply, question: str) -> bool:
    """It asks what a vague question means, which is not the same as echoing it."""
    texts = [checked.claim.text for checked in review.checked]
    only_asks = (
        bool(texts) and texts[-1].endswith("?") and all(checked.support == "framing" for checked in review.checked)
    )
    return only_asks and letters(question) not in letters("".join(texts))
