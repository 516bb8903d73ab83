"""Reviews that are running. A thread fills in whatever cells are missing, so any run can be resumed."""

import logging
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from rag_core import logs
from rag_core.answering.checked_questions import check_fit_to_keep
from rag_core.errors import DocumentNotFoundError, FootnoteError
from rag_core.messages import say
from rag_core.models.model_files import any_on_its_way
from rag_core.review.cells import slimmed
from rag_core.schemas import Answer
from rag_core.server import services
from rag_core.server.services import ANSWERS_AT_ONCE, Visit

_PAUSE_SECONDS = 3
logger = logging.getLogger(__name__)
_threads: dict[str, threading.Thread] = {}
_failures: dict[str, str] = {}
_waiting: set[str] = set()
_starting = threading.Lock()


def keep_running(owner: str, review_id: str) -> None:
    with _starting:
        if not (review_id in _threads and _threads[review_id].is_alive()):
            _failures.pop(review_id, None)
            arguments = (lambda: services.current().visit_by(owner), owner, review_id)
            _threads[review_id] = threading.Thread(target=_run, args=arguments, name="footnote-review", daemon=True)
            _threads[review_id].start()


def failure_of(review_id: str) -> str | None:
    return _failures.get(review_id)


def is_waiting(review_id: str) -> bool:
    """Says whether the review is waiting for a model, or for a document's vectors."""
    return review_id in _waiting


def _run(new_visit: Callable[[], Visit], owner: str, review_id: str) -> None:
    logs.request_id.set(secrets.token_hex(8))
    try:
        while _fill_a_row(new_visit(), owner, review_id):  # each row uses the person's current rights
            pass
    except Exception as error:
        if isinstance(error, FootnoteError):
            _failures[review_id] = str(error)
        else:
            logger.exception("review failed")
            _failures[review_id] = say("answers.unexpected", request=logs.request_id.get())
        with suppress(FootnoteError):
            new_visit().library.reviews(owner).change(review_id, is_running=False)
    finally:
        _waiting.discard(review_id)


def _fill_a_row(visit: Visit, owner: str, review_id: str) -> bool:
    """Fills in the missing cells of the first document that has any. Returns False when there is no more to do."""
    reviews = visit.library.reviews(owner)
    saved = reviews.get(review_id)
    missing = reviews.missing(saved) if saved else []
    if not missing:
        return False
    first_document, _ = missing[0]
    for document, question in missing:
        if document != first_document:
            continue
        if not ((saved := reviews.get(review_id)) and saved.is_running):
            return False
        with suppress(DocumentNotFoundError):  # it was removed meanwhile
            if not (answer := _lasting_answer(visit, question, f"d{document.document}")):
                _waiting.add(review_id)
                time.sleep(_PAUSE_SECONDS)
                return True
            _waiting.discard(review_id)
            reviews.put(review_id, document, question, slimmed(answer))
    return True


def _lasting_answer(visit: Visit, question: str, document_id: str) -> Answer | None:
    """Returns the answer for a cell, or None if waiting would give a better one.

    The wait is worth it because a cell is worked out only once, and people act on "not found".
    """
    if any_on_its_way():
        return None
    with ANSWERS_AT_ONCE:
        answer = visit.assistant.ask(question, documents=[document_id])
    if any(notice.code == "vectors_incomplete" for notice in answer.notices) and not visit.background_error():
        return None
    check_fit_to_keep(answer)
    return answer
