"""What changed between two documents, side by side, and which documents are versions of one another."""

from collections import Counter
from itertools import pairwise

import streamlit as st

from pages.widgets import markup, session
from pages.widgets.markup import Html, as_written, joined, tag
from pages.widgets.phrases import t
from pages.widgets.review.setup import document_names
from rag_core.library.comparing.families import MOST_COMPARED
from rag_core.schemas import Change, Versions

_A_PAGE = 50


def show() -> None:
    library, names = session.current().library, document_names()
    families = library.versions()
    usual = families[0].documents[-2:] if families else [None, None]
    asked = [st.query_params.get("old"), st.query_params.get("new")] if "new" in st.query_params else usual
    left, right = st.columns(2)
    ids, hints = list(names), (t("review_page.its_earlier_file"), t("review_page.choose"))
    old, new = (
        side.selectbox(label, ids, ids.index(given) if given in names else None, names.__getitem__, placeholder=hint)
        for side, label, given, hint in zip(
            (left, right), (t("review_page.older"), t("review_page.newer")), asked, hints, strict=True
        )
    )
    if len(names) > MOST_COMPARED:
        st.caption(t("review_page.only_namesakes", count=MOST_COMPARED))
    if new:
        _show_kinship(old, new, families)
        _show_changes(library.diff(old or new, new).changes)


def _show_kinship(old: str | None, new: str, families: list[Versions]) -> None:
    shared = session.current()
    if old in (None, new) or not all(
        shared.rights.may_write(document.collection) for document in shared.library.scope(documents=[str(old), new])
    ):
        return
    family = next((family for family in families if {old, new} <= set(family.documents)), None)
    members = family.documents if family else []
    is_so = bool(family and family.is_ordered and members.index(str(old)) < members.index(new))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            t(
                "review_page.are_versions"
                if is_so
                else "review_page.not_in_this_order"
                if family
                else "review_page.not_versions"
            ),
            width="content",
        )
        if not is_so and st.button(t("review_page.mark_versions")):
            known = members or next((family.documents for family in families if old in family.documents), [str(old)])
            rest = [each for each in known if each != new]
            shared.library.set_versions([*rest[: rest.index(str(old)) + 1], new, *rest[rest.index(str(old)) + 1 :]])
            st.rerun()
        if family and st.button(t("review_page.mark_unrelated")):
            shared.library.set_versions([new])
            st.rerun()


def _show_changes(changes: list[Change]) -> None:
    if not changes:
        markup.show_notice(t("review_page.no_changes"), "success")
        return
    counts = Counter(change.kind for change in changes)
    markup.show_figures({t(f"versions.{kind}"): str(counts[kind]) for kind in ("changed", "added", "removed", "moved")})
    listed, pages = st.empty(), -(-len(changes) // _A_PAGE)
    page = st.pagination(pages) if pages > 1 else 1
    listed.html(joined(map(_card, changes[(page - 1) * _A_PAGE : page * _A_PAGE])))


def _card(change: Change) -> Html:
    matters = (tag("span", t(f"versions.matter_{matter}"), css="fn-flag") for matter in change.matters)
    head = tag(
        "div",
        tag("strong", t(f"versions.{change.kind}")),
        *matters,
        tag("span", change.heading, css="fn-quiet"),
        css="fn-row",
    )
    old, new = change.old or "", change.new or ""
    sides = {
        "changed": [_marked(old, change.old_marks, "del"), _marked(new, change.new_marks, "ins")],
        "added": [Html(), tag("ins", new)],
        "removed": [tag("del", old), Html()],
        "moved": [as_written(new)],
    }[change.kind]
    return tag(
        "article", head, tag("div", *(tag("div", side) for side in sides), css="fn-beside"), css="fn-passage fn-change"
    )


def _marked(text: str, marks: list[tuple[int, int]], name: str) -> Html:
    cuts = [0, *(place for mark in marks for place in mark), len(text)]
    return joined(tag(name, text[a:b]) if n % 2 else text[a:b] for n, (a, b) in enumerate(pairwise(cuts)))
