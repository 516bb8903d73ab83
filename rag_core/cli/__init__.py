"""The `footnote` command: results on standard output, everything else on standard error, and never a traceback."""

import io
import os
import sys

import click

from rag_core.cli import quick_start
from rag_core.cli.accounts_and_tokens import access, token, user
from rag_core.cli.adding import add, list_documents, read, remove, show_bin, sync
from rag_core.cli.asking import ask
from rag_core.cli.backup_and_doctor import backup, doctor, restore
from rag_core.cli.checking import check, verify
from rag_core.cli.evaluating import evaluate
from rag_core.cli.graphs import acts, graph
from rag_core.cli.reporting import described, remark, t
from rag_core.cli.reviewing import diff, review
from rag_core.cli.serving import mcp, serve
from rag_core.messages import joined


@click.group(
    commands=[
        serve,
        add,
        sync,
        list_documents,
        remove,
        show_bin,
        ask,
        verify,
        review,
        diff,
        read,
        check,
        evaluate,
        acts,
        graph,
        token,
        user,
        access,
        mcp,
        backup,
        restore,
        doctor,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
    help=t("help.footnote"),
)
@click.version_option(package_name="footnote-rag", prog_name="footnote")
def footnote() -> None:
    pass


def main() -> None:
    quick_start.prepare()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows would otherwise refuse Korean
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        footnote(prog_name="footnote")
    except Exception as error:
        if os.environ.get("FOOTNOTE_DEBUG"):
            raise
        remark(joined(["footnote", described(error)], ": "))
        sys.exit(1)
