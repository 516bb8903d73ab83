"""Questions over many documents, what changed between two, and the check of a person's own text."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from rag_core.quoting.verdicts import MOST_CHARACTERS
from rag_core.schemas import Answer, Diff, Review
from rag_core.server.api.chat_routes import DocumentName, Question
from rag_core.server.api.token_guard import Granted, Shared, within
from rag_core.server.services import ANSWERS_AT_ONCE

MOST_CELLS = 400

router = APIRouter(tags=["reviewing"])


class ReviewRequest(BaseModel):
    questions: Annotated[list[Question], Field(min_length=1, max_length=50)]
    documents: list[DocumentName] | None = Field(None, max_length=MOST_CELLS)
    collection: str | None = Field(None, max_length=500)


class DiffRequest(BaseModel):
    old: DocumentName
    new: DocumentName | None = None


class VerifyRequest(BaseModel):
    text: str = Field(min_length=1, max_length=MOST_CHARACTERS)
    documents: list[DocumentName] | None = Field(None, max_length=1000)
    collection: str | None = Field(None, max_length=500)


@router.post("/review")
def review(request: ReviewRequest, grant: Granted, shared: Shared) -> Review:
    """Each question put to each document by itself, up to 400 cells."""
    scope = within(grant, request.collection) | {"documents": request.documents}
    with ANSWERS_AT_ONCE:
        return shared.assistant.review(request.questions, most_cells=MOST_CELLS, **scope)


@router.post("/diff")
def diff(request: DiffRequest, shared: Shared) -> Diff:
    """Without `new`, it compares `old` with the file that it replaced."""
    with ANSWERS_AT_ONCE:
        return shared.library.diff(request.old, request.new)


@router.post("/verify")
def verify(request: VerifyRequest, grant: Granted, shared: Shared) -> Answer:
    """Checks each claim of a text against the documents. The answer's `sentences` are the text's."""
    scope = within(grant, request.collection) | {"documents": request.documents}
    with ANSWERS_AT_ONCE:
        return shared.assistant.verify(request.text, **scope)
