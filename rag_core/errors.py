"""Errors whose message is fit to show: it names the cause and, where there is one, the remedy."""

import os
import re
from typing import Literal

from rag_core.messages import with_values_changed

_PATH = re.compile(r"(?:(?<![\w/:])|[A-Z]:)(?:[/\\]?[\w.@~-]+[/\\]){2,}[\w.:-]*")


class FootnoteError(Exception):
    """The base of every error that Footnote raises on purpose."""


class SettingsError(FootnoteError):
    """A setting has a value that cannot be used."""


class InputError(FootnoteError):
    """A question, a name or an option cannot be used as given."""


class NameTakenError(InputError):
    """An upload has the name of a different document, and was not told what to do about it."""


class UnreadableFileError(FootnoteError):
    """A file could not be read. The message is the cause, without the file's name."""


class DocumentNotFoundError(FootnoteError):
    """A name or id matches no document, or more than one."""


class AccessError(FootnoteError):
    """A token, a name or a password was not accepted, or does not allow this."""


class SignedOutError(AccessError):
    """A sign-in has ended."""


class ModelError(FootnoteError):
    """A local model could not be downloaded, loaded or run."""


class StorageError(FootnoteError):
    """The catalog, the originals or the index could not be opened, read or written."""


class ClusterError(FootnoteError):
    """Ray could not be reached, or could not finish."""


ChatFault = Literal[
    "unreachable", "timeout", "key", "quota", "busy", "server", "overflow", "broken", "rejected", "no_tools"
]


class ChatError(FootnoteError):
    """The language model's server did not give a whole reply."""

    def __init__(
        self, fault: ChatFault, message: str, *, retry_after: float | None = None, window: int | None = None
    ) -> None:
        super().__init__(message)
        self.fault = fault
        self.retry_after = retry_after
        self.window = window
        """The size of the model's context window, if the server stated it when the prompt overflowed."""


def cause_of(error: BaseException) -> str:
    """Describes another library's error in one line, for the end of one of our messages."""
    if isinstance(error, FootnoteError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    # LanceDB wraps the system's error code in paths and line numbers from its own source.
    if code := re.search(r"\(os error (\d+)\)", str(error)):
        return os.strerror(int(code[1]))
    lines = str(error).strip().splitlines()
    return lines[0][:300] if lines else type(error).__name__


def without_paths(message: str) -> str:
    """Hides the file paths in a cause that goes into an answer, which others than the machine's owner may read."""
    return with_values_changed(message, lambda text: _PATH.sub("…", text))
