"""Questions on their way from the box to a conversation.

Streamlit may break off a run wherever it touches the session's state or draws something. So a question is kept in this
plain object until its answer has been started, and the next run takes up whatever is left.
"""

from dataclasses import dataclass, field

import streamlit as st


@dataclass
class Sent:
    question: str
    files: list[tuple[str, bytes]] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)
    """The files that the browser had attached, but that did not arrive."""


@dataclass
class Outbox:
    waiting: list[Sent] = field(default_factory=list)
    started: str | None = None
    """The conversation in which an answer has just been started, until the page has gone to it."""
    counted: object = None
    """The stamp of the last list of attached files that was compared with those that came."""


def outbox() -> Outbox:
    box: Outbox = st.session_state.setdefault("outbox", Outbox())
    return box
