"""Has the model take notes on a text that is too long for one prompt, so that its answer still covers all of it.

The notes cite the passages by their numbers, and the answer is checked against the passages, never against the notes.
"""

from collections.abc import Callable
from dataclasses import replace

from rag_core.agent import instructions
from rag_core.agent.dialogue import Dialogue, Handout
from rag_core.agent.writer import Writer
from rag_core.guardrails.violations import TokenLimitError
from rag_core.library.answer_log import AnswerLog
from rag_core.messages import say
from rag_core.storage.records import StoredPassage

MOST_CALLS = 40
_LONGEST_STRETCH = 50_000
_TOKENS_A_WORD = 3
"""This allows for Korean, and for the citations."""
_FEWEST_WORDS = 60


def notes_on(
    passages: list[StoredPassage],
    room: int,
    dialogue: Dialogue,
    writer: Writer,
    log: AnswerLog,
    tell: Callable[[str], None],
) -> str:
    """Gives notes of about `room` tokens at most. Raises `ChatError` or `TokenLimitError`."""
    blank = replace(dialogue, system=f"{instructions.NOTES}\n\n{instructions.SOURCE_RULES}", history=(), tools=())
    stretch_room = min(writer.budget - blank.tokens(), _LONGEST_STRETCH) - 20
    stretches = _in_stretches([dialogue.size_of(passage) for passage in passages], stretch_room)
    most_words = writer.policy.answer_tokens(writer.model.window) // _TOKENS_A_WORD

    def ask(task: str, handout: Handout, calls: int) -> str:
        words = min(most_words, max(_FEWEST_WORDS, room // _TOKENS_A_WORD // calls))
        system = f"{task.format(words=words)}\n\n{instructions.SOURCE_RULES}"
        written = writer.write(replace(blank, system=system, opening=handout), lambda _: log.check_wanted())
        written.record("notes", log)
        return written.reply.text

    _check_affordable(len(stretches), log)
    notes = []
    for n, stretch in enumerate(stretches, 1):
        tell(say("tools.reading_part", name=passages[stretch.start].source, part=n, parts=len(stretches)))
        notes.append(ask(instructions.NOTES, Handout(dialogue.number(passages[stretch])), len(stretches)))
    while sum(map(dialogue.count, notes)) > room:
        groups = _in_stretches([dialogue.count(note) + 2 for note in notes], stretch_room)
        _check_affordable(len(groups), log)
        handouts = [Handout(note="\n\n".join(notes[group])) for group in groups]
        notes = [ask(instructions.SHORTER_NOTES, handout, len(groups)) for handout in handouts]
    return "\n\n".join(notes)


def _check_affordable(calls: int, log: AnswerLog) -> None:
    if len(log.model_calls) + calls > MOST_CALLS:
        raise TokenLimitError(say("checks.too_many_readings", count=MOST_CALLS))


def _in_stretches(sizes: list[int], room: int) -> list[slice]:
    stretches = []
    start = used = 0
    for n, size in enumerate(sizes):
        if n > start and used + size > room:
            stretches.append(slice(start, n))
            start, used = n, 0
        used += size
    return [*stretches, slice(start, len(sizes))]
