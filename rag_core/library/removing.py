"""Erases documents, earlier revisions, and all that belongs to an account."""

from collections.abc import Iterable

from rag_core.errors import StorageError
from rag_core.library.upkeep import sweep
from rag_core.messages import say
from rag_core.storage.account_rows import Account, AccountRows
from rag_core.storage.catalog import EarlierRevision
from rag_core.storage.store import Store


def erase_documents(store: Store, documents: Iterable[int], *, by_folder: bool = False) -> None:
    with store.writing() as ledger:
        ledger.mark_removed(documents, by_folder=by_folder)
        _finish(store)


def erase_revisions(store: Store, revisions: Iterable[EarlierRevision]) -> None:
    with store.writing() as ledger:
        ledger.mark_earlier_removed(revision.id for revision in revisions)
        _finish(store)


def _erase_private_documents(store: Store, account: Account) -> None:
    """Erases an account's private documents, even in the bin, and the earlier revisions of those moved out."""
    catalog = store.catalog
    private = account.private_collection
    with store.writing():
        documents = [*catalog.live_revisions(), *catalog.binned_revisions()]
        erase_documents(store, [document.document for document in documents if document.collection == private])
        erase_revisions(store, catalog.revisions_left_in(private))


def erase_account(store: Store, account: Account) -> None:
    with store.database.lock("uploads"), store.writing():
        _erase_private_documents(store, account)
        AccountRows(store.database).delete(account)
        store.unused_originals.clear()


def _finish(store: Store) -> None:
    """Erases what is marked as removed. This can fail on a full disk, since it rewrites the index."""
    try:
        sweep(store, replaced=False)
    except StorageError as error:
        raise StorageError(say("library.erasure_unfinished", cause=error)) from error
