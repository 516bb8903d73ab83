"""What changed between two documents, side by side, and which documents are versions of one another."""

import math
from collections import Counter
from itertools import pairwise

import streamlit as st

from pages.widgets import markup, session
from pages.widgets.markup import Html, as_written, joined, tag
from pages.widgets.phrases import t
from pages.widgets.review.setup import document_names
from rag_core.library.comparing.families import MOST_COMPARED
from rag_core.reading.blocks import cells_of
from rag_core.schemas import Change, Versions

_PAGE_SIZE = 50


def show() -> None:
    library = session.current().library
    names = document_names()
    families = library.versions()
    usual = families[0].documents[-2:] if families else [None, None]
    asked = [st.query_params.get("old"), st.query_params.get("new")] if "new" in st.query_params else usual
    left, right = st.columns(2)
    ids = list(names)
    old_index, new_index = (ids.index(document_id) if document_id in names else None for document_id in asked)
    hint = t("review_page.its_earlier_file")
    old = left.selectbox(t("review_page.older"), ids, old_index, names.__getitem__, placeholder=hint)
    hint = t("review_page.choose")
    new = right.selectbox(t("review_page.newer"), ids, new_index, names.__getitem__, placeholder=hint)
    if len(names) > MOST_COMPARED:
        st.caption(t("review_page.only_namesakes", count=MOST_COMPARED))
    if new:
        _show_kinship(old, new, families)
        _show_changes(library.diff(old or new, new).changes)


def _show_kinship(old: str | None, new: str, families: list[Versions]) -> None:
    """Says whether the two are versions of one another, and lets a person who may write to both change that."""
    shared = session.current()
    if old is None or old == new:
        return
    if not all(shared.rights.may_write(document.collection) for document in shared.library.scope(documents=[old, new])):
        return
    family = next((family for family in families if {old, new} <= set(family.documents)), None)
    members = family.documents if family else []
    is_in_order = bool(family and family.is_ordered and members.index(old) < members.index(new))
    if is_in_order:
        caption = t("review_page.are_versions")
    elif family:
        caption = t("review_page.not_in_this_order")
    else:
        caption = t("review_page.not_versions")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(caption, width="content")
        if not is_in_order and st.button(t("review_page.mark_versions")):
            known = members or next((family.documents for family in families if old in family.documents), [old])
            versions = [document_id for document_id in known if document_id != new]
            versions.insert(versions.index(old) + 1, new)
            shared.library.set_versions(versions)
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
    listed = st.empty()
    pages = math.ceil(len(changes) / _PAGE_SIZE)
    page = st.pagination(pages) if pages > 1 else 1
    listed.html(joined(map(_card, changes[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE])))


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
    if all(text.startswith("| ") and text.endswith("|") for text in (old, new) if text):
        return tag("article", head, _rows(change), css="fn-passage fn-change")
    sides = {
        "changed": [_marked(old, change.old_marks, "del"), _marked(new, change.new_marks, "ins")],
        "added": [Html(), tag("ins", new)],
        "removed": [tag("del", old), Html()],
        "moved": [as_written(new)],
    }[change.kind]
    return tag(
        "article", head, tag("div", *(tag("div", side) for side in sides), css="fn-beside"), css="fn-passage fn-change"
    )


def _rows(change: Change) -> Html:
    """Sets the old rows above the new, under the names of their columns, with the cells that differ marked."""
    old, new = (_cells_by_row(text or "", len(change.columns)) for text in (change.old, change.new))
    rows = []
    for label, name, side, others in (("was", "del", old, new), ("now", "ins", new, old)):
        for row, other in zip(side, [*others, *[[]] * len(side)], strict=False):
            cells = (cell if other[n : n + 1] == [cell] else tag(name, cell) for n, cell in enumerate(row))
            rows.append([tag("span", t(f"versions.{label}"), css="fn-quiet"), *cells])
    return markup.table(["", *change.columns] if change.columns else [], rows)


def _cells_by_row(text: str, width: int) -> list[list[str]]:
    """The rows of one change are joined by a space, which reads as an empty cell between them."""
    cells = cells_of(text)
    width = width or len(cells)
    return [cells[start : start + width] for start in range(0, len(cells), width + 1)]


def _marked(text: str, marks: list[tuple[int, int]], name: str) -> Html:
    """Wraps each marked span of the text in the tag `name`."""
    cuts = [0, *(place for mark in marks for place in mark), len(text)]
    return joined(
        tag(name, text[start:end]) if n % 2 else text[start:end] for n, (start, end) in enumerate(pairwise(cuts))
    )
