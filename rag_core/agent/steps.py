"""Reads a reply that called no tool: it is the answer, or a search that is asked for in text."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from rag_core.agent.instructions import NOT_FOUND
from rag_core.quoting.drafts import is_refusal
from rag_core.quoting.recalling import MARKER
from rag_core.text.normalising import letters

_SEARCH = re.compile(r"^\W{0,3}(?:action\W{0,4})?search\s*[\[(]\s*[\"“']?([^\n]*?)[\"”']?\s*[\])]\W*$", re.I | re.M)
_WRAPPED_ANSWER = re.compile(
    r"^\W{0,3}(?:action\W{0,4})?(?:answer|finish)\s*\[\s*\"?(?!\d+\])(.*?)\"?\s*\]\s*\Z", re.I | re.M | re.S
)
_ACTION = re.compile(r"^\W{0,3}action\W{0,2}:(?!\W*answer)", re.I | re.M)
_PREAMBLE = re.compile(
    r"\A\W{0,3}thought\W{0,2}:.*?^(?=\W{0,3}(?:action\W+)?(?:final )?answer\W{0,2}:)(?:action\W+)?", re.I | re.M | re.S
)
_THINKING_ALOUD = re.compile(r"\W*(?:okay|hmm|let me|we need|i need|the user|thought:|action:|search\[)", re.I)
_HELD_BACK = 80
"""A reply with no citation marker is not streamed until it is longer than this many characters."""
_LONGEST_STEP = 200
_LONGEST_REFUSAL = 100


@dataclass(frozen=True)
class Step:
    kind: Literal["search", "answer", "decline", "malformed"]
    text: str = ""


def read_step(reply: str, request: str, sources: Sequence[str]) -> Step:
    """A search action in a code block or in a source is only being quoted, and is ignored."""
    outside_code = re.sub(r"```.*?(?:```|\Z)", "", reply, flags=re.S)
    unquoted = "\n".join(
        line for line in outside_code.split("\n") if not any(line.strip() in source for source in sources)
    )
    # An answer may well list "Search [3]" among a product's features.
    searches = (
        match
        for match in _SEARCH.finditer(unquoted)
        if "action" in match[0][:10].lower() or match[0].strip() == reply.strip()
    )
    search = next(searches, None)
    if search and letters(search[1]):
        return Step("search", search[1].strip()[:300])
    # A checklist or the minutes of a meeting may rightly have a line that begins with "Action:".
    is_another_action = _ACTION.search(unquoted) and len(reply) < _LONGEST_STEP and not MARKER.search(reply)
    is_echo = request.endswith("?") and letters(reply) == letters(request)
    if wrapped := _WRAPPED_ANSWER.search(reply):
        reply = wrapped[1]
    elif is_another_action or is_echo or search or not letters(reply):
        return Step("malformed")
    reply = _PREAMBLE.sub("", reply)
    words = re.sub(r"(?i)^answer: *", "", reply.replace(NOT_FOUND, "").strip())
    is_declining = not letters(words) or (is_refusal(words) and len(words) < _LONGEST_REFUSAL)
    return Step("decline") if is_declining else Step("answer", reply)


class Typist:
    """Streams a reply as it grows, once it is clear that it is an answer and not a search or stray thinking."""

    def __init__(self, emit: Callable[[str], None], restart: Callable[[], None], numbers: Collection[int]) -> None:
        self._emit = emit
        self._restart = restart
        self._numbers = numbers
        self.sent = ""

    def __call__(self, so_far: str) -> None:
        has_marker = any(f"[{n}]" in so_far for n in self._numbers)
        if self.sent or ((has_marker or len(so_far) > _HELD_BACK) and not _THINKING_ALOUD.match(so_far)):
            self.flush(re.split(r"(?im)^\W{0,3}action\W{0,2}:\s*search", so_far)[0])

    def flush(self, text: str) -> None:
        """Emits the part of `text` that is not yet sent, and starts again if `text` does not continue what was sent."""
        text = text.replace(NOT_FOUND, "").lstrip()
        if not text.startswith(self.sent.rstrip()):
            self._restart()
            self.sent = ""
        if len(text) > len(self.sent):
            self._emit(text[len(self.sent) :])
            self.sent = text
