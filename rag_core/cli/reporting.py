"""Help, progress and remarks, in the terminal's language. Results stay in English, since scripts read them."""

import sys
import time

import click

from rag_core.errors import FootnoteError, cause_of
from rag_core.messages import of_terminal, say, translated
from rag_core.schemas import Progress

_LOG_SECONDS = 10


def t(key: str) -> str:
    return say(key, of_terminal())


def remark(text: str) -> None:
    text = translated(text, of_terminal())
    click.echo(f"\r\033[K{text}" if sys.stderr.isatty() else text, err=True)


def described(error: Exception) -> str:
    """One line about any error."""
    if isinstance(error, FootnoteError):
        return str(error)
    return say("commands.unexpected", kind=type(error).__name__, cause=cause_of(error))


class ProgressLine:
    """On a terminal, one line that rewrites itself; in a log, a line every few seconds."""

    def __init__(self) -> None:
        self._last = time.monotonic()

    def __call__(self, progress: Progress) -> None:
        if sys.stderr.isatty():
            line = translated(str(progress), of_terminal())[:78]
            click.echo(f"\r\033[K{line if progress.done < progress.total else ''}", err=True, nl=False)
        elif time.monotonic() - self._last > _LOG_SECONDS:
            self._last = time.monotonic()
            remark(str(progress))
