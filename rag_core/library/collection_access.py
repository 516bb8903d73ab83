"""One person's or token's access to collections: which one a typed name means, and who owns a new one."""

from dataclasses import replace

from rag_core.errors import AccessError
from rag_core.library.rights import Rights
from rag_core.library.scoping import checked_collection, spelt_as_in
from rag_core.messages import say
from rag_core.schemas import DEFAULT_COLLECTION
from rag_core.storage.store import Store
from rag_core.text.normalising import fold


class CollectionAccess:
    def __init__(self, store: Store, rights: Rights) -> None:
        self._rows = store.collections
        self.rights = rights
        """The rights gain write access to each collection that is started through this object."""

    @property
    def usual(self) -> str:
        """The collection that an upload goes to if none is named."""
        if self.rights.may_write(DEFAULT_COLLECTION):
            return DEFAULT_COLLECTION
        return self.rights.private_collection or DEFAULT_COLLECTION

    def spelt(self, typed: str) -> str:
        """Returns the stored spelling of a typed name: `HR` becomes `hr`, if the rights can read such a collection."""
        known = [name for name in self._rows.names() | {DEFAULT_COLLECTION} if self.rights.may_read(name)]
        return spelt_as_in(known, checked_collection(typed))

    def may_add_to(self, typed: str) -> bool:
        name = self.spelt(typed)
        if self.rights.may_write(name):
            return True
        return self._may_start(name) and fold(name) not in map(fold, self._rows.names())

    def for_writing(self, typed: str | None) -> str:
        """Checks write access, and returns the collection's stored name. Whoever starts a new collection owns it."""
        name = self.usual if typed is None else self.spelt(typed)
        if self.rights.may_write(name):
            return name
        if not (self._may_start(name) and self._rows.claim(name, self.rights.maker or "")):
            raise AccessError(say("access.may_not_write", collection=name))
        self.rights = replace(self.rights, levels={**self.rights.levels, name: "write"})
        return name

    def _may_start(self, name: str) -> bool:
        """Nobody may start `default`: its owner would see all that is added on the server with no collection named."""
        return self.rights.may_start(name) and fold(name) != DEFAULT_COLLECTION
