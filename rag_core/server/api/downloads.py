"""The files that the pages offer. Each request is checked anew, so a link is of no use to anyone else."""

from pathlib import PurePosixPath
from typing import Literal
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from rag_core.errors import DocumentNotFoundError, InputError, StorageError
from rag_core.library.library import Library, Reviews
from rag_core.messages import known, say
from rag_core.quoting.exports import transcript
from rag_core.quoting.verdicts import text_to_check
from rag_core.review.exports import exporter_for
from rag_core.server import services
from rag_core.server.access.accounts import COOKIE
from rag_core.server.api.refusals import plain_refusal
from rag_core.sheets.matching_rows import matching_rows, title_of
from rag_core.text.normalising import as_csv

Kind = Literal["answer", "conversation", "document", "passage", "rows", "review"]


def address_of(kind: Kind, name: str) -> str:
    return f"/download/{kind}/{quote(name, safe='')}"


def _download(request: Request) -> Response:
    shared = services.current()
    try:
        person = shared.accounts.person(request.cookies.get(COOKIE))
        file = person and _file(shared.visit_by(person.name).library, person.name, **request.path_params)
    except (DocumentNotFoundError, InputError):
        file = None
    except StorageError:
        return plain_refusal(request.scope, 503, say("api.original_unreadable"))
    if not file:
        return plain_refusal(request.scope, 404, say("api.no_such_file"))
    source, contents = file
    disposition = f"attachment; filename*=UTF-8''{quote(PurePosixPath(source).name, safe='')}"
    headers = {"Content-Disposition": disposition, "Cache-Control": "no-store"}
    return Response(contents, headers=headers, media_type="application/octet-stream")


def _file(library: Library, owner: str, kind: str, name: str) -> tuple[str, bytes] | None:
    """Returns the name and the contents of the file to send, or None if there is no such file."""
    conversations = library.conversations(owner)
    if kind == "document":
        return library.scope(documents=[name])[0].source, library.original(name)
    if kind == "passage" and (evidence := library.evidence(name)):
        return evidence.passage.source, library.original_of(name)
    exchange = conversations.exchange(int(name)) if name.isdecimal() and len(name) < 16 else None
    if kind == "rows" and exchange and exchange.answer and (computation := exchange.answer.computation):
        corpus = library.corpus()
        return f"{_file_stem(title_of(computation, corpus)) or 'rows'}.csv", as_csv(matching_rows(computation, corpus))
    if kind == "answer" and exchange and exchange.answer:
        from rag_core.quoting.word import as_word

        title = text_to_check(exchange.question) or exchange.question
        return f"{_file_stem(title) or 'answer'}.docx", as_word(exchange.answer)
    if kind == "conversation" and (conversation := conversations.get(name)):
        text = transcript(conversation.title, conversations.exchanges(name))
        return f"{_file_stem(conversation.title) or 'conversation'}.md", text.encode()
    return _review(library.reviews(owner), PurePosixPath(name)) if kind == "review" else None


def _review(reviews: Reviews, name: PurePosixPath) -> tuple[str, bytes] | None:
    """Exports a review. `name` holds the review's id, the language and the format, as in 5f3a.ko.xlsx."""
    review_id, _, language = name.stem.partition(".")
    if not (saved := reviews.get(review_id)):
        return None
    file_name = f"{_file_stem(saved.title) or 'review'}{name.suffix}"
    export = exporter_for(name.suffix)
    return file_name, export(reviews.grid(saved), known(language))


def _file_stem(title: str) -> str:
    words = "".join(character if character.isalnum() else " " for character in title).split()
    return "-".join(words)[:60]


ROUTE = Route("/download/{kind}/{name}", _download)
