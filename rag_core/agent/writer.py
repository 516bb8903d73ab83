"""`Writer`: the language model together with its instructions and the limits on what it writes."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from rag_core.agent import instructions
from rag_core.agent.dialogue import Dialogue, Prompt
from rag_core.errors import ChatError
from rag_core.guardrails.checker import Checker
from rag_core.guardrails.claims import Claim, claims_of, without_echoes
from rag_core.guardrails.policy import Policy
from rag_core.guardrails.violations import TokenLimitError
from rag_core.library.answer_log import AnswerLog
from rag_core.messages import say
from rag_core.models.backends.chat_protocol import ModelReply
from rag_core.models.chat_model import ChatModel, OnText
from rag_core.models.local_models import LocalModels
from rag_core.models.token_counts import at_least
from rag_core.quoting.prompt_text import has_a_class
from rag_core.schemas import ModelCall, Turn
from rag_core.settings import Settings
from rag_core.storage.records import LiveRevision

_OVERFLOW_RETRIES = 2


@dataclass(frozen=True)
class Written:
    prompt: Prompt
    reply: ModelReply

    def record(self, purpose: str, log: AnswerLog) -> None:
        """Puts the call in the trace, with a notice if the model did not get all of its prompt."""
        prompt, reply = self.prompt, self.reply
        calls = [f"{call.name}({json.dumps(call.arguments, ensure_ascii=False)})" for call in reply.calls]
        call = ModelCall(
            purpose=purpose,
            prompt=prompt.news,
            reply="\n".join(filter(None, [reply.text, *calls])),
            sources={n: passage.passage_id for n, passage in prompt.sources.items()},
            prompt_tokens=reply.prompt_tokens or prompt.tokens,
            reply_tokens=reply.reply_tokens,
            passages_trimmed=len(prompt.trimmed),
            turns_trimmed=prompt.turns_trimmed,
            trimmed=[passage.passage_id for passage in prompt.trimmed],
        )
        log.model_calls.append(call)
        log.note_shown(prompt.sources.values())
        if prompt.trimmed or prompt.turns_trimmed:
            log.notices = [notice for notice in log.notices if notice.code != "prompt_trimmed"]
            trimmed = say("checks.prompt_trimmed", passages=len(prompt.trimmed), turns=prompt.turns_trimmed)
            log.notice("prompt_trimmed", trimmed)
        if 0 < (reply.prompt_tokens or 0) < sum(at_least(message["content"]) for message in prompt.messages):
            log.notice("prompt_cut", say("checks.prompt_cut", count=reply.prompt_tokens))


class Writer:
    def __init__(self, settings: Settings, models: LocalModels) -> None:
        self._settings = settings
        self.model = ChatModel(settings)
        self.checker = Checker(settings, models, self.model)
        self.policy = Policy(
            settings.max_answer_tokens, settings.max_answer_chars, settings.max_citations, settings.strict
        )

    @property
    def budget(self) -> int:
        return self.policy.prompt_tokens(self.model.window)

    def dialogue(
        self, request: str, history: Sequence[Turn], tools: Sequence[dict[str, Any]], documents: Sequence[LiveRevision]
    ) -> Dialogue:
        """Begins an exchange, with no sources yet. A model that is offered no tools asks for searches in text."""
        own = instructions.SHORT_SYSTEM_PROMPT if self.model.abilities.is_small else instructions.SYSTEM_PROMPT
        rules = [self._settings.system_prompt or own, instructions.SOURCE_RULES]
        if any(map(has_a_class, documents)):
            rules.append(instructions.CLASS_RULES)
        rules.append(instructions.TOOL_RULES if tools else instructions.SEARCH_RULE)
        if tools or not self.model.abilities.is_small:
            rules += [instructions.NOT_FOUND_RULE, f"Today is {date.today()}."]
        return Dialogue(request, "\n\n".join(rules), self.model.count, self._settings.prompt_template, history, tools)

    def write(self, dialogue: Dialogue, on_text: OnText | None = None) -> Written:
        """Asks the model, and tries again with a shorter prompt if the prompt overflows its window.

        Raises `ChatError` or `TokenLimitError`.
        """
        prompt = dialogue.prompt(self.budget)
        retries = _OVERFLOW_RETRIES
        while True:
            try:
                reply = self.model.complete(
                    prompt.messages,
                    self.policy.answer_tokens(self.model.window),
                    tools=dialogue.tools,
                    may_call_tools=not dialogue.must_answer,
                    on_text=on_text,
                )
            except ChatError as error:
                if error.fault != "overflow" or not retries:
                    raise
                self.model.narrow(error.window or self.model.window)
                try:
                    prompt = dialogue.prompt(min(self.budget, prompt.tokens * 4 // 5))
                except TokenLimitError:  # The smaller budget was a guess, so the model's own error is reported.
                    raise error from None
                retries -= 1
            else:
                return Written(prompt, reply)

    def claims(self, reply: str, dialogue: Dialogue) -> list[Claim]:
        text = reply.replace(instructions.NOT_FOUND, "")
        if self.model.abilities.is_small:
            text = without_echoes(text)
        return claims_of(text, [passage.text for passage in dialogue.sources.values()])
