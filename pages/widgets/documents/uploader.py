"""The ways in: files, a folder of files, a web address, or a folder on the server that is kept in sync."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import streamlit as st

from pages.widgets import markup, session, sharing
from pages.widgets.documents import web_address
from pages.widgets.phrases import class_names, language, localised, t
from rag_core.errors import InputError
from rag_core.library.sources import is_hidden
from rag_core.messages import listed
from rag_core.schemas import Job
from rag_core.server import erasures


def show() -> None:
    ways = {"files": t("documents_page.files"), "folder": t("documents_page.a_folder"), "web": t("web.a_web_address")}
    if session.visitor().is_admin:
        ways["watch"] = t("documents_page.a_watched_folder")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        way = st.segmented_control(
            t("documents_page.add"), list(ways), default="files", required=True, format_func=ways.__getitem__, key="way"
        )
        collection = _chosen_collection()
        kind = st.selectbox(
            t("every_page.class"),
            list(class_names()),
            None,
            class_names().__getitem__,
            placeholder=t("documents_page.class_hint"),
            key="class",
            disabled=way == "watch",
            width=320,
        )
    if not session.current().library.access.may_add_to(collection):
        markup.show_notice(t("documents_page.may_not_add"))
        return
    if audience := sharing.who_sees(collection):
        markup.show_text(audience, "fn-quiet")
    destination = {"collection": collection, "document_class": kind}
    if way == "watch" and session.visitor().is_admin:
        _show_watched(collection)
    elif way == "web":
        web_address.show_form(destination)
    else:
        _show_uploader(way == "folder", destination)


def _chosen_collection() -> str:
    """Streamlit forgets a widget's value while it is off the page, so the choice is kept beside it."""
    access = session.current().library.access
    remembered = st.session_state.get("upload_collection", access.usual)
    names = list(dict.fromkeys([*sharing.writable(), remembered]))
    typed = st.selectbox(
        t("documents_page.to_collection"),
        names,
        names.index(remembered),
        sharing.label,
        key="collection",
        accept_new_options=True,
        help=t("documents_page.collection_hint"),
        width=220,
    )
    chosen = st.session_state["upload_collection"] = access.spelt(typed)
    return chosen


def _show_uploader(takes_folder: bool, destination: dict[str, Any]) -> None:
    library = session.current().library
    files = st.file_uploader(
        t("documents_page.formats"),
        accept_multiple_files="directory" if takes_folder else True,
        max_upload_size=library.settings.max_file_mb,
        key=f"upload-{takes_folder}-{st.session_state.get('uploads', 0)}",
    )
    if not files:
        return
    hidden = [file.name for file in files if any(map(is_hidden, file.name.split("/")))]
    contents = [(file.name, file.getvalue()) for file in files if file.name not in hidden]
    erasures.finish(session.visitor().name)
    jobs = library.uploads.add(contents, on_clash="hold", **destination)
    session.current().wake()
    left_out = [t("documents_page.hidden_files", names=listed(hidden, language()))] if hidden else []
    st.session_state["outcomes"] = [(message, "warning") for message in [*left_out, *_namesakes(jobs)]]
    # A new key empties the uploader, so that no later click hands over the same files again.
    st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
    st.rerun()


def _namesakes(jobs: list[Job]) -> list[str]:
    """Returns a warning for each other collection that has a document with the name of an uploaded file."""
    uploaded_to = {job.source: job.collection for job in jobs}
    elsewhere = defaultdict(list)
    for document in session.current().library.documents():
        if uploaded_to.get(document.source, document.collection) != document.collection:
            elsewhere[document.collection].append(document.source)
    return [
        t("documents_page.also_in", collection=sharing.label(collection), names=listed(names, language()))
        for collection, names in elsewhere.items()
    ]


def _show_watched(collection: str) -> None:
    library = session.current().library
    with st.form("watch", border=False):
        path = st.text_input(
            t("documents_page.watch_hint"),
            key="folder",
        )
        if st.form_submit_button(t("documents_page.watch"), type="primary"):
            try:
                library.watch(path.strip(), collection=collection)
            except InputError as error:
                markup.show_notice(localised(error), "error")
            session.current().wake()
    for folder in library.watched():
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            into = sharing.label(library.collection_of_folder(folder))
            markup.show_text(t("documents_page.watched_into", folder=folder, collection=into), "fn-name")
            if st.button(t("documents_page.stop_watching"), key=f"unwatch-{folder}"):
                library.unwatch(folder)
                st.rerun()
        _show_left_out(folder)


def _show_left_out(folder: str) -> None:
    visit = session.current()
    left_out = visit.library.left_out(folder) if Path(folder).is_dir() else {}
    if not left_out:
        return
    with st.expander(t("documents_page.left_out", count=len(left_out))):
        reasons = [(name, f"{localised(cause)}.".capitalize()) for name, cause in left_out.items()]
        st.html(markup.table([], reasons))
        label = t("documents_page.add_again_which")
        chosen = st.multiselect(label, list(left_out), placeholder="", key=f"left-out-{folder}")
        if st.button(t("documents_page.add_again"), disabled=not chosen, key=f"again-{folder}"):
            for name in chosen:
                visit.library.follow_again(Path(folder, name))
            visit.wake()
            st.rerun()
