"""Bytes to text, for the formats that do not state their encoding."""

from charset_normalizer import from_bytes

from rag_core.errors import UnreadableFileError

# Left to choose among all encodings, the detector takes short Korean files for Chinese.
_LIKELY = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp949", "cp932", "cp1252"]


def decode(data: bytes) -> str:
    if data.count(0) <= len(data) // 20:  # more zeros than a stray few mean UTF-16, or no text at all
        try:
            return data.decode("utf-8-sig")
        except UnicodeDecodeError:
            pass
    match = from_bytes(data, cp_isolation=_LIKELY).best()
    if match is None or "\0" in str(match).rstrip("\0"):
        raise UnreadableFileError("it is not text in a known encoding; if it is text, save it as UTF-8")
    return str(match).removeprefix("\ufeff")
