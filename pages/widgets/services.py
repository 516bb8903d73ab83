"""The shared library, and who is looking at it."""

from pathlib import Path

import streamlit as st

from rag_core.access.accounts import COOKIE, Person
from rag_core.errors import AccessError
from rag_core.library.library import Cases, Conversations
from rag_core.serving.services import Services, current

__all__ = ["ASSETS", "Services", "cases", "conversations", "current", "visitor"]

ASSETS = Path(__file__).parents[2] / "assets"


def visitor() -> Person:
    """The gate checks a connection only as it opens, so each run checks that the sign-in still stands."""
    person = current().accounts.person(st.context.cookies.get(COOKIE))
    if person is None:
        raise AccessError("You have been signed out. Reload the page to sign in.")
    return person


def conversations() -> Conversations:
    return current().library.conversations(visitor().name)


def cases() -> Cases:
    return current().library.cases(visitor().name)
