"""What some documents hold, and questions to begin with."""

import streamlit as st

from pages.widgets import markup, session
from pages.widgets.clicks import button, part
from pages.widgets.markup import tag
from pages.widgets.phrases import language, t
from rag_core.messages import listed
from rag_core.schemas import Document, Scope
from rag_core.server.suggestions import main_headings, suggested


def show(scope: Scope, documents: list[Document], questions: list[str] | None = None) -> None:
    if not documents:
        return
    markup.show_text(_held_in(documents), "fn-holds")
    if questions := questions or _questions(scope, documents):
        buttons = (button("ask", 0, question, detail=question, css="fn-button") for question in questions)
        st.html(tag("div", *buttons, css="fn-suggested"))
    else:
        _wait_for_questions(scope, documents)


def _held_in(documents: list[Document]) -> str:
    if len(documents) > 1:
        newest_first = sorted(documents, key=lambda document: document.added, reverse=True)
        names = listed([document.credits[0] or document.source for document in newest_first], language(), 5)
        return t("chat_page.library_holds", count=len(documents), names=names)
    [document] = documents
    if headings := main_headings(session.current(), document):
        return t("chat_page.document_covers", name=document.source, headings=listed(headings, language(), 6))
    return t("chat_page.document_holds", name=document.source, count=document.passages)


def _questions(scope: Scope, documents: list[Document]) -> list[str] | None:
    return suggested(session.current(), scope, documents, language())


@st.fragment(run_every=1)
@part
def _wait_for_questions(scope: Scope, documents: list[Document]) -> None:
    if _questions(scope, documents) is not None:
        st.rerun()
    markup.show_text(t("chat_page.finding_questions"), "fn-quiet")
