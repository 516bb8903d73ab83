"""The `serve` and `mcp` commands."""

import runpy
import socket
import sys
from pathlib import Path

import click

import rag_core
from rag_core.cli.reporting import t
from rag_core.errors import FootnoteError, cause_of
from rag_core.messages import say


@click.command(help=t("help.serve"))
@click.option("--host", default="127.0.0.1", show_default=True, help=t("help.serve_host"))
@click.option("--port", default=8501, show_default=True, type=click.IntRange(1, 65535), help=t("help.serve_port"))
def serve(host: str, port: int) -> None:
    from rag_core.server.access.accounts import Accounts, check_address

    library = rag_core.Library()  # A bad setting or data folder is reported here, not on a page.
    check_address(host, bool(Accounts(library).people()))
    _check_free(host, port)
    options = {
        "server.address": host,
        "server.port": port,
        "browser.serverAddress": host,
        "server.maxUploadSize": library.settings.max_file_mb,
    }
    flags = [f"--{name}={value}" for name, value in options.items()]
    # Streamlit's own command runs in this process, which has done a part of the app's imports already.
    sys.argv = ["streamlit", "run", str(_app()), *flags]
    runpy.run_module("streamlit", run_name="__main__", alter_sys=True)


@click.command(help=t("help.mcp"))
@click.option("--collection", "collections", metavar="NAME", multiple=True, help=t("help.only_collection"))
@click.option("--user", metavar="NAME", help=t("help.mcp_user"))
@click.option("--env-file", type=click.Path(exists=True, dir_okay=False), metavar="FILE", help=t("help.mcp_env_file"))
def mcp(collections: tuple[str, ...], user: str | None, env_file: str | None) -> None:
    from rag_core.server.access.permissions import Permissions
    from rag_core.server.api.mcp_server import create

    # A coding assistant starts this in whatever project is open, whose `.env` could name a server to send text to.
    library = rag_core.Library(rag_core.Settings(_env_file=env_file))
    Permissions(library).rights_of(user)  # A wrong user name is reported here, not at each call.
    create(rag_core.Assistant(library), [library.access.spelt(name) for name in collections] or None, user).run()


def _app() -> Path:
    """Returns the path of the Streamlit app. A wheel puts it in `footnote_app`, and a checkout has it at the top."""
    top = Path(rag_core.__file__).parent.parent
    return top / "footnote_app" / "app.py" if (top / "footnote_app").is_dir() else top / "app.py"


def _check_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        cause = cause_of(error).partition(" (")[0]
        raise FootnoteError(say("commands.cannot_listen", host=host, port=port, cause=cause)) from error
