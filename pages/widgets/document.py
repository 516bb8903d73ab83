"""One document: its details, the text that was read from it, and its removal."""

import streamlit as st

from pages.widgets import markup, services, sharing
from pages.widgets.clicks import download
from pages.widgets.listing import size_of, status_of
from pages.widgets.markup import Html, joined, tag
from pages.widgets.passages import passage_text
from pages.widgets.words import class_names, t
from rag_core.schemas import Document, Passage
from rag_core.text.normalising import fold

_PAGE_SIZE = 20


def show(document: Document) -> None:
    st.button(
        t("All documents", "모든 문서"), icon=":material/arrow_back:", type="tertiary", on_click=st.query_params.clear
    )
    facts = f"{size_of(document)} · {status_of(document)} · {document.added:%Y-%m-%d}"
    st.html(
        joined(
            [
                tag("h1", document.source, css="fn-name"),
                tag("div", facts, css="fn-quiet"),
                *(markup.notice(each.message) for each in document.notices),
            ]
        )
    )
    left, right = st.columns([2, 3], gap="large")
    with left:
        markup.show_text(sharing.who_sees(document.collection), "fn-quiet")
        if services.current().rights.may_write(document.collection):
            _show_details(document)
        _show_actions(document)
    with right:
        _show_text(document)


def _show_details(document: Document) -> None:
    library, name = services.current().library, document.document_id
    known, classes = sharing.writable(), list(class_names())
    act = next((each for each in library.acts() if each.document_id == name), None) if document.kind == "act" else None
    with st.form(f"details-{name}"):
        collection = st.selectbox(
            t("Collection", "모음"),
            known,
            known.index(document.collection),
            sharing.label,
            accept_new_options=True,
            key=f"collection-{name}",
        )
        kind = st.selectbox(
            t("Class", "분류"),
            classes,
            classes.index(document.document_class),
            class_names().__getitem__,
            key=f"class-{name}",
        )
        title = st.text_input(t("Title", "제목"), document.title or "", key=f"title-{name}")
        author = st.text_input(t("Author", "저자"), document.author or "", key=f"author-{name}")
        year = st.number_input(t("Year", "연도"), -9999, 9999, document.year, key=f"year-{name}")
        if act:
            label = t(
                f"Other names for this act of {len(act.provisions):,} provisions",
                f"이 법령(조문 {len(act.provisions):,}개)의 다른 이름",
            )
            aliases = st.multiselect(label, act.aliases, act.aliases, accept_new_options=True, key=f"aliases-{name}")
        if st.form_submit_button(t("Save", "저장"), type="primary"):
            library.describe(
                name, collection=collection, document_class=kind, title=title, author=author, year=year or 0
            )
            if act:
                library.edit_aliases(name, add=set(aliases) - set(act.aliases), remove=set(act.aliases) - set(aliases))
            markup.show_notice(t("Saved.", "저장했습니다."), "success")


def _show_actions(document: Document) -> None:
    shared, name = services.current(), document.document_id
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(download("document", name, t("Original", "원본")), width="content")
        if not shared.rights.may_write(document.collection):
            return
        if st.button(t("Read again", "다시 읽기"), icon=":material/refresh:"):
            shared.library.read_again(name)
            shared.wake()
            _leave(t(f"{document.source} is being read again.", f"{document.source} 파일을 다시 읽습니다."))
        with st.popover(t("Remove", "삭제"), icon=":material/delete:"):
            markup.show_text(
                t(
                    f"Erase {document.source} from the library? Past answers keep their quotes. Your own copy is "
                    f"not touched, and a watched folder will not bring it back.",
                    f"{document.source} 파일을 지울까요? 지난 답변에 인용된 문장은 남습니다. 가지고 계신 원본은 "
                    f"그대로이며, 동기화 폴더에서 다시 들어오지 않습니다.",
                )
            )
            if st.button(t("Erase", "지우기"), type="primary"):
                shared.library.remove([name])
                _leave(t(f"{document.source} was removed.", f"{document.source} 파일을 삭제했습니다."))


def _leave(outcome: str) -> None:
    st.session_state["outcome"] = outcome
    st.query_params.clear()
    st.rerun()


def _show_text(document: Document) -> None:
    hint = t("Find in the text that was read", "추출된 텍스트에서 찾기")
    wanted = fold(
        st.text_input(hint, placeholder=hint, icon=":material/search:", label_visibility="collapsed", key="find_text")
    ).strip()
    passages = services.current().library.passages(document.document_id)
    found = [each for each in passages if not wanted or wanted in fold(f"{each.heading} {each.text}")]
    pages = -(-len(found) // _PAGE_SIZE)
    page = st.pagination(pages) if pages > 1 else 1
    cards = [_card(each) for each in found[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE]]
    st.html(joined(cards) or tag("div", t("No passage has that.", "그런 구절이 없습니다."), css="fn-quiet"))


def _card(passage: Passage) -> Html:
    facts = [
        passage.passage_id,
        t(f"p. {passage.page}", f"{passage.page}쪽") if passage.page else "",
        "OCR" * passage.by_ocr,
        passage.heading,
    ]
    return tag(
        "article",
        tag("div", " · ".join(filter(None, facts)), css="fn-quiet"),
        passage_text(passage.text, []),
        css="fn-passage",
    )
