"""Which collection a new file goes to when none is named: the one that its folder or its neighbours are in."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from rag_core.library.sources import IncomingFile
from rag_core.messages import say
from rag_core.schemas import DEFAULT_COLLECTION, AddResult
from rag_core.storage.records import LiveRevision
from rag_core.storage.store import Store


class Placing:
    """Chooses collections for new files, going by the folders and documents as they were when it was made."""

    def __init__(self, store: Store) -> None:
        documents = [*store.catalog.live_revisions(), *store.catalog.binned_revisions()]
        self._folders = {folder.path: folder for folder in store.folders.all()}
        self._known_origins = {document.origin for document in documents}
        self._collections: dict[str, set[str]] = defaultdict(set)
        for document in documents:
            for folder in _folders_of(document):
                self._collections[folder].add(document.collection)

    def placed(self, found: Sequence[IncomingFile | AddResult]) -> list[IncomingFile | AddResult]:
        return [self._placed(file) if isinstance(file, IncomingFile) else file for file in found]

    def collection_of_folder(self, path: str) -> str:
        """Returns the collection chosen for a folder, else the one that all its documents are in, else the default."""
        if path in self._folders and (chosen := self._folders[path].collection):
            return chosen
        return min(self._collections[path]) if len(self._collections[path]) == 1 else DEFAULT_COLLECTION

    def _placed(self, file: IncomingFile) -> IncomingFile | AddResult:
        ancestors = [str(parent) for parent in PurePath(file.origin).parents]  # The nearest folder comes first.
        remembered = [self._folders[path] for path in ancestors if path in self._folders]
        chosen = next((folder for folder in remembered if folder.collection), None)
        if chosen and chosen.collection and chosen.is_synced:
            return replace(file, collection=chosen.collection)
        # A file that is added by itself has no neighbours, unless its folder was added once.
        top = remembered[0].path if remembered else file.folder
        nearby_folders = ancestors[: ancestors.index(top) + 1] if top in ancestors else []
        neighbours = next((self._collections[path] for path in nearby_folders if self._collections[path]), set())
        if len(neighbours) == 1:
            return replace(file, collection=min(neighbours))
        if chosen and chosen.collection:
            return replace(file, collection=chosen.collection)
        if neighbours and not remembered and file.origin not in self._known_origins:
            cause = say("library.neighbours_differ", names=", ".join(sorted(neighbours)))
            return AddResult(source=file.name, status="failed", cause=cause)
        return file


def _folders_of(document: LiveRevision) -> set[str]:
    """Returns the folder that a document's file is in, and the added folder that its source is relative to."""
    if not PurePath(document.origin).is_absolute():
        return set()
    parents = PurePath(document.origin).parents
    return {str(parents[0]), str(parents[min(document.source.count("/"), len(parents) - 1)])}
