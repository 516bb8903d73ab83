"""Erasures that wait a few seconds, so that they can be taken back. A reload or a closed tab does not stop one."""

import logging
import threading
from dataclasses import dataclass, field

from rag_core.errors import FootnoteError
from rag_core.library.library import Library
from rag_core.schemas import Document

SECONDS_TO_UNDO = 10
logger = logging.getLogger(__name__)


@dataclass
class Erasure:
    library: Library
    documents: list[Document]
    error: str | None = None
    is_done: threading.Event = field(default_factory=threading.Event)


_waiting: dict[str, tuple[Erasure, threading.Timer]] = {}


def start(library: Library, owner: str, documents: list[Document]) -> Erasure:
    """Starts the countdown. A person has one erasure at a time, so any earlier one is carried out at once."""
    for document in documents:
        library.rights.check_write(document.collection)
    finish(owner)
    erasure = Erasure(library, documents)
    timer = threading.Timer(SECONDS_TO_UNDO, finish, [owner])
    timer.daemon = True
    _waiting[owner] = (erasure, timer)
    timer.start()
    return erasure


def of(owner: str) -> Erasure | None:
    return waiting[0] if (waiting := _waiting.get(owner)) else None


def undo(owner: str) -> Erasure | None:
    """Cancels the person's waiting erasure and returns it. Returns None if it is too late."""
    if not (waiting := _waiting.pop(owner, None)):
        return None
    erasure, timer = waiting
    timer.cancel()
    return erasure


def finish(owner: str) -> None:
    """Carries out the erasure. A document that was replaced meanwhile is not the one that was chosen, so it stays."""
    if not (erasure := undo(owner)):
        return
    try:
        present = {(document.document_id, document.added) for document in erasure.library.documents()}
        chosen = [
            document.document_id for document in erasure.documents if (document.document_id, document.added) in present
        ]
        erasure.documents = erasure.library.remove(chosen)
    except FootnoteError as error:
        logger.warning("erasure failed")
        erasure.error = str(error)
    finally:
        erasure.is_done.set()


def finish_all() -> None:
    for owner in list(_waiting):
        finish(owner)
