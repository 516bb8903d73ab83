"""The language model's steps: it writes, or asks for another search."""

from contextlib import suppress
from dataclasses import replace

from langgraph.config import get_stream_writer

from rag_core.agent import instructions
from rag_core.agent.prompts import Prompt
from rag_core.agent.steps import Step, Typist, read_step
from rag_core.agent.summaries import Summariser
from rag_core.agent.turn import Agent, with_surroundings
from rag_core.agent.writer import Writer, Written
from rag_core.answering.checking import EarlyChecks
from rag_core.answering.quoting import answered_by_feature, finished, refusal
from rag_core.answering.state import State, Update
from rag_core.errors import ChatError, ModelError
from rag_core.guardrails.citing import Checker
from rag_core.guardrails.violations import GuardrailError, MalformedStepError
from rag_core.messages import say
from rag_core.quoting.drafts import Draft, Line
from rag_core.quoting.lines import credit
from rag_core.schemas import Event
from rag_core.search.finding import search
from rag_core.search.law.by_subject import with_room_for_cases
from rag_core.search.query import parse


def write(state: State) -> Update:
    """Is one turn of the model. It starts from the first search, so an easy question takes one call."""
    assert state.writer is not None
    try:
        if not state.request.needs_evidence:
            return {"draft": _summary(state, state.writer)}
        return _next_step(state, state.writer)
    except (ChatError, GuardrailError) as error:
        state.corpus.log.lose_model(error, getattr(error, "code", ""))
        return {}


def use_tools(state: State) -> Update:
    """Runs the search that the model asked for. It does nothing after a reply that must be tried again."""
    agent = state.agent
    if agent.wants is None:
        return {}
    evidence = search(state.corpus, parse(agent.wants))
    agent = agent.with_results(evidence.results, state.corpus.settings.passages_per_search)
    has_evidence = agent.has_evidence or evidence.certainty != "none"
    return {"agent": replace(agent, found=(*agent.found, evidence.results), has_evidence=has_evidence)}


def _next_step(state: State, writer: Writer) -> Update:
    agent = state.agent if state.agent.steps else _new_agent(state, writer)
    may_search = agent.steps + 1 < state.corpus.settings.max_steps
    question, emit = state.request.question, get_stream_writer()
    asked = question.query.own_words if question.is_rewritten else question.text
    typist = Typist(
        lambda text: emit(Event(type="text", text=text)), lambda: emit(Event(type="step", step="write")), agent.sources
    )
    checker = Checker(agent.sources, writer.entailer, asked)
    early = EarlyChecks(checker, replace(state, agent=agent), lambda text: emit(Event(type="checked", text=text)))

    def on_prompt(prompt: Prompt) -> None:
        checker.sources = prompt.citation_map

    def on_text(so_far: str) -> None:
        state.corpus.log.check_wanted()
        typist(so_far)
        with suppress(ModelError):  # the guard meets it again, and says so
            early(typist.sent)

    written = writer.write(
        asked,
        agent.sources,
        question.history,
        task=agent.task(question.language, may_search=may_search),
        rule=instructions.SEARCH_RULE if may_search else "",
        on_text=on_text,
        on_prompt=on_prompt,
    )
    step = read_step(written.reply.text, [passage.text for passage in agent.sources.values()])
    if step.kind == "answer":
        typist.flush(step.text)
    state.corpus.log.model_calls.append(written.traced(step.kind))
    state.corpus.log.notices += written.notices()
    agent = replace(agent, steps=agent.steps + 1, is_repairing=False, checker=checker)
    if step.kind == "decline":
        return {"agent": agent, "draft": finished(refusal(state), state)}
    return {"agent": _after(step, written, agent, state.corpus.settings.max_steps)}


def _new_agent(state: State, writer: Writer) -> Agent:
    corpus, results, lookup = state.corpus, state.evidence.results, state.evidence.lookup
    count = corpus.settings.passages_per_search
    if corpus.kinds == {"act", "case"} and results.hits and results.hits[0].passage.kind == "act":
        results = replace(results, hits=with_room_for_cases(results, count, lookup))
        count = len(results.hits)
    agent = Agent(has_evidence=state.evidence.certainty != "none").with_results(results, count)
    if "passages_per_search" in corpus.settings.model_fields_set or (lookup and lookup.found):
        return agent
    return replace(agent, sources=with_surroundings(agent.sources, state.evidence.results, corpus, writer))


def _after(step: Step, written: Written, agent: Agent, most_steps: int) -> Agent:
    may_go_on = agent.steps < most_steps
    if step.kind == "answer":
        return replace(agent, answer=written, answer_text=step.text)
    if step.kind == "search" and may_go_on:
        if step.text in agent.searched:  # it is going round in circles, so its next step is its last
            return replace(agent, steps=most_steps - 1)
        return replace(agent, wants=step.text, searched=(*agent.searched, step.text))
    if step.kind == "malformed" and may_go_on and not agent.has_repaired:
        return replace(agent, is_repairing=True, has_repaired=True)
    raise MalformedStepError(say("checks.kept_searching" if step.kind == "search" else "checks.malformed_step"))


def _summary(state: State, writer: Writer) -> Draft | None:
    """The model summarises what the feature read. Each sentence is checked as it goes, so no guard follows."""
    log, question = state.corpus.log, state.request.question
    if (quoted := answered_by_feature(state)) is None:
        log.has_lost_model = True
        return None
    summariser, lines = Summariser(writer, question.text, question.language, log), []
    try:
        for passages in quoted.read:
            if not state.corpus.readable[passages[0].revision].sheets:
                lines += [Line(passages[0].source, layout="heading"), *credit(passages[0], question.language)]
                lines += summariser.summarise(passages)
    except (ChatError, GuardrailError, ModelError) as error:
        log.lose_model(error, getattr(error, "code", "check_failed"))
        return finished(quoted, state)
    notices = [notice for notice in quoted.notices if notice.code != "sections_skipped"] + summariser.notices
    return finished(replace(quoted, lines=lines, notices=notices), state)
