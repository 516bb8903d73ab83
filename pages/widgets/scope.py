"""Which documents a conversation's questions are put to."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st

from pages.widgets import sharing
from pages.widgets.words import class_names, counted, t
from rag_core.schemas import Document, Scope


def choose(documents: list[Document], now: Scope, key: str) -> Scope:
    """What is chosen stays on offer even if no document has it any more, so that the scope never widens by itself."""

    def one_of(field: str, label: str, values: Iterable[Any], shown: Callable[[Any], str] = str) -> Any:
        chosen = getattr(now, field)
        options = sorted({*values, chosen} - {None})
        index = None if chosen is None else options.index(chosen)
        return st.selectbox(label, options, index, shown, placeholder=t("Any", "전체"), key=f"scope_{field}{key}")

    collection = one_of("collection", t("Collection", "모음"), (each.collection for each in documents), sharing.label)
    within = [each for each in documents if collection in (None, each.collection)]
    uses = Counter(each.source for each in within)
    names = dict.fromkeys(now.documents or [], t("(not here)", "(없음)"))
    names |= {d.document_id: d.source if uses[d.source] == 1 else f"{d.source} ({d.document_id})" for d in within}
    chosen = st.multiselect(
        t("Documents", "문서"),
        list(names),
        now.documents,
        lambda name: names.get(name, name),
        placeholder=t("Any", "전체"),
        key=f"scope_documents{key}",
    )
    return Scope(
        collection=collection,
        documents=chosen or None,
        document_class=one_of(
            "document_class", t("Class", "분류"), (each.document_class for each in within), class_names().__getitem__
        ),
        author=one_of("author", t("Author", "저자"), (each.author for each in within)),
        year=one_of("year", t("Year", "연도"), (each.year for each in within)),
    )


def described(scope: Scope) -> str:
    chosen = counted(len(scope.documents), "document", "문서 {}개") if scope.documents else None
    collection = scope.collection and sharing.label(scope.collection)
    parts = [str(part) for part in (collection, chosen, scope.document_class, scope.author, scope.year) if part]
    return " · ".join(parts) or t("All documents", "모든 문서")
