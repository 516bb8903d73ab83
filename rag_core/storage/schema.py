"""The catalog's tables as they are today. A change here needs a migration."""

import json
from typing import cast

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Float,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    TypeDecorator,
    false,
    true,
)

from rag_core.messages import as_stored, from_stored


class StoredMessage(TypeDecorator[str]):
    """A message with its key and values, or a plain string, as JSON."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return None if value is None else json.dumps(as_stored(value), ensure_ascii=False)

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        return None if value is None else cast(str, from_stored(json.loads(value)))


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
    Column("aliases", JSON),  # the user's edits to an act's names: those added, and those removed
    Column("by_ocr", JSON),  # a content hash, with the pages of that file which a person asked to have read by OCR
    Column("lineage", JSON),  # where a person said what it is a version of: the family's name, and its place in it
    Index("documents_by_origin", "origin", "collection", unique=True),
    sqlite_autoincrement=True,
)

revisions = Table(
    "revisions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("document_id", ForeignKey("documents.id"), nullable=False),
    # It is pending, then live, then replaced, and then kept for as long as it is cited or is the one before.
    # A live one is binned while its file is missing from a synced folder. One that is removed is about to be deleted.
    Column("state", String(16), nullable=False),
    Column("content_hash", String(64), nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("version", String(32), nullable=False),  # of the reader and the chunker
    Column("pages", Integer),
    Column("passage_count", Integer, nullable=False),
    Column("notices", JSON, nullable=False),
    Column("since", Float, nullable=False),  # when it entered its state, in Unix time
    Column("kind", String(16)),  # act or case, else null
    Column("act", JSON),  # an act's title, and what it calls its provisions
    Column("aliases", JSON),  # the short names that it defines, with what each stands for
    Column("sheets", JSON),
    Column("report", JSON),  # null if it was read before there were reports
    Column("collection", Text),  # that its document was in when it was replaced; it stays there if the document moves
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
    Column("provision", Text, nullable=False, server_default=""),
    Column("by_ocr", Boolean, nullable=False, server_default=false()),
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

# The reference graph. A provision is in an act, and its text is in the passages from `start` up to `stop`.
provisions = Table(
    "provisions",
    metadata,
    Column("revision_id", ForeignKey("revisions.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Text, primary_key=True),
    Column("last", Text, nullable=False),  # where one entry stands for a range
    Column("title", Text, nullable=False),
    Column("start", Integer, nullable=False),
    Column("stop", Integer, nullable=False),
)

# A passage cites a provision. The act is kept as names, which are matched to the library's acts when asked.
mentions = Table(
    "mentions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("passage_id", ForeignKey("passages.id", ondelete="CASCADE"), nullable=False),
    Column("unit", String(16), nullable=False),
    Column("number", Text, nullable=False),
    Column("start", Integer, nullable=False),
    Column("end", Integer, nullable=False),
    Column("acts", JSON, nullable=False),
    Column("is_guess", Boolean, nullable=False),
    Index("mentions_by_number", "number"),
    Index("mentions_by_passage", "passage_id"),
)

# Folders that have been added or synced, and the collection that was chosen for their files.
folders = Table(
    "folders",
    metadata,
    Column("path", Text, primary_key=True),
    Column("collection", Text),
    Column("is_watched", Boolean, nullable=False),
    Column("mounts", JSON, nullable=False),  # the mount points below it, whose files may be away and not deleted
    Column("is_synced", Boolean, nullable=False, server_default=true()),
)

# `owner` is an account's name, or empty where there is no sign-in.
conversations = Table(
    "conversations",
    metadata,
    Column("id", String(32), primary_key=True),  # random, since it is in the address bar
    Column("owner", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("scope", JSON, nullable=False),
    Column("updated", Float, nullable=False),
    Column("names", JSON),  # of the documents in its scope, by id, so that a removed one can be named
    Index("conversations_by_owner", "owner", "updated"),
)

exchanges = Table(
    "exchanges",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("conversation_id", ForeignKey("conversations.id", ondelete="CASCADE"), nullable=False),
    Column("question", Text, nullable=False),
    Column("reply", Text, nullable=False),  # the answer's text
    Column("fault", StoredMessage),  # why there is no answer
    Column("answer", Text),  # as JSON; null until it is finished
    Column("uploads", JSON),  # the jobs of the files that came with the question
    Index("exchanges_by_conversation", "conversation_id"),
    sqlite_autoincrement=True,
)

# The documents whose text an answer holds, so that removal can find it, and the revisions that it keeps alive.
exchange_sources = Table(
    "exchange_sources",
    metadata,
    Column("exchange_id", ForeignKey("exchanges.id", ondelete="CASCADE"), primary_key=True),
    Column("revision_id", Integer, primary_key=True),
    Column("document_id", Integer, nullable=False),
    Column("is_cited", Boolean, nullable=False),
    Index("exchange_sources_by_document", "document_id"),
    Index("exchange_sources_by_revision", "revision_id"),
)

# Uploads on their way in. Their bytes are among the originals.
jobs = Table(
    "jobs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("source", Text, nullable=False),
    Column("origin", Text, nullable=False),
    Column("content_hash", String(64)),  # null once the job has succeeded
    Column("collection", Text, nullable=False),
    Column("document_class", String(16)),
    Column("state", String(16), nullable=False),  # held, or waiting, reading, then the status of its result
    Column("document_id", Integer),
    Column("cause", StoredMessage),
    Column("erases_earlier", Boolean, nullable=False, server_default=false()),  # the file that it replaces
    sqlite_autoincrement=True,
)

cases = Table(
    "cases",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("exchange_id", Integer, unique=True),  # a case outlives the conversation that it came from
    Column("content", JSON, nullable=False),
    sqlite_autoincrement=True,
)

runs = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("name", Text, nullable=False),  # of the file of questions; empty for the saved cases
    Column("content", JSON, nullable=False),
    sqlite_autoincrement=True,
)

reviews = Table(
    "reviews",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("owner", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("questions", JSON, nullable=False),
    Column("documents", JSON, nullable=False),
    Column("is_running", Boolean, nullable=False),
    Column("updated", Float, nullable=False),
)

review_cells = Table(
    "review_cells",
    metadata,
    Column("review_id", ForeignKey("reviews.id", ondelete="CASCADE"), primary_key=True),
    Column("document_id", Integer, primary_key=True),
    Column("question", Text, primary_key=True),
    Column("revision_id", Integer, nullable=False),  # that the answer is from
    Column("answer", Text, nullable=False),  # as JSON
    Column("decision", JSON),
    Column("decided_on", String(64)),  # the content hash of the file that the person saw
    Index("review_cells_by_document", "document_id"),
)

accounts = Table(
    "accounts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("password_hash", Text, nullable=False),
    Column("is_admin", Boolean, nullable=False),
    Column("stamp", String(32), nullable=False),  # in each sign-in's cookie; a new one ends them all
    Column("private_collection", Text, nullable=False, server_default=""),
    Column("identity", Text),  # the issuer and subject of an account that signs in through OpenID Connect
    Column("groups", JSON, nullable=False, server_default="[]"),  # given by an administrator
    Column("claimed_groups", JSON, nullable=False, server_default="[]"),  # by its provider, at the last sign-in
)

# A collection with no row here is for the administrators alone. `who` is an account's name, or "group:" and a group's.
permissions = Table(
    "permissions",
    metadata,
    Column("collection", Text, primary_key=True),
    Column("who", Text, primary_key=True),
    Column("level", String(8), nullable=False),  # none, read or write
    Column("by_upgrade", Boolean, nullable=False, server_default=false()),  # a migration gave it, and no person
)

# What is known of each API token. The token itself is never stored.
tokens = Table(
    "tokens",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("account", Text),
    Column("scope", String(8), nullable=False),
    Column("collections", JSON),
    Column("expires", Float, nullable=False),
    Column("last_used", Float),
    Column("is_withdrawn", Boolean, nullable=False),
)

# What a person did to a document, which its synced folder must not undo. An erased one leaves no name here.
decisions = Table(
    "decisions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("document_id", Integer, unique=True),  # null for a file that is held until a person decides
    Column("kind", String(16), nullable=False),  # moved, replaced, erased or held
    Column("collection", Text, nullable=False),  # says who may still read the quotes of an erased one
    Column("folder", Text),  # null, with the two hashes, where no synced file is concerned
    Column("origin_hash", String(64)),
    Column("content_hash", String(64)),
    sqlite_autoincrement=True,
)

# Originals that may be stored though nothing needs them. No other is ever deleted, so a catalog that is older than
# its files, or is not theirs, destroys none.
loose = Table("loose", metadata, Column("content_hash", String(64), primary_key=True))

# A new random stamp with each change to the live `documents`, or to their `vectors`. Readers cache by it.
changes = Table(
    "changes",
    metadata,
    Column("subject", String(16), primary_key=True),
    Column("stamp", String(32), nullable=False),
)

# What replicas must agree on: the library's `id`, which its files carry too, and the `secret`. No backup has these.
agreed = Table(
    "agreed",
    metadata,
    Column("name", String(16), primary_key=True),
    Column("value", Text, nullable=False),
)

# These lists are derived, so that a new table cannot be left out of the rules for accounts and collections.
OWNED_TABLES = [table for table in metadata.sorted_tables if "owner" in table.c]
COLLECTION_COLUMNS = [table.c.collection for table in metadata.sorted_tables if "collection" in table.c]
