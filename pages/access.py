"""Access: who may read or write each collection, who is in which group, and the API's tokens."""

from collections.abc import Callable

import streamlit as st

from pages.widgets import markup, services, sharing
from pages.widgets.words import t
from rag_core.access.permissions import EVERYONE, GROUP
from rag_core.access.tokens import local_time
from rag_core.errors import InputError


def levels() -> dict[str, str]:
    return {"read": t("Read", "읽기"), "write": t("Read and write", "읽기와 쓰기"), "none": t("Take back", "회수")}


def change(make: Callable[[], object]) -> None:
    try:
        make()
    except InputError as error:
        markup.show_notice(str(error), "error")
        return
    st.rerun()


def show_collections() -> None:
    permissions = services.current().permissions
    listing, groups = permissions.listing(), permissions.groups()
    st.caption(
        t(
            "A collection is open to everyone until its access is first set, and then only to those named. "
            "Administrators see every collection but other people's private ones.",
            "모음은 권한을 처음 정하기 전에는 모두에게 열려 있고, 그 뒤에는 지정한 사람에게만 열립니다. "
            "관리자는 다른 사람의 비공개 모음만 빼고 모두 볼 수 있습니다.",
        )
    )
    rows = [
        [name, *(", ".join(sharing.named(who) for who in given if given[who] == each) for each in ("read", "write"))]
        if given
        else [name, "", t("Administrators only", "관리자만")]
        for name, given in listing.items()
    ]
    st.html(markup.table([t("Collection", "모음"), levels()["read"], levels()["write"]], rows))
    known_groups = {GROUP + group for own in groups.values() for group in own}.union(*listing.values()) - groups.keys()
    everybody = [EVERYONE, *sorted(known_groups - {EVERYONE}), *groups]
    with st.form("permit", clear_on_submit=True):
        hint = t("Choose one, or type a new name", "고르거나 새 이름을 입력하세요")
        collection = st.selectbox(
            t("Collection", "모음"), list(listing), None, placeholder=hint, accept_new_options=True
        )
        hint = t("Choose, or type group:NAME", "고르거나 group:이름 형식으로 입력하세요")
        people = st.multiselect(
            t("People and groups", "사람과 그룹"),
            everybody,
            None,
            sharing.named,
            placeholder=hint,
            accept_new_options=True,
        )
        level = st.radio(t("Access", "권한"), list(levels()), format_func=levels().__getitem__, horizontal=True)
        if not st.form_submit_button(t("Set access", "권한 설정"), type="primary"):
            return
        if not collection or not people:
            markup.show_notice(t("Choose a collection and someone.", "모음과 사람을 골라 주세요."), "error")
        elif level == "none":
            change(lambda: permissions.revoke(collection, people))
        else:
            change(lambda: permissions.grant(collection, people, "write" if level == "write" else "read"))


def show_groups() -> None:
    permissions = services.current().permissions
    groups = permissions.groups()
    st.html(
        markup.table([t("Account", "계정"), t("Groups", "그룹")], [(n, ", ".join(own)) for n, own in groups.items()])
    )
    name = st.selectbox(t("Account", "계정"), list(groups))
    with st.form("groups"):
        every, own = sorted({group for each in groups.values() for group in each}), groups[name]
        hint = t("Choose, or type a new name", "고르거나 새 이름을 입력하세요")
        chosen = st.multiselect(
            t("Groups", "그룹"), every, own, placeholder=hint, accept_new_options=True, key=f"groups-{name}-{own}"
        )
        if st.form_submit_button(t("Save groups", "그룹 저장"), type="primary"):
            change(lambda: permissions.change_groups(name, join=set(chosen) - set(own), leave=set(own) - set(chosen)))


def show_tokens() -> None:
    tokens = services.current().tokens
    listed = tokens.listed()
    st.caption(t("`footnote token`, on the server, makes one.", "서버에서 `footnote token` 명령으로 만듭니다."))
    header = [
        t("Name", "이름"),
        "ID",
        t("Account", "계정"),
        t("May", "권한"),
        t("Expires", "만료"),
        t("Last used", "최근 사용"),
    ]
    rows = [
        (
            each.name,
            each.id,
            each.account or "",
            f"{levels()[each.scope]}: {', '.join(each.collections or [t('all', '전체')])}",
            local_time(each.expires),
            local_time(each.last_used) or t("never", "없음"),
        )
        for each in listed
    ]
    st.html(markup.table(header, rows))
    names = {each.id: f"{each.name} ({each.id})".strip() for each in listed}
    with st.form("withdraw", clear_on_submit=True):
        chosen = st.selectbox(t("Token", "토큰"), list(names), None, lambda key: names.get(key, key), placeholder="")
        if st.form_submit_button(t("Withdraw", "철회"), type="primary") and chosen:
            change(lambda: tokens.withdraw(chosen))


def main() -> None:
    st.title(t("Access", "권한"), anchor=False)
    if not services.current().permissions.groups():
        st.info(
            t(
                "There is no account, so only this machine is served. `footnote user add NAME` turns sign-in on.",
                "계정이 없어 이 컴퓨터에서만 쓸 수 있습니다. `footnote user add 이름` 명령으로 로그인을 켭니다.",
            )
        )
        show_tokens()
        return
    tabs = st.tabs([t("Collections", "모음"), t("Groups", "그룹"), t("Tokens", "토큰")])
    for tab, show in zip(tabs, (show_collections, show_groups, show_tokens), strict=True):
        with tab:
            show()


with st.container(width=900):
    main()
