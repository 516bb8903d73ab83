"""JWTs, signed with a secret that is made on first use and that only its owner can read."""

import os
import secrets
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import jwt
from pydantic import BaseModel, ValidationError

from rag_core.errors import AccessError, StorageError, cause_of

TokenScope = Literal["read", "write"]

_ALGORITHM = "HS256"
_SHORTEST_SECRET = 32


class Grant(BaseModel, frozen=True):
    """What an API token allows. `write` includes `read`."""

    jti: str
    scope: TokenScope
    collections: tuple[str, ...] | None = None


class Tokens:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "secret.key"

    def issue(self, scope: TokenScope, seconds: float, collections: Sequence[str] | None = None) -> str:
        grant = Grant(jti=secrets.token_hex(8), scope=scope, collections=tuple(collections) if collections else None)
        return self.sign("api", grant.model_dump(), seconds)

    def grant(self, token: str) -> Grant:
        try:
            return Grant(**self.claims("api", token))
        except ValidationError as error:
            raise AccessError("The token is not valid.") from error

    def sign(self, audience: str, claims: dict[str, Any], seconds: float) -> str:
        """The audience keeps a sign-in's cookie from passing for an API token, and the reverse."""
        return jwt.encode({**claims, "aud": audience, "exp": int(time.time() + seconds)}, self._secret(), _ALGORITHM)

    def claims(self, audience: str, token: str) -> dict[str, Any]:
        try:
            return jwt.decode(token, self._secret(), [_ALGORITHM], audience=audience, options={"require": ["exp"]})
        except jwt.ExpiredSignatureError as error:
            raise AccessError("The token has expired.") from error
        except (jwt.PyJWTError, UnicodeError) as error:
            raise AccessError("The token is not valid.") from error

    def rotate(self) -> None:
        """Ends every token and every sign-in."""
        self._write(is_replacing=True)

    def _secret(self) -> bytes:
        """Read each time, so that a running app follows a rotation at once."""
        if not self._path.exists():
            self._write(is_replacing=False)
        if len(secret := self._path.read_bytes()) < _SHORTEST_SECRET:
            raise StorageError(f"{self._path} is damaged. Run `footnote token --rotate`.")
        return secret

    def _write(self, *, is_replacing: bool) -> None:
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            handle, temporary = tempfile.mkstemp(dir=self._path.parent)
            with os.fdopen(handle, "w") as file:
                file.write(secrets.token_hex(32))
            if is_replacing:
                Path(temporary).replace(self._path)
                return
            with suppress(FileExistsError):  # another process made one first, and may have signed with it
                os.link(temporary, self._path)
            Path(temporary).unlink()
        except OSError as error:
            raise StorageError(f"The secret could not be saved in {self._path.parent}: {cause_of(error)}.") from error
