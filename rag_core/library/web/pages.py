"""Turns what was fetched into files to add. Of a web page, only the main text is kept."""

import mimetypes
from collections.abc import Iterator
from urllib.parse import unquote

import httpx
from selectolax.lexbor import LexborHTMLParser

from rag_core.errors import InputError, UnreadableFileError
from rag_core.library.sources import IncomingFile, shown
from rag_core.library.web import addresses
from rag_core.library.web.fetcher import Fetched, Fetcher
from rag_core.library.web.sitemaps import pages_under
from rag_core.messages import say
from rag_core.reading.decoding import decode
from rag_core.reading.file_types import SUFFIXES, suffix_of
from rag_core.schemas import AddResult, OnProgress, Progress

USUAL_PAGES = 50
MOST_PAGES = 1000
_BATCH_SIZE = 12
_HTML = ("text/html", "application/xhtml+xml")
_NEVER_TEXT = "script, iframe, template, link:not([rel~=stylesheet]), input[type=hidden], [aria-modal=true]"
_AROUND_THE_TEXT = "header, footer, aside, [role=contentinfo], [role=complementary], [role=dialog]"

Incoming = IncomingFile | AddResult


def fetched_files(
    address: str, fetcher: Fetcher, on_progress: OnProgress, *, site: bool, limit: int
) -> Iterator[list[Incoming]]:
    """Yields the files a few at a time, so that those already fetched are kept if the rest never come."""
    if not 1 <= limit <= MOST_PAGES:
        raise InputError(say("web.bad_limit", most=MOST_PAGES))
    try:
        start = addresses.parsed(address)
    except UnreadableFileError as error:
        yield [AddResult(source=shown(address.rpartition("@")[2][:200]), status="failed", cause=str(error))]
        return
    try:
        listed = pages_under(start, fetcher) if site else [start]
    except UnreadableFileError as error:
        yield [AddResult(source=str(start), status="failed", cause=str(error))]
        return
    urls = listed[:limit]
    batch: list[Incoming] = []
    for done, url in enumerate(urls):
        on_progress(Progress(stage="fetching", done=done, total=len(urls), name=str(url)))
        batch.append(_file_at(url, fetcher, is_one_of_many=site))
        if len(batch) == _BATCH_SIZE:
            yield batch
            batch = []
    if len(listed) > limit:
        cause = say("web.over_the_limit", limit=limit, total=len(listed))
        batch.append(AddResult(source=str(start), status="skipped", cause=cause))
    yield batch


def _file_at(url: httpx.URL, fetcher: Fetcher, *, is_one_of_many: bool) -> Incoming:
    try:
        fetched = fetcher.get(url)
    except UnreadableFileError as error:
        is_passed_over = is_one_of_many and str(error) == say("web.disallowed")
        return AddResult(source=str(url), status="skipped" if is_passed_over else "failed", cause=str(error))
    data = _main_text(fetched) if fetched.media_type in _HTML else fetched.data
    return IncomingFile(_name(url, fetched.media_type), str(url), data)


def _name(url: httpx.URL, media_type: str) -> str:
    """Returns the address without its scheme, and with the ending of its kind of file."""
    name = shown(unquote(str(url).partition("://")[2]).removesuffix("/"))
    ending = suffix_of(name) if url.path != "/" else ""
    if media_type in _HTML:
        return name if ending in (".html", ".htm") else f"{name}.html"
    return name if ending in SUFFIXES else name + (mimetypes.guess_extension(media_type) or "")


def _main_text(fetched: Fetched) -> bytes:
    """Returns the page without its scripts and surroundings, which also differ from one fetch to the next."""
    page = LexborHTMLParser(decode(fetched.data, fetched.charset))
    for node in reversed(page.css(f"{_NEVER_TEXT}, meta[charset], meta[http-equiv], meta[name*=csrf]")):
        node.decompose()
    main = page.css_first("main:not([hidden]), [role=main]")
    if main is None and len(articles := page.css("article")) == 1:
        main = articles[0]
    if main is not None and main.text(strip=True):
        # Its ancestors stay, since the page's styles refer to them.
        while main.parent is not None and main.tag != "body":
            for other in [node for node in main.parent.iter(include_text=True) if node.mem_id != main.mem_id]:
                if other.tag not in ("style", "h1"):
                    other.decompose()
            main = main.parent
    else:
        within_the_text = {node.mem_id for node in page.css(f":is(article, section) :is({_AROUND_THE_TEXT})")}
        for node in reversed(page.css(_AROUND_THE_TEXT)):
            if node.mem_id not in within_the_text and node.css_first("h1") is None:
                node.decompose()
    return (page.html or "").encode("utf-8-sig")
