"""`serve` and `mcp`."""

import gc
import runpy
import socket
import sys
import threading
from pathlib import Path

import click

import rag_core
from rag_core.cli.reporting import t
from rag_core.errors import FootnoteError, cause_of
from rag_core.messages import say

_START_SECONDS, _USUAL_THRESHOLD = 30, 700


@click.command(help=t("help.serve"))
@click.option("--host", default="127.0.0.1", show_default=True, help=t("help.serve_host"))
@click.option("--port", default=8501, show_default=True, type=click.IntRange(1, 65535), help=t("help.serve_port"))
def serve(host: str, port: int) -> None:
    settings = _checked_settings(host)
    _check_free(host, port)
    options = {
        "server.address": host,
        "server.port": port,
        "browser.serverAddress": host,
        "server.maxUploadSize": settings.max_file_mb,
    }
    # `main` put off collecting garbage while a command imports. A server goes on to make some.
    after_start = threading.Timer(_START_SECONDS, gc.set_threshold, [_USUAL_THRESHOLD])
    after_start.daemon = True
    after_start.start()
    # As `python -m streamlit`, but in this process, which has imported half of the app already.
    sys.argv = ["streamlit", "run", str(_app()), *(f"--{name}={value}" for name, value in options.items())]
    runpy.run_module("streamlit", run_name="__main__")


@click.command(help=t("help.mcp"))
@click.option("--collection", "collections", metavar="NAME", multiple=True, help=t("help.only_collection"))
@click.option("--user", metavar="NAME", help=t("help.mcp_user"))
def mcp(collections: tuple[str, ...], user: str | None) -> None:

    from rag_core.access.permissions import Permissions
    from rag_core.api.mcp_server import create

    library = rag_core.Library()
    Permissions(library).rights_of(user)  # a wrong name is said here, not at each call
    create(rag_core.Assistant(library), list(collections) or None, user).run()


def _checked_settings(host: str) -> "rag_core.Settings":
    """A bad setting or data folder is named here, not on a page."""
    from rag_core.access.accounts import Accounts, check_address

    library = rag_core.Library()
    check_address(host, bool(Accounts(library).people()))
    return library.settings


def _app() -> Path:
    """A wheel puts the app in `footnote_app`; a checkout has it at the top."""
    top = Path(rag_core.__file__).parent.parent
    return top / "footnote_app" / "app.py" if (top / "footnote_app").is_dir() else top / "app.py"


def _check_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        cause = cause_of(error).partition(" (")[0]
        raise FootnoteError(say("commands.cannot_listen", host=host, port=port, cause=cause)) from error
