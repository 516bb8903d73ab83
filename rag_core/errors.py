"""Errors whose message is fit to show: it names the cause and, where there is one, the remedy."""


class FootnoteError(Exception):
    """The base of every error that Footnote raises on purpose."""


class SettingsError(FootnoteError):
    """A setting has a value that cannot be used."""


class InputError(FootnoteError):
    """A question, a name or an option cannot be used as given."""


class UnreadableFileError(FootnoteError):
    """A file could not be read. The message is the cause, without the file's name."""


class DocumentNotFoundError(FootnoteError):
    """A name or id matches no document, or more than one."""


class ModelError(FootnoteError):
    """A local model could not be downloaded, loaded or run."""


class StorageError(FootnoteError):
    """The data folder could not be opened, read or written."""


def cause_of(error: BaseException) -> str:
    """One line about another library's error, for the end of a message of ours."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    lines = str(error).strip().splitlines()
    return lines[0][:300] if lines else type(error).__name__
