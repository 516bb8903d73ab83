"""The checks on what the language model wrote, and how sure the answer is."""

from collections.abc import Callable
from dataclasses import dataclass

from rag_core.answering.fallbacks import without_model
from rag_core.answering.replying import decline
from rag_core.answering.state import State, Tools
from rag_core.answering.writing.writer import as_line, traced_check
from rag_core.drafting.drafts import Draft, Line, numbered
from rag_core.errors import ModelError
from rag_core.guardrails.citing import Checked, Checker
from rag_core.guardrails.policy import Review
from rag_core.legal.arranging import arranged
from rag_core.legal.legal_answers import absences
from rag_core.messages import say
from rag_core.retrieval.query import without_a_lacked_word
from rag_core.schemas import Certainty, Notice
from rag_core.text.language import language_of
from rag_core.text.markdown import as_escaped_markdown
from rag_core.text.normalising import letters
from rag_core.text.terms import terms

_ANSWERS = 0.5
_BEARS = 0.3
"""Relevances, of a sentence to the question."""
_MATTERS = 0.15
_WORDS_TRIED = 3


def guard(state: State, tools: Tools) -> State:
    writer, agent = tools.writer, state["agent"]
    assert writer is not None and agent.answer is not None and agent.checker is not None
    is_cut = agent.answer.reply.finish == "length"
    try:
        review = writer.policy.review(agent.answer_text, agent.checker, state["language"], was_cut_off=is_cut)
        certainty = None if review.fatal else _certainty(review, agent.has_evidence, state, tools)
    except ModelError as error:  # what cannot be checked is not shown
        return without_model(error, state)
    checks: State = {"checks": [traced_check(each) for each in review.checked]}
    if _asks_back(review, state["question"]):
        return checks | {"draft": Draft([as_line(each) for each in review.kept], "none")}
    is_far = state["verdict"].without_model == "decline" and not (state["verdict"].is_near or agent.has_evidence)
    if certainty == "none" or _only_says_what_is_lacking(review) or (is_far and review.fatal):
        return checks | decline(state, tools)
    if review.fatal:
        return checks | without_model(review.fatal, state)
    notices = [Notice(code=each.code, message=str(each)) for each in review.mended]
    return checks | {"draft": Draft(_lines(review, certainty, state), certainty, notices)}


@dataclass
class EarlyChecks:
    """Checks each sentence while the model writes the next. `emit` gets the answer's text as it becomes final."""

    checker: Checker
    has_evidence: bool
    state: State
    tools: Tools
    emit: Callable[[str], None]
    _checked: int = 0
    _sent: str = ""
    _certainty: Certainty | None = None

    def __call__(self, so_far: str) -> None:
        assert self.tools.writer is not None
        if (count := len(self.checker.claims(so_far)) - 1) <= self._checked:
            return
        self._checked, language = count, self.state["language"]
        review = self.tools.writer.policy.review(so_far, self.checker, language, is_partial=True)
        if review.fatal or _is_legal(review) or not any(each.quotes for each in review.kept):
            return
        self._certainty = self._certainty or _certainty(review, self.has_evidence, self.state, self.tools)
        sentences, _ = numbered(_lines(review, self._certainty, self.state))
        text = as_escaped_markdown(sentences, language)
        if sentences[-1].support == "quoted":  # the next may share its marker
            text = text.rpartition(" [")[0]
        if self._certainty != "none" and text.startswith(self._sent) and text != self._sent:
            self.emit(text[len(self._sent) :])
            self._sent = text


def _lines(review: Review, certainty: Certainty | None, state: State) -> list[Line]:
    """Beside a translation stand the original words, and beside a sentence in doubt those that it cited."""
    language, lines = state["language"], list[Line]()
    for each in review.kept:
        lines.append(as_line(each))
        translated = [quote for quote in each.quotes if language_of(quote.text) != language_of(each.claim.text)]
        for quote in translated if each.claim.layout in ("paragraph", "continuation") else []:
            if all(line.text != quote.text for line in lines):
                lines.append(Line(quote.text, "quoted", (quote,), "continuation"))
    lines = [
        *(absences(state["lookup"]) if _by_number(state) else []),
        *(arranged(lines, language) if _is_legal(review) else lines),
    ]
    if not any(each.quotes for each in review.kept):
        doubted = dict.fromkeys(each.in_doubt for each in review.kept if each.in_doubt)
        lines += [Line(quote.text, "quoted", (quote,)) for quote in doubted]
    return [Line(say("answers.unsure", language))] * (certainty == "unsure") + lines


def _certainty(review: Review, has_evidence: bool, state: State, tools: Tools) -> Certainty:
    """By the first sentence that claims something: it must hold, and be about what was asked."""
    lead = next(each for each in review.kept if each.support != "framing")
    otherwise: Certainty = "unsure" if has_evidence or state["verdict"].is_near else "none"
    if not lead.quotes:
        return otherwise
    if state["verdict"].certainty == "sure" or _by_number(state):
        return "sure"
    relevance, missed = _fit(lead, state, tools)
    if relevance >= _ANSWERS and missed < _MATTERS:
        return "sure"
    return "unsure" if relevance >= _BEARS else otherwise


def _fit(lead: Checked, state: State, tools: Tools) -> tuple[float, float]:
    """How well the sentence answers, and how much better once a word that its passages lack is left out of the
    question. That tells a near miss: annual leave, for a question on paternity leave."""
    question, reranker, said = state["plan"].standalone.text, tools.reranker, lead.claim.text
    held = frozenset(terms(" ".join([said, *(quote.passage.with_heading for quote in lead.quotes)])))
    shorter = without_a_lacked_word(question, held, _WORDS_TRIED)
    whole, *without = reranker.relevances([question, *shorter], said)
    return whole, max([whole, *without]) - whole


def _is_legal(review: Review) -> bool:
    """It opens on a statute or a case, and so is rearranged once it is whole."""
    return any(quote.passage.kind for quote in next((each.quotes for each in review.kept if each.quotes), ()))


def _by_number(state: State) -> bool:
    return bool("lookup" in state and state["lookup"].found)


def _only_says_what_is_lacking(review: Review) -> bool:
    return bool(review.checked) and all(each.is_remark for each in review.checked)


def _asks_back(review: Review, question: str) -> bool:
    """It asks what a vague question means, which is not the same as echoing it."""
    texts = [each.claim.text for each in review.checked]
    only_asks = bool(texts) and texts[-1].endswith("?") and all(each.support == "framing" for each in review.checked)
    return only_asks and letters(question) not in letters("".join(texts))
