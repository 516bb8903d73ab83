"""Buttons within our own HTML. One listener brings their clicks to Python, however many there are."""

import secrets
from collections.abc import Callable, Iterable
from functools import wraps
from typing import NamedTuple, ParamSpec

import streamlit as st

from pages.widgets import markup, place, session
from pages.widgets.markup import Html, tag
from pages.widgets.phrases import language, localised
from rag_core.errors import FootnoteError, SignedOutError
from rag_core.server.api.downloads import Kind, address_of

P = ParamSpec("P")


class Click(NamedTuple):
    action: str
    on: int
    """The number of the exchange, job or document that was clicked, or 0 for none."""
    detail: str


def button(
    action: str, on: object, *children: object, detail: object = "", css: str = "fn-action", **attributes: str
) -> Html:
    data = {"data-action": action, "data-on": str(on), "data-detail": str(detail)}
    return tag("button", *children, css=css, type="button", **data, **attributes)


def tick_box(names: Iterable[str], label: str) -> Html:
    """The browser keeps the ticks and sends them all each time, so that quick clicks lose none."""
    return tag("input", type="checkbox", **{"data-tick": " ".join(names), "aria-label": label})


def ticked() -> list[str]:
    return list(st.session_state.get("ticked", ("", []))[1])


def forget_stored_ticks() -> None:
    """The ticks of one page mean nothing on another."""
    if st.session_state.pop("ticks_of", None) is not None:
        clear_ticks()


def clear_ticks() -> None:
    st.session_state.pop("ticked", None)


def download(kind: Kind, name: str, label: str) -> Html:
    """Makes a download link. `st.download_button` will not do, since its address works for anyone who is signed in."""
    return tag("a", "↓ ", label, css="fn-action", href=address_of(kind, name), download="download")


def listen_with_ticks(subject: str, stored: set[str]) -> tuple[Click | None, set[str] | None]:
    """Listens on a page whose ticks stand for something stored. It also gives the ticks, if a person changed them."""
    if st.session_state.get("ticks_of") != subject or set(ticked()) != stored or "ticked" not in st.session_state:
        st.session_state["ticks_of"] = subject
        st.session_state["ticked"] = secrets.token_hex(4), sorted(stored)
    click = listen()
    return click, set(ticked()) if set(ticked()) != stored else None


def listen() -> Click | None:
    """What the browser sends is only a request: whatever it names is looked up as the visitor."""
    listener = st.components.v2.component("footnote_clicks", js=(session.ASSETS / "clicks.js").read_text("utf-8"))
    series, names = st.session_state.setdefault("ticked", (secrets.token_hex(4), []))
    with st.container(key="clicks"):
        data = {"language": language(), "series": series, "ticked": names}
        events = listener(key="listener", data=data, on_click_change=lambda: None, on_ticked_change=lambda: None)
    # The browser sends the series first, so that ticks from before the last `clear_ticks` are ignored.
    ticks = events.get("ticked")
    if isinstance(ticks, list) and ticks[:1] == [series]:
        st.session_state["ticked"] = series, list(map(str, ticks[1:]))
    sent = st.session_state.pop("click", events.click)
    if not isinstance(sent, dict):
        return None
    on = str(sent.get("on"))
    number = int(on) if on.isdecimal() and len(on) < 16 else 0
    return Click(str(sent.get("action")), number, str(sent.get("detail", "")))


def part(function: Callable[P, None]) -> Callable[P, None]:
    """Wraps a fragment, which reruns without the entry script, in the same sign-in check and error handling."""

    @wraps(function)
    def checked(*args: P.args, **kwargs: P.kwargs) -> None:
        try:
            session.visitor()
            place.restore()
            function(*args, **kwargs)
        except SignedOutError:
            st.rerun()  # this reruns the whole page, and the entry script then sends the visitor to sign in
        except FootnoteError as error:
            markup.show_notice(localised(error), "error")

    return checked
