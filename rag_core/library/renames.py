"""Tells which of a synced folder's new files are missing ones under another name."""

from collections.abc import Iterable, Set
from contextlib import suppress
from itertools import pairwise
from pathlib import PurePath

from rag_core.errors import UnreadableFileError
from rag_core.library.parser_processes import parse_in_subprocess
from rag_core.library.sources import IncomingFile
from rag_core.settings import Settings
from rag_core.storage.decisions import SyncDecision, origin_hash
from rag_core.storage.originals import content_hash
from rag_core.storage.records import Chunk, LiveRevision
from rag_core.storage.store import Store
from rag_core.text.normalising import fold

_LEAST_SHARED = 0.5
"""A file counts as an edited document if the two share this fraction of the shorter text's word pairs.

Unrelated texts share few word pairs, and an edited text keeps most of them.
"""


class Renames:
    """Finds the renames in one sync of a folder.

    `gone` are the documents whose files this sync did not find, and `here` are the origins of the files that it found.
    """

    def __init__(self, store: Store, settings: Settings, folder: str, gone: list[LiveRevision], here: Set[str]) -> None:
        self._store = store
        self._settings = settings
        self._folder = folder
        self._just_gone = gone
        self._missing = gone + [
            binned
            for binned in store.catalog.binned_revisions()
            if PurePath(binned.origin).is_relative_to(folder) and binned.origin not in here
        ]
        decided = store.decisions.by_file()
        absent_hashes = decided.keys() - set(map(origin_hash, here))
        self._left_out: list[SyncDecision] = [
            decision
            for absent_hash in absent_hashes
            for decision in decided[absent_hash]
            if decision.folder == folder and decision.kind != "moved"
        ]

    def follow(self, files: list[IncomingFile]) -> set[str]:
        """Gives the documents of renamed files their new names, and returns the origins of those files."""
        if not self._missing and not self._left_out:
            return set()
        new = [file for file in files if self._is_new(file)]
        renamed = {file.origin for file in new if self._follow_same_content(file)}
        # A document that is kept in another collection must not come back in the folder's, even if it was edited too.
        kept_apart = list(self._missing)
        renamed |= {file.origin for file in new if file.origin not in renamed and self._follow_edit(file, kept_apart)}
        for file in new:
            if file.origin not in renamed and _could_be(file, self.still_gone()):
                self._hold(file)
        return renamed

    def still_gone(self, unread: Iterable[IncomingFile] = ()) -> list[LiveRevision]:
        """Returns the documents whose files went in this sync, except those that a new or `unread` file may be."""
        gone = [document for document in self._just_gone if document in self._missing]
        undecided = [document for file in unread if self._is_new(file) for document in _could_be(file, gone)]
        return [document for document in gone if document not in undecided]

    def _is_new(self, file: IncomingFile) -> bool:
        catalog = self._store.catalog
        is_binned = any(binned.origin == file.origin for binned in catalog.binned_revisions())
        return not (
            is_binned or catalog.live_revisions(origin=file.origin) or self._store.decisions.by_file(file.origin)
        )

    def _follow_same_content(self, file: IncomingFile) -> bool:
        with suppress(UnreadableFileError):
            digest = content_hash(file.read(self._settings.max_file_mb))
            former = [origin_hash(old.origin) for old in self._missing if old.content_hash == digest]
            former += [decision.origin_hash or "" for decision in self._left_out if decision.content_hash == digest]
            if former:
                self._rename(former[0], file)
                return True
        return False

    def _follow_edit(self, file: IncomingFile, candidates: list[LiveRevision]) -> bool:
        """Follows a file that was both renamed and edited, and says whether this is one.

        If the document that it resembles has already been matched with another file, this file is held.
        """
        candidates = _could_be(file, candidates)
        if not candidates:
            return False
        try:
            data = file.read(self._settings.max_file_mb)
            word_pairs = _word_pairs(parse_in_subprocess(file.name, data, self._settings.max_file_seconds).chunks)
        except UnreadableFileError:
            return False
        likeness, closest = max((self._likeness(word_pairs, old), old) for old in candidates)
        if likeness >= _LEAST_SHARED and closest in self._missing:
            self._rename(origin_hash(closest.origin), file)
            return True
        if likeness >= _LEAST_SHARED:
            self._hold(file)
        return False

    def _likeness(self, word_pairs: set[tuple[str, str]], old: LiveRevision) -> float:
        old_pairs = _word_pairs(self._store.catalog.passages_in_any_state(old.id))
        return len(word_pairs & old_pairs) / max(1, min(len(word_pairs), len(old_pairs)))

    def _rename(self, former_hash: str, file: IncomingFile) -> None:
        documents = [old for old in self._missing if origin_hash(old.origin) == former_hash]
        document_ids = [old.document for old in documents]
        # A document that was replaced by an upload takes the new name too.
        for decision in self._left_out:
            if decision.origin_hash == former_hash and decision.kind == "replaced" and decision.document_id:
                document_ids.append(decision.document_id)
        with self._store.writing() as ledger:
            ledger.rename(former_hash, file.origin, file.name, document_ids)
        self._missing = [old for old in self._missing if old not in documents]
        self._left_out = [decision for decision in self._left_out if decision.origin_hash != former_hash]

    def _hold(self, file: IncomingFile) -> None:
        """Leaves a new file out of the sync until someone asks for it to be followed."""
        with suppress(UnreadableFileError):
            if self._is_new(file):
                digest = content_hash(file.read(self._settings.max_file_mb))
                self._store.decisions.hold(self._folder, file.origin, digest, file.collection)


def _could_be(file: IncomingFile, documents: list[LiveRevision]) -> list[LiveRevision]:
    """Returns the documents that have the file's type, and are not in the collection where the file would go."""
    suffix = fold(PurePath(file.origin).suffix)
    return [
        old for old in documents if old.collection != file.collection and fold(PurePath(old.origin).suffix) == suffix
    ]


def _word_pairs(passages: Iterable[Chunk]) -> set[tuple[str, str]]:
    return set(pairwise(fold(" ".join(passage.text for passage in passages)).split()))
