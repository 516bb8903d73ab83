"""Has what the language model wrote checked and mended, and decides how sure the answer is."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import takewhile

from langgraph.config import get_stream_writer

from rag_core.agent import instructions
from rag_core.agent.dialogue import Dialogue, Round
from rag_core.agent.steps import read_step
from rag_core.agent.writer import Writer
from rag_core.answering.quoting import refusal, with_general_answer
from rag_core.answering.state import State, Update
from rag_core.errors import ChatError, ModelError
from rag_core.guardrails import violations
from rag_core.guardrails.checker import TextCheck
from rag_core.guardrails.grounds import Checked, Grounds, whole_sentences
from rag_core.messages import say, translated
from rag_core.models.reader import ReaderText
from rag_core.quoting.drafts import Draft, Line, numbered
from rag_core.quoting.prompt_text import as_text
from rag_core.schemas import Certainty, Event, Notice
from rag_core.storage.records import DerivedSource
from rag_core.text.markdown import as_escaped_markdown

_SURELY_ANSWERS = 2.0
_MOST_SAID = 8000
_AFTER_AN_END = re.compile(r"(?:[.!?\]]\**\s|\n)\W*[^\W\d]")


def check_for(dialogue: Dialogue, state: State, writer: Writer) -> TextCheck:
    earlier = "\n\n".join(turn.content for turn in state.history if turn.role == "user")[-_MOST_SAID:]
    said = "\n\n".join(filter(None, [f"(Today is {date.today()}.)", earlier, dialogue.request]))
    language = state.request.question.language
    sources = {
        n: replace(passage, source=translated(passage.source, language), heading=translated(passage.heading, language))
        for n, passage in dialogue.sources.items()
    }
    return TextCheck(writer.checker, Grounds(sources, dialogue.request, said), state.corpus.log)


def guard(state: State) -> Update:
    """Checks the model's reply. If it cannot be shown, no draft is returned and the answer is quoted instead."""
    writer, dialogue, log = state.writer, state.dialogue, state.corpus.log
    assert writer and dialogue and dialogue.answer and dialogue.check
    reply = dialogue.answer
    if not reply.text:
        return {"draft": with_general_answer(refusal(state), state)}
    written = writer.claims(reply.text, dialogue)
    claims = writer.policy.within_length(written, was_cut_off=reply.finish == "length")
    try:
        checked = dialogue.check.finish(claims)
        log.checks += [sentence.traced(dialogue.check.grounds) for sentence in checked]
        if any(sentence.finding == "contradicted" for sentence in checked):
            checked = _mended(checked, dialogue, state, writer)
        certainty = _certainty(checked, reply.text, state, writer)
    except ModelError as error:  # A reply that cannot be checked is not shown.
        log.lose_model(error)
        return {}
    if _is_baseless(checked, reply.text, state, writer):
        if instructions.NOT_FOUND in reply.text:
            return {"draft": with_general_answer(refusal(state), state)}
        if not state.request.needs_evidence or state.evidence.is_near:
            log.lose_model(violations.NothingSupportedError(say("checks.nothing_supported")), "nothing_supported")
        return {}
    if certainty == "none" and not writer.model.calls_tools and any(sentence.is_confirmed for sentence in checked):
        return {"draft": with_general_answer(refusal(state), state)}
    edited = writer.policy.edit(checked)
    breaches = [*_breaches(checked, dialogue, is_cut=claims != written or reply.finish == "length"), *edited.breaches]
    notices = [Notice(code=breach.code, message=str(breach)) for breach in breaches] + _unread(dialogue)
    lines = _with_our_words(edited.lines, certainty, reply.text, state)
    draft = Draft(lines, certainty, notices, kind="written", checked_by=dialogue.check.checked_by)
    return {"draft": with_general_answer(draft, state) if draft.refused else draft}


def _mended(checked: list[Checked], dialogue: Dialogue, state: State, writer: Writer) -> list[Checked]:
    """Gives the model one chance to put its false sentences right. If that fails, the reply stays as it was."""
    assert dialogue.answer and dialogue.check
    log, check = state.corpus.log, dialogue.check
    get_stream_writer()(Event(type="step", step="guard", doing=say("checks.mending")))
    numbers = {passage.id: n for n, passage in dialogue.sources.items()}
    faults = [
        f"- {sentence.claim.text}\n  {sentence.reason} "
        + " ".join(
            f"Source [{numbers[quote.passage.id]}] has: {whole_sentences(quote).text}" for quote in sentence.quotes
        )
        for sentence in checked
        if sentence.finding == "contradicted"
    ]
    remark = instructions.MEND.format(faults=as_text("\n".join(faults)))
    again = replace(dialogue, rounds=[*dialogue.rounds, Round(dialogue.answer, remark=remark)], must_answer=True)
    try:
        written = writer.write(again, lambda _: log.check_wanted())
    except (ChatError, violations.GuardrailError):
        return checked
    written.record("mending", log)
    step = read_step(written.reply.text, dialogue.request, [])
    claims = writer.policy.within_length(writer.claims(step.text, dialogue))
    sound = {sentence.claim.text for sentence in checked if sentence.finding != "contradicted"}
    keeps_the_rest = 2 * len(sound & {claim.text for claim in claims}) >= len(sound)
    if step.kind != "answer" or written.reply.finish == "length" or not (claims and keeps_the_rest):
        return checked
    mended = check.finish(claims)
    log.checks += [sentence.traced(check.grounds) for sentence in mended if sentence not in checked]
    is_dodged = any(sentence.finding == "unconfirmed" and sentence.claim.text not in sound for sentence in mended)
    return checked if is_dodged else mended


@dataclass
class EarlyChecks:
    """Has sentences checked while the model writes the next. `emit` gets the answer's text as it becomes final."""

    dialogue: Dialogue
    state: State
    writer: Writer
    emit: Callable[[str], None]
    _ends_seen: int = 0
    _sent: str = ""

    def __call__(self, so_far: str) -> None:
        """Looks again only when a word follows a sentence's possible end, since parsing a long reply is slow."""
        assert self.dialogue.check is not None
        ends = len(_AFTER_AN_END.findall(so_far))
        if ends == self._ends_seen:
            return
        self._ends_seen = ends
        # The last sentence is left out, since its end or its marker may be yet to come.
        claims = self.writer.policy.within_length(self.writer.claims(so_far, self.dialogue)[:-1])
        final = list(takewhile(lambda sentence: sentence.finding != "contradicted", self.dialogue.check.so_far(claims)))
        if not any(sentence.is_confirmed for sentence in final):
            return
        certainty = _certainty(final, so_far, self.state, self.writer)
        sentences, _ = numbered(_with_our_words(self.writer.policy.edit(final).lines, certainty, so_far, self.state))
        text = as_escaped_markdown(sentences, self.state.request.question.language)
        if sentences and sentences[-1].support == "quoted":  # The next sentence may share its marker.
            text = text.rpartition(" [")[0]
        if certainty != "none" and text.startswith(self._sent) and text != self._sent:
            self.emit(text[len(self._sent) :])
            self._sent = text


def _is_baseless(checked: Sequence[Checked], reply: str, state: State, writer: Writer) -> bool:
    """Says whether the reply asserts things, and none of them rests on the documents. Quoting then does better."""
    if not checked:
        return True
    # Neither check sees a page's picture, so what was read from one stays, marked.
    has_looked = state.dialogue is not None and any(handout.picture for handout in state.dialogue.handouts())
    if (instructions.NOT_FOUND in reply or has_looked) and not writer.policy.strict:
        return False
    if any(sentence.is_confirmed or sentence.finding == "contradicted" for sentence in checked):
        return False
    doubted = [sentence for sentence in checked if sentence.support == "unsupported"]
    may_be_from_memory = writer.model.abilities.is_small or state.evidence.certainty == "none"
    if writer.policy.strict or (may_be_from_memory and not any(sentence.quotes for sentence in doubted)):
        return bool(doubted)
    return any(sentence.is_unfounded for sentence in doubted)


def _certainty(checked: Sequence[Checked], reply: str, state: State, writer: Writer) -> Certainty | None:
    question = state.request.question
    cited = [quote.passage for sentence in checked for quote in sentence.quotes]
    grounded = [sentence for sentence in checked if sentence.is_confirmed or sentence.finding == "contradicted"]
    if not cited and not grounded:
        return None if question.classification.route.type == "chitchat" else "none"
    if instructions.NOT_FOUND in reply:
        return "none" if all(isinstance(passage, DerivedSource) and not passage.sql for passage in cited) else "unsure"
    if not grounded:
        return "unsure" if any(sentence.support == "unsupported" for sentence in checked) else "sure"
    if writer.model.abilities.is_small and question.label == "passage":
        return _by_relevance(grounded[0], state)
    return "sure"


def _by_relevance(lead: Checked, state: State) -> Certainty:
    """A small model seldom admits that the documents lack the answer, so the reader is asked about its first claim."""
    evidence, question = state.evidence, state.request.question.query.text
    if evidence.certainty == "sure" or (evidence.lookup and evidence.lookup.found):
        return "sure"
    [verdict] = state.corpus.models.reader.read(question, [ReaderText.of_one_sentence(lead.claim.text)])
    if verdict.answers >= _SURELY_ANSWERS:
        return "sure"
    return "unsure" if verdict.bears > 0 or evidence.is_near else "none"


def _with_our_words(lines: list[Line], certainty: Certainty | None, reply: str, state: State) -> list[Line]:
    """An unsure answer must open by saying so. If nothing in it is confirmed, the words that it cites follow it."""
    if certainty != "unsure" or instructions.NOT_FOUND in reply:
        return lines
    opening = Line(say("answers.unsure", state.request.question.language))
    if any(line.quotes and line.support != "unsupported" for line in lines):
        return [opening, *lines]
    cited = dict.fromkeys(quote for line in lines for quote in line.quotes)
    return [opening, *lines, *(Line(quote.text, "quoted", (quote,)) for quote in cited)]


def _breaches(checked: Sequence[Checked], dialogue: Dialogue, *, is_cut: bool) -> list[violations.GuardrailError]:
    breaches: list[violations.GuardrailError] = []
    if is_cut:
        breaches.append(violations.AnswerTooLongError(say("checks.answer_cut_short")))
    if unknown := sorted({n for sentence in checked for n in sentence.claim.markers} - dialogue.sources.keys()):
        listed = ", ".join(map(str, unknown))
        breaches.append(violations.UnknownCitationError(say("checks.unknown_citation", numbers=listed)))
    return breaches


def _unread(dialogue: Dialogue) -> list[Notice]:
    read = set(dialogue.sources.values())
    names = dict.fromkeys(passage.source for passage in dialogue.unread if passage not in read)
    return [Notice(code="partly_read", message=say("tools.partly_read", name=name)) for name in names]
