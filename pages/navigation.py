"""The entry script: it runs before every page."""

import streamlit as st

from pages.widgets import markup, place, session, status
from pages.widgets.markup import tag
from pages.widgets.phrases import LANGUAGES, language, localised, t
from rag_core.errors import FootnoteError, SignedOutError
from rag_core.server.access.accounts import Person


def pages_for(person: Person) -> list["st.Page"]:
    pages = [
        st.Page("chat.py", title=t("every_page.chat"), icon=":material/forum:", default=True),
        st.Page("documents.py", title=t("every_page.documents"), icon=":material/description:"),
        st.Page("verify.py", title=t("verifying.title"), icon=":material/fact_check:"),
        st.Page("review.py", title=t("reviews.review"), icon=":material/table_view:"),
        st.Page("inspector.py", title=t("every_page.inspector"), icon=":material/troubleshoot:"),
    ]
    if person.is_admin:
        pages.append(st.Page("access.py", title=t("every_page.access"), icon=":material/lock:"))
        pages.append(st.Page("settings.py", title=t("every_page.settings"), icon=":material/settings:"))
    return pages


def note_rights() -> None:
    """Records the visitor's rights. When they change, the side-by-side answers that the session holds are dropped."""
    if (rights := session.current().rights) != st.session_state.get("rights"):
        st.session_state.pop("compared", None)
        st.session_state["rights"] = rights


def choose_language() -> None:
    st.session_state["language"] = st.session_state["chosen_language"]


def show_foot(person: Person) -> None:
    status.show()
    st.segmented_control(
        t("every_page.language"),
        list(LANGUAGES),
        default=language(),
        required=True,
        format_func=LANGUAGES.__getitem__,
        key="chosen_language",
        on_change=choose_language,
        label_visibility="collapsed",
    )
    if person.name:
        name = tag("span", person.name, css="fn-quiet")
        sign_out = tag("button", t("every_page.sign_out"), css="fn-action")
        st.html(tag("form", name, sign_out, css="fn-row", method="post", action="/sign-out"))


st.set_page_config(page_title="Footnote", page_icon=str(session.ASSETS / "icon.svg"), layout="wide")
st.logo(str(session.ASSETS / "logo.svg"), icon_image=str(session.ASSETS / "icon.svg"), size="large")
st.html(session.ASSETS / "styles.css")
try:
    person = session.visitor()
    note_rights()
    page = st.navigation(pages_for(person))
    place.note(page)
    with st.sidebar.container(key="foot"):
        show_foot(person)
    page.run()
except SignedOutError as error:
    markup.show_notice(localised(error))
    # The gate sends a reload on to the sign-in page, and back here afterwards.
    st.components.v2.component("footnote_leave", js="export default () => { location.reload(); }")()
except FootnoteError as error:
    markup.show_notice(localised(error), "error")
