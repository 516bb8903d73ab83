"""Which documents a question is put to."""

from collections import Counter

import streamlit as st

from rag_core.schemas import Document


def choose(documents: list[Document]) -> tuple[str | None, list[str] | None]:
    """A collection and document ids; None stands for all."""
    collections = sorted({document.collection for document in documents})
    collection = st.selectbox(
        "Collection",
        collections,
        index=None,
        placeholder="All collections",
        key="scope_collection",
        persist_state="session",
    )
    within = [document for document in documents if collection in (None, document.collection)]
    uses = Counter(document.source for document in within)
    names = {d.document_id: d.source if uses[d.source] == 1 else f"{d.source} ({d.document_id})" for d in within}
    chosen = st.multiselect(
        "Documents",
        list(names),
        format_func=lambda document: names.get(document, document),
        placeholder="All documents",
        key="scope_documents",
        persist_state="session",
    )
    return collection, [document for document in chosen if document in names] or None
