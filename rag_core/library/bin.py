"""The bin: documents whose files have gone from a synced folder. If a file returns, its document is restored."""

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
    revision_ids = [revision.id for revision in store.catalog.binned_revisions() if revision.origin == origin]
    if revision_ids:
        with store.writing() as ledger:
            ledger.take_from_bin(revision_ids)


def expired_documents(store: Store) -> list[int]:
    oldest_kept = time.time() - _SECONDS_KEPT
    return [revision.document for revision in store.catalog.binned_revisions() if revision.since < oldest_kept]
