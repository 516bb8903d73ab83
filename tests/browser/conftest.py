import os
import re
import shutil
import sys
from contextlib import ExitStack
from functools import cache
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.servers import serving

COMMAND = [sys.executable, "-m", "rag_core"]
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


@pytest.fixture(scope="session")
def long_running(tmp_path_factory):
    """One server for many tests, so that the models load once. It follows the `.env` in its folder."""
    folder = tmp_path_factory.mktemp("server")
    env = {name: value for name, value in os.environ.items() if not name.startswith("FOOTNOTE_")}
    with ExitStack() as stack:
        yield folder, cache(lambda: stack.enter_context(serving(COMMAND, folder / "log", env, folder)))


@pytest.fixture
def serve(long_running, data_folder):
    """`serve(FOOTNOTE_X="y")` gives the address of an app on this test's library."""
    folder, started = long_running

    def serve(**variables):
        lines = (f"{name}='{value}'\n" for name, value in (variables | {"FOOTNOTE_DATA": data_folder}).items())
        (folder / "new").write_text("".join(lines))
        (folder / "new").replace(folder / ".env")
        return started()

    yield serve
    assert not (folder / "log").exists() or "Traceback" not in (folder / "log").read_text()
