"""What one person or token may do with each collection. `Library.seen_by` holds a library to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from rag_core.errors import AccessError
from rag_core.messages import say

Level = Literal["none", "read", "write"]
LEVELS: tuple[Level, ...] = ("none", "read", "write")


@dataclass(frozen=True)
class Rights:
    levels: Mapping[str, Level]
    otherwise: Level = "none"
    """This level applies to every collection that `levels` does not name."""
    is_admin: bool = False
    private_collection: str | None = None
    maker: str | None = None
    """This account owns any collection that is started with these rights. If it is None, none may be started."""
    only: frozenset[str] | None = None
    """The collections that a token is limited to."""

    def may_read(self, collection: str) -> bool:
        return self.levels.get(collection, self.otherwise) != "none"

    def may_write(self, collection: str) -> bool:
        return self.levels.get(collection, self.otherwise) == "write"

    def may_start(self, collection: str) -> bool:
        """Says whether these rights may start a collection of this name, provided that it does not exist yet."""
        return self.maker is not None and (self.only is None or collection in self.only)

    def check_write(self, collection: str) -> None:
        if not self.may_write(collection):
            raise AccessError(say("access.may_not_write", collection=collection))

    def check_admin(self) -> None:
        if not self.is_admin:
            raise AccessError(say("access.administrators_only"))

    def check_unlimited(self) -> None:
        if self != EVERYTHING:
            raise AccessError(say("access.on_the_server_only"))

    def limited(self, most: Level, collections: Sequence[str] | None = None) -> "Rights":
        """Returns these rights as a token narrows them: capped at the level `most`, and to `collections` if given."""

        def capped(level: Level) -> Level:
            return min(level, most, key=LEVELS.index)

        names = self.levels if collections is None else collections
        levels = {name: capped(self.levels.get(name, self.otherwise)) for name in names}
        otherwise = capped(self.otherwise) if collections is None else "none"
        return replace(
            self,
            levels=levels,
            otherwise=otherwise,
            is_admin=self.is_admin and collections is None,
            maker=self.maker if most == "write" else None,
            only=None if collections is None else frozenset(collections),
        )


EVERYTHING = Rights({}, "write", is_admin=True)
"""These are the rights of whoever can open the data folder."""
