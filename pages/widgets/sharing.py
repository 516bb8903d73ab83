"""Collections as a visitor meets them: those that they may add to, and who else would see a file there."""

from pages.widgets import session
from pages.widgets.phrases import t
from rag_core.schemas import DEFAULT_COLLECTION
from rag_core.server.access.permissions import EVERYONE, GROUP


def writable() -> list[str]:
    visit = session.current()
    rights = visit.rights
    names = [
        visit.library.access.usual,
        DEFAULT_COLLECTION,
        rights.private_collection,
        *visit.library.collections(),
        *rights.levels,
    ]
    if rights.is_admin:
        names += visit.permissions.listing()
    return [name for name in dict.fromkeys(names) if name and rights.may_write(name)]


def label(collection: str) -> str:
    """Returns the name to show for a collection. The visitor's own is shown as private.

    Rights are looked up only for a name that could be a private collection's, since a list calls this for each row.
    """
    is_own = collection.startswith("~") and collection == session.current().rights.private_collection
    return t("every_page.private") if is_own else collection


def who_sees(collection: str) -> str:
    """Says who can see the collection. Returns an empty string where nobody signs in."""
    visit = session.current()
    if visit.rights.private_collection is None:
        return ""
    if collection == visit.rights.private_collection:
        return t("every_page.seen_by_you")
    if visit.is_open_to_all(collection):
        return t("every_page.seen_by_all")
    return t("every_page.seen_by_some")


def named(who: str) -> str:
    if who == EVERYONE:
        return t("every_page.everyone")
    return f"{t('every_page.group')}: {who.removeprefix(GROUP)}" if who.startswith(GROUP) else who
