"""Documents, and what adding them reports."""

from collections.abc import Callable, Container
from datetime import datetime
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, PlainSerializer, PlainValidator, SerializationInfo, WithJsonSchema

from rag_core.messages import Language, as_stored, from_stored, joined, say, translated

DocumentClass = Literal["primary", "trace", "library", "about"]
DOCUMENT_CLASSES: tuple[DocumentClass, ...] = get_args(DocumentClass)
DEFAULT_COLLECTION = "default"


_KEYED = {"keyed": True}


def _read_wording(value: object) -> str:
    if not isinstance(text := from_stored(value), str):
        raise ValueError("a string is needed")
    return text


def _write_wording(text: str, info: SerializationInfo) -> Any:
    return as_stored(text) if info.context == _KEYED else "".join(text)


Wording = Annotated[
    str, PlainValidator(_read_wording), PlainSerializer(_write_wording), WithJsonSchema({"type": "string"})
]
"""A field that may hold a `Message`. Callers get its text, and only the catalog gets its key and values."""


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)

    def stored(self) -> dict[str, Any]:
        return self.model_dump(mode="json", context=_KEYED)

    def stored_json(self) -> str:
        return self.model_dump_json(context=_KEYED)


class Notice(Frozen):
    """Something that was not done, or not done in full. Programs match on `code`."""

    code: str
    message: Wording

    def in_language(self, language: Language) -> "Notice":
        return Notice(code=self.code, message=translated(self.message, language))


class Doubt(Frozen):
    """A sign that some text is not as a person sees it."""

    page: int | None
    sign: Literal["digits_adrift", "broken_words", "picture_unread", "faint_scan", "scanned_table", "heading_runs_on"]


class ReadingReport(Frozen):
    """How a document was read. Pages count from 1."""

    pages: int | None = None
    by_ocr: list[int] = []
    """The pages that were read by OCR, wholly or in part."""
    unread: list[int] = []
    hidden: int = 0
    """How many stretches of text, or slides, were left out because a person would not see them."""
    struck: int = 0
    """How many stretches are kept as `~~struck out~~`. They are never quoted as standing text."""
    doubts: list[Doubt] = []

    def facts(self) -> list[str]:
        """Says what was read by OCR, hidden or struck out. The list is empty if there was none of these."""
        facts: list[str] = []
        if self.by_ocr:
            facts.append(say("files.report_by_ocr", pages=in_ranges(self.by_ocr)))
        if self.hidden:
            facts.append(say("files.report_hidden", amount=self.hidden))
        if self.struck:
            facts.append(say("files.report_struck", amount=self.struck))
        return facts

    def warnings(self, pages: Container[int | None] | None = None) -> list[Notice]:
        """Returns a notice for each kind of doubt about these pages or, without `pages`, about the whole document."""
        pages_by_cause: dict[str, list[int]] = {}
        for doubt in self.doubts:
            if pages is None or doubt.page is None or doubt.page in pages:
                doubtful_pages = pages_by_cause.setdefault(say(f"files.doubt_{doubt.sign}"), [])
                if doubt.page:
                    doubtful_pages.append(doubt.page)
        messages = (
            say("files.pages_doubtful" if numbers else "files.doubtful", pages=in_ranges(numbers), cause=cause)
            for cause, numbers in pages_by_cause.items()
        )
        return [Notice(code="reading_doubtful", message=message) for message in messages]


class TitlePage(Frozen):
    """What a document says of itself, as far as it says it plainly."""

    title: str | None = None
    authors: list[str] = []
    date: str | None = None
    """A day or a month, such as `2024-05-14` or `2024-05`."""

    def overridden(
        self, title: str | None, author: str | None, year: int | None
    ) -> tuple[str | None, str | None, int | None]:
        own_year = int(self.date[:4]) if self.date else None
        return title or self.title, author or ", ".join(self.authors) or None, year or own_year


class Document(Frozen):
    document_id: str
    source: str
    collection: str
    document_class: DocumentClass
    title: str | None = None
    author: str | None = None
    year: int | None = None
    size: int
    pages: int | None
    passages: int
    embedded: int
    """How many of its passages have a vector from the configured embedder."""
    added: datetime
    notices: list[Notice] = []
    report: ReadingReport | None = None
    """How the document was read, or None if the release that read it made no report."""
    kind: Literal["act", "case"] | None = None
    """An act is any document with numbered provisions, a contract included."""
    title_page: TitlePage = TitlePage()
    """What was read from the document. `title`, `author` and `year` are what a person has set."""
    address: str | None = None
    """The web address that it was fetched from."""

    @property
    def credits(self) -> tuple[str | None, str | None, int | None]:
        """Its title, author and year: as a person set them, or else as the document gives them."""
        return self.title_page.overridden(self.title, self.author, self.year)

    @property
    def status(self) -> str:
        if self.embedded >= self.passages:
            return say("library.ready")
        return say("library.searchable", percent=self.embedded * 100 // self.passages)


class BinnedDocument(Frozen):
    """A document whose file has gone from a synced folder."""

    document_id: str
    source: str
    collection: str
    until: datetime
    """When the document will be erased, unless its file comes back."""


class Act(Frozen):
    """A document with numbered provisions."""

    document_id: str
    source: str
    title: str
    unit: str
    """What the act calls its provisions: section, article, rule, regulation, clause or 조."""
    provisions: list[str]
    aliases: list[str]


class AddResult(Frozen):
    """What became of one file."""

    source: str
    status: Literal["added", "replaced", "unchanged", "skipped", "failed", "renamed", "removed"]
    document_id: str | None = None
    cause: Wording | None = None
    """Why the file was skipped or failed."""
    notices: list[Notice] = []
    report: ReadingReport | None = None


class Progress(Frozen):
    """`done` of `total` pages fetched, files read, bytes downloaded, passages embedded, questions or claims."""

    stage: Literal["fetching", "reading", "downloading", "embedding", "asking", "searching", "checking"]
    done: int
    total: int
    name: str = ""

    def __str__(self) -> str:
        if self.stage == "downloading":
            return say("library.downloading", name=self.name, done=self.done // 10**6, total=self.total // 10**6)
        if self.stage == "fetching":
            return say("web.fetching", done=self.done + 1, total=self.total, name=self.name)
        if self.stage == "reading":
            count = say("library.reading", done=min(self.done + 1, self.total), total=self.total)
            return joined([count, self.name], ": ")
        if self.stage in ("searching", "checking"):
            return say(f"verifying.{self.stage}", done=self.done, total=self.total)
        if self.stage == "asking":
            return say("library.asking", done=self.done, total=self.total)
        return say("library.embedding", done=self.done, total=self.total)


OnProgress = Callable[[Progress], None]


def in_ranges(ascending: list[int]) -> str:
    """Writes ascending numbers as ranges, such as "1–3, 7"."""
    runs: list[list[int]] = []
    for number in ascending:
        if runs and runs[-1][-1] == number - 1:
            runs[-1][1:] = [number]
        else:
            runs.append([number])
    return ", ".join("–".join(map(str, run)) for run in runs)
