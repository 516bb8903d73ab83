"""The language model's steps: it writes, or calls tools and writes again."""

from contextlib import suppress
from dataclasses import replace

from langgraph.config import get_stream_writer

from rag_core.agent import instructions
from rag_core.agent.dialogue import Dialogue, Handout, Round
from rag_core.agent.steps import Typist, read_step
from rag_core.agent.writer import Writer
from rag_core.answering import toolbox
from rag_core.answering.checking import EarlyChecks, check_for
from rag_core.answering.first_prompt import opened
from rag_core.answering.state import State, Update
from rag_core.errors import ChatError, InputError, ModelError
from rag_core.guardrails.violations import GuardrailError, MalformedStepError
from rag_core.library.tools import ToolOutput
from rag_core.messages import say
from rag_core.models.backends.chat_protocol import ModelReply, ToolRequest
from rag_core.schemas import Event

_MOST_CALLS_A_ROUND = 16
_MOST_TOKENS_A_CALL = 25_000


def write(state: State) -> Update:
    """Is one turn of the model. Its first prompt has the first search, so an easy question takes one call."""
    assert state.writer is not None
    emit = get_stream_writer()
    try:
        dialogue = state.dialogue or opened(
            state, state.writer, lambda doing: emit(Event(type="step", step="write", doing=doing))
        )
        _take_turn(dialogue, state, state.writer)
    except (ChatError, GuardrailError) as error:
        if isinstance(error, ChatError) and error.fault == "no_tools":
            return _without_tools(state)
        state.corpus.log.lose_model(error, getattr(error, "code", ""))
        return {}
    return {"dialogue": dialogue}


def _without_tools(state: State) -> Update:
    """The server has turned out to have no tool calling, so the request is put again as to such a model."""
    if state.request.suits_a_model_without_tools(state.evidence):
        return write(replace(state, dialogue=None))
    state.corpus.log.has_lost_model = True
    return {}


def _take_turn(dialogue: Dialogue, state: State, writer: Writer) -> None:
    emit, log = get_stream_writer(), state.corpus.log
    typist = Typist(
        lambda text: emit(Event(type="text", text=text)),
        lambda: emit(Event(type="step", step="write")),
        dialogue.sources,
    )
    dialogue.check = check_for(dialogue, state, writer)
    early = EarlyChecks(dialogue, state, writer, lambda text: emit(Event(type="checked", text=text)))

    def on_text(so_far: str) -> None:
        log.check_wanted()
        typist(so_far)
        with suppress(ModelError):  # the guard meets it again, and says so
            early(so_far if typist.sent else "")

    written = writer.write(dialogue, on_text)
    reply = written.reply
    if reply.calls and not (dialogue.must_answer and reply.text):
        written.record("tools", log)
        dialogue.drop(written.prompt.trimmed)
        if reply.finish == "length":  # A query that was cut off may still be valid, and mean something else.
            reply = replace(reply, calls=(*reply.calls[:-1], replace(reply.calls[-1], arguments=None)))
        _add_round(Round(reply, reply.calls), dialogue, state)
        return
    step = read_step(reply.text, dialogue.request, [passage.text for passage in dialogue.sources.values()])
    written.record(step.kind, log)
    if step.kind == "search":
        _add_round(Round(reply, [ToolRequest("", "search", {"query": step.text})]), dialogue, state)
    elif step.kind == "malformed":
        if dialogue.must_answer or any(not past.calls for past in dialogue.rounds):
            raise MalformedStepError(say("checks.malformed_step"))
        _add_round(Round(reply, remark=instructions.REPAIR), dialogue, state)
    else:
        typist.flush(step.text)
        dialogue.answer = ModelReply(step.text, finish=reply.finish)


def _add_round(latest: Round, dialogue: Dialogue, state: State) -> None:
    if dialogue.must_answer:
        raise MalformedStepError(say("checks.kept_searching"))
    asked = [[(call.name, call.arguments) for call in past.calls] for past in [*dialogue.rounds, latest]]
    is_going_in_circles = asked[-1] in asked[:-1]
    dialogue.rounds.append(latest)
    if is_going_in_circles or len(dialogue.rounds) >= state.corpus.settings.max_steps:
        dialogue.must_answer = True
        latest.remark = instructions.LAST_STEP


def use_tools(state: State) -> Update:
    """Runs the calls that the model asked for, on a view of the library in which only the asker's scope exists."""
    assert state.writer is not None and state.dialogue is not None
    dialogue, corpus, budget = state.dialogue, state.corpus.sealed(), state.writer.budget
    tools = toolbox.tools_for(corpus, can_see=state.writer.model.abilities.can_see)
    latest = dialogue.rounds[-1]
    # The results always get some room, even if weaker sources must then be trimmed for them.
    room = max(int(budget * 0.95) - dialogue.tokens(), budget // 4)
    for n, request in enumerate(latest.calls):
        try:
            if n >= _MOST_CALLS_A_ROUND:
                raise InputError(say("tools.too_many_calls", most=_MOST_CALLS_A_ROUND))
            call = toolbox.parse_call(tools, request.name, request.arguments)
        except InputError as error:
            latest.results.append(Handout(note=str(error)))
            continue
        get_stream_writer()(Event(type="step", step="use_tools", doing=call.in_words()))
        share = min(room // (len(latest.calls) - n), _MOST_TOKENS_A_CALL)
        result = _handed_out(toolbox.run_call(call, corpus), dialogue, share)
        latest.results.append(result)
        room -= sum(dialogue.size_of(dialogue.sources[number]) for number in result.numbers)
    return {"dialogue": dialogue}


def _handed_out(output: ToolOutput, dialogue: Dialogue, room: int) -> Handout:
    """Numbers the new sources that fit, and tells the model of the others."""
    given = {dialogue.sources[n].id: n for handout in dialogue.handouts() for n in handout.numbers}
    new = [passage for passage in dict.fromkeys(output.sources) if passage.id not in given]
    fitting = dialogue.fitting(new, room) or new[:1]
    notes = [output.note]
    if repeated := [f"[{given[passage.id]}]" for passage in output.sources if passage.id in given]:
        notes.append(f"Part of the result was given above: {''.join(repeated)}")
    if left_out := new[len(fitting) :]:
        notes.append(output.note_on(left_out))
        if output.is_in_order:
            dialogue.unread += left_out
    elif output.is_in_order and output.sources:
        notes.append("That is all of it.")
    return Handout(dialogue.number(fitting), " ".join(filter(None, notes)), output.picture)
