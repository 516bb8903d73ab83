"""Documents: upload, list and remove."""

import streamlit as st

from pages.widgets import markup, sample, services, status
from pages.widgets.markup import Html, Tone, joined, tag
from pages.widgets.services import Services
from rag_core.reading import SUFFIXES
from rag_core.schemas import DEFAULT_COLLECTION, DOCUMENT_CLASSES, AddResult, Document, Progress
from rag_core.text.normalising import fold

CLASSES = {
    "about": "About: someone else's account",
    "primary": "Primary: the subject's own words",
    "trace": "Trace: a draft or note",
    "library": "Library: a work the subject owned or read",
}
OUTCOMES = {"added": "was added", "replaced": "replaced its earlier version", "unchanged": "is already here"}
PAGE_SIZE = 20


def upload(shared: Services) -> None:
    left, right = st.columns(2)
    known = list(dict.fromkeys([DEFAULT_COLLECTION, *shared.library.collections()]))
    collection = left.selectbox(
        "Add to collection", known, accept_new_options=True, key="collection", help="Type a name to start a new one."
    )
    kind = right.selectbox(
        "Class", DOCUMENT_CLASSES, index=DOCUMENT_CLASSES.index("about"), format_func=CLASSES.__getitem__
    )
    files = st.file_uploader(
        "Files to add. One with the name of an earlier upload in this collection replaces it.",
        type=list(SUFFIXES),
        accept_multiple_files=True,
        max_upload_size=shared.library.settings.max_file_mb,
        key=f"upload-{st.session_state.get('uploads', 0)}",
    )
    if not files:
        return
    place = st.empty()

    def report(progress: Progress) -> None:
        with place:
            status.show_progress(progress)

    contents = [(file.name, file.getvalue()) for file in files]
    results = shared.library.add_uploads(
        contents, collection=collection, document_class=kind, quick=True, on_progress=report
    )
    shared.background.wake()
    st.session_state["outcomes"] = [outcome(result) for result in results]
    # A new key empties the uploader, so that no later click hands over the same files again.
    st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
    st.rerun()


def outcome(result: AddResult) -> tuple[str, Tone]:
    if result.cause:
        return f"{result.source} was not added: {result.cause}.", "error"
    warnings = [notice.message for notice in result.notices]
    return " ".join([f"{result.source} {OUTCOMES[result.status]}.", *warnings]), "warning" if warnings else "success"


def show_list(shared: Services) -> None:
    is_filling = any(document.status != "ready" for document in shared.library.documents())
    st.fragment(run_every=2 if is_filling else None)(listing)(shared)


def listing(shared: Services) -> None:
    documents = shared.library.documents()
    if not documents:
        st.info("No documents yet. Upload some above, or start with the samples.")
        sample.offer(shared)
        return
    left, right = st.columns([3, 2], vertical_alignment="center")
    left.subheader(f"{len(documents):,} document{'s' * (len(documents) != 1)}", anchor=False)
    wanted = fold(right.text_input("Find", placeholder="Find by name or collection", label_visibility="collapsed"))
    found = [document for document in reversed(documents) if wanted in fold(f"{document.source} {document.collection}")]
    pages = -(-len(found) // PAGE_SIZE)
    page = st.pagination(pages) if pages > 1 else 1
    for document in found[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]:
        show_row(shared, document)
    if not found:
        st.caption("No document matches.")


def show_row(shared: Services, document: Document) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.html(description(document))
        with st.popover("Details", icon=":material/edit:", key=f"details-{document.document_id}"):
            edit_details(shared, document)
        with st.popover("Remove", icon=":material/delete:", key=f"ask-{document.document_id}"):
            markup.show_text(f"Erase {document.source} from the library? Your own copy is not touched.")
            if st.button("Erase", type="primary", key=f"remove-{document.document_id}"):
                shared.library.remove([document.document_id])
                st.session_state["outcomes"] = [(f"{document.source} was removed.", "success")]
                st.rerun()


def edit_details(shared: Services, document: Document) -> None:
    with st.form(f"form-{document.document_id}", border=False):
        st.caption("Answers credit the document by these.")
        kind = st.selectbox(
            "Class", DOCUMENT_CLASSES, DOCUMENT_CLASSES.index(document.document_class), CLASSES.__getitem__
        )
        title, author = st.text_input("Title", document.title or ""), st.text_input("Author", document.author or "")
        year = st.number_input("Year", -9999, 9999, document.year)
        if st.form_submit_button("Save"):
            shared.library.describe(
                document.document_id, document_class=kind, title=title, author=author, year=year or 0
            )
            st.rerun()


def description(document: Document) -> Html:
    counts = [
        f"{n:,} {unit}{'s' * (n != 1)}" for n, unit in ((document.pages, "page"), (document.passages, "passage")) if n
    ]
    facts = " · ".join(
        [document.collection, document.document_class, *filter(None, [document.author]), *counts, document.status]
    )
    warnings = (markup.notice(notice.message) for notice in document.notices)
    return joined([tag("div", document.source, css="fn-name"), tag("div", facts, css="fn-quiet"), *warnings])


def main() -> None:
    shared = services.current()
    st.title("Documents", anchor=False)
    upload(shared)
    if outcomes := st.session_state.pop("outcomes", None):
        st.html(joined(markup.notice(message, tone) for message, tone in outcomes))
    show_list(shared)


main()
