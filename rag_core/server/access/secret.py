"""The secret that signs tokens. It is made on first use, and read each time so that a rotation counts at once."""

import secrets
from contextlib import suppress
from pathlib import Path

from rag_core.errors import StorageError, cause_of
from rag_core.library.library import Library
from rag_core.messages import say
from rag_core.storage.shared_values import SharedValues
from rag_core.whole_files import write_whole

_SHORTEST = 32


class InFile:
    """Keeps the secret in a file that only its owner can read."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "secret.key"

    def read(self) -> bytes:
        if not self._path.exists():
            self._write(is_replacing=False)
        if len(secret := self._path.read_bytes()) < _SHORTEST:
            raise StorageError(say("access.secret_damaged", path=self._path))
        return secret

    def rotate(self) -> None:
        self._write(is_replacing=True)

    def _write(self, *, is_replacing: bool) -> None:
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with suppress(FileExistsError):  # another process made one first, and may have signed with it
                write_whole(self._path, secrets.token_hex(32).encode(), is_replacing=is_replacing)
        except OSError as error:
            raise StorageError(
                say("access.secret_not_saved", folder=self._path.parent, cause=cause_of(error))
            ) from error


class InCatalog:
    """Keeps the secret in the catalog, so that a token from one replica is good on the others."""

    def __init__(self, values: SharedValues) -> None:
        self._values = values

    def read(self) -> bytes:
        return (self._values.get("secret") or self._values.propose("secret", secrets.token_hex(32))).encode()

    def rotate(self) -> None:
        self._values.propose("secret", secrets.token_hex(32), is_replacing=True)


def secret_of(library: Library) -> InFile | InCatalog:
    return InCatalog(library.store.shared_values) if library.settings.database_url else InFile(library.settings.data)
