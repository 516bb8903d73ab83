"""Access: who may read or write each collection, who is in which group, and the API's tokens."""

from collections.abc import Callable, Mapping

import streamlit as st

from pages.widgets import markup, session, sharing
from pages.widgets.phrases import localised, t
from rag_core.errors import InputError
from rag_core.server.access.permissions import EVERYONE, GROUP
from rag_core.server.access.tokens import local_time


def levels() -> dict[str, str]:
    return {"read": t("access_page.read"), "write": t("access_page.read_and_write"), "none": t("access_page.take_back")}


def change(make: Callable[[], object]) -> None:
    try:
        make()
    except InputError as error:
        markup.show_notice(localised(error), "error")
        return
    st.rerun()


def collection_row(name: str, grants: Mapping[str, str]) -> list[str]:
    """Returns the collection's name, those who may read it, and those who may also write to it."""
    if not grants:
        return [name, "", t("access_page.administrators_only")]
    readers = [sharing.named(who) for who, level in grants.items() if level == "read"]
    writers = [sharing.named(who) for who, level in grants.items() if level == "write"]
    return [name, ", ".join(readers), ", ".join(writers)]


def show_collections() -> None:
    permissions = session.current().permissions
    listing = permissions.listing()
    groups = permissions.groups()
    st.caption(t("access_page.who_has_access"))
    if opened := permissions.opened_by_upgrade():
        markup.show_notice(t("access_page.opened_by_upgrade", names=", ".join(opened)))
    rows = [collection_row(name, grants) for name, grants in listing.items()]
    st.html(markup.table([t("every_page.collection"), levels()["read"], levels()["write"]], rows))
    with_members = {GROUP + group for memberships in groups.values() for group in memberships}
    known_groups = with_members.union(*listing.values()) - groups.keys()
    everybody = [EVERYONE, *sorted(known_groups - {EVERYONE}), *groups]
    with st.form("permit", clear_on_submit=True):
        hint = t("access_page.collection_hint")
        collection = st.selectbox(
            t("every_page.collection"), list(listing), None, placeholder=hint, accept_new_options=True
        )
        hint = t("access_page.people_hint")
        people = st.multiselect(
            t("access_page.people_and_groups"),
            everybody,
            None,
            sharing.named,
            placeholder=hint,
            accept_new_options=True,
        )
        level = st.radio(t("every_page.access"), list(levels()), format_func=levels().__getitem__, horizontal=True)
        if not st.form_submit_button(t("access_page.set_access"), type="primary"):
            return
        if not collection or not people:
            markup.show_notice(t("access_page.choose_both"), "error")
        elif level == "none":
            change(lambda: permissions.revoke(collection, people))
        else:
            change(lambda: permissions.grant(collection, people, "write" if level == "write" else "read"))


def show_groups() -> None:
    permissions = session.current().permissions
    groups = permissions.groups()
    rows = [(account, ", ".join(memberships)) for account, memberships in groups.items()]
    st.html(markup.table([t("access_page.account"), t("access_page.groups")], rows))
    name = st.selectbox(t("access_page.account"), list(groups))
    with st.form("groups"):
        all_groups = sorted({group for memberships in groups.values() for group in memberships})
        current = groups[name]
        hint = t("access_page.group_hint")
        chosen = st.multiselect(
            t("access_page.groups"),
            all_groups,
            current,
            placeholder=hint,
            accept_new_options=True,
            key=f"groups-{name}-{current}",
        )
        if st.form_submit_button(t("access_page.save_groups"), type="primary"):
            added, removed = set(chosen) - set(current), set(current) - set(chosen)
            change(lambda: permissions.change_groups(name, join=added, leave=removed))


def show_tokens() -> None:
    tokens = session.current().tokens
    listed = tokens.listed()
    st.caption(t("access_page.how_to_make_a_token"))
    if not listed:
        return
    header = [
        t("every_page.name"),
        "ID",
        t("access_page.account"),
        t("access_page.may"),
        t("access_page.expires"),
        t("access_page.last_used"),
    ]
    rows = [
        (
            record.name,
            record.id,
            record.account or "",
            f"{levels()[record.scope]}: {', '.join(record.collections or [t('access_page.all')])}",
            local_time(record.expires),
            local_time(record.last_used) or t("access_page.never"),
        )
        for record in listed
    ]
    st.html(markup.table(header, rows))
    names = {record.id: f"{record.name} ({record.id})".strip() for record in listed}
    with st.form("withdraw", clear_on_submit=True):
        chosen = st.selectbox(
            t("access_page.token"), list(names), None, lambda key: names.get(key, key), placeholder=""
        )
        if st.form_submit_button(t("access_page.withdraw"), type="primary") and chosen:
            change(lambda: tokens.withdraw(chosen))


def main() -> None:
    st.title(t("every_page.access"), anchor=False)
    if not session.current().permissions.groups():
        st.info(t("access_page.no_accounts"))
        show_tokens()
        return
    tabs = st.tabs([t("access_page.collections"), t("access_page.groups"), t("every_page.tokens")])
    for tab, show in zip(tabs, (show_collections, show_groups, show_tokens), strict=True):
        with tab:
            show()


with st.container(width=900):
    main()
