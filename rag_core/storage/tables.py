"""Keeps each spreadsheet's typed tables as Parquet files.

They are named for the file that they were read from, so they come and go with its original, and can never be taken
for another library's.
"""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rag_core.errors import StorageError, cause_of
from rag_core.messages import say
from rag_core.reading.tables.profiles import FOOTER_KEY
from rag_core.storage.files import Files

if TYPE_CHECKING:
    import pyarrow as pa

TABLES = "tables"


def table_name(digest: str, version: str, start: int) -> str:
    """`start` is the position of the table's first passage."""
    return f"{TABLES}/{digest}-{version}-{start}.parquet"


def put_tables(files: Files, digest: str, version: str, tables: Mapping[int, bytes]) -> None:
    for start, data in tables.items():
        files.write(table_name(digest, version, start), data)


def delete_tables(files: Files, digests: Container[str]) -> None:
    """Deletes the tables of these originals, and every half-written one. The caller holds the writer's lock."""
    for name in files.names(TABLES):
        if name.removeprefix(f"{TABLES}/").partition("-")[0] in digests or name.endswith(".partial"):
            files.delete(name)


@dataclass(frozen=True)
class TableFile:
    """Only the parts of the file that are asked for are read."""

    files: Files
    name: str

    def profile(self) -> bytes | None:
        """Gives None if the file is missing or damaged."""
        import pyarrow as pa
        import pyarrow.parquet as pq

        try:
            with self.files.reading(self.name) as file:
                return bytes(pq.read_metadata(file).metadata[FOOTER_KEY])
        except (OSError, pa.ArrowException):
            return None

    def array(self, name: str) -> "pa.Array":
        import pyarrow as pa
        import pyarrow.parquet as pq

        try:
            with self.files.reading(self.name) as file:
                return pq.ParquetFile(file, page_checksum_verification=True).read([name])[name].combine_chunks()
        except (OSError, pa.ArrowException) as error:
            raise StorageError(say("storage.table_unreadable", cause=cause_of(error))) from error
