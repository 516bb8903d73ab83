"""The catalog's tables as they are today. A change here needs a migration."""

from sqlalchemy import JSON, BigInteger, Column, Float, ForeignKey, Index, Integer, MetaData, String, Table, Text

metadata = MetaData()

# Ids are never used twice (`sqlite_autoincrement`): the index and old answers refer to them.
documents = Table(
    "documents",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("origin", Text, nullable=False),  # an absolute path, or "upload:" and a name
    Column("collection", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("document_class", String(16), nullable=False),
    Column("title", Text),
    Column("author", Text),
    Column("year", Integer),
    Index("documents_by_origin", "origin", "collection", unique=True),
    sqlite_autoincrement=True,
)

revisions = Table(
    "revisions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("document_id", ForeignKey("documents.id"), nullable=False),
    Column("state", String(16), nullable=False),  # pending, then live, then replaced or removed
    Column("content_hash", String(64), nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("version", String(32), nullable=False),  # of the reader and the chunker
    Column("pages", Integer),
    Column("passage_count", Integer, nullable=False),
    Column("notices", JSON, nullable=False),
    Column("since", Float, nullable=False),  # when it entered its state, in Unix time
    Index("revisions_by_document", "document_id"),
    Index("revisions_by_state", "state"),
    sqlite_autoincrement=True,
)

passages = Table(
    "passages",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("revision_id", ForeignKey("revisions.id", ondelete="CASCADE"), nullable=False),
    Column("position", Integer, nullable=False),
    Column("text", Text, nullable=False),
    Column("heading", Text, nullable=False),
    Column("page", Integer),
    Column("parts", JSON, nullable=False),
    Index("passages_in_order", "revision_id", "position", unique=True),
    sqlite_autoincrement=True,
)

# How many of a revision's passages, counted from its first, have a vector from each embedder.
embedded = Table(
    "embedded",
    metadata,
    Column("embedder", Text, primary_key=True),
    Column("revision_id", ForeignKey("revisions.id", ondelete="CASCADE"), primary_key=True),
    Column("done", Integer, nullable=False),
)
