"""The language model's turn, and the checks on what it wrote."""

from dataclasses import replace

from langgraph.config import get_stream_writer

from rag_core.answering.fallbacks import without_model
from rag_core.answering.replying import decline
from rag_core.answering.state import State, Tools, check_wanted, kinds_in
from rag_core.answering.writing import instructions
from rag_core.answering.writing.agent import Agent
from rag_core.answering.writing.agent_steps import Step, Typist, read_step
from rag_core.answering.writing.writer import Written, as_line, traced_check
from rag_core.drafting.drafts import Draft, Line
from rag_core.errors import ChatError, ModelError
from rag_core.guardrails.policy import Review
from rag_core.guardrails.violations import MalformedStepError, TokenLimitError
from rag_core.legal.arranging import arranged
from rag_core.legal.legal_answers import absences
from rag_core.legal.rule_search import with_room_for_cases
from rag_core.messages import say
from rag_core.schemas import Certainty, Event, Notice
from rag_core.text.normalising import letters


def write(state: State, tools: Tools) -> State:
    """One step of the agent. It starts from the first search, so an easy question takes one call."""
    assert tools.writer is not None
    agent, emit = state.get("agent") or _new_agent(state, tools), get_stream_writer()
    may_search = agent.steps + 1 < tools.library.settings.max_steps
    typist = Typist(
        lambda text: emit(Event(type="text", text=text)), lambda: emit(Event(type="step", step="write")), agent.sources
    )
    standalone = state["plan"].standalone

    def on_text(so_far: str) -> None:
        check_wanted(state)
        typist(so_far)

    try:
        written = tools.writer.write(
            standalone.question if standalone.is_rewritten else state["question"],
            agent.sources,
            state["history"],
            task=agent.task(state["language"], may_search=may_search),
            rule=instructions.SEARCH_RULE if may_search else "",
            on_text=on_text,
        )
    except (ChatError, TokenLimitError) as error:
        return without_model(error, state)
    step = read_step(written.reply.text, [passage.text for passage in agent.sources.values()])
    if step.kind == "answer":
        typist.flush(step.text)
    update = _after(step, written, replace(agent, steps=agent.steps + 1, is_repairing=False), may_search, state, tools)
    return update | {
        "model_calls": [written.traced(step.kind)],
        "notices": written.notices() + update.get("notices", []),
    }


def guard(state: State, tools: Tools) -> State:
    writer, agent = tools.writer, state["agent"]
    assert writer is not None and agent.answer is not None
    is_cut = agent.answer.reply.finish == "length"
    try:
        review = writer.policy.review(
            agent.answer_text, agent.answer.prompt.citation_map, state["language"], writer.entailer, was_cut_off=is_cut
        )
    except ModelError as error:  # what cannot be checked is not shown
        return without_model(error, state)
    checks: State = {"checks": [traced_check(each) for each in review.checked]}
    lines = [as_line(each) for each in review.kept]
    if _asks_back(review, state["question"]):
        return checks | {"draft": Draft(lines, "none")}
    if review.fatal:
        return checks | without_model(review.fatal, state)
    if not agent.has_evidence:  # true sentences, but from passages that are not about the question
        return checks | decline(state, tools)
    lines = [
        *(absences(state["lookup"]) if "lookup" in state and state["lookup"].found else []),
        *arranged(lines, state["language"]),
    ]
    notices = [Notice(code=each.code, message=str(each)) for each in review.mended]
    # The model has read the passages, so sentences that all hold outweigh the judge's doubt.
    if _has_evidence(state, "sure") or all(each.support != "unsupported" for each in review.checked):
        return checks | {"draft": Draft(lines, "sure", notices)}
    return checks | {"draft": Draft([Line(say("answers.unsure", state["language"])), *lines], "unsure", notices)}


def _has_evidence(state: State, *certainties: Certainty) -> bool:
    return state["verdict"].certainty in certainties or bool("lookup" in state and state["lookup"].found)


def _new_agent(state: State, tools: Tools) -> Agent:
    count = tools.library.settings.passages_per_search
    results, lookup = state["results"], state.get("lookup")
    if kinds_in(state) == {"act", "case"} and results.hits and results.hits[0].passage.kind == "act":
        results = replace(results, hits=with_room_for_cases(results, count, lookup))
        count = len(results.hits)
    return Agent({}, has_evidence=_has_evidence(state, "sure", "unsure")).with_results(results, count)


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


def _asks_back(review: Review, question: str) -> bool:
    """It asks what a vague question means, which is not the same as echoing it."""
    texts = [each.claim.text for each in review.checked]
    only_asks = bool(texts) and texts[-1].endswith("?") and all(each.support == "framing" for each in review.checked)
    return only_asks and letters(question) not in letters("".join(texts))
