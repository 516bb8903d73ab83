"""The filters on the documents that a conversation's questions are put to."""

from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st

from pages.widgets import session, sharing
from pages.widgets.fields import Fields
from pages.widgets.phrases import class_names, language, t
from rag_core.messages import listed
from rag_core.schemas import Scope

_ANY = ""


def choose(now: Scope, name: str, store: Callable[[Scope], None]) -> Scope:
    """Shows the controls for the scope, stores any edit, and returns the scope.

    What is chosen stays on offer even if no document has it any more, so that the scope never widens by itself.
    """
    shown = {field: value or _ANY for field, value in now.model_dump(exclude={"documents"}).items()}
    fields = Fields(f"scope-{name}", shown)
    scope = Scope(**{field: fields[field] or None for field in shown})
    if not fields.edits:  # A new filter starts with all its documents ticked.
        scope = scope.model_copy(update={"documents": now.documents})
    else:
        store(scope)
        fields.settle()

    def one_of(field: str, label: str, values: Iterable[Any], named: Callable[[Any], str] = str) -> None:
        options = [_ANY, *sorted({*values, fields[field]} - {None, _ANY})]
        labels = {option: named(option) if option else t("chat_page.any") for option in options}
        st.selectbox(
            label, options, options.index(fields[field]), lambda option: labels.get(option, ""), key=fields.key(field)
        )

    documents = session.current().library.documents()
    one_of("collection", t("every_page.collection"), (document.collection for document in documents), sharing.label)
    in_collection = [document for document in documents if scope.collection in (None, document.collection)]
    one_of(
        "document_class",
        t("every_page.class"),
        (document.document_class for document in in_collection),
        class_names().__getitem__,
    )
    one_of("author", t("every_page.author"), (document.author for document in in_collection))
    one_of("year", t("every_page.year"), (document.year for document in in_collection))
    return scope


def with_documents(scope: Scope) -> Scope:
    """Offers the documents one by one, on a page that has no list of sources."""
    documents = session.current().library.documents()
    labels = {
        document.document_id: document.source
        for document in documents
        if scope.collection in (None, document.collection)
    }
    chosen = st.multiselect(
        t("every_page.documents"),
        list(labels),
        None,
        lambda name: labels.get(name, name),
        placeholder=t("chat_page.any"),
    )
    return scope.model_copy(update={"documents": chosen or None})


def described(scope: Scope, saved_names: dict[str, str]) -> str:
    chosen = t("chat_page.no_sources") if scope.documents == [] else None
    if scope.documents:
        names = {name: f"{source} {t('chat_page.not_here')}" for name, source in saved_names.items()}
        names |= {document.document_id: document.source for document in session.current().library.documents()}
        chosen = listed([names.get(name, t("chat_page.not_here")) for name in scope.documents], language(), 3)
    collection = scope.collection and sharing.label(scope.collection)
    kind = scope.document_class and t(f"every_page.class_short_{scope.document_class}")
    parts = [str(part) for part in (collection, chosen, kind, scope.author, scope.year) if part]
    return " · ".join(parts) or t("every_page.all_documents")
