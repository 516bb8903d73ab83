"""Who is looking, and the library as they may see it. No page has any other way to it."""

from pathlib import Path

import streamlit as st

from rag_core.errors import SignedOutError
from rag_core.library.library import Cases, Conversations, Reviews
from rag_core.messages import say
from rag_core.server import services
from rag_core.server.access.accounts import COOKIE, Person

ASSETS = Path(__file__).parents[2] / "assets"


def visitor() -> Person:
    return _signed_in(services.current())


def current() -> services.Visit:
    return _visit()[0]


def conversations() -> Conversations:
    visit, name = _visit()
    return visit.library.conversations(name)


def cases() -> Cases:
    visit, name = _visit()
    return visit.library.cases(name)


def reviews() -> Reviews:
    visit, name = _visit()
    return visit.library.reviews(name)


def _visit() -> tuple[services.Visit, str]:
    shared = services.current()
    name = _signed_in(shared).name
    return shared.visit_by(name), name


def _signed_in(shared: services.Services) -> Person:
    """The gate checks a connection only as it opens, so each run checks that the sign-in still stands."""
    person = shared.accounts.person(st.context.cookies.get(COOKIE))
    if person is None:
        raise SignedOutError(say("access.signed_out"))
    return person
