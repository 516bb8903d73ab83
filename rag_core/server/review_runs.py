"""Reviews in the making. A thread fills in whatever cells are missing, so any run can be taken up again."""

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
    """For a model, or for a document's vectors."""
    return review_id in _waiting


def _run(visit: Callable[[], Visit], owner: str, review_id: str) -> None:
    logs.request_id.set(secrets.token_hex(8))
    try:
        while _fill_a_row(visit(), owner, review_id):  # with the person's rights as they stand
            pass
    except Exception as error:
        if not isinstance(error, FootnoteError):
            logger.exception("review failed")
        is_ours = isinstance(error, FootnoteError)
        _failures[review_id] = str(error) if is_ours else say("answers.unexpected", request=logs.request_id.get())
        with suppress(FootnoteError):
            visit().library.reviews(owner).change(review_id, is_running=False)
    finally:
        _waiting.discard(review_id)


def _fill_a_row(visit: Visit, owner: str, review_id: str) -> bool:
    """False when there is nothing more to do."""
    reviews = visit.library.reviews(owner)
    missing = reviews.missing(saved) if (saved := reviews.get(review_id)) else []
    for document, question in (each for each in missing if each[0] == missing[0][0]):
        if not ((saved := reviews.get(review_id)) and saved.is_running):
            return False
        with suppress(DocumentNotFoundError):  # it was removed meanwhile
            if not (answer := _lasting_answer(visit, question, f"d{document.document}")):
                _waiting.add(review_id)
                time.sleep(_PAUSE_SECONDS)
                return True
            _waiting.discard(review_id)
            reviews.put(review_id, document, question, slimmed(answer))
    return bool(missing)


def _lasting_answer(visit: Visit, question: str, document_id: str) -> Answer | None:
    """None while a better one is to be had by waiting: a cell is worked out once, and people act on "not found"."""
    if any_on_its_way():
        return None
    with ANSWERS_AT_ONCE:
        answer = visit.assistant.ask(question, documents=[document_id])
    if any(notice.code == "vectors_incomplete" for notice in answer.notices) and not visit.background_error():
        return None
    check_fit_to_keep(answer)
    return answer
