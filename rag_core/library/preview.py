"""A file's text as it would be indexed, without storing anything."""

from rag_core.library.parser_processes import parse_in_subprocess
from rag_core.library.sources import IncomingFile
from rag_core.schemas import Notice, ReadingReport
from rag_core.settings import Settings


def preview(source: IncomingFile, settings: Settings) -> tuple[str, list[Notice], ReadingReport]:
    """Returns a file's text, notices and report. The text is its passages, with each heading where it first applies."""
    parsed = parse_in_subprocess(source.name, source.read(settings.max_file_mb), settings.max_file_seconds)
    pieces: list[str] = []
    previous_headings: list[str] = []
    for passage in parsed.chunks:
        headings = passage.heading.split(" > ") if passage.heading else []
        for level, title in enumerate(headings, 1):
            if headings[:level] != previous_headings[:level]:
                pieces.append(f"{'#' * level} {title}")
        pieces.append(passage.text)
        previous_headings = headings
    return "\n\n".join(pieces), parsed.notices, parsed.report
