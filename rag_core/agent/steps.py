"""One step of the search agent, read from the model's reply: a search, or the answer."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from rag_core.quoting.drafts import is_refusal
from rag_core.text.normalising import letters

_SEARCH = re.compile(r"^\W{0,3}(?:action\W{0,4})?search\s*[\[(]\s*[\"“']?([^\n]*?)[\"”']?\s*[\])]\W*$", re.I | re.M)
_WRAPPED_ANSWER = re.compile(
    r"^\W{0,3}(?:action\W{0,4})?(?:answer|finish)\s*\[\s*\"?(?!\d+\])(.*?)\"?\s*\]\s*\Z", re.I | re.M | re.S
)
_ACTION = re.compile(r"^\W{0,3}action\W{0,2}:(?!\W*answer)", re.I | re.M)
_PREAMBLE = re.compile(
    r"\A\W{0,3}thought\W{0,2}:.*?^(?=\W{0,3}(?:action\W+)?(?:final )?answer\W{0,2}:)(?:action\W+)?", re.I | re.M | re.S
)
_MUSING = re.compile(r"\W*(?:okay|ok|hmm|let me|let's|we need|i need|first, i|the user|thought|action|search)\b", re.I)
_HELD_BACK = 80
"""A reply with no citation marker is not streamed until it is longer than this many characters."""


@dataclass(frozen=True)
class Step:
    kind: Literal["search", "answer", "decline", "malformed"]
    text: str = ""


def read_step(reply: str, sources: Sequence[str]) -> Step:
    """Parses the model's reply. A search action in a code block or in a source is only being quoted, and is ignored."""
    outside_code = re.sub(r"```.*?(?:```|\Z)", "", reply, flags=re.S)
    unquoted = "\n".join(
        line for line in outside_code.split("\n") if not any(line.strip() in source for source in sources)
    )
    search = _SEARCH.search(unquoted)
    if search and letters(search[1]):
        return Step("search", search[1].strip()[:300])
    if wrapped := _WRAPPED_ANSWER.search(reply):
        reply = wrapped[1]
    elif _ACTION.search(unquoted) or search or not letters(reply):
        return Step("malformed")
    reply = _PREAMBLE.sub("", reply)
    return Step("decline") if is_refusal(re.sub(r"(?i)^answer: *", "", reply)) else Step("answer", reply)


class Typist:
    """Streams a reply as it grows, once it is clear that it is an answer and not a search or stray thinking."""

    def __init__(self, emit: Callable[[str], None], restart: Callable[[], None], numbers: Collection[int]) -> None:
        self._emit = emit
        self._restart = restart
        self._numbers = numbers
        self.sent = ""

    def __call__(self, so_far: str) -> None:
        has_marker = any(f"[{n}]" in so_far for n in self._numbers)
        if self.sent or ((has_marker or len(so_far) > _HELD_BACK) and not _MUSING.match(so_far)):
            self.flush(re.split(r"(?im)^\W{0,3}action\W{0,2}:", so_far)[0])

    def flush(self, text: str) -> None:
        """Emits the part of `text` that is not yet sent, and starts again if `text` does not continue what was sent."""
        text = re.sub(r"(?i)^answer: *", "", text)
        if not text.startswith(self.sent.rstrip()):
            self._restart()
            self.sent = ""
        if len(text) > len(self.sent):
            self._emit(text[len(self.sent) :])
            self.sent = text
