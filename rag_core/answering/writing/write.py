"""The language model's turn."""

from contextlib import suppress
from dataclasses import replace

from langgraph.config import get_stream_writer

from rag_core.answering.fallbacks import without_model
from rag_core.answering.state import State, Tools, check_wanted, kinds_in
from rag_core.answering.writing import instructions
from rag_core.answering.writing.agent import Agent
from rag_core.answering.writing.agent_steps import Step, Typist, read_step
from rag_core.answering.writing.guard import EarlyChecks
from rag_core.answering.writing.prompts import Prompt
from rag_core.answering.writing.sources import with_surroundings
from rag_core.answering.writing.writer import Written
from rag_core.errors import ChatError, ModelError
from rag_core.guardrails.citing import Checker
from rag_core.guardrails.violations import MalformedStepError, TokenLimitError
from rag_core.legal.rule_search import with_room_for_cases
from rag_core.messages import say
from rag_core.schemas import Event


def write(state: State, tools: Tools) -> State:
    """One step of the agent. It starts from the first search, so an easy question takes one call."""
    assert tools.writer is not None
    try:
        agent, emit = state.get("agent") or _new_agent(state, tools), get_stream_writer()
    except ChatError as error:  # the server was asked for its window
        return without_model(error, state)
    may_search = agent.steps + 1 < tools.library.settings.max_steps
    typist = Typist(
        lambda text: emit(Event(type="text", text=text)), lambda: emit(Event(type="step", step="write")), agent.sources
    )
    standalone = state["plan"].standalone
    question = standalone.question if standalone.is_rewritten else state["question"]
    checker = Checker(agent.sources, tools.writer.entailer, question)
    early = EarlyChecks(checker, agent.has_evidence, state, tools, lambda text: emit(Event(type="checked", text=text)))

    def on_prompt(prompt: Prompt) -> None:
        checker.sources = prompt.citation_map

    def on_text(so_far: str) -> None:
        check_wanted(state)
        typist(so_far)
        with suppress(ModelError):  # the guard meets it again, and says so
            early(typist.sent)

    try:
        written = tools.writer.write(
            question,
            agent.sources,
            state["history"],
            task=agent.task(state["language"], may_search=may_search),
            rule=instructions.SEARCH_RULE if may_search else "",
            on_text=on_text,
            on_prompt=on_prompt,
        )
    except (ChatError, TokenLimitError) as error:
        return without_model(error, state)
    step = read_step(written.reply.text, [passage.text for passage in agent.sources.values()])
    if step.kind == "answer":
        typist.flush(step.text)
    update = _after(
        step,
        written,
        replace(agent, steps=agent.steps + 1, is_repairing=False, checker=checker),
        may_search,
        state,
        tools,
    )
    return update | {
        "model_calls": [written.traced(step.kind)],
        "notices": written.notices() + update.get("notices", []),
    }


def _new_agent(state: State, tools: Tools) -> Agent:
    count = tools.library.settings.passages_per_search
    results, lookup = state["results"], state.get("lookup")
    if kinds_in(state) == {"act", "case"} and results.hits and results.hits[0].passage.kind == "act":
        results = replace(results, hits=with_room_for_cases(results, count, lookup))
        count = len(results.hits)
    agent = Agent({}, has_evidence=state["verdict"].certainty != "none").with_results(results, count)
    if "passages_per_search" in tools.library.settings.model_fields_set or (lookup and lookup.found):
        return agent
    return replace(agent, sources=with_surroundings(agent.sources, state, tools))


def _after(step: Step, written: Written, agent: Agent, may_search: bool, state: State, tools: Tools) -> State:
    if step.kind == "answer":
        return {"agent": replace(agent, answer=written, answer_text=step.text)}
    if step.kind == "decline":
        return {"agent": replace(agent, declines=True)}
    if step.kind == "search" and may_search:
        if step.text in agent.searched:  # it is going round in circles, so its next step is its last
            return {"agent": replace(agent, steps=tools.library.settings.max_steps - 1)}
        return {"agent": replace(agent, wants=step.text, searched=(*agent.searched, step.text))}
    if step.kind == "malformed" and may_search and not agent.has_repaired:
        return {"agent": replace(agent, is_repairing=True, has_repaired=True)}
    key = "checks.kept_searching" if step.kind == "search" else "checks.malformed_step"
    return without_model(MalformedStepError(say(key)), state)
