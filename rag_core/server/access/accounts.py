"""Accounts, which sign in by Argon2 password or through a provider. Once there is one, everyone must sign in."""

import re
import secrets
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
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
"""A sign-in through a provider is short, since the person and their groups are checked only when they sign in."""
NEEDS_ACCOUNT = say("access.needs_account")
_SHORTEST_PASSWORD = 10
_hasher = PasswordHasher()
_hashing = threading.Semaphore(2)  # each hash takes 64 MB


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
        """Makes an account or changes its password, which ends its sign-ins. The first account is an administrator."""
        name = fold(name.strip())
        accounts = self._rows.all()
        if not re.fullmatch(r"\w[\w.@-]{0,63}", name):
            raise InputError(say("access.name_not_valid"))
        if len(password) < _SHORTEST_PASSWORD:
            raise InputError(say("access.password_too_short", count=_SHORTEST_PASSWORD))
        if is_admin is None:
            is_admin = accounts[name].is_admin if name in accounts else not accounts
        if not is_admin and _is_last_administrator(name, accounts):
            raise InputError(say("access.last_administrator_stays", name=name))
        account = Account(name, _hasher.hash(plain_forms(password)), is_admin, secrets.token_hex(16))
        if name in accounts:
            self._rows.change(name, password_hash=account.password_hash, is_admin=is_admin, stamp=account.stamp)
        else:
            self._rows.add(account)
        return Person(name, is_admin)

    def remove(self, name: str, *, force: bool = False) -> None:
        """Erases an account with its saved work, tokens and private documents.

        The last administrator goes only by `force`, as does the last account, without which nobody need sign in.
        """
        with self._library.store.database.lock("accounts"):
            account, accounts = self._rows.named(name), self._rows.all()
            if len(accounts) == 1 and not force:
                raise InputError(say("access.last_account", name=account.name))
            if _is_last_administrator(account.name, accounts) and not force:
                raise InputError(say("access.last_administrator", name=account.name))
            erase_account(self._library.store, account)

    def sign_in(self, name: str, password: str) -> str:
        """Returns the cookie's value. An unknown name takes as long as a wrong password, and gets the same error."""
        account = self._rows.all().get(fold(name.strip()))
        account = account if account and account.password_hash else None
        with _hashing, suppress(VerificationError, InvalidHashError):
            _hasher.verify(account.password_hash if account else _decoy_hash(), plain_forms(password))
            if account:
                return self._session(account, SESSION_SECONDS)
        raise AccessError(say("access.wrong_password"))

    def sign_in_vouched(self, identity: str, name: str, groups: Sequence[str]) -> str:
        """Signs in a person whom a provider vouches for, and returns the cookie's value.

        A new identity always gets a new account. It never takes over an existing one, whatever name it brings.
        """
        with self._library.store.database.lock("accounts"):
            accounts = self._rows.all()
            account = next((account for account in accounts.values() if account.identity == identity), None)
            if not account:
                account = Account(_unused_name(name, accounts), "", False, secrets.token_hex(16), identity=identity)
                self._rows.add(account)
        self._rows.change(account.name, claimed_groups=list(groups))
        return self._session(account, VOUCHED_SECONDS)

    def sign_out(self, name: str) -> None:
        """Signs the person out in every browser, so that a copied cookie is of no use afterwards."""
        self._rows.change(name, stamp=secrets.token_hex(16))

    def person(self, cookie: str | None) -> Person | None:
        if not (accounts := self._rows.all()):
            return LOCAL_USER
        with suppress(AccessError):
            claims = self._tokens.claims("app", cookie or "")
            if (account := accounts.get(claims["sub"])) and secrets.compare_digest(account.stamp, claims["stamp"]):
                return Person(account.name, account.is_admin)
        return None

    def _session(self, account: Account, seconds: int) -> str:
        return self._tokens.sign("app", {"sub": account.name, "stamp": account.stamp}, seconds)


def _unused_name(wanted: str, accounts: dict[str, Account]) -> str:
    """Makes a valid account name from `wanted`, adding -2, -3 and so on if it is taken."""
    stem = re.sub(r"^\W+|[^\w.@-]", "", fold(wanted))[:58] or "user"
    name, number = stem, 1
    while name in accounts:
        number += 1
        name = f"{stem}-{number}"
    return name


def _is_last_administrator(name: str, accounts: dict[str, Account]) -> bool:
    return [account.name for account in accounts.values() if account.is_admin] == [name]


@cache
def _decoy_hash() -> str:
    return _hasher.hash(secrets.token_hex())
