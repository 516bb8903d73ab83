"""This visitor's conversation, which the chat writes and the inspector reads."""

from dataclasses import dataclass, field

import streamlit as st

from rag_core.schemas import Answer, Turn


@dataclass
class Conversation:
    exchanges: list[tuple[str, Answer]] = field(default_factory=list)
    pending: str | None = None
    """Asked but not yet answered. It is kept here so that a click meanwhile does not lose it."""
    selected: int = -1

    def history(self) -> list[Turn]:
        return [
            turn
            for question, answer in self.exchanges
            for turn in (Turn(role="user", content=question), Turn(role="assistant", content=answer.answer))
        ]

    def ask(self, question: str) -> None:
        self.pending = question

    def record(self, question: str, answer: Answer) -> None:
        self.exchanges.append((question, answer))
        self.pending = None
        self.select(len(self.exchanges) - 1)

    def select(self, index: int) -> None:
        self.selected = index


def current() -> Conversation:
    conversation: Conversation = st.session_state.setdefault("chat_so_far", Conversation())
    return conversation


def start_anew() -> None:
    st.session_state["chat_so_far"] = Conversation()
