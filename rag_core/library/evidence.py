"""What lies behind a citation: the passage in its surroundings, its page, and its file."""

import re

from rag_core.errors import DocumentNotFoundError
from rag_core.library.parser_processes import call_in_subprocess
from rag_core.library.rights import Rights
from rag_core.messages import say
from rag_core.reading.file_types import has_pictures_of_pages
from rag_core.schemas import PageImage, PassageInContext
from rag_core.storage.catalog import CitedPassage, EarlierRevision
from rag_core.storage.records import LiveRevision
from rag_core.storage.store import Store

_SECONDS = 60


def around(store: Store, rights: Rights, passage_id: str) -> PassageInContext | None:
    if not (cited := _cited(store, rights, passage_id)):
        return None
    is_drawn = cited.pages and has_pictures_of_pages(store.originals.get(cited.content_hash, 1024))
    return PassageInContext(
        passage=cited.passage.public(),
        before=[passage.public() for passage in cited.nearby if passage.position < cited.passage.position],
        after=[passage.public() for passage in cited.nearby if passage.position > cited.passage.position],
        is_replaced=cited.state != "live",
        pages=cited.pages if is_drawn else None,
    )


def page_image(store: Store, rights: Rights, passage_id: str, page: int, quote: str) -> PageImage:
    cited = _required(store, rights, passage_id)
    # A quote is on its passage's page, and may run over to the next.
    lead = cited.passage.text[: max(0, cited.passage.text.find(quote))]
    wanted = (
        quote if page - (cited.passage.page or 1) in (0, 1) else "",
        lead,
        page != cited.passage.page,
        cited.passage.by_ocr,
    )
    data = store.originals.get(cited.content_hash)
    image: PageImage = call_in_subprocess(
        "rag_core.reading.formats.pdf.page_images:show", (data, page, *wanted), _SECONDS
    )
    return image


def original(store: Store, rights: Rights, passage_id: str) -> bytes:
    return store.originals.get(_required(store, rights, passage_id).content_hash)


def earlier(store: Store, rights: Rights, live: LiveRevision) -> list[EarlierRevision]:
    """A replacement may have taken text out on purpose, so what came before is for writers alone. The latest is first.

    They must be writers both where the document is, and where it was when the revision was replaced.
    """
    if not rights.may_write(live.collection):
        return []
    return [revision for revision in store.catalog.earlier_revisions(live) if rights.may_write(revision.collection)]


def _cited(store: Store, rights: Rights, passage_id: str) -> CitedPassage | None:
    cited = store.catalog.cited(int(passage_id[1:])) if re.fullmatch(r"p[0-9]{1,15}", passage_id) else None
    live = next(
        (one for one in store.catalog.live_revisions() if cited and one.document == cited.passage.document), None
    )
    if cited is None or live is None or not rights.may_read(live.collection):
        return None
    is_current = cited.content_hash == live.content_hash
    return cited if is_current or cited.passage.revision in (old.id for old in earlier(store, rights, live)) else None


def _required(store: Store, rights: Rights, passage_id: str) -> CitedPassage:
    if not (cited := _cited(store, rights, passage_id)):
        raise DocumentNotFoundError(say("library.passage_removed"))
    return cited
