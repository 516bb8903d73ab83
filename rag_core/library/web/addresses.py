"""Web addresses: their one spelling, and whether they lead to the public internet."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx

from rag_core.errors import UnreadableFileError
from rag_core.messages import say

_LONGEST = 2000
_HOLDS_AN_IPV4_ADDRESS = [ip_network(prefix) for prefix in ("::/96", "::ffff:0:0/96", "64:ff9b::/96")]


def is_address(given: object) -> bool:
    return isinstance(given, str) and given.strip().lower().startswith(("http://", "https://"))


def parsed(address: str) -> httpx.URL:
    """A user name or password is refused, since the address is stored and shown with every citation."""
    try:
        url = httpx.URL(address.strip()) if is_address(address) and len(address) <= _LONGEST else None
        if url is None or not url.host or not 0 < (url.port or 1) < 2**16:
            raise UnreadableFileError(say("web.not_an_address"))
    except (httpx.InvalidURL, ValueError) as error:
        raise UnreadableFileError(say("web.not_an_address")) from error
    if url.userinfo:
        raise UnreadableFileError(say("web.has_password"))
    return url.copy_with(fragment=None, raw_path=url.raw_path)


def public_host(url: httpx.URL) -> str:
    """Returns a number at which the host can be reached, and raises an error if any of its numbers is not public."""
    try:
        found = socket.getaddrinfo(url.raw_host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise UnreadableFileError(say("web.no_such_host", host=url.host)) from error
    numbers = [ip_address(place[0]) for *_, place in found]
    if not all(map(is_public, numbers)):
        raise UnreadableFileError(say("web.not_public", host=url.host))
    return str(min(numbers, key=lambda number: number.version))


def is_public(number: IPv4Address | IPv6Address) -> bool:
    if isinstance(number, IPv6Address):
        if any(number in network for network in _HOLDS_AN_IPV4_ADDRESS):
            return is_public(IPv4Address(int(number) & 0xFFFFFFFF))
        if number.sixtofour or number.teredo or number.is_site_local or number.is_reserved:
            return False
    return number.is_global and not number.is_multicast
