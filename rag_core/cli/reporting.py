"""Progress and remarks, on standard error."""

import sys
import time

import click

from rag_core.schemas import Progress

_LOG_SECONDS = 10


def remark(text: str) -> None:
    click.echo(f"\r\033[K{text}" if sys.stderr.isatty() else text, err=True)


class ProgressLine:
    """On a terminal, one line that rewrites itself; in a log, a line every few seconds."""

    def __init__(self) -> None:
        self._last = time.monotonic()

    def __call__(self, progress: Progress) -> None:
        if sys.stderr.isatty():
            click.echo(f"\r\033[K{str(progress)[:78] if progress.done < progress.total else ''}", err=True, nl=False)
        elif time.monotonic() - self._last > _LOG_SECONDS:
            self._last = time.monotonic()
            remark(str(progress))
