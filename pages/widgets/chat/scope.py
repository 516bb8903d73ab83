"""Which documents a conversation's questions are put to."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st

from pages.widgets import sharing
from pages.widgets.phrases import class_names, t
from rag_core.schemas import Document, Scope


def choose(documents: list[Document], now: Scope, key: str) -> Scope:
    """What is chosen stays on offer even if no document has it any more, so that the scope never widens by itself."""

    def one_of(field: str, label: str, values: Iterable[Any], shown: Callable[[Any], str] = str) -> Any:
        chosen = getattr(now, field)
        options = sorted({*values, chosen} - {None})
        index = None if chosen is None else options.index(chosen)
        return st.selectbox(label, options, index, shown, placeholder=t("chat_page.any"), key=f"scope_{field}{key}")

    collection = one_of(
        "collection", t("every_page.collection"), (each.collection for each in documents), sharing.label
    )
    within = [each for each in documents if collection in (None, each.collection)]
    uses = Counter(each.source for each in within)
    names = dict.fromkeys(now.documents or [], t("chat_page.not_here"))
    names |= {d.document_id: d.source if uses[d.source] == 1 else f"{d.source} ({d.document_id})" for d in within}
    chosen = st.multiselect(
        t("every_page.documents"),
        list(names),
        now.documents,
        lambda name: names.get(name, name),
        placeholder=t("chat_page.any"),
        key=f"scope_documents{key}",
    )
    return Scope(
        collection=collection,
        documents=chosen or None,
        document_class=one_of(
            "document_class", t("every_page.class"), (each.document_class for each in within), class_names().__getitem__
        ),
        author=one_of("author", t("every_page.author"), (each.author for each in within)),
        year=one_of("year", t("every_page.year"), (each.year for each in within)),
    )


def described(scope: Scope) -> str:
    chosen = t("every_page.document_count", count=len(scope.documents)) if scope.documents else None
    collection = scope.collection and sharing.label(scope.collection)
    kind = scope.document_class and t(f"every_page.class_short_{scope.document_class}")
    parts = [str(part) for part in (collection, chosen, kind, scope.author, scope.year) if part]
    return " · ".join(parts) or t("every_page.all_documents")
