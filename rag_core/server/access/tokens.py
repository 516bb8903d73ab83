"""JWTs, for the API and for sign-ins."""

import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal

import jwt
from pydantic import BaseModel, ValidationError

from rag_core.errors import AccessError, InputError, StorageError
from rag_core.library.library import Library
from rag_core.messages import say
from rag_core.server.access.secret import secret_of
from rag_core.storage.account_rows import AccountRows, TokenRecord, TokenRows
from rag_core.text.normalising import clean, fold, one_line

TokenScope = Literal["read", "write"]

_ALGORITHM = "HS256"
_USE_NOTED_EVERY_SECONDS = 60


class Grant(BaseModel, frozen=True):
    """What an API token allows. `write` includes `read`."""

    jti: str
    scope: TokenScope
    collections: tuple[str, ...] | None = None
    account: str | None = None


def local_time(moment: float | None) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment)) if moment else ""


class Tokens:
    def __init__(self, library: Library) -> None:
        self._secret, self._collections = secret_of(library), library.access
        self._rows, self._accounts = TokenRows(library.store.database), AccountRows(library.store.database)

    def issue(
        self,
        scope: TokenScope,
        seconds: float,
        collections: Sequence[str] | None = None,
        *,
        name: str = "",
        account: str | None = None,
    ) -> str:
        """Makes an API token. With an `account`, the token never allows more than that person's current rights."""
        account = None if account is None else self._accounts.named(account).name
        only = tuple(map(self._collections.spelt, collections)) if collections else None
        grant = Grant(jti=secrets.token_hex(8), scope=scope, collections=only, account=account)
        self._rows.add(TokenRecord(grant.jti, one_line(clean(name)), account, scope, only, time.time() + seconds))
        return self.sign("api", grant.model_dump(), seconds)

    def grant(self, token: str) -> Grant:
        """Checks an API token and returns what it allows. The call counts as a use of the token."""
        try:
            grant = Grant(**self.claims("api", token))
        except ValidationError as error:
            raise AccessError(say("access.token_not_valid")) from error
        if not (records := self._rows.all(grant.jti)):
            raise AccessError(say("access.token_not_listed"))
        if records[0].is_withdrawn:
            raise AccessError(say("access.token_withdrawn"))
        if time.time() - (records[0].last_used or 0) > _USE_NOTED_EVERY_SECONDS:
            with suppress(StorageError):  # on a full or read-only disk, questions go on
                self._rows.note_use(grant.jti)
        return grant

    def listed(self) -> list[TokenRecord]:
        """Returns the tokens that still work."""
        return [record for record in self._rows.all() if not record.is_withdrawn]

    def withdraw(self, id_or_name: str) -> TokenRecord:
        listed = self.listed()
        matches = [record for record in listed if record.id == id_or_name.strip().lower()]
        matches = matches or [
            record for record in listed if record.name and fold(record.name) == fold(id_or_name.strip())
        ]
        if len(matches) != 1:
            key = "access.token_ambiguous" if matches else "access.no_such_token"
            raise InputError(say(key, name=id_or_name, count=len(matches)))
        self._rows.withdraw(matches[0].id)
        return matches[0]

    def sign(self, audience: str, claims: dict[str, Any], seconds: float) -> str:
        """The audience keeps a sign-in's cookie from passing for an API token, and the reverse."""
        return jwt.encode(
            {**claims, "aud": audience, "exp": int(time.time() + seconds)}, self._secret.read(), _ALGORITHM
        )

    def claims(self, audience: str, token: str) -> dict[str, Any]:
        try:
            return jwt.decode(token, self._secret.read(), [_ALGORITHM], audience=audience, options={"require": ["exp"]})
        except jwt.ExpiredSignatureError as error:
            raise AccessError(say("access.token_expired")) from error
        except (jwt.PyJWTError, UnicodeError) as error:
            raise AccessError(say("access.token_not_valid")) from error

    def rotate(self) -> None:
        """Ends every token and every sign-in."""
        self._secret.rotate()
        self._rows.withdraw()
