"""The ways in: files, a folder of files, or a folder on the server that is kept in sync."""

from pathlib import Path
from typing import Any

import streamlit as st

from pages.widgets import markup, services, sharing
from pages.widgets.words import class_names, t


def show() -> None:
    ways = {"files": t("Files", "파일"), "folder": t("A folder", "폴더")}
    ways |= {"watch": t("A watched folder", "동기화 폴더")} if services.visitor().is_admin else {}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        way = st.segmented_control(
            t("Add", "추가"), list(ways), default="files", required=True, format_func=ways.__getitem__, key="way"
        )
        hint = t("Type a name to start a new one.", "새 이름을 입력하면 모음이 만들어집니다.")
        collection = st.selectbox(
            t("To collection", "모음"),
            sharing.writable(),
            format_func=sharing.label,
            accept_new_options=True,
            key="collection",
            help=hint,
            width=220,
        )
        kind = st.selectbox(
            t("Class", "분류"),
            list(class_names()),
            None,
            class_names().__getitem__,
            placeholder=t("About, or as it was if replaced", "관련 자료(바꿀 때는 그대로 유지)"),
            key="class",
            disabled=way == "watch",
            width=320,
        )
    if not services.current().rights.may_write(collection):
        markup.show_notice(t("You may not add to a collection of that name.", "그 이름의 모음에는 추가할 수 없습니다."))
        return
    if audience := sharing.who_sees(collection):
        markup.show_text(audience, "fn-quiet")
    if way == "watch" and services.visitor().is_admin:
        _show_watched(collection)
    else:
        _show_uploader(way == "folder", {"collection": collection, "document_class": kind})


def _show_uploader(takes_folder: bool, place: dict[str, Any]) -> None:
    library = services.current().library
    files = st.file_uploader(
        t(
            "PDF, Word, PowerPoint, Excel, CSV, Hangul, HTML, e-mail, text, code and scans",
            "PDF, 워드, 파워포인트, 엑셀, CSV, 한글, HTML, 이메일, 텍스트, 코드, 스캔 이미지",
        ),
        accept_multiple_files="directory" if takes_folder else True,
        max_upload_size=library.settings.max_file_mb,
        key=f"upload-{takes_folder}-{st.session_state.get('uploads', 0)}",
    )
    if not files:
        return
    contents = [
        (file.name, file.getvalue())
        for file in files
        if not any(part.startswith((".", "~$")) for part in file.name.split("/"))
    ]
    clashes = library.uploads.clashes(contents, place["collection"])
    choice = _ask_about(clashes) if clashes else "replace"
    if choice is None:
        return
    if choice != "cancel":
        library.uploads.add(contents, keep_both=choice == "keep", **place)
        services.current().wake()
    # A new key empties the uploader, so that no later click hands over the same files again.
    st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
    st.rerun()


def _ask_about(clashes: list[str]) -> str | None:
    names = ", ".join(clashes[:10]) + " …" * (len(clashes) > 10)
    markup.show_notice(
        t(f"The collection already has a different {names}.", f"모음에 같은 이름의 다른 파일이 있습니다: {names}")
    )
    labels = {"replace": t("Replace", "바꾸기"), "keep": t("Keep both", "둘 다 보관"), "cancel": t("Cancel", "취소")}
    with st.container(horizontal=True):
        pressed = [
            choice
            for choice, label in labels.items()
            if st.button(label, type="tertiary" if choice == "cancel" else "secondary")
        ]
    return pressed[0] if pressed else None


def _show_watched(collection: str) -> None:
    library = services.current().library
    with st.form("watch", clear_on_submit=True, border=False):
        path = st.text_input(
            t(
                "A folder on the machine that runs Footnote. New, changed, renamed and deleted files are followed.",
                "Footnote가 실행 중인 컴퓨터의 폴더입니다. 파일의 추가, 수정, 이름 변경, 삭제를 따라갑니다.",
            ),
            key="folder",
        )
        if st.form_submit_button(t("Watch", "동기화 시작"), type="primary"):
            library.watch(path.strip(), collection=collection)
            services.current().wake()
    for folder in library.watched():
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            markup.show_text(folder, "fn-name")
            if st.button(t("Stop watching", "동기화 중지"), key=f"unwatch-{folder}"):
                library.unwatch(folder)
                st.rerun()
        _show_left_out(folder)


def _show_left_out(folder: str) -> None:
    visit = services.current()
    left_out = visit.library.left_out(folder) if Path(folder).is_dir() else {}
    if not left_out:
        return
    with st.expander(t(f"Files that it leaves out ({len(left_out):,})", f"동기화에서 뺀 파일({len(left_out):,}개)")):
        reasons = [(name, f"{cause[0].upper()}{cause[1:]}.") for name, cause in left_out.items()]
        st.html(markup.table([], reasons))
        label = t("Files to add again", "다시 추가할 파일")
        chosen = st.multiselect(label, list(left_out), placeholder="", key=f"left-out-{folder}")
        if st.button(t("Add again", "다시 추가"), disabled=not chosen, key=f"again-{folder}"):
            for name in chosen:
                visit.library.follow_again(Path(folder, name))
            visit.wake()
            st.rerun()
