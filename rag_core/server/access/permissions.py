"""Who may read or write each collection, and the rights that follow for a person or a token.

A shared collection is for the administrators and those who were granted it, including its maker. A private collection
is its owner's alone.
"""

from collections.abc import Iterable, Sequence
from typing import cast

from rag_core.errors import AccessError, InputError
from rag_core.library.library import Library
from rag_core.library.rights import EVERYTHING, LEVELS, Level, Rights
from rag_core.messages import say
from rag_core.server.access.tokens import Grant
from rag_core.storage.account_rows import Account, AccountRows
from rag_core.storage.collection_rows import EVERYONE
from rag_core.text.normalising import clean, fold, one_line

__all__ = ["EVERYONE", "GROUP", "Permissions", "group_name"]

GROUP = "group:"
"""This prefix marks a group's name. It cannot be mistaken for an account, since no account's name has a colon."""


def group_name(name: str) -> str:
    if not (name := fold(one_line(clean(name)))):
        raise InputError(say("access.group_name_empty"))
    return name


class Permissions:
    def __init__(self, library: Library) -> None:
        self._library, self._rows = library, AccountRows(library.store.database)

    def rights_of(self, name: str | None) -> Rights:
        """Returns an account's rights. With no name, they reach every shared collection and no private one."""
        accounts = self._rows.all()
        if not accounts and not name:
            return EVERYTHING
        private: dict[str, Level] = {account.private_collection: "none" for account in accounts.values()}
        if name is None:
            return Rights(private, "write", is_admin=True)
        if not (account := accounts.get(fold(name.strip()))):
            raise AccessError(say("access.no_such_account", name=name))
        own_collection = account.private_collection
        if account.is_admin:
            return Rights(
                {**private, own_collection: "write"}, "write", is_admin=True, private_collection=own_collection
            )
        grantees = {account.name, EVERYONE, *(GROUP + group for group in _groups(account))}
        granted: dict[str, Level] = {}
        for collection, grants in self._grants().items():
            levels = [level for who, level in grants.items() if who in grantees and level != "none"]
            if levels and collection not in private:
                granted[collection] = max(levels, key=LEVELS.index)
        return Rights({**granted, own_collection: "write"}, private_collection=own_collection, maker=account.name)

    def rights_of_token(self, grant: Grant) -> Rights:
        return self.rights_of(grant.account).limited(grant.scope, grant.collections)

    def listing(self) -> dict[str, dict[str, Level]]:
        """Returns each shared collection, with who besides the administrators may use it."""
        grants = self._grants()
        private = {account.private_collection for account in self._rows.all().values()}
        used = set(self._library.collections())
        # A removed account's collection stays closed, and is of no interest while it is empty.
        closed = {name for name in grants if name.startswith("~") and grants[name] == {EVERYONE: "none"}}
        names = used | (grants.keys() - closed)
        return {
            name: {who: level for who, level in grants.get(name, {}).items() if level != "none"}
            for name in sorted(names - private)
        }

    def of(self, collection: str) -> dict[str, Level]:
        """Returns one collection's entry in `listing`. The collection need not exist yet."""
        return self.listing().get(collection, {})

    def opened_by_upgrade(self) -> list[str]:
        """Returns the collections that are open to all only because they had no grant when the library was upgraded."""
        return self._library.store.collections.opened_by_upgrade()

    def grant(self, collection: str, people: Sequence[str], level: Level) -> str:
        """Gives the people this level of access, and returns the collection's name as it is stored."""
        collection = self._shared_collection(collection)
        self._library.store.collections.permit(collection, [self._grantee(person) for person in people], level)
        return collection

    def revoke(self, collection: str, people: Sequence[str]) -> str:
        collection = self._shared_collection(collection)
        people = [self._grantee(person) for person in people]
        grants = self.of(collection)
        if without_grant := [who for who in people if who not in grants]:
            through = ", ".join(grants) or "administrators"
            raise InputError(say("access.no_own_access", name=without_grant[0], collection=collection, names=through))
        self._library.store.collections.permit(collection, people, "none")
        return collection

    def groups(self) -> dict[str, list[str]]:
        """Returns each account's groups, whether an administrator or its provider gave them."""
        return {name: _groups(account) for name, account in self._rows.all().items()}

    def change_groups(self, name: str, *, join: Iterable[str] = (), leave: Iterable[str] = ()) -> list[str]:
        account = self._rows.named(name)
        leaving = set(map(group_name, leave))
        if claimed := leaving & set(account.claimed_groups):
            raise InputError(say("access.group_from_provider", name=account.name, group=min(claimed)))
        self._rows.change(account.name, groups=sorted({*account.groups, *map(group_name, join)} - leaving))
        return self.groups()[account.name]

    def _grants(self) -> dict[str, dict[str, Level]]:
        return cast(dict[str, dict[str, Level]], self._library.store.collections.grants())

    def _shared_collection(self, typed: str) -> str:
        name = self._library.access.spelt(typed)
        if name in {account.private_collection for account in self._rows.all().values()}:
            raise InputError(say("access.collection_is_private", name=name))
        return name

    def _grantee(self, typed: str) -> str:
        if typed.startswith(GROUP):
            return GROUP + group_name(typed.removeprefix(GROUP))
        return self._rows.named(typed).name


def _groups(account: Account) -> list[str]:
    return sorted({*account.groups, *account.claimed_groups})
