"""The files that come with a question, and waiting until they can be asked about."""

import time
from typing import NamedTuple

from rag_core.errors import FootnoteError
from rag_core.messages import joined, listed, say
from rag_core.schemas import Notice
from rag_core.server.services import Visit

_MOST_PASSAGES_WAITED_FOR = 400
_MOST_SECONDS_FOR_VECTORS = 90
_POLL_SECONDS = 0.2


class Attached(NamedTuple):
    jobs: list[int]
    lost: list[str]
    """The names of the files that were attached, but never arrived."""
    is_alone: bool = False
    """Whether the files came with no question."""


def once_read(visit: Visit, attached: Attached) -> tuple[list[str], list[Notice]]:
    """Waits for the files. Returns their documents' ids, with a notice for each file that is not among them."""
    visit.wake()
    while not all(job.is_finished for job in visit.library.uploads.jobs(attached.jobs)):
        if error := visit.background_error(in_reading=True):
            raise FootnoteError(error)
        time.sleep(_POLL_SECONDS)
    jobs = visit.library.uploads.jobs(attached.jobs)
    failures = [say("library.not_added", source=job.source, cause=job.cause) for job in jobs if job.cause]
    if attached.lost:
        failures.append(say("chat_page.files_lost", names=listed(attached.lost, "en")))
    if not (document_ids := [job.document_id for job in jobs if job.document_id and not job.cause]):
        raise FootnoteError(joined(failures) or say("answers.dropped_files_gone"))
    _wait_for_vectors(visit, document_ids)
    return document_ids, [Notice(code="file_not_added", message=failure) for failure in failures]


def _wait_for_vectors(visit: Visit, document_ids: list[str]) -> None:
    """A small file gets its vectors in moments. Behind a download or a long queue, keywords will have to do."""
    visit.wake()
    deadline = time.monotonic() + _MOST_SECONDS_FOR_VECTORS
    while time.monotonic() < deadline and not visit.background_error():
        missing = {
            document.document_id: document.passages - document.embedded for document in visit.library.documents()
        }
        is_downloading = visit.progress and visit.progress.stage == "downloading"
        if (
            is_downloading
            or sum(missing.values()) > _MOST_PASSAGES_WAITED_FOR
            or not any(map(missing.get, document_ids))
        ):
            return
        time.sleep(_POLL_SECONDS)
