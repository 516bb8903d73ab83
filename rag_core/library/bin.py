"""The bin: documents whose files have gone from a synced folder. One comes back, as it was, if its file does."""

import time
from datetime import UTC, datetime

from rag_core.schemas import BinnedDocument
from rag_core.storage.records import LiveRevision
from rag_core.storage.store import Store

DAYS_KEPT = 30
_SECONDS_KEPT = DAYS_KEPT * 24 * 3600


def as_binned(revision: LiveRevision) -> BinnedDocument:
    return BinnedDocument(
        document_id=f"d{revision.document}",
        source=revision.source,
        collection=revision.collection,
        until=datetime.fromtimestamp(revision.since + _SECONDS_KEPT, UTC),
    )


def take_from_bin(store: Store, origin: str) -> None:
    if theirs := [revision.id for revision in store.catalog.binned_revisions() if revision.origin == origin]:
        with store.writing() as ledger:
            ledger.take_from_bin(theirs)


def expired_documents(store: Store) -> list[int]:
    oldest_kept = time.time() - _SECONDS_KEPT
    return [revision.document for revision in store.catalog.binned_revisions() if revision.since < oldest_kept]
