"""Who is looking, and the library as they may see it. No page has any other way to it."""

from pathlib import Path

import streamlit as st

from rag_core.access.accounts import COOKIE, Person
from rag_core.errors import SignedOutError
from rag_core.library.library import Cases, Conversations
from rag_core.serving import services

ASSETS = Path(__file__).parents[2] / "assets"


def visitor() -> Person:
    """The gate checks a connection only as it opens, so each run checks that the sign-in still stands."""
    person = services.current().accounts.person(st.context.cookies.get(COOKIE))
    if person is None:
        raise SignedOutError("You have been signed out. Reload the page to sign in.")
    return person


def current() -> services.Visit:
    return services.current().visit_by(visitor().name)


def conversations() -> Conversations:
    return current().library.conversations(visitor().name)


def cases() -> Cases:
    return current().library.cases(visitor().name)
