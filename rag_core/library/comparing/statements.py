"""Splits a document into sentences, each with a key that leaves out numbering, layout and punctuation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath

from rag_core.reading.references.mentions import find_mentions
from rag_core.storage.records import Quote, StoredPassage
from rag_core.text.marks import standing
from rag_core.text.normalising import fold, letters, without_raised
from rag_core.text.sentences import sentence_spans

WORD = re.compile(r"[^\W_]+(?:[.,]\d+)*|[%$€£₩¥☐☒<>≤≥]|(?<![\w)])-(?=\d)")
_NUMBERING = re.compile(
    r"(?:[\s#*•◦▪·–-]*(?:(?i:section|article|clause|chapter|part) (?:\d+[A-Z]?|[IVXL]+|[A-Z])(?:\.\d+)*(?:[.:]|$"
    r"| (?=[A-Z–—-]))"
    r"|제 ?\d+ ?[조장절](?:의 ?\d+)?(?=[ (]|$)|(?:\d{1,3}|[A-Z])(?:\.\d{1,2})+\.?(?= [A-Z가-힣(“\"]|$)"
    r"|\(?(?:\d{1,3}[A-Z]?|[A-Za-z]|[ivxIVX]{2,5}|[가나다라마바사])[.)](?!\S)|[①-⑳]))+"
)
_INLINE_NUMBERING = re.compile(r"(?<!\S)\((?:[a-z]|[ivx]{2,5})\)|[①-⑳]|(?<=[.:;] )[a-z]\.(?!\S)")


@dataclass(frozen=True)
class Statement:
    text: str
    key: str
    quotes: tuple[Quote, ...]
    """A heading has no quotes."""
    heading: str
    provision: str
    references: tuple[str, ...] = ()
    """The numbers of the document's own provisions that it mentions."""

    @property
    def header(self) -> Quote | None:
        """For a table's row, the row that names its columns."""
        if not self.quotes:
            return None
        row = self.quotes[0]
        parts = [part for part in row.passage.parts if part.start <= row.start]
        headers = [part for part in parts if part.kind == "header_row"] if parts[-1].kind == "row" else []
        return Quote(row.passage, headers[-1].start, headers[-1].end) if headers else None

    @property
    def is_row(self) -> bool:
        return bool(self.quotes) and self.text.startswith("| ") and self.text.endswith("|")


def statements_of(passages: list[StoredPassage]) -> list[Statement]:
    statements: list[Statement] = []
    for piece in _pieces(passages):
        if statements and _continues(statements[-1], piece):
            last = statements[-1]
            statements[-1] = _statement(
                f"{last.text} {piece.text}", last.quotes + piece.quotes, last.heading, last.provision
            )
        elif piece.key:
            statements.append(piece)
    # A provision's heading repeats the title that opens its text, so such a heading is dropped.
    repeats = {
        n
        for n, statement in enumerate(statements[:-1])
        if not statement.quotes and " ".join(later.key for later in statements[n + 1 : n + 5]).startswith(statement.key)
    }
    return [statement for n, statement in enumerate(statements) if n not in repeats]


def _continues(last: Statement, piece: Statement) -> bool:
    """Says whether a piece is the rest of the last sentence, since a page or a passage may end within one."""
    return bool(
        last.quotes
        and piece.quotes
        and piece.text[0].islower()
        and re.search(r"[\w,]$", last.text)
        and not _NUMBERING.match(piece.text)
    )


def without_numbering(text: str) -> str:
    """Replaces numbering and mentions of the document's own provisions with spaces, so every word keeps its place."""
    start = _numbering_end(text)
    text = " " * start + _INLINE_NUMBERING.sub(lambda marker: " " * len(marker[0]), text[start:])
    for mention in find_mentions(text):
        if mention.act in ("", "this"):
            text = text[: mention.start] + " " * (mention.end - mention.start) + text[mention.end :]
    return text


def _numbering_end(text: str) -> int:
    """Returns where the numbering that opens a text ends, or 0 if there is none."""
    match = _NUMBERING.match(text)
    return match.end() if match else 0


def _pieces(passages: list[StoredPassage]) -> Iterator[Statement]:
    """Yields each heading where it first applies, and the sentences and rows of each passage."""
    path: list[str] = []
    header = ""
    for passage in passages:
        previous_path = path
        path = passage.heading.split(" > ")
        for depth, title in enumerate(path):
            is_file_name = not depth and letters(title) == letters(PurePath(passage.source).stem)
            if path[: depth + 1] != previous_path[: depth + 1] and not is_file_name:
                yield _statement(title, (), passage.heading, passage.provision)
        for part in passage.parts:
            if part.callout == "contents":
                continue
            text = passage.text[part.start : part.end]
            if part.kind == "header_row":
                if text == header and path == previous_path:  # A long table repeats its header in each passage.
                    continue
                header = text
            opening = _numbering_end(text)
            if part.kind in ("paragraph", "item", "note"):
                spans = sentence_spans(text[opening:])
            else:
                spans = [(0, len(text) - opening)]
            for start, end in spans:
                quote = Quote(passage, part.start + opening + start, part.start + opening + end)
                if quote.text.strip():
                    yield _statement(quote.text, (quote,), passage.heading, passage.provision)


def _statement(text: str, quotes: tuple[Quote, ...], heading: str, provision: str) -> Statement:
    key = " ".join(WORD.findall(fold(without_numbering(without_raised(standing(text))))))
    references = tuple(
        mention.number for mention in find_mentions(text) if mention.act in ("", "this") and mention.start > 12
    )
    return Statement(text.strip(), key, quotes, heading, provision, references)
