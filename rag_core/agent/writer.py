"""`Writer`: the language model together with its prompts and the policy on what it writes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from rag_core.agent.prompts import Prompt, PromptBuilder
from rag_core.errors import ChatError
from rag_core.guardrails.citing import Checked
from rag_core.guardrails.policy import Policy
from rag_core.guardrails.violations import TokenLimitError
from rag_core.messages import say
from rag_core.models.backends.chat_protocol import ModelReply
from rag_core.models.chat_model import ChatModel, OnText
from rag_core.models.local_models import Entailer
from rag_core.models.token_counts import at_least
from rag_core.quoting.drafts import Line
from rag_core.schemas import CheckTrace, ModelCall, Notice, Turn
from rag_core.settings import Settings
from rag_core.storage.records import StoredPassage

_OVERFLOW_RETRIES = 2


@dataclass(frozen=True)
class Written:
    prompt: Prompt
    reply: ModelReply

    @property
    def was_cut_silently(self) -> bool:
        """Says whether the server reported reading fewer tokens than the prompt must have had."""
        fewest_tokens = sum(at_least(message["content"]) for message in self.prompt.whole())
        return 0 < (self.reply.prompt_tokens or 0) < fewest_tokens

    def notices(self) -> list[Notice]:
        notices = []
        passages, turns = self.prompt.passages_trimmed, self.prompt.turns_trimmed
        if passages or turns:
            message = say("checks.prompt_trimmed", passages=passages, turns=turns)
            notices.append(Notice(code="prompt_trimmed", message=message))
        if self.was_cut_silently:
            message = say("checks.prompt_cut", count=self.reply.prompt_tokens)
            notices.append(Notice(code="prompt_cut", message=message))
        return notices

    def traced(self, purpose: str) -> ModelCall:
        return ModelCall(
            purpose=purpose,
            reply=self.reply.text,
            sources={n: f"p{passage.id}" for n, passage in self.prompt.citation_map.items()},
            prompt_tokens=self.reply.prompt_tokens or self.prompt.tokens,
            passages_trimmed=self.prompt.passages_trimmed,
            turns_trimmed=self.prompt.turns_trimmed,
            trimmed=[f"p{passage_id}" for passage_id in self.prompt.trimmed],
        )


class Writer:
    def __init__(self, settings: Settings) -> None:
        self.model = ChatModel(settings)
        self.entailer = Entailer(settings.checker, settings.runtime)
        self.builder = PromptBuilder(settings.system_prompt, settings.prompt_template, self.model.count)
        self.policy = Policy(
            settings.max_answer_tokens, settings.max_answer_chars, settings.max_citations, settings.strict
        )

    @property
    def budget(self) -> int:
        return self.policy.prompt_tokens(self.model.window)

    def write(
        self,
        question: str,
        sources: Mapping[int, StoredPassage],
        history: Sequence[Turn] = (),
        *,
        task: str,
        rule: str = "",
        on_text: OnText | None = None,
        on_prompt: Callable[[Prompt], None] = lambda _: None,
    ) -> Written:
        """Asks the model, and tries again with a shorter prompt if the prompt overflows its window.

        Raises `ChatError` or `TokenLimitError`.
        """
        build = partial(self.builder.build, question, sources, history, task=task, rule=rule)
        prompt = build(budget=self.budget)
        retries = _OVERFLOW_RETRIES
        while True:
            on_prompt(prompt)
            try:
                reply = self.model.complete(
                    prompt.whole(), self.policy.answer_tokens(self.model.window), on_text=on_text
                )
            except ChatError as error:
                if error.fault != "overflow" or not retries:
                    raise
                self.model.narrow(error.window or self.model.window)
                try:
                    prompt = build(budget=min(self.budget, prompt.tokens * 4 // 5))
                except TokenLimitError:  # The smaller budget was a guess, so the model's own error is reported.
                    raise error from None
                retries -= 1
            else:
                return Written(prompt, reply)


def as_line(checked: Checked) -> Line:
    claim = checked.claim
    return Line(claim.text, checked.support, checked.quotes, claim.layout, claim.prefix, finding=checked.finding)


def traced_check(checked: Checked) -> CheckTrace:
    return CheckTrace(
        text=checked.claim.text,
        markers=list(checked.claim.markers),
        support=checked.support,
        as_cited=checked.as_cited,
        reason=checked.reason,
    )
