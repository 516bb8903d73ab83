"""`serve`."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import click

import rag_core
from rag_core.cli.reporting import remark
from rag_core.errors import FootnoteError, cause_of


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8501, show_default=True, type=click.IntRange(1, 65535), help="The port to listen on.")
def serve(host: str, port: int) -> None:
    """Run the app, and open it in a browser."""
    rag_core.Library()  # a bad setting or data folder is named here, not on a page
    _check_free(host, port)
    if host not in ("127.0.0.1", "localhost", "::1"):
        remark(f"There is no sign-in: anyone who can reach {host} can read, add and remove documents.")
    options = {"server.address": host, "server.port": port, "browser.serverAddress": host}
    command = [sys.executable, "-m", "streamlit", "run", str(_app()), *(f"--{k}={v}" for k, v in options.items())]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)  # the same process, so that a signal to it stops the app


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
