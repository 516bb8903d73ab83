"""`serve` and `mcp`."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import click

import rag_core
from rag_core.errors import FootnoteError, cause_of


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8501, show_default=True, type=click.IntRange(1, 65535), help="The port to listen on.")
def serve(host: str, port: int) -> None:
    """Run the app and the API, and open the app in a browser."""
    from rag_core.access.accounts import Accounts, check_address

    library = rag_core.Library()  # a bad setting or data folder is named here, not on a page
    check_address(host, bool(Accounts(library).people()))
    _check_free(host, port)
    options = {
        "server.address": host,
        "server.port": port,
        "browser.serverAddress": host,
        "server.maxUploadSize": library.settings.max_file_mb,
    }
    command = [sys.executable, "-m", "streamlit", "run", str(_app()), *(f"--{k}={v}" for k, v in options.items())]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)  # the same process, so that a signal to it stops the app


@click.command()
@click.option("--collection", "collections", metavar="NAME", multiple=True, help="Only this collection; repeatable.")
@click.option("--user", metavar="NAME", help="Only what this account may read, with its private collection.")
def mcp(collections: tuple[str, ...], user: str | None) -> None:
    """Serve search and ask to a coding assistant, over standard input and output."""
    from rag_core.access.permissions import Permissions
    from rag_core.api.mcp_server import create

    library = rag_core.Library()
    Permissions(library).rights_of(user)  # a wrong name is said here, not at each call
    create(rag_core.Assistant(library), list(collections) or None, user).run()


def _app() -> Path:
    """A wheel puts the app in `footnote_app`; a checkout has it at the top."""
    top = Path(rag_core.__file__).parent.parent
    return top / "footnote_app" / "app.py" if (top / "footnote_app").is_dir() else top / "app.py"


def _check_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        cause = cause_of(error).partition(" (")[0]
        raise FootnoteError(f"Cannot listen on {host}, port {port}: {cause}. Try another --host or --port.") from error
