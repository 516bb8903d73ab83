"""Lists a site's pages under a path, from its sitemaps."""

import zlib
from contextlib import suppress

import httpx
from lxml import etree

from rag_core.errors import UnreadableFileError
from rag_core.library.web import addresses
from rag_core.library.web.fetcher import Fetcher
from rag_core.messages import say
from rag_core.reading.containers import name_of, xml_of

_MOST_SITEMAPS = 30
_MOST_BYTES = 50 * 2**20
"""The sitemap protocol allows no more."""


def pages_under(start: httpx.URL, fetcher: Fetcher) -> list[httpx.URL]:
    """Returns the pages in the sitemaps' order. The sitemaps are those that robots.txt names, or the usual ones."""
    folder = start.path.removesuffix("/") + "/"
    usual = [str(start.copy_with(path=f"{path}sitemap.xml", query=None)) for path in ("/", folder)]
    waiting = list(dict.fromkeys([*fetcher.robots(start).sitemaps, *usual]))
    pages: dict[httpx.URL, None] = {}
    has_sitemap = False
    for _, sitemap in zip(range(_MOST_SITEMAPS), waiting, strict=False):
        with suppress(UnreadableFileError, etree.XMLSyntaxError, zlib.error):
            data = fetcher.get(addresses.parsed(sitemap)).data
            root = xml_of(zlib.decompressobj(31).decompress(data, _MOST_BYTES) if data[:2] == b"\x1f\x8b" else data)
            listed = [(place.text or "").strip() for place in root.iterfind("*/{*}loc")]
            has_sitemap |= bool(listed)
            if name_of(root) == "sitemapindex":
                waiting += [other for other in listed if other not in waiting]
            else:
                pages |= dict.fromkeys(url for url in _urls(listed) if _is_under(url, start, folder))
    if not pages:
        raise UnreadableFileError(say("web.nothing_under" if has_sitemap else "web.no_sitemap"))
    return list(pages)


def _urls(listed: list[str]) -> list[httpx.URL]:
    urls = []
    for address in listed:
        with suppress(UnreadableFileError):
            urls.append(addresses.parsed(address))
    return urls


def _is_under(url: httpx.URL, start: httpx.URL, folder: str) -> bool:
    is_same_site = (url.host.removeprefix("www."), url.port) == (start.host.removeprefix("www."), start.port)
    return is_same_site and f"{url.path}/".startswith(folder)
