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

_PAGE_IMAGE_SECONDS = 60


def around(store: Store, rights: Rights, passage_id: str) -> PassageInContext | None:
    if not (cited := _cited(store, rights, passage_id)):
        return None
    has_page_images = cited.pages and has_pictures_of_pages(store.originals.get(cited.content_hash, 1024))
    return PassageInContext(
        passage=cited.passage.public(),
        before=[passage.public() for passage in cited.nearby if passage.position < cited.passage.position],
        after=[passage.public() for passage in cited.nearby if passage.position > cited.passage.position],
        is_replaced=cited.state != "live" and not _is_of_the_live_file(store, cited),
        pages=cited.pages if has_page_images else None,
    )


def _is_of_the_live_file(store: Store, cited: CitedPassage) -> bool:
    """A file that was only read again has not been replaced."""
    files = ((live.document, live.content_hash) for live in store.catalog.live_revisions())
    return (cited.passage.document, cited.content_hash) in files


def page_image(store: Store, rights: Rights, passage_id: str, page: int, quote: str) -> PageImage:
    cited = _required(store, rights, passage_id)
    passage = cited.passage
    text_before_quote = passage.text[: max(0, passage.text.find(quote))]
    # A quote is on its passage's page, and may run over to the next.
    quote_to_mark = quote if page - (passage.page or 1) in (0, 1) else ""
    is_sequel = page != passage.page
    data = store.originals.get(cited.content_hash)
    return _drawn(data, page, quote_to_mark, text_before_quote, is_sequel, passage.by_ocr)


def picture_of(store: Store, document: LiveRevision, page: int) -> bytes | None:
    data = store.originals.get(document.content_hash)
    return _drawn(data, page, "", "", False).jpeg if has_pictures_of_pages(data[:1024]) else None


def _drawn(*arguments: object) -> PageImage:
    image: PageImage = call_in_subprocess(
        "rag_core.reading.formats.pdf.page_images:show", arguments, _PAGE_IMAGE_SECONDS
    )
    return image


def original(store: Store, rights: Rights, passage_id: str) -> bytes:
    return store.originals.get(_required(store, rights, passage_id).content_hash)


def earlier(store: Store, rights: Rights, live: LiveRevision) -> list[EarlierRevision]:
    """Returns the earlier revisions of a document that these rights may see, latest first.

    A replacement may have taken text out on purpose, so only writers see what came before. They must be writers both
    in the document's collection, and in the one where it was when the revision was replaced.
    """
    if not rights.may_write(live.collection):
        return []
    return [revision for revision in store.catalog.earlier_revisions(live) if rights.may_write(revision.collection)]


def _cited(store: Store, rights: Rights, passage_id: str) -> CitedPassage | None:
    """Looks up a passage by its id. Returns None if there is no such passage, or these rights may not see it."""
    cited = store.catalog.cited(int(passage_id[1:])) if re.fullmatch(r"p[0-9]{1,15}", passage_id) else None
    revisions = store.catalog.live_revisions()
    if cited is None:
        return None
    live = next((revision for revision in revisions if revision.document == cited.passage.document), None)
    if live is None or not rights.may_read(live.collection):
        return None
    if cited.content_hash == live.content_hash:
        return cited
    visible_ids = [revision.id for revision in earlier(store, rights, live)]
    return cited if cited.passage.revision in visible_ids else None


def _required(store: Store, rights: Rights, passage_id: str) -> CitedPassage:
    if not (cited := _cited(store, rights, passage_id)):
        raise DocumentNotFoundError(say("library.passage_removed"))
    return cited
