"""Zip archives. Each file in one comes under a heading with its name."""

import zipfile

from rag_core.reading.blocks import Reading
from rag_core.reading.containers import archive_of
from rag_core.reading.decoding import decode
from rag_core.reading.readers import inner_file, under

_NAMED_IN_UTF_8 = 0x800


def read(data: bytes, depth: int) -> Reading:
    with archive_of(data) as archive:
        members = sorted(zip(_names(archive), archive.infolist(), strict=True), key=lambda pair: pair[0])
        files = (
            under(name, inner_file(name, archive.read(member), depth, "member"))
            for name, member in members
            if not member.is_dir() and not any(part.startswith((".", "__MACOSX", "~$")) for part in name.split("/"))
        )
        return Reading([]).then(*files)


def _names(archive: zipfile.ZipFile) -> list[str]:
    """Returns the members' names. Windows writes them in its own code page, which Python mistakes for that of DOS."""
    return [
        member.filename if member.flag_bits & _NAMED_IN_UTF_8 else decode(member.filename.encode("cp437"))
        for member in archive.infolist()
    ]
