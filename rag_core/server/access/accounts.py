"""Accounts, with an Argon2 password or a provider's word. As soon as there is one, everyone must sign in."""

import re
import secrets
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, count
from typing import NamedTuple

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from rag_core.errors import AccessError, InputError, SettingsError
from rag_core.library.library import Library
from rag_core.library.removing import erase_account
from rag_core.messages import say
from rag_core.server.access.tokens import Tokens
from rag_core.settings import is_loopback
from rag_core.storage.account_rows import Account, AccountRows
from rag_core.text.normalising import fold, plain_forms

COOKIE = "footnote_session"
SESSION_SECONDS = 14 * 24 * 3600
VOUCHED_SECONDS = 12 * 3600
"""Short, since a provider is asked about a person and their groups only when they sign in."""
NEEDS_ACCOUNT = say("access.needs_account")
_SHORTEST_PASSWORD = 10
_hasher = PasswordHasher()
_hashing = threading.Semaphore(2)  # each takes 64 MB


class Person(NamedTuple):
    name: str
    is_admin: bool


LOCAL_USER = Person("", True)
"""Whoever is at the machine, while there are no accounts."""


def check_address(address: str | None, has_accounts: bool) -> None:
    if not has_accounts and not is_loopback(address or ""):
        raise SettingsError(NEEDS_ACCOUNT)


class Accounts:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._rows, self._tokens = AccountRows(library.store.database), Tokens(library)

    def people(self) -> list[Person]:
        return [Person(account.name, account.is_admin) for account in self._rows.all().values()]

    def set(self, name: str, password: str, *, is_admin: bool | None = None) -> Person:
        """Makes an account or changes its password, which ends its sign-ins. The first is an administrator."""
        name, known = fold(name.strip()), self._rows.all()
        if not re.fullmatch(r"\w[\w.@-]{0,63}", name):
            raise InputError(say("access.name_not_valid"))
        if len(password) < _SHORTEST_PASSWORD:
            raise InputError(say("access.password_too_short", count=_SHORTEST_PASSWORD))
        is_admin = (known[name].is_admin if name in known else not known) if is_admin is None else is_admin
        if not is_admin and _is_last_administrator(name, known):
            raise InputError(say("access.last_administrator_stays", name=name))
        account = Account(name, _hasher.hash(plain_forms(password)), is_admin, secrets.token_hex(16))
        if name in known:
            self._rows.change(name, password_hash=account.password_hash, is_admin=is_admin, stamp=account.stamp)
        else:
            self._rows.add(account)
        return Person(name, is_admin)

    def remove(self, name: str, *, force: bool = False) -> None:
        """Erases an account with its saved work, tokens and private documents.

        The last administrator goes only by `force`, as does the last account, without which nobody need sign in.
        """
        with self._library.store.database.lock("accounts"):
            account, known = self._rows.named(name), self._rows.all()
            if len(known) == 1 and not force:
                raise InputError(say("access.last_account", name=account.name))
            if _is_last_administrator(account.name, known) and not force:
                raise InputError(say("access.last_administrator", name=account.name))
            erase_account(self._library.store, account)

    def sign_in(self, name: str, password: str) -> str:
        """The cookie's value. An unknown name takes as long as a wrong password, and gets the same words."""
        account = self._rows.all().get(fold(name.strip()))
        account = account if account and account.password_hash else None
        with _hashing, suppress(VerificationError, InvalidHashError):
            _hasher.verify(account.password_hash if account else _decoy(), plain_forms(password))
            if account:
                return self._session(account, SESSION_SECONDS)
        raise AccessError(say("access.wrong_password"))

    def sign_in_vouched(self, identity: str, name: str, groups: Sequence[str]) -> str:
        """For one whom a provider vouches for. They never get an account that is there, whatever name they bring."""
        with self._library.store.database.lock("accounts"):
            known = self._rows.all()
            if not (account := next((account for account in known.values() if account.identity == identity), None)):
                stem = re.sub(r"^\W+|[^\w.@-]", "", fold(name))[:58] or "user"
                name = next(each for each in chain([stem], (f"{stem}-{n}" for n in count(2))) if each not in known)
                self._rows.add(account := Account(name, "", False, secrets.token_hex(16), identity=identity))
        self._rows.change(account.name, claimed_groups=list(groups))
        return self._session(account, VOUCHED_SECONDS)

    def sign_out(self, name: str) -> None:
        """In every browser, so that a copied cookie is of no use afterwards."""
        self._rows.change(name, stamp=secrets.token_hex(16))

    def person(self, cookie: str | None) -> Person | None:
        if not (known := self._rows.all()):
            return LOCAL_USER
        with suppress(AccessError):
            claims = self._tokens.claims("app", cookie or "")
            if (account := known.get(claims["sub"])) and secrets.compare_digest(account.stamp, claims["stamp"]):
                return Person(account.name, account.is_admin)
        return None

    def _session(self, account: Account, seconds: int) -> str:
        return self._tokens.sign("app", {"sub": account.name, "stamp": account.stamp}, seconds)


def _is_last_administrator(name: str, known: dict[str, Account]) -> bool:
    return [account.name for account in known.values() if account.is_admin] == [name]


@cache
def _decoy() -> str:
    return _hasher.hash(secrets.token_hex())
