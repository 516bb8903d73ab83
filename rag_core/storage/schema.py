"""Defines the catalog's tables. A change here needs a migration."""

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
    """A column type that stores a message with its key and values, or a plain string, as JSON."""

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
    Column("origin", Text, nullable=False),  # This is an absolute path, a web address, or "upload:" and a name.
    Column("collection", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("document_class", String(16), nullable=False),
    Column("title", Text),
    Column("author", Text),
    Column("year", Integer),
    Column("aliases", JSON),  # These are the names that a user added to an act, and those they removed.
    # This maps a content hash to the pages of that file which a person asked to have read by OCR.
    Column("by_ocr", JSON),
    # If a person said what the document is a version of, this has the family's name and its place in the family.
    Column("lineage", JSON),
    Index("documents_by_origin", "origin", "collection", unique=True),
    sqlite_autoincrement=True,
)

revisions = Table(
    "revisions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("document_id", ForeignKey("documents.id"), nullable=False),
    # A revision is pending, then live, then replaced, and then kept while it is cited or is the previous version.
    # A live one is binned while its file is missing from a synced folder. One that is removed is about to be deleted.
    Column("state", String(16), nullable=False),
    Column("content_hash", String(64), nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("version", String(32), nullable=False),  # This is the version of the reader and the chunker.
    Column("pages", Integer),
    Column("passage_count", Integer, nullable=False),
    Column("notices", JSON, nullable=False),
    Column("since", Float, nullable=False),  # This is when it entered its state, in Unix time.
    Column("kind", String(16)),  # This is "act", "case" or null.
    Column("act", JSON),  # This has an act's title, and what the act calls its provisions.
    Column("aliases", JSON),  # These are the short names that the text defines, with what each stands for.
    Column("sheets", JSON),
    Column("report", JSON),  # This is null if the release that read the file made no report.
    # A replaced revision stays in the collection that its document was in at the time, even if the document moves.
    Column("collection", Text),
    Column("title_page", JSON),  # This has the title, authors and date that were read from the document.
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

# A row says how many of a revision's passages, counted from its first, have a vector from an embedder.
embedded = Table(
    "embedded",
    metadata,
    Column("embedder", Text, primary_key=True),
    Column("revision_id", ForeignKey("revisions.id", ondelete="CASCADE"), primary_key=True),
    Column("done", Integer, nullable=False),
)

# `provisions` and `mentions` are the reference graph. A provision is in an act, and its text is in the passages from
# `start` up to `stop`.
provisions = Table(
    "provisions",
    metadata,
    Column("revision_id", ForeignKey("revisions.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Text, primary_key=True),
    Column("last", Text, nullable=False),  # Where one entry stands for a range, this is the range's last number.
    Column("title", Text, nullable=False),
    Column("start", Integer, nullable=False),
    Column("stop", Integer, nullable=False),
)

# A row is a numbered section of any document. One number may occur in several parts of it.
sections = Table(
    "sections",
    metadata,
    Column("revision_id", ForeignKey("revisions.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Text, primary_key=True),
    Column("title", Text, nullable=False),
    Column("under", Text, nullable=False),
    Column("is_headed", Boolean, nullable=False),
    Column("start", Integer, primary_key=True),
    Column("stop", Integer, nullable=False),
    Index("sections_by_number", "number"),
)

# A row says that a passage cites a provision. The act is stored as names, which are matched to the library's acts when
# a question is asked.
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

# A row is a folder that has been added or synced, with the collection that was chosen for its files.
folders = Table(
    "folders",
    metadata,
    Column("path", Text, primary_key=True),
    Column("collection", Text),
    Column("is_watched", Boolean, nullable=False),
    # These are the mount points below the folder, whose files may be unmounted rather than deleted.
    Column("mounts", JSON, nullable=False),
    Column("is_synced", Boolean, nullable=False, server_default=true()),
)

# `owner` is an account's name, or empty where there is no sign-in.
conversations = Table(
    "conversations",
    metadata,
    Column("id", String(32), primary_key=True),  # The id is random, since it is in the address bar.
    Column("owner", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("scope", JSON, nullable=False),
    Column("updated", Float, nullable=False),
    Column("names", JSON),  # This names the documents in its scope, by id, so that a removed one can still be named.
    Index("conversations_by_owner", "owner", "updated"),
)

exchanges = Table(
    "exchanges",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("conversation_id", ForeignKey("conversations.id", ondelete="CASCADE"), nullable=False),
    Column("question", Text, nullable=False),
    Column("reply", Text, nullable=False),  # This is the answer's text.
    Column("fault", StoredMessage),  # This says why there is no answer.
    Column("answer", Text),  # The answer is JSON, and null until it is finished.
    Column("uploads", JSON),  # These are the job ids of the files that came with the question.
    Index("exchanges_by_conversation", "conversation_id"),
    sqlite_autoincrement=True,
)

# A row names a revision whose text an answer holds, so that erasing its document can find the answer, and so that a
# cited revision is kept.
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

# A row is an upload on its way in. Its bytes are among the originals.
jobs = Table(
    "jobs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("source", Text, nullable=False),
    Column("origin", Text, nullable=False),
    Column("content_hash", String(64)),  # This is null once the job has succeeded.
    Column("collection", Text, nullable=False),
    Column("document_class", String(16)),
    # A job is held, or else waiting, then reading, and then has the status of its result.
    Column("state", String(16), nullable=False),
    Column("document_id", Integer),
    Column("cause", StoredMessage),
    # This says whether the file that the upload replaces is erased.
    Column("erases_earlier", Boolean, nullable=False, server_default=false()),
    sqlite_autoincrement=True,
)

cases = Table(
    "cases",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("owner", Text, nullable=False),
    # There is no foreign key, since a case outlives the conversation that it came from.
    Column("exchange_id", Integer, unique=True),
    Column("content", JSON, nullable=False),
    sqlite_autoincrement=True,
)

runs = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("name", Text, nullable=False),  # This names the file of questions, or is empty for the saved cases.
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
    Column("revision_id", Integer, nullable=False),  # The answer came from this revision.
    Column("answer", Text, nullable=False),  # The answer is JSON.
    Column("decision", JSON),
    Column("decided_on", String(64)),  # This is the content hash of the file that the person saw.
    Index("review_cells_by_document", "document_id"),
)

accounts = Table(
    "accounts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("password_hash", Text, nullable=False),
    Column("is_admin", Boolean, nullable=False),
    Column("stamp", String(32), nullable=False),  # Each sign-in's cookie has the stamp, so a new stamp ends them all.
    Column("private_collection", Text, nullable=False, server_default=""),
    Column("identity", Text),  # This has the issuer and subject of an account that signs in through OpenID Connect.
    Column("groups", JSON, nullable=False, server_default="[]"),  # An administrator gives these.
    # The identity provider claimed these groups at the last sign-in.
    Column("claimed_groups", JSON, nullable=False, server_default="[]"),
)

# A collection with no row here is for the administrators alone. `who` is an account's name, or "group:" and a group's.
permissions = Table(
    "permissions",
    metadata,
    Column("collection", Text, primary_key=True),
    Column("who", Text, primary_key=True),
    Column("level", String(8), nullable=False),  # The level is none, read or write.
    # This is true if a migration made the grant, and no person did.
    Column("by_upgrade", Boolean, nullable=False, server_default=false()),
)

# A row describes an API token. The token itself is never stored.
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

# A row is something that a person did to a document, which its synced folder must not undo. An erased document leaves
# no name here.
decisions = Table(
    "decisions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("document_id", Integer, unique=True),  # This is null for a file that is held until a person decides.
    Column("kind", String(16), nullable=False),  # The kind is moved, replaced, erased or held.
    Column("collection", Text, nullable=False),  # This decides who may still read the quotes of an erased document.
    Column("folder", Text),  # This and the two hashes are null where no synced file is concerned.
    Column("origin_hash", String(64)),
    Column("content_hash", String(64)),
    sqlite_autoincrement=True,
)

# These originals may still be stored though nothing needs them. No other original is ever deleted, so a catalog that
# is older than its files, or belongs with other files, destroys none of them.
loose = Table("loose", metadata, Column("content_hash", String(64), primary_key=True))

# Each change to the live `documents`, or to their `vectors`, writes a new random stamp. Readers cache by it.
changes = Table(
    "changes",
    metadata,
    Column("subject", String(16), primary_key=True),
    Column("stamp", String(32), nullable=False),
)

# Replicas must agree on these values: the library's `id`, which its files carry too, and the `secret`. No backup has
# them.
agreed = Table(
    "agreed",
    metadata,
    Column("name", String(16), primary_key=True),
    Column("value", Text, nullable=False),
)

# These lists are derived, so that a new table cannot be left out of the rules for accounts and collections.
OWNED_TABLES = [table for table in metadata.sorted_tables if "owner" in table.c]
COLLECTION_COLUMNS = [table.c.collection for table in metadata.sorted_tables if "collection" in table.c]
