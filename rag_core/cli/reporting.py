"""Help, progress and remarks, in the terminal's language. Results stay in English, since scripts read them."""

import sys
import time

import click

from rag_core.errors import FootnoteError, cause_of
from rag_core.messages import of_terminal, say, translated
from rag_core.schemas import Progress

_LOG_SECONDS = 10


def t(key: str) -> str:
    """Returns the message with this key in the terminal's language."""
    return say(key, of_terminal())


def remark(text: str) -> None:
    """Prints a line to standard error in the terminal's language. On a terminal it overwrites the progress line."""
    text = translated(text, of_terminal())
    click.echo(f"\r\033[K{text}" if sys.stderr.isatty() else text, err=True)


def described(error: Exception) -> str:
    """Returns a one-line message for any error, expected or not."""
    if isinstance(error, FootnoteError):
        return str(error)
    return say("commands.unexpected", kind=type(error).__name__, cause=cause_of(error))


class ProgressLine:
    """Shows progress: on a terminal as one line that rewrites itself, and in a log as a line every few seconds."""

    def __init__(self) -> None:
        self._last = time.monotonic()

    def __call__(self, progress: Progress) -> None:
        if sys.stderr.isatty():
            line = translated(str(progress), of_terminal())[:78]
            click.echo(f"\r\033[K{line if progress.done < progress.total else ''}", err=True, nl=False)
        elif time.monotonic() - self._last > _LOG_SECONDS:
            self._last = time.monotonic()
            remark(str(progress))
