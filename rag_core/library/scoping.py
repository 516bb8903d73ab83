"""Which documents a name, a collection or a filter picks out."""

from collections.abc import Collection

from rag_core.errors import DocumentNotFoundError, InputError
from rag_core.messages import say
from rag_core.schemas import DOCUMENT_CLASSES, Within
from rag_core.storage.records import LiveRevision
from rag_core.text.normalising import clean, fold, one_line


def checked_collection(typed: str) -> str:
    if not (name := one_line(clean(typed))):
        raise InputError(say("library.collection_name_empty"))
    return name


def spelt_as_in(collections: Collection[str], name: str) -> str:
    """Returns a name as it is spelt in `collections`, or unchanged if it is not among them.

    Letter case does not tell two collections apart, except where a library already has both.
    """
    alike = sorted(collection for collection in collections if fold(collection) == fold(name))
    if name in alike or not alike:
        return name
    if len(alike) > 1:
        raise InputError(say("access.collection_ambiguous", name=name, names=" or ".join(alike)))
    return alike[0]


def checked_class(name: str | None) -> str | None:
    if name is not None and name not in DOCUMENT_CLASSES:
        raise InputError(say("library.no_such_class", name=name, names=", ".join(DOCUMENT_CLASSES)))
    return name


def narrowed(live: list[LiveRevision], within: Within) -> list[LiveRevision]:
    """Returns the documents that pass every filter in `within`."""
    if unknown := within.keys() - Within.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    if (visible := within.get("collections")) is not None:
        live = [revision for revision in live if revision.collection in visible]
    if (collection := within.get("collection")) is not None:
        names = sorted({revision.collection for revision in live})
        meant = spelt_as_in(names, one_line(clean(collection)))
        live = [revision for revision in live if revision.collection == meant]
        if not live:
            raise InputError(say("library.no_such_collection", collection=collection, names=", ".join(names) or "none"))
    if (documents := within.get("documents")) is not None:
        by_id = {f"d{revision.document}": revision for revision in live}
        named = [by_id.get(name) or _find_by_source(name, live) for name in documents]
        live = list({revision.id: revision for revision in named}.values())  # A document named twice is listed once.
    document_class = within.get("document_class")
    author = within.get("author")
    year = within.get("year")
    return [
        revision
        for revision in live
        if document_class in (None, revision.document_class)
        and year in (None, revision.year)
        and (author is None or fold(author) == fold(revision.author or ""))
    ]


def _find_by_source(name: str, live: list[LiveRevision]) -> LiveRevision:
    matches = [revision for revision in live if revision.source == clean(name)]
    if not matches:
        matches = [revision for revision in live if fold(revision.source) == fold(name)]
    if not matches:
        raise DocumentNotFoundError(say("library.no_such_document", name=name))
    if len(matches) > 1:
        ids = ", ".join(f"d{revision.document}" for revision in matches)
        raise DocumentNotFoundError(say("library.document_ambiguous", name=name, count=len(matches), ids=ids))
    return matches[0]
