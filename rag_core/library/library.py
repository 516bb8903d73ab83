"""`Library`: the documents in one store."""

import copy
import os
import secrets
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Unpack

from rag_core.errors import AccessError, InputError
from rag_core.library import backups, evidence, restoring, sources
from rag_core.library.background import Background
from rag_core.library.bin import as_binned
from rag_core.library.chores import Chores
from rag_core.library.collection_access import CollectionAccess
from rag_core.library.comparing.changes import changes_between
from rag_core.library.comparing.families import families_in
from rag_core.library.corpus import Corpus
from rag_core.library.embedding import fill_vectors
from rag_core.library.ingest import Ingest
from rag_core.library.placing import Placing
from rag_core.library.reference_graph import Graph, export
from rag_core.library.removing import erase_documents, erase_revisions
from rag_core.library.rights import EVERYTHING, Rights
from rag_core.library.scoping import checked_class, narrowed
from rag_core.library.upkeep import finish_interrupted
from rag_core.library.uploads import Uploads
from rag_core.library.watching import Watching
from rag_core.library.web.addresses import is_address
from rag_core.library.web.fetcher import Fetcher
from rag_core.library.web.pages import USUAL_PAGES, fetched_files
from rag_core.library.workers import Workers
from rag_core.messages import say
from rag_core.models.local_models import LocalModels
from rag_core.reading import ocr
from rag_core.reading.references.acts import edited
from rag_core.schemas import (
    Act,
    AddResult,
    BinnedDocument,
    Diff,
    Document,
    DocumentClass,
    Notice,
    OnProgress,
    PageImage,
    Passage,
    PassageInContext,
    Versions,
    Within,
)
from rag_core.settings import Settings
from rag_core.storage.conversations import Conversations
from rag_core.storage.erasing import Closed
from rag_core.storage.ledger import Details
from rag_core.storage.records import LiveRevision
from rag_core.storage.saved_cases import Cases
from rag_core.storage.saved_reviews import Reviews
from rag_core.storage.store import Store
from rag_core.text.normalising import clean, one_line

__all__ = ["Cases", "Conversations", "Library", "Reviews"]

PathLike = str | os.PathLike[str]


class Library:
    """The documents in one store. It is safe to share between threads, and to open from several processes at once.

    It shows everything, unless it came from `seen_by`. Rights are enforced here and nowhere else: the pages, the API
    and MCP are each handed such a view.

    `store`, `access`, `models`, `embedder`, `corpus`, `scope` and `in_use` serve the rest of `rag_core`, and are not
    public.
    """

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings = settings or Settings()
        self.store = Store(settings.data, settings)
        finish_interrupted(self.store)
        self.models = LocalModels.chosen_in(settings)
        self.embedder = self.models.embedder
        self._watching = Watching(self.store, self.settings)
        self.access = CollectionAccess(self.store, EVERYTHING)
        self.uploads = Uploads(self.store, self.settings, self.access)

    @property
    def rights(self) -> Rights:
        return self.access.rights

    def seen_by(self, rights: Rights) -> "Library":
        """Returns a view of this library in which a collection that these rights do not reach does not exist."""
        self.rights.check_unlimited()
        view = copy.copy(self)
        view.access = CollectionAccess(self.store, rights)
        view.uploads = Uploads(self.store, self.settings, view.access)
        return view

    def with_settings(self, **values: Any) -> "Library":
        """Returns a library with the same documents and rights, but other settings."""
        return Library(self.settings.changed(**values)).seen_by(self.rights)

    def conversations(self, owner: str = "") -> Conversations:
        return Conversations(self.store.database, owner, self._closed)

    def cases(self, owner: str = "") -> Cases:
        return Cases(self.store.database, owner, self._closed)

    def reviews(self, owner: str = "") -> Reviews:
        return Reviews(self.store.database, owner, self.scope)

    def add(
        self,
        paths: PathLike | Iterable[PathLike],
        *,
        collection: str | None = None,
        document_class: DocumentClass | None = None,
        quick: bool = False,
        on_progress: OnProgress | None = None,
        cluster: Workers | None = None,
    ) -> list[AddResult]:
        """Adds files, folders and web pages. One that cannot be read is reported in its result, and the others go on.

        It waits for the vectors unless `quick`. A document that is already here keeps its collection and class
        unless they are given, and a new one goes where the others of its folder are. A `Cluster` does the parsing and
        embedding, if one is given.
        """
        self.rights.check_unlimited()
        if isinstance(paths, str | os.PathLike):
            paths = [paths]
        paths = list(paths)
        given = [Path(path).expanduser() for path in paths if not is_address(path)]
        files = sources.from_paths(given, self.settings.data)
        collection = self._spelt(collection)
        self.store.decisions.take_back([file.origin for file in files if isinstance(file, sources.IncomingFile)])
        for folder in filter(Path.is_dir, given):
            self._watching.remember(folder, collection)
        if collection is None:
            files = Placing(self.store).placed(files)
        results = self._add(files, collection, document_class, True, on_progress, cluster)
        for address in filter(is_address, paths):
            results += self.add_address(
                str(address), collection=collection, document_class=document_class, quick=True, on_progress=on_progress
            )
        if not quick:
            self.fill_vectors(on_progress, cluster=cluster)
        return results

    def add_address(
        self,
        address: str,
        *,
        site: bool = False,
        limit: int = USUAL_PAGES,
        collection: str | None = None,
        document_class: DocumentClass | None = None,
        quick: bool = False,
        on_progress: OnProgress | None = None,
    ) -> list[AddResult]:
        """Fetches a web page or file, or with `site` up to `limit` pages under the address, and adds them.

        Only an administrator may fetch from a private network.
        """
        collection = self._destination(collection)
        checked_class(document_class)
        fetcher = Fetcher(self.settings.max_file_mb, public_only=not self.rights.is_admin)
        results = []
        for files in fetched_files(address, fetcher, on_progress or _ignore, site=site, limit=limit):
            results += self._add(files, collection, document_class, True, on_progress)
        if not quick:
            self.fill_vectors(on_progress)
        return results

    def fetch_again(
        self, document: str, *, quick: bool = False, on_progress: OnProgress | None = None
    ) -> list[AddResult]:
        """Fetches a document from its web address again. If that fails, the document stays as it is."""
        [revision] = self._changeable([document])
        if not is_address(revision.origin):
            raise InputError(say("web.not_fetched", source=revision.source))
        return self.add_address(revision.origin, collection=revision.collection, quick=quick, on_progress=on_progress)

    def add_uploads(
        self,
        files: Iterable[tuple[str, bytes]],
        *,
        collection: str | None = None,
        document_class: DocumentClass | None = None,
        quick: bool = False,
        on_progress: OnProgress | None = None,
    ) -> list[AddResult]:
        """Adds files given by name and content, as `add` does. An upload replaces an earlier one of the same name."""
        collection = self._destination(collection)
        return self._add(sources.from_uploads(files), collection, document_class, quick, on_progress)

    def sync(
        self,
        folder: PathLike,
        *,
        collection: str | None = None,
        quick: bool = False,
        on_progress: OnProgress | None = None,
    ) -> list[AddResult]:
        """Adds a folder as `add` does, and also follows renames and deletions. A second call reports only changes.

        A deleted file's document goes to the bin. A document that someone erased, replaced or moved stays so.
        """
        self.rights.check_unlimited()
        results = self._watching.sync(Path(folder).expanduser(), self._spelt(collection), on_progress or _ignore)
        if not quick:
            self.fill_vectors(on_progress)
        return results

    def watch(self, folder: PathLike, *, collection: str | None = None) -> None:
        """Marks a folder as watched, so that `start_background`, and with it the app, keeps it in sync."""
        self.rights.check_admin()
        if not str(folder).strip() or not Path(folder).expanduser().is_dir():
            raise InputError(say("library.not_a_folder", folder=folder))
        self.rights.check_write(self._watching.collection_of(Path(folder).expanduser()))
        self._watching.watch(
            Path(folder).expanduser(), None if collection is None else self.access.for_writing(collection)
        )

    def unwatch(self, folder: PathLike) -> None:
        """Stops watching a folder. Its documents stay in the library."""
        self.rights.check_admin()
        self._watching.unwatch(Path(folder).expanduser())

    def watched(self) -> dict[str, list[str]]:
        """Returns each watched folder, with what could not be synced."""
        return self._watching.status() if self.rights.is_admin else {}

    def collection_of_folder(self, folder: PathLike) -> str:
        """Returns the collection that a folder's new files go to."""
        self.rights.check_admin()
        return self._watching.collection_of(Path(folder).expanduser())

    def left_out(self, folder: PathLike) -> dict[str, str]:
        """Returns the files that a folder's sync does not follow, each with the reason."""
        self.rights.check_admin()
        return self._watching.left_out(Path(folder).expanduser())

    def follow_again(self, file: PathLike) -> None:
        """Makes the next sync of its folder read a file that was left out."""
        self.rights.check_admin()
        self.store.decisions.take_back([sources.origin_of(Path(file).expanduser())])

    def describe(
        self,
        document: str,
        *,
        collection: str | None = None,
        document_class: DocumentClass | None = None,
        title: str | None = None,
        author: str | None = None,
        year: int | None = None,
    ) -> None:
        """Sets a document's details. None leaves a detail as it is, and "" (for the year, 0) clears it."""
        if year is not None and not -9999 <= year <= 9999:
            raise InputError(say("library.not_a_year", year=year))
        texts = {
            name: one_line(clean(text)) or None
            for name, text in (("title", title), ("author", author))
            if text is not None
        }
        details = {**_details(document_class), **texts, **({} if year is None else {"year": year or None})}
        with self.store.writing() as ledger:
            [revision] = self._changeable([document])
            collection = self.access.for_writing(revision.collection if collection is None else collection)
            same_file = self.store.catalog.live_revisions(origin=revision.origin)
            if any(twin.collection == collection and twin.id != revision.id for twin in same_file):
                raise InputError(say("library.already_in_collection", collection=collection, source=revision.source))
            if collection == revision.collection:
                ledger.describe(revision.document, details)
            else:
                ledger.move(revision.document, collection, details)

    def read_again(self, document: str, *, by_ocr: Iterable[int] | None = None) -> None:
        """Queues a document's stored copy for reading, as after Tesseract has been installed.

        The pages in `by_ocr` are read from their pictures until the file changes, as are those asked for before. An
        empty list takes all such requests back.
        """
        if by_ocr is not None:
            with self.store.writing() as ledger:
                [revision] = self._changeable([document])
                if pages := _checked_ocr_pages(by_ocr, revision):
                    pages = sorted({*pages, *(revision.by_ocr or {}).get(revision.content_hash, [])})
                ledger.describe(revision.document, {"by_ocr": {revision.content_hash: pages}})
        self.uploads.again(self._find([document])[0])

    def versions(self) -> list[Versions]:
        """Returns the groups of documents that are versions of one another."""
        return [
            Versions(documents=[f"d{member.document}" for member in family.members], is_ordered=family.is_ordered)
            for family in families_in(self.scope(), self.store.catalog)
        ]

    def set_versions(self, documents: Iterable[str]) -> None:
        """Records that documents are versions of one another, oldest first. A single one is taken out of any group."""
        with self.store.writing() as ledger:
            family = secrets.token_hex(8)
            for place, revision in enumerate(self._changeable(documents)):
                ledger.describe(revision.document, {"lineage": [family, place]})

    def diff(self, old: str, new: str | None = None) -> Diff:
        """Returns what changed from one document to another or, given only one, since the file that it replaced."""
        [earlier] = self._find([old])
        [later] = self._find([new or old])
        if earlier == later and not self.rights.may_write(later.collection):
            raise AccessError(say("access.earlier_for_writers"))
        before = earlier.id if earlier != later else self.revision_before(later)
        if before is None:
            raise InputError(say("library.nothing_replaced", source=later.source))
        changes = [found.change for found in changes_between(self.store.catalog, before, later.id)]
        return Diff(old=earlier.source, new=later.source, changes=changes)

    def revision_before(self, live: LiveRevision) -> int | None:
        """Returns the revision of the file that a document replaced, if these rights reach it."""
        return next((revision.id for revision in evidence.earlier(self.store, self.rights, live)), None)

    def erase_earlier(self, document: str) -> int:
        """Erases the files that a document replaced, with their quotes in saved work. Gives how many there were."""
        with self.store.writing():
            [live] = self._changeable([document])
            earlier = evidence.earlier(self.store, self.rights, live)
            erase_revisions(self.store, earlier)
        return len(earlier)

    def evidence(self, passage_id: str) -> PassageInContext | None:
        """Returns a passage in its surroundings, or None if it was removed. Only writers get a replaced passage."""
        return evidence.around(self.store, self.rights, passage_id)

    def page_image(self, passage_id: str, page: int, quote: str = "") -> PageImage:
        """Returns a page of the PDF or picture that a passage is from, with the places of a quote on it."""
        return evidence.page_image(self.store, self.rights, passage_id, page, quote)

    def original_of(self, passage_id: str) -> bytes:
        """Returns the file as it was when the passage was read from it."""
        return evidence.original(self.store, self.rights, passage_id)

    def acts(self) -> list[Act]:
        """Returns the documents that have numbered provisions."""
        graph = self._graph()
        return [graph.public(act) for act in graph.acts.all]

    def edit_aliases(self, document: str, *, add: Iterable[str] = (), remove: Iterable[str] = ()) -> Act:
        """Changes the names by which questions and other documents may refer to an act."""
        with self.store.writing() as ledger:
            [revision] = self._changeable([document])
            act = self._graph().acts.by_revision.get(revision.id)
            if act is None:
                raise InputError(say("library.no_provisions", source=revision.source))
            ledger.describe(revision.document, {"aliases": edited(act, add, remove)})
            graph = self._graph()
            return graph.public(graph.acts.by_revision[revision.id])

    def export_references(self, folder: PathLike) -> tuple[int, int]:
        """Writes nodes.csv and edges.csv, and returns how many of each there are."""
        self.rights.check_unlimited()
        return export(self.store, Path(folder))

    def fill_vectors(self, on_progress: OnProgress | None = None, *, cluster: Workers | None = None) -> None:
        """Finishes what a quick or interrupted `add`, or a change of embedder, left to do."""
        fill_vectors(self.store, self.embedder, on_progress or _ignore, workers=cluster)

    def start_background(self, then: Callable[[], None] | None = None) -> Background:
        """Starts threads that read uploads and watched folders, download the models, and fill in vectors.

        It calls `then` each time it has caught up, if there are documents.
        """
        chores = Chores(self.store, self.settings, self.embedder, self.uploads, self._watching, then)
        return Background(chores.read_files, chores.complete_vectors)

    def documents(self) -> list[Document]:
        documents = self.store.catalog.documents(self.embedder.key)
        return [document for document in documents if self.rights.may_read(document.collection)]

    def collections(self) -> list[str]:
        return sorted({revision.collection for revision in self.scope()})

    def passages(self, document: str) -> list[Passage]:
        """Returns a document's passages in reading order. Here and elsewhere, give a document's id or its source."""
        return [passage.public() for passage in self.store.catalog.passages_of(self._find([document])[0].id)]

    def original(self, document: str) -> bytes:
        return self.store.originals.get(self._find([document])[0].content_hash)

    def remove(self, documents: str | Iterable[str]) -> list[Document]:
        """Erases documents with all their revisions, and returns them. If one name is wrong, nothing is erased."""
        with self.store.writing():
            chosen = self._changeable([documents] if isinstance(documents, str) else documents)
            ids = {revision.document for revision in chosen}
            removed = [document for document in self.documents() if int(document.document_id[1:]) in ids]
            erase_documents(self.store, ids)
        return removed

    def bin(self) -> list[BinnedDocument]:
        """Returns the documents whose files have gone from a synced folder, in the collections that may be changed."""
        return [as_binned(revision) for revision in self._binned()]

    def empty_bin(self, documents: Iterable[str] | None = None) -> list[BinnedDocument]:
        """Erases these documents of the bin now, or all of them, and returns them."""
        with self.store.writing():
            chosen = narrowed(self._binned(), {"documents": None if documents is None else list(documents)})
            erase_documents(self.store, [revision.document for revision in chosen], by_folder=True)
        return [as_binned(revision) for revision in chosen]

    def backup(self, file: PathLike, *, despite_damage: bool = False) -> list[str]:
        """Writes the whole library, as of one moment, to a zip file, and checks it before it replaces an earlier one.

        A damaged original is an error. With `despite_damage`, the rest goes to a new file and the damage is returned.
        """
        self.rights.check_unlimited()
        return backups.back_up(self.store, Path(file).expanduser(), despite_damage=despite_damage)

    @staticmethod
    def restore(
        file: PathLike,
        settings: Settings | None = None,
        *,
        replace: bool = False,
        despite_damage: bool = False,
        old_access: bool = False,
        on_notice: Callable[[Notice], None] | None = None,
    ) -> Path | None:
        """Checks a backup and makes it the library. With `replace`, gives the folder where the old one now is.

        The accounts, grants and tokens of the library that it replaces stand, unless `old_access` asks for the
        backup's. `on_notice` is told who can sign in afterwards.
        """
        restore = restoring.Restore(Path(file).expanduser(), replace, despite_damage, old_access, on_notice or _ignore)
        return restore.run(settings or Settings())

    @property
    def is_read_only(self) -> bool:
        """True if the data folder is read-only. Questions are still answered, but nothing can be added or saved."""
        return self.store.database.is_read_only

    def in_use(self) -> AbstractContextManager[object]:
        return self.store.database.in_use()

    def corpus(self, **within: Unpack[Within]) -> Corpus:
        """Gives the view through which one question is answered."""
        readable = self.scope(collections=within.get("collections"))
        return Corpus(
            self.store,
            self.rights,
            self.settings,
            self.models,
            readable={document.id: document for document in readable},
            documents=narrowed(readable, within),
            is_selection=within.get("documents") is not None,
        )

    def scope(self, **within: Unpack[Within]) -> list[LiveRevision]:
        live = self.store.catalog.live_revisions()
        return narrowed([revision for revision in live if self.rights.may_read(revision.collection)], within)

    def _find(self, documents: Iterable[str]) -> list[LiveRevision]:
        return self.scope(documents=list(documents))

    def _changeable(self, documents: Iterable[str]) -> list[LiveRevision]:
        """Finds documents by name, and raises `AccessError` unless all of them may be changed."""
        revisions = self._find(documents)
        for revision in revisions:
            self.rights.check_write(revision.collection)
        return revisions

    def _binned(self) -> list[LiveRevision]:
        return [binned for binned in self.store.catalog.binned_revisions() if self.rights.may_write(binned.collection)]

    def _destination(self, collection: str | None) -> str | None:
        """With full rights and no collection named, a file replaces its namesake in whichever collection that is."""
        return None if collection is None and self.rights == EVERYTHING else self.access.for_writing(collection)

    def _spelt(self, collection: str | None) -> str | None:
        return None if collection is None else self.access.spelt(collection)

    def _graph(self) -> Graph:
        return Graph(self.store, {revision.id for revision in self.scope()})

    def _closed(self) -> Closed:
        """Returns the documents that saved work must not show: those that may not be read, and those in the bin."""
        catalog = self.store.catalog
        may_read = self.rights.may_read
        closed = {f"d{document}" for document, name in catalog.collections_of_documents().items() if not may_read(name)}
        binned = {f"d{revision.document}" for revision in catalog.binned_revisions()} - closed
        names = {live.id: live.source for live in catalog.live_revisions() if not may_read(live.collection)}
        return Closed(closed | binned, names, binned)

    def _add(
        self,
        files: Sequence[sources.IncomingFile | AddResult],
        collection: str | None,
        document_class: str | None,
        quick: bool,
        on_progress: OnProgress | None,
        cluster: Workers | None = None,
    ) -> list[AddResult]:
        ingest = Ingest(self.store, self.settings, collection, _details(document_class))
        results = ingest.run(files, on_progress or _ignore, cluster)
        if not quick:
            self.fill_vectors(on_progress, cluster=cluster)
        return results


def _details(document_class: str | None) -> Details:
    return {"document_class": document_class} if checked_class(document_class) else {}


def _checked_ocr_pages(pages: Iterable[int], revision: LiveRevision) -> list[int]:
    wanted = sorted(set(pages))
    for page in wanted:
        if not 1 <= page <= (revision.pages or 0):
            raise InputError(say("files.no_such_page", number=page))
    if wanted and not ocr.languages():
        raise InputError(ocr.remedy())
    return wanted


def _ignore(_: object) -> None:
    pass
