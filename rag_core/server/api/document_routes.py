"""Upload, fetch, status, list and remove."""

from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Path, Query, UploadFile
from pydantic import BaseModel, Field

from rag_core.errors import DocumentNotFoundError
from rag_core.library.web.pages import MOST_PAGES, USUAL_PAGES
from rag_core.messages import say
from rag_core.schemas import AddResult, Document, DocumentClass, Job
from rag_core.server.api.token_guard import Granted, Shared, within

router = APIRouter(tags=["documents"])


@router.get("/documents")
def list_documents(
    grant: Granted,
    shared: Shared,
    collection: str | None = None,
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=10_000)] = 1000,
) -> list[Document]:
    within(grant, collection)
    wanted = None if collection is None else shared.library.access.spelt(collection)
    documents = [document for document in shared.library.documents() if wanted in (None, document.collection)]
    return documents[offset : offset + limit]


@router.post("/documents", status_code=202)
def upload(
    file: list[UploadFile],
    grant: Granted,
    shared: Shared,
    collection: Annotated[str | None, Form(max_length=500)] = None,
    document_class: Annotated[DocumentClass | None, Form()] = None,
    keep_both: Annotated[bool, Form()] = False,
    replace: Annotated[bool, Form()] = False,
    erase_earlier: Annotated[bool, Form()] = False,
) -> list[Job]:
    """Files are stored, then read in the background.

    One with the name of a different document gives 409, unless `replace` or `keep_both` says what to do. With
    `erase_earlier`, the file that it replaces is erased.
    """
    collection = collection or (grant.collections[0] if grant.collections else None)
    within(grant, collection)
    if any((uploaded.size or 0) > shared.library.settings.max_file_mb * 2**20 for uploaded in file):
        raise HTTPException(413, say("api.file_too_large", most=shared.library.settings.max_file_mb))
    files = [((uploaded.filename or "")[-500:], uploaded.file.read()) for uploaded in file]
    jobs = shared.library.uploads.add(
        files,
        collection=collection,
        document_class=document_class,
        keep_both=keep_both,
        on_clash="replace" if replace else "refuse",
        erase_earlier=erase_earlier,
    )
    shared.wake()
    return jobs


class WebAddress(BaseModel):
    address: str = Field(max_length=2000)
    site: bool = Field(False, description="Fetch every page under the address, by the site's sitemap.")
    limit: int = Field(USUAL_PAGES, ge=1, le=MOST_PAGES)
    collection: str | None = Field(None, max_length=500)
    document_class: DocumentClass | None = None


@router.post("/documents/fetch")
def fetch(wanted: WebAddress, grant: Granted, shared: Shared) -> list[AddResult]:
    """Fetches a web page, a file or a site, and replies once they can be searched, with a result for each.

    An address that is in the collection already is fetched again.
    """
    collection = wanted.collection or (grant.collections[0] if grant.collections else None)
    within(grant, collection)
    results = shared.library.add_address(
        wanted.address,
        site=wanted.site,
        limit=wanted.limit,
        collection=shared.library.access.for_writing(collection),
        document_class=wanted.document_class,
        quick=True,
    )
    shared.wake()
    return results


@router.get("/uploads/{job_id}")
def upload_status(job_id: Annotated[int, Path(ge=1, lt=2**53)], shared: Shared) -> Job:
    for job in shared.library.uploads.jobs([job_id]):
        return job
    raise DocumentNotFoundError(say("api.no_such_upload"))


@router.get("/documents/{document_id}")
def document_status(document_id: str, shared: Shared) -> Document:
    for document in shared.library.documents():
        if document.document_id == document_id:
            return document
    raise DocumentNotFoundError(say("api.no_such_document"))


@router.delete("/documents/{document_id}")
def remove(document_id: str, shared: Shared) -> Document:
    """Erases every version of it, and its quotes in saved answers."""
    return shared.library.remove(document_status(document_id, shared).document_id)[0]
