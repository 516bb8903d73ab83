"""Collections as a visitor meets them: those that they may add to, and who else would see a file there."""

from pages.widgets import services
from pages.widgets.words import t
from rag_core.access.permissions import EVERYONE, GROUP
from rag_core.schemas import DEFAULT_COLLECTION


def writable() -> list[str]:
    visit = services.current()
    rights = visit.rights
    names = [DEFAULT_COLLECTION, rights.private_collection, *visit.library.collections(), *rights.levels]
    names += visit.permissions.listing() if rights.is_admin else []
    return [name for name in dict.fromkeys(names) if name and rights.may_write(name)]


def label(collection: str) -> str:
    """Only a name like its own is looked up, since a list calls this for each row."""
    is_own = collection.startswith("~") and collection == services.current().rights.private_collection
    return t("Private", "비공개") if is_own else collection


def who_sees(collection: str) -> str:
    """Nothing, where nobody signs in."""
    visit = services.current()
    if visit.rights.private_collection is None:
        return ""
    if collection == visit.rights.private_collection:
        return t(
            "Only you see this collection. To share a document, move it to another collection.",
            "나만 볼 수 있습니다. 공유하려면 문서를 다른 모음으로 옮기세요.",
        )
    if visit.is_open_to_all(collection):
        return t("Everyone who signs in sees this collection.", "로그인한 모든 사람이 볼 수 있습니다.")
    return t(
        "Only administrators, and those whom they gave access, see this collection.",
        "관리자와 권한을 받은 사람만 볼 수 있습니다.",
    )


def named(who: str) -> str:
    if who == EVERYONE:
        return t("Everyone", "모든 사람")
    return f"{t('Group', '그룹')}: {who.removeprefix(GROUP)}" if who.startswith(GROUP) else who
