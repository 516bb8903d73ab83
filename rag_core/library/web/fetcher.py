"""Fetches one address, within limits of size and time, and only where the site's robots.txt allows."""

import threading
import time
from contextlib import closing
from typing import NamedTuple

import httpx
from protego import Protego

from rag_core.errors import UnreadableFileError, cause_of
from rag_core.library.web import addresses
from rag_core.messages import say

AGENT = "Footnote"
SECONDS = 60
"""One address gets this long, with its redirects."""
_SECONDS_OF_SILENCE = 15
_MOST_REDIRECTS = 10
_LONGEST_PAUSE = 10
_MOST_MB_OF_ROBOTS = 1


class Fetched(NamedTuple):
    url: httpx.URL
    """Where the redirects ended."""
    status: int
    media_type: str
    charset: str
    data: bytes


class Fetcher:
    def __init__(self, most_mb: int, *, public_only: bool) -> None:
        self._most_mb = most_mb
        self._public_only = public_only
        self._robots: dict[httpx.URL, Protego] = {}
        self._last_fetch: dict[str, float] = {}

    def get(self, url: httpx.URL) -> Fetched:
        fetched = self._follow(url, self._most_mb, asks_leave=True)
        if fetched.status != httpx.codes.OK:
            key = "web.needs_sign_in" if fetched.status in (401, 403) else "web.refused"
            raise UnreadableFileError(say(key, status=fetched.status))
        return fetched

    def robots(self, url: httpx.URL) -> Protego:
        """By RFC 9309, a site with no robots.txt allows everything, and one whose server fails allows nothing."""
        place = url.copy_with(raw_path=b"/robots.txt")
        if place not in self._robots:
            fetched = self._follow(place, _MOST_MB_OF_ROBOTS, asks_leave=False)
            if fetched.status >= httpx.codes.INTERNAL_SERVER_ERROR:
                raise UnreadableFileError(say("web.robots_unread", status=fetched.status))
            self._robots[place] = Protego.parse(fetched.data.decode("utf-8-sig", "replace"))
        return self._robots[place]

    def _follow(self, url: httpx.URL, most_mb: int, *, asks_leave: bool) -> Fetched:
        deadline = time.monotonic() + SECONDS
        for _ in range(_MOST_REDIRECTS):
            if asks_leave:
                deadline += self._wait_for_leave(url)
            outcome = self._request(url, most_mb, deadline)
            if isinstance(outcome, Fetched):
                return outcome
            url = outcome
        raise UnreadableFileError(say("web.too_many_redirects"))

    def _wait_for_leave(self, url: httpx.URL) -> float:
        """Returns how many seconds it waited, as the site asks between one page and the next."""
        robots = self.robots(url)
        if not robots.can_fetch(str(url), AGENT):
            raise UnreadableFileError(say("web.disallowed"))
        delay = min(robots.crawl_delay(AGENT) or 0, _LONGEST_PAUSE)
        pause = max(0.0, self._last_fetch.get(url.host, -delay) + delay - time.monotonic())
        time.sleep(pause)
        self._last_fetch[url.host] = time.monotonic()
        return pause

    def _request(self, url: httpx.URL, most_mb: int, deadline: float) -> Fetched | httpx.URL:
        """Gives what is at the address, or the address that it redirects to.

        A checked host is reached by its number and through no proxy, so that a second look-up cannot lead elsewhere.
        """
        target = url.copy_with(host=addresses.public_host(url)) if self._public_only else url
        headers = {"User-Agent": AGENT, "Host": url.netloc.decode()}
        client = httpx.Client(timeout=_SECONDS_OF_SILENCE, trust_env=not self._public_only)
        # Closing the client ends even a reply that comes a byte at a time.
        timer = threading.Timer(deadline - time.monotonic(), client.close)
        timer.start()
        try:
            extensions = {"sni_hostname": url.raw_host.decode()}
            with closing(client), client.stream("GET", target, headers=headers, extensions=extensions) as response:
                if response.has_redirect_location:
                    return addresses.parsed(str(url.join(response.headers["location"])))
                data = _body(response, most_mb) if response.is_success else b""
        except (httpx.HTTPError, httpx.InvalidURL, RuntimeError) as error:
            if time.monotonic() > deadline or isinstance(error, httpx.TimeoutException):
                raise UnreadableFileError(say("web.too_slow")) from error
            raise UnreadableFileError(say("web.unreachable", cause=cause_of(error))) from error
        finally:
            timer.cancel()
        media_type = response.headers.get("content-type", "").partition(";")[0].strip().lower()
        return Fetched(url, response.status_code, media_type, response.charset_encoding or "", data)


def _body(response: httpx.Response, most_mb: int) -> bytes:
    stated = response.headers.get("content-length", "")
    body = bytearray()
    for piece in response.iter_bytes():
        body += piece
        if max(len(body), int(stated) if stated.isdecimal() else 0) > most_mb * 2**20:
            raise UnreadableFileError(say("web.too_large", most=most_mb))
    return bytes(body)
