"""One request's exchange with the language model, and the prompt that is made of it within a budget of tokens."""

import json
import re
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field
from typing import Any

from rag_core.guardrails.checker import TextCheck
from rag_core.guardrails.violations import TokenLimitError
from rag_core.messages import Language, say
from rag_core.models.backends.chat_protocol import ChatMessage, ModelReply, ToolRequest
from rag_core.models.token_counts import Counter
from rag_core.quoting.prompt_text import Template, as_source, as_text
from rag_core.schemas import Turn
from rag_core.storage.records import StoredPassage

_TOKENS_A_MESSAGE = 6
_TOKENS_A_PICTURE = 1600
_MOST_TURNS = 24
_RECENT_TURNS = 2
_YEARS = range(1900, 2100)
"""No source has such a number, since in brackets it would be read as a year."""
_LANGUAGES: tuple[Language, ...] = ("en", "ko")
_OUR_MARKS = [
    say(f"answers.{key}", language) for key in ("unsure", "unsupported", "contradicted") for language in _LANGUAGES
]


@dataclass
class Handout:
    """Sources that are given together: at the start, or as the result of a call."""

    numbers: list[int] = field(default_factory=list)
    """The most useful come first, since the last ones are left out if the prompt is too long."""
    note: str = ""
    picture: bytes | None = None


@dataclass
class Round:
    """A reply that was not the last, and what we said to it."""

    reply: ModelReply
    calls: Sequence[ToolRequest] = ()
    results: list[Handout] = field(default_factory=list)
    remark: str = ""


@dataclass(frozen=True)
class Prompt:
    messages: list[ChatMessage]
    sources: dict[int, StoredPassage]
    tokens: int
    trimmed: list[StoredPassage]
    turns_trimmed: int
    news: str
    """What this prompt adds to the one before it, without the conversation."""


@dataclass
class Dialogue:
    request: str
    system: str
    count: Counter
    template: Template = "inline"
    history: Sequence[Turn] = ()
    tools: Sequence[dict[str, Any]] = ()
    sources: dict[int, StoredPassage] = field(default_factory=dict)
    """Every source by its number, which it keeps to the end."""
    opening: Handout = field(default_factory=Handout)
    rounds: list[Round] = field(default_factory=list)
    unread: list[StoredPassage] = field(default_factory=list)
    """What the model asked to read, and there was no room for."""
    must_answer: bool = False
    answer: ModelReply | None = None
    check: TextCheck | None = None

    def number(self, passages: Iterable[StoredPassage]) -> list[int]:
        """Gives each passage's number, and a new number to one that has none yet."""
        numbers = {passage.id: n for n, passage in self.sources.items()}
        chosen = []
        for passage in passages:
            next_number = len(numbers) + 1
            next_number += len(_YEARS) if next_number >= _YEARS.start else 0
            chosen.append(numbers.setdefault(passage.id, next_number))
            self.sources.setdefault(chosen[-1], passage)
        return list(dict.fromkeys(chosen))

    def size_of(self, passage: StoredPassage) -> int:
        return self.count(as_source(100, passage, self.template)) + 2

    def fitting(self, passages: Iterable[StoredPassage], room: float) -> list[StoredPassage]:
        """Gives the first passages that fit in `room` tokens together, each once."""
        chosen = []
        for passage in dict.fromkeys(passages):
            room -= self.size_of(passage)
            if room < 0:
                break
            chosen.append(passage)
        return chosen

    def handouts(self) -> list[Handout]:
        return [self.opening, *(result for past in self.rounds for result in past.results)]

    def drop(self, passages: Sequence[StoredPassage]) -> None:
        """Takes passages that did not fit out of their handouts, so that a later call can give them after all."""
        for handout in self.handouts():
            handout.numbers = [n for n in handout.numbers if self.sources[n] not in passages]

    def tokens(self, *, with_history: bool = True) -> int:
        return self._tokens(self._messages(self._turns() if with_history else [], set()))

    def prompt(self, budget: int) -> Prompt:
        """Makes a prompt of at most `budget` tokens, or raises `TokenLimitError`.

        To fit, old turns are dropped first, then the weakest sources of each handout, then the latest turns.
        """
        turns = all_turns = self._turns()
        ranks = {n: (rank, -age) for age, given in enumerate(self.handouts()) for rank, n in enumerate(given.numbers)}
        kept = sorted(ranks, key=ranks.__getitem__)
        while (excess := self._tokens(messages := self._messages(turns, ranks.keys() - kept)) - budget) > 0:
            if len(turns) > _RECENT_TURNS or (turns and len(kept) <= 2):
                turns = turns[2:]
            elif len(kept) > 1:
                fewest = 2 if len(kept) > 2 else 1
                while excess > 0 and len(kept) > fewest:
                    excess -= self.size_of(self.sources[kept.pop()])
            else:
                raise TokenLimitError(say("checks.prompt_too_long", tokens=budget + excess, budget=budget))
        last_reply = max((n for n, message in enumerate(messages) if message["role"] == "assistant"), default=0)
        news = messages[last_reply + 1 :] if self.rounds else [messages[0], messages[-1]]
        return Prompt(
            messages=messages,
            sources={n: self.sources[n] for n in sorted(kept)},
            tokens=budget + excess,
            trimmed=[self.sources[n] for n in ranks if n not in kept],
            turns_trimmed=len(all_turns) - len(turns),
            news="\n\n".join(message["content"] for message in news),
        )

    def _turns(self) -> list[ChatMessage]:
        turns = [turn for turn in self.history if turn.role != "system" and turn.content.strip()][-_MOST_TURNS:]
        return [ChatMessage(role=turn.role, content=as_text(_as_said(turn))) for turn in turns]

    def _tokens(self, messages: list[ChatMessage]) -> int:
        calls = [call.arguments for past in self.rounds for call in past.reply.calls]
        texts = [*(message["content"] for message in messages), json.dumps([self.tools, calls], ensure_ascii=False)]
        pictures = sum(len(message.get("pictures", [])) for message in messages)
        return sum(self.count(text) + _TOKENS_A_MESSAGE for text in texts) + pictures * _TOKENS_A_PICTURE

    def _messages(self, turns: list[ChatMessage], left_out: Set[int]) -> list[ChatMessage]:
        sources, request = self._written(self.opening, left_out), as_text(self.request)
        if self.template == "inline":
            first = f"<sources>\n\n{sources}\n\n</sources>\n\n{request}"
        else:
            first = f"## Sources\n\n{sources}\n\n## Request\n\n{request}"
        messages = [ChatMessage(role="system", content=self.system), *turns, ChatMessage(role="user", content=first)]
        for past in self.rounds:
            results = [self._written(result, left_out) or "Nothing was found." for result in past.results]
            if past.reply.calls:
                messages.append(ChatMessage(role="assistant", content=past.reply.text, reply=past.reply))
                for call, result in zip(past.calls, results, strict=False):
                    messages.append(ChatMessage(role="tool", content=result, answers=call))
                results = []
            else:
                messages.append(ChatMessage(role="assistant", content=past.reply.text or "…"))
            said = "\n\n".join(filter(None, [*results, past.remark]))
            if pictures := [result.picture for result in past.results if result.picture]:  # A tool's result is text.
                messages.append(ChatMessage(role="user", content=f"The pages. {said}".strip(), pictures=pictures))
            elif said:
                messages.append(ChatMessage(role="user", content=said))
        return messages

    def _written(self, handout: Handout, left_out: Set[int]) -> str:
        """Writes the sources with those of each document together, in reading order."""
        numbers = [n for n in handout.numbers if n not in left_out]
        documents = list(dict.fromkeys(self.sources[n].revision for n in numbers))
        numbers.sort(key=lambda n: (documents.index(self.sources[n].revision), self.sources[n].position))
        blocks = [as_source(n, self.sources[n], self.template) for n in numbers]
        return "\n\n".join(filter(None, [*blocks, as_text(handout.note)]))


def _as_said(turn: Turn) -> str:
    """Takes our own marks out of an answer, and its citation markers, whose numbers belong to other sources."""
    if turn.role == "user":
        return turn.content
    text = turn.content
    for mark in _OUR_MARKS:
        text = text.replace(f" {mark}", "").replace(mark, "")
    return re.sub(r" (?:\[\d{1,3}\])+", "", text).strip() or "…"
