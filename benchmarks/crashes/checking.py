"""Reads what a library holds, so that anything partial, or anything left of an erased document, fails a check."""

import re
from pathlib import Path
from typing import NamedTuple

from rag_core import Library, Settings
from rag_core.library.upkeep import repair_index

SECTIONS = 6


class Held(NamedTuple):
    version: int
    collection: str


State = dict[str, Held]


def content(name: str, version: int) -> bytes:
    return "".join(f"# Part {n}\n\nThe {name} has version{version} in part {n}.\n\n" for n in range(SECTIONS)).encode()


def version_in(library: Library, name: str) -> int | None:
    """Returns the document's version, or None if it is absent.

    It fails unless the document is whole, and of the same version in the catalog, the originals and the index.
    """
    revisions = [document for document in library.scope() if document.source == f"{name}.md"]
    if not revisions:
        return None
    [revision] = revisions
    passages = library.passages(revision.source)
    version = _version_of(passages[0].text)
    assert library.original(revision.source) == content(name, version)
    assert [passage.text for passage in passages] == [
        f"The {name} has version{version} in part {n}." for n in range(SECTIONS)
    ]
    hits = library.store.index.search_keywords({name: 1.0}, [revision.id], 100)
    assert sorted(f"p{passage}" for passage in hits) == sorted(passage.passage_id for passage in passages)
    return version


def state_of(data: Path) -> State:
    """Opens the library as the next start would, checks it, and returns each document's version and collection."""
    library = Library(Settings(data=data))
    try:
        names = {document.source.removesuffix(".md"): document.collection for document in library.documents()}
        state = {name: Held(version_in(library, name) or 0, collection) for name, collection in names.items()}
        assert not repair_index(library.store), "the index needed repair"
        assert library.store.originals.stored() == library.store.unused_originals.needed().keys()
        return state
    finally:
        library.store.database.engine.dispose()


def binned_in(data: Path) -> State:
    """Returns the documents whose files have left the synced folder. Their text is kept on purpose."""
    library = Library(Settings(data=data))
    try:
        catalog = library.store.catalog
        return {
            revision.source.removesuffix(".md"): Held(
                _version_of(catalog.passages_in_any_state(revision.id)[0].text), revision.collection
            )
            for revision in catalog.binned_revisions()
        }
    finally:
        library.store.database.engine.dispose()


def versions_on_disk(folder: Path) -> set[int]:
    files = (path.read_bytes() for path in folder.rglob("*") if path.is_file())
    return {int(version) for data in files for version in re.findall(rb"version(\d{9})", data)}


def _version_of(passage: str) -> int:
    return int(passage.split()[3].removeprefix("version"))
