"""Builds a prompt from passages and history, trimmed to fit a budget of tokens."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from rag_core.agent.instructions import SOURCE_RULES, SYSTEM_PROMPT
from rag_core.guardrails.violations import TokenLimitError
from rag_core.messages import say
from rag_core.models.backends.chat_protocol import ChatMessage
from rag_core.models.token_counts import Counter, estimate
from rag_core.schemas import Turn
from rag_core.storage.records import StoredPassage
from rag_core.text.marks import EMPTY_BOX, standing

Template = Literal["inline", "sectioned"]

# Servers read a tokenizer's special tokens even inside a message, and our own tags would end a source early.
_SPECIAL = re.compile(r"<(?=[|｜]|/?(?:sources?|question|s|think|start_of_turn|end_of_turn)\b)|\[(?=/?INST\])", re.I)
_TOKENS_A_MESSAGE = 6
_MOST_TURNS = 12
_RECENT_TURNS = 2


@dataclass(frozen=True)
class Prompt:
    system: str
    messages: list[ChatMessage]
    citation_map: dict[int, StoredPassage]
    tokens: int
    passages_trimmed: int = 0
    turns_trimmed: int = 0
    trimmed: tuple[int, ...] = ()
    """The ids of the passages that were left out to fit the budget."""

    def whole(self) -> list[ChatMessage]:
        """Returns all the messages to send, with the system prompt first."""
        return [{"role": "system", "content": self.system}, *self.messages]


@dataclass(frozen=True)
class PromptBuilder:
    system_prompt: str | None = None
    template: Template = "inline"
    count: Counter = estimate

    def build(
        self,
        question: str,
        sources: Mapping[int, StoredPassage],
        history: Sequence[Turn] = (),
        *,
        task: str = "",
        rule: str = "",
        budget: int | None = None,
    ) -> Prompt:
        """Builds a prompt of at most `budget` tokens, or raises `TokenLimitError`.

        `sources` maps citation numbers to passages, strongest first. `rule` is added to the system prompt, and `task`
        ends the user's message. To fit, old turns are dropped first, then the weakest passages, then the latest turns.
        """
        system = "\n\n".join(filter(None, [self.system_prompt or SYSTEM_PROMPT, SOURCE_RULES, rule]))
        all_turns = [turn for turn in history if turn.role != "system"]
        turns = all_turns[-_MOST_TURNS:]
        passages = dict(sources)
        while True:
            messages = [*as_messages(turns), ChatMessage(role="user", content=self._request(question, passages, task))]
            texts = [system, *(message["content"] for message in messages)]
            tokens = sum(self.count(text) + _TOKENS_A_MESSAGE for text in texts)
            if budget is None or tokens <= budget:
                trimmed = tuple(passage.id for n, passage in sources.items() if n not in passages)
                return Prompt(system, messages, passages, tokens, len(trimmed), len(all_turns) - len(turns), trimmed)
            if len(turns) > _RECENT_TURNS or (turns and len(passages) <= 2):
                turns = turns[2:]
            elif len(passages) > 1:
                passages.popitem()
            else:
                raise TokenLimitError(say("checks.prompt_too_long", tokens=tokens, budget=budget))

    def _request(self, question: str, sources: Mapping[int, StoredPassage], task: str) -> str:
        in_order = sorted(sources.items())
        if self.template == "inline":
            blocks = [
                f"<source {_attributes(n, passage)}>\n{_text_for_model(passage)}\n</source>" for n, passage in in_order
            ]
            return "\n\n".join(["<sources>", *blocks, "</sources>", f"Question: {as_text(question)}", task]).strip()
        # Every line is quoted, so that a document's own headings cannot pass for ours.
        blocks = [
            f"### Source [{n}]\n{_attributes(n, passage)}\n" + re.sub("(?m)^", "> ", _text_for_model(passage))
            for n, passage in in_order
        ]
        return "\n\n".join(["## Sources", *blocks, "## Question", as_text(question), task]).strip()


def _text_for_model(passage: StoredPassage) -> str:
    """Removes struck-out text, unless the passage has code, and says in words what an empty checkbox means."""
    text = passage.text if any(part.kind == "code" for part in passage.parts) else standing(passage.text)
    return as_text(text.replace(EMPTY_BOX, f"{EMPTY_BOX} (not ticked, so it does not apply)"))


def as_text(text: str) -> str:
    """Breaks up prompt tags and special tokens with a space, so that they are read as ordinary text."""
    return _SPECIAL.sub(r"\g<0> ", text)


def as_messages(turns: Sequence[Turn]) -> list[ChatMessage]:
    """Converts turns to messages. Their citation markers are removed, since the numbers belong to other sources."""
    return [ChatMessage(role=turn.role, content=as_text(re.sub(r" (?:\[\d+\])+", "", turn.content))) for turn in turns]


def _attributes(n: int, passage: StoredPassage) -> str:
    attributes = {
        "id": n,
        "file": passage.source,
        "page": passage.page,
        "heading": passage.heading,
        "class": passage.document_class,
        "title": passage.title,
        "author": passage.author,
        "year": passage.year,
    }
    return " ".join(
        f"{name}={json.dumps(as_text(str(value)), ensure_ascii=False)}" for name, value in attributes.items() if value
    )
