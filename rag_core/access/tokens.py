"""JWTs, for the API and for sign-ins."""

import secrets
import time
from collections.abc import Sequence
from typing import Any, Literal

import jwt
from pydantic import BaseModel, ValidationError

from rag_core.access.secret import secret_of
from rag_core.errors import AccessError
from rag_core.library.library import Library

TokenScope = Literal["read", "write"]

_ALGORITHM = "HS256"


class Grant(BaseModel, frozen=True):
    """What an API token allows. `write` includes `read`."""

    jti: str
    scope: TokenScope
    collections: tuple[str, ...] | None = None


class Tokens:
    def __init__(self, library: Library) -> None:
        self._secret = secret_of(library)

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
        return jwt.encode(
            {**claims, "aud": audience, "exp": int(time.time() + seconds)}, self._secret.read(), _ALGORITHM
        )

    def claims(self, audience: str, token: str) -> dict[str, Any]:
        try:
            return jwt.decode(token, self._secret.read(), [_ALGORITHM], audience=audience, options={"require": ["exp"]})
        except jwt.ExpiredSignatureError as error:
            raise AccessError("The token has expired.") from error
        except (jwt.PyJWTError, UnicodeError) as error:
            raise AccessError("The token is not valid.") from error

    def rotate(self) -> None:
        """Ends every token and every sign-in."""
        self._secret.rotate()
