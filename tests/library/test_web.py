"""Web addresses. Every server here is the test's own, on loopback, and names are resolved by a stub."""

import gzip
import socket
import time
from contextlib import suppress
from ipaddress import ip_address

import pytest

from rag_core.errors import AccessError, InputError
from rag_core.library.rights import Rights
from rag_core.library.web import addresses, fetcher
from tests.files import pdf
from tests.site import hosted, page


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "*")
    monkeypatch.setenv("no_proxy", "*")
    with hosted({"/help/fees": page("The yearly fee is 80 pounds.")}) as server:
        yield server


@pytest.fixture
def member(library, monkeypatch):
    """Someone who is no administrator. 127.0.0.1 passes for public, and 127.0.0.2 for the private network."""
    numbers = {"club.test": ["127.0.0.1"], "127.0.0.1": ["127.0.0.1"], "inside.test": ["127.0.0.2"]}
    numbers |= {"both.test": ["127.0.0.1", "127.0.0.2"], "127.0.0.2": ["127.0.0.2"]}

    def resolve(host, port, *_, **__):
        name = host.decode() if isinstance(host, bytes) else host
        if name not in numbers:
            raise socket.gaierror
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (number, port or 0)) for number in numbers[name]]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(addresses, "is_public", lambda number: str(number) == "127.0.0.1")
    return library.seen_by(Rights({"default": "write", "archive": "read"}))


def sitemap(kind, places):
    entry = "sitemap" if kind == "sitemapindex" else "url"
    entries = "".join(f"<{entry}><loc>{place}</loc></{entry}>" for place in places)
    return f'<{kind} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{kind}>'


def test_a_page_keeps_its_main_text_is_linked_and_can_be_fetched_again(library, assistant, site):
    address = f"{site.address}/help/fees"
    [result] = library.add(f"{address}#top")
    assert [passage.text for passage in library.passages(result.document_id)] == ["The yearly fee is 80 pounds."]
    assert assistant.ask("What is the yearly fee?").citations[0].address == library.documents()[0].address == address
    assert site.asked[-1][1] == "/help/fees" and len(site.asked) == 2

    site.pages["/help/fees"] += "<script>visit = 2</script>"
    assert library.fetch_again(result.document_id, quick=True)[0].status == "unchanged"
    site.pages["/help/fees"] = page("The yearly fee is 95 pounds.")
    assert library.fetch_again(result.document_id, quick=True)[0].status == "replaced"
    site.pages["/help/fees"] = 500
    assert "500" in library.fetch_again(result.document_id, quick=True)[0].cause
    assert "95 pounds" in library.passages(result.document_id)[0].text


def test_a_pdf_behind_a_redirect_from_the_command_line(footnote, library, site):
    site.pages |= {"/rules": ("to", "/files/7"), "/files/7": pdf(["Dogs are welcome."])}
    footnote("add", f"{site.address}/rules", "--quick")
    [document] = library.documents()
    assert document.source.endswith("/rules.pdf") and document.pages == 1


def test_a_sites_pages_under_a_path_by_its_sitemap_and_its_robots(library, site):
    paths = ["/help/fees", "/helpers", "/help/staff.secret", "/help/boats", "/help/oars"]
    site.pages |= {path: page(f"All about {path}.") for path in paths}
    site.pages["/robots.txt"] = f"User-agent: *\nDisallow: /*.secret$\nSitemap: {site.address}/maps.xml"
    site.pages["/maps.xml"] = sitemap("sitemapindex", [f"{site.address}/one.xml.gz"])
    site.pages["/one.xml.gz"] = gzip.compress(sitemap("urlset", [site.address + path for path in paths]).encode())
    progress = []
    results = library.add_address(f"{site.address}/help", site=True, limit=3, quick=True, on_progress=progress.append)
    assert [result.status for result in results] == ["added", "skipped", "added", "skipped"]
    assert "robots.txt" in results[1].cause and "first 3 of its 4" in results[3].cause
    assert {"/helpers", "/help/staff.secret", "/help/oars"}.isdisjoint(path for _, path in site.asked)
    assert [(step.done, step.total) for step in progress if step.stage == "fetching"] == [(0, 3), (1, 3), (2, 3)]


def drip(handler):
    handler.send_response(200)
    handler.end_headers()
    with suppress(OSError):
        for _ in range(400):
            handler.wfile.write(b"word ")
            time.sleep(0.05)


@pytest.mark.parametrize(
    ("pages", "cause"),
    [
        ({"/a": 403}, "sign-in"),
        ({"/a": ("to", "/a")}, "redirects too many"),
        ({"/a": ("to", "file:///notes.txt")}, "not a web address"),
        ({"/a": b"word " * 300_000}, "larger than 1 MB"),
        ({"/a": drip}, "too long"),
        ({"/a": "Text.", "/robots.txt": 503}, "robots.txt could not be read"),
        ({"/a": ("to", "/b"), "/b": "Text.", "/robots.txt": "User-agent: footnote\nDisallow: /b"}, "does not allow"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_fetched_is_named_with_its_cause(library, site, monkeypatch, pages, cause):
    monkeypatch.setattr(fetcher, "SECONDS", 2 if cause == "too long" else 60)
    site.pages |= pages
    [result] = library.with_settings(max_file_mb=1).add_address(f"{site.address}/a", quick=True)
    assert result.status == "failed" and cause in result.cause and not library.documents()


def test_bad_requests_fetch_nothing(library, add, site):
    with_password = site.address.replace("//", "//ann:hunter2@")
    [result] = library.add_address(with_password, quick=True)
    assert "password" in result.cause and "hunter2" not in result.source
    assert "not a web address" in library.add_address("http://", quick=True)[0].cause
    with pytest.raises(InputError, match="limit"):
        library.add_address(site.address, site=True, limit=0)
    add({"a.txt": "Lunch is at noon."}, quick=True)
    with pytest.raises(InputError, match="not fetched"):
        library.fetch_again("a.txt")
    assert site.asked == []
    assert "no sitemap" in library.add_address(site.address, site=True, quick=True)[0].cause


def test_a_member_reaches_only_the_public_internet(member, site):
    port = site.server_port
    assert member.add_address(f"http://club.test:{port}/help/fees", quick=True)[0].status == "added"
    assert site.asked[-1] == (f"club.test:{port}", "/help/fees")
    site.pages["/away"] = ("to", f"http://inside.test:{port}/help/fees")
    for place in ("inside.test:{}/", "both.test:{}/", "127.0.0.2:{}/", "club.test:{}/away"):
        [result] = member.add_address(f"http://{place.format(port)}", quick=True)
        assert "only an administrator" in result.cause
    assert "no site named" in member.add_address("http://gone.test/", quick=True)[0].cause
    with pytest.raises(AccessError):
        member.add_address(f"http://club.test:{port}/help/fees", collection="archive")


def test_which_numbers_are_public():
    private = "10.0.0.8 127.0.0.1 169.254.7.7 192.168.1.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 :: fe80::1 fd00::1"
    private += " ::ffff:10.0.0.8 64:ff9b::a00:8 2002:a00:8::"
    assert not [number for number in private.split() if addresses.is_public(ip_address(number))]
    assert addresses.is_public(ip_address("93.184.216.34")) and addresses.is_public(ip_address("2606:2800:220:1::1"))
