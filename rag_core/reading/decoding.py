"""Bytes to text."""

import codecs
from contextlib import suppress

from charset_normalizer import from_bytes

from rag_core.errors import UnreadableFileError

# Left to choose among all encodings, the detector takes short Korean files for Chinese.
_LIKELY = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp949", "cp932", "cp1252"]
# What programs mean when they declare these.
_SUPERSETS = {"euc_kr": "cp949", "iso8859-1": "cp1252", "shift_jis": "cp932", "utf-16": "ascii"}


def decode(data: bytes, declared: str | None = None) -> str:
    """Valid UTF-8 and a byte-order mark win over what a file declares, which goes stale when it is saved again."""
    if data.count(0) <= len(data) // 20 and not (declared and b"\x1b$" in data):  # more zeros mean UTF-16, or no text
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    if declared and 0 not in data[:1000]:
        with suppress(LookupError, UnicodeDecodeError):
            name = codecs.lookup(declared).name
            return data.decode(_SUPERSETS.get(name, name))
    match = from_bytes(data, cp_isolation=_LIKELY).best()
    if match is None or "\0" in str(match).rstrip("\0"):
        raise UnreadableFileError("it is not text in a known encoding; if it is text, save it as UTF-8")
    return str(match).removeprefix("\ufeff")
