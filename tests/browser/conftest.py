import re
import shutil
import sys
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.servers import serving

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# A page notices that its server has stopped; and Streamlit looks for the server under a page's path before the root.
EXPECTED = re.compile(r"ERR_CONNECTION_REFUSED|Client Error: WebSocket|404 .*/\w+/_stcore/(?:health|host-config)")


@pytest.fixture
def visit(missing):
    """Opens a browser profile. Its test fails on a console error, or on a request to anywhere but the app."""
    chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not chromium:
        missing("Chromium is not on PATH")
    expect.set_options(timeout=120_000)
    errors, requests, apps = [], [], set()

    def visit(address, *others):
        apps.update(urlsplit(each).netloc for each in (address, *others))
        page = browser.new_context(
            viewport={"width": 1440, "height": 900},
            permissions=["clipboard-read", "clipboard-write"],
            ignore_https_errors=True,
        ).new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on(
            "console",
            lambda message: message.type == "error" and errors.append(f"{message.text} {message.location['url']}"),
        )
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address)
        return page

    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium, args=QUIET) as browser:
        yield visit
        assert [error for error in errors if not EXPECTED.search(str(error))] == []
    assert [
        url for url in requests if not url.startswith(("data:", "blob:")) and urlsplit(url).netloc not in apps
    ] == []


@pytest.fixture
def serve(tmp_path):
    return lambda env=None: serving([sys.executable, "-m", "rag_core"], tmp_path / "log", env)
