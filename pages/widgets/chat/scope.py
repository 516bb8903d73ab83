"""Which documents a conversation's questions are put to."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st

from pages.widgets import session, sharing
from pages.widgets.fields import Fields
from pages.widgets.phrases import class_names, t
from rag_core.schemas import Scope

_ANY = ""


def choose(now: Scope, name: str, names: dict[str, str], store: Callable[[Scope], None]) -> Scope:
    """Shows the controls for the scope, stores any edit, and returns the scope.

    What is chosen stays on offer even if no document has it any more, so that the scope never widens by itself.
    """
    shown = {field: value or _ANY for field, value in now.model_dump().items()} | {"documents": now.documents or []}
    fields = Fields(f"scope-{name}", shown)
    scope = Scope(**{field: fields[field] or None for field in shown})
    if fields.edits:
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
    source_counts = Counter(document.source for document in in_collection)
    labels = {chosen: f"{names.get(chosen, chosen)} {t('chat_page.not_here')}" for chosen in fields["documents"]}
    for document in in_collection:
        is_unique = source_counts[document.source] == 1
        labels[document.document_id] = document.source if is_unique else f"{document.source} ({document.document_id})"
    st.multiselect(
        t("every_page.documents"),
        list(labels),
        fields["documents"],
        lambda document_id: labels.get(document_id, document_id),
        placeholder=t("chat_page.any"),
        key=fields.key("documents"),
    )
    one_of(
        "document_class",
        t("every_page.class"),
        (document.document_class for document in in_collection),
        class_names().__getitem__,
    )
    one_of("author", t("every_page.author"), (document.author for document in in_collection))
    one_of("year", t("every_page.year"), (document.year for document in in_collection))
    return scope


def described(scope: Scope) -> str:
    chosen = t("every_page.document_count", count=len(scope.documents)) if scope.documents else None
    collection = scope.collection and sharing.label(scope.collection)
    kind = scope.document_class and t(f"every_page.class_short_{scope.document_class}")
    parts = [str(part) for part in (collection, chosen, kind, scope.author, scope.year) if part]
    return " · ".join(parts) or t("every_page.all_documents")
