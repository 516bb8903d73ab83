"""Who may read or write each collection, and the rights that follow for a person or a token.

A shared collection is for the administrators and those who were granted it, which its maker is. A private collection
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
"""Before a group's name. No account's name has a colon."""


def group_name(name: str) -> str:
    if not (name := fold(one_line(clean(name)))):
        raise InputError(say("access.group_name_empty"))
    return name


class Permissions:
    def __init__(self, library: Library) -> None:
        self._library, self._rows = library, AccountRows(library.store.database)

    def rights_of(self, name: str | None) -> Rights:
        """Of an account. With none, they reach every shared collection and no private one."""
        accounts = self._rows.all()
        if not accounts and not name:
            return EVERYTHING
        private: dict[str, Level] = {account.private_collection: "none" for account in accounts.values()}
        if name is None:
            return Rights(private, "write", is_admin=True)
        if not (account := accounts.get(fold(name.strip()))):
            raise AccessError(say("access.no_such_account", name=name))
        own = account.private_collection
        if account.is_admin:
            return Rights({**private, own: "write"}, "write", is_admin=True, private_collection=own)
        as_whom = {account.name, EVERYONE, *(GROUP + group for group in _groups(account))}
        granted: dict[str, Level] = {}
        for collection, given in self._given().items():
            levels = [level for who, level in given.items() if who in as_whom and level != "none"]
            if levels and collection not in private:
                granted[collection] = max(levels, key=LEVELS.index)
        return Rights({**granted, own: "write"}, private_collection=own, maker=account.name)

    def rights_of_token(self, grant: Grant) -> Rights:
        return self.rights_of(grant.account).limited(grant.scope, grant.collections)

    def listing(self) -> dict[str, dict[str, Level]]:
        """Each shared collection, with who besides the administrators may use it."""
        given, private = self._given(), {account.private_collection for account in self._rows.all().values()}
        used = set(self._library.collections())
        # A removed account's collection stays closed, and is of no interest while it is empty.
        names = used | {name for name in given if not (name.startswith("~") and given[name] == {EVERYONE: "none"})}
        return {
            name: {who: level for who, level in given.get(name, {}).items() if level != "none"}
            for name in sorted(names - private)
        }

    def of(self, collection: str) -> dict[str, Level]:
        """As in `listing`, also for one that does not exist yet."""
        return self.listing().get(collection, {})

    def opened_by_upgrade(self) -> list[str]:
        """The collections that are open to everyone only because they had no grant when the library was upgraded."""
        return self._library.store.collections.opened_by_upgrade()

    def grant(self, collection: str, people: Sequence[str], level: Level) -> str:
        """Gives the collection's name as it is stored."""
        collection = self._shared(collection)
        self._library.store.collections.permit(collection, [self._who(person) for person in people], level)
        return collection

    def revoke(self, collection: str, people: Sequence[str]) -> str:
        collection, people = self._shared(collection), [self._who(person) for person in people]
        given = self.of(collection)
        if others := [who for who in people if who not in given]:
            through = ", ".join(given) or "administrators"
            raise InputError(say("access.no_own_access", name=others[0], collection=collection, names=through))
        self._library.store.collections.permit(collection, people, "none")
        return collection

    def groups(self) -> dict[str, list[str]]:
        """Each account's, whether an administrator or its provider gave them."""
        return {name: _groups(account) for name, account in self._rows.all().items()}

    def change_groups(self, name: str, *, join: Iterable[str] = (), leave: Iterable[str] = ()) -> list[str]:
        account, left = self._rows.named(name), set(map(group_name, leave))
        if claimed := left & set(account.claimed_groups):
            raise InputError(say("access.group_from_provider", name=account.name, group=min(claimed)))
        self._rows.change(account.name, groups=sorted({*account.groups, *map(group_name, join)} - left))
        return self.groups()[account.name]

    def _given(self) -> dict[str, dict[str, Level]]:
        return cast(dict[str, dict[str, Level]], self._library.store.collections.grants())

    def _shared(self, typed: str) -> str:
        name = self._library.access.spelt(typed)
        if name in {account.private_collection for account in self._rows.all().values()}:
            raise InputError(say("access.collection_is_private", name=name))
        return name

    def _who(self, typed: str) -> str:
        return (
            GROUP + group_name(typed.removeprefix(GROUP)) if typed.startswith(GROUP) else self._rows.named(typed).name
        )


def _groups(account: Account) -> list[str]:
    return sorted({*account.groups, *account.claimed_groups})
