"""Reads the reference graph's rows. Only those of live revisions are returned."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, or_, select

from rag_core.reading.references.acts import Naming
from rag_core.storage.database import Database
from rag_core.storage.records import NumberedSection
from rag_core.storage.schema import documents, mentions, passages, provisions, revisions, sections

_IS_LIVE = revisions.c.state == "live"


class StoredProvision(NamedTuple):
    revision: int
    number: str
    last: str
    title: str
    start: int
    stop: int


class StoredMention(NamedTuple):
    passage: int
    unit: str
    number: str
    start: int
    end: int
    acts: list[str]
    is_guess: bool
    revision: int
    within: str
    """The provision in whose text the mention appears, if any."""


class GraphRows:
    def __init__(self, database: Database) -> None:
        self._database = database

    def namings(self) -> list[Naming]:
        columns = (revisions.c.id, documents.c.id, documents.c.source, documents.c.title)
        query = select(*columns, revisions.c.act, revisions.c.aliases, documents.c.aliases).join_from(
            documents, revisions
        )
        has_names = or_(revisions.c.act.is_not(None), revisions.c.aliases.is_not(None))
        return [Naming(*row) for row in self._rows(query.where(_IS_LIVE, has_names).order_by(documents.c.source))]

    def provisions(self, revision: int) -> list[StoredProvision]:
        query = select(provisions).where(provisions.c.revision_id == revision).order_by(provisions.c.start)
        return [StoredProvision(*row) for row in self._rows(query)]

    def sections(self, number: str) -> list[tuple[int, NumberedSection]]:
        """Returns the sections that have this number, each with its revision, in the order of the text."""
        query = select(sections).join(revisions).where(_IS_LIVE, sections.c.number == number)
        rows = self._rows(query.order_by(sections.c.revision_id, sections.c.start))
        return [(revision, NumberedSection(*row)) for revision, *row in rows]

    def mentions_of(self, number: str) -> list[StoredMention]:
        return self._mentions(mentions.c.number == number)

    def mentions_in(self, passage_ids: Iterable[int]) -> list[StoredMention]:
        return self._mentions(mentions.c.passage_id.in_(list(passage_ids)))

    def mentions_by(self, revision: int) -> list[StoredMention]:
        return self._mentions(passages.c.revision_id == revision)

    def _mentions(self, condition: ColumnElement[bool]) -> list[StoredMention]:
        columns = (column for column in mentions.c if column.name != "id")
        query = select(*columns, passages.c.revision_id, passages.c.provision).select_from(
            mentions.join(passages).join(revisions)
        )
        return [StoredMention(*row) for row in self._rows(query.where(_IS_LIVE, condition).order_by(mentions.c.id))]

    def _rows(self, query: Any) -> list[Any]:
        with self._database.transaction() as connection:
            return list(connection.execute(query))
