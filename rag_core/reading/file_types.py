"""Decides what kind of file it is. The content has the last word, since extensions mislead."""

import re
from collections import Counter
from io import BytesIO
from pathlib import PurePath

from rag_core.errors import UnreadableFileError
from rag_core.messages import say
from rag_core.reading.decoding import decode
from rag_core.reading.limits import ENCRYPTED
from rag_core.text.normalising import fold

CODE_LANGUAGES = {
    **{
        f".{name}": name
        for name in "c cpp css go java js jsx lua php r scala sh sql swift toml ts tsx xml yaml".split()
    },
    **{".py": "python", ".rb": "ruby", ".rs": "rust", ".kt": "kotlin", ".cs": "csharp", ".h": "c", ".hpp": "cpp"},
    **{".yml": "yaml", ".ini": "ini", ".ps1": "powershell", ".bat": "bat", ".pl": "perl", ".tex": "latex"},
}
_BY_SUFFIX = {
    **{suffix: kind for kind, suffixes in {
        "pdf": ".pdf",
        "docx": ".docx .docm .dotx",
        "slides": ".pptx .pptm .ppsx",
        "workbook": ".xlsx .xlsm .xlsb .xls .ods",
        "delimited": ".csv .tsv",
        "web_page": ".html .htm .xhtml",
        "epub": ".epub",
        "mail": ".eml .mbox",
        "saved_page": ".mht .mhtml",
        "transcript": ".vtt .srt",
        "restructured_text": ".rst",
        "outlook": ".msg",
        "calendar": ".ics",
        "old_office": ".doc .dot .ppt .pps",
        "archive": ".zip",
        "odp": ".odp",
        "odt": ".odt",
        "rtf": ".rtf",
        "notebook": ".ipynb",
        "json_text": ".json .jsonl .ndjson",
        "markdown": ".md .markdown .mdx",
        "plain": ".txt .text .log",
        "hangul": ".hwp .hwpx",
        "picture": ".png .jpg .jpeg .tif .tiff .bmp .webp",
    }.items() for suffix in suffixes.split()},
    **dict.fromkeys(CODE_LANGUAGES, "code"),
}  # fmt: skip
SUFFIXES = tuple(_BY_SUFFIX)

_BINARY = frozenset("pdf docx slides workbook epub odt odp hangul picture rtf outlook old_office archive".split())
_OLE = b"\xd0\xcf\x11\xe0"
_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|II\*\0|MM\0\*|RIFF....WEBP|BM....\0\0\0\0", re.S)
_WEB_PAGE = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?(?><!--.*?-->\s*)*<(?:!doctype html|html[\s>])", re.I | re.S
)
_SAVED_PAGE = re.compile(rb"(?i)(?:\xef\xbb\xbf)?(?:[\w-]+:.*\n(?:[ \t].*\n)*){0,12}?MIME-Version:")
_CUES = re.compile(r"WEBVTT\b|\s*\d+\s*\n[\d:]+[,.]\d+ --> ")
_IN_ZIP = {
    "word/": "docx",
    "ppt/": "slides",
    "xl/": "workbook",
    "Contents/section": "hangul",
    "META-INF/container.xml": "epub",
}
_IN_OLE = {
    "FileHeader": "hangul",
    "WordDocument": "old_office",
    "PowerPoint Document": "old_office",
    "__properties_version1.0": "outlook",
    "Workbook": "workbook",
    "Book": "workbook",
}
_BY_MIME_TYPE = {
    b"opendocument.text": "odt",
    b"opendocument.spreadsheet": "workbook",
    b"opendocument.presentation": "odp",
}


def suffix_of(name: str) -> str:
    return PurePath(fold(name).strip()).suffix


def has_pictures_of_pages(start: bytes) -> bool:
    """Tells from a file's first bytes whether its pages can be drawn, as those of a PDF or a picture can."""
    return b"%PDF-" in start[:1024] or _PICTURE.match(start) is not None


def kind_of(name: str, data: bytes) -> str:
    """Returns the name of the module in `formats` that reads the file."""
    suffix = suffix_of(name)
    named_kind = _BY_SUFFIX.get(suffix)
    if kind := _by_signature(data, named_kind):
        return kind
    if _WEB_PAGE.match(data[:4000]) and (named_kind != "code" or suffix == ".xml") and named_kind != "markdown":
        return "web_page"
    if named_kind and named_kind not in _BINARY:
        opening = decode(data[:4000]).rstrip("\0")
        if opening.count("\0") + opening.count("\ufffd") > max(1, len(opening) / 20):
            raise UnreadableFileError(say("files.not_text"))
        if named_kind in ("plain", "transcript"):
            named_kind = "transcript" if _CUES.match(opening) else "plain"
        return "delimited" if suffix == ".txt" and _has_columns(opening) else named_kind
    # A few words under a binary format's extension are a broken download.
    is_text = _is_text(data) and (not suffix or data.count(b"\n") or len(data) > 200)
    if named_kind == "workbook" and is_text:  # many systems export a table as text and call it .xls
        return "web_page" if re.search(rb"(?i)<table", data[:4000]) else "delimited"
    if (not suffix or named_kind in ("docx", "rtf", "odt", "old_office")) and is_text:
        return "saved_page" if _SAVED_PAGE.match(data[:4000]) else "plain"
    if named_kind:
        raise UnreadableFileError(say("files.not_of_its_type", kind=suffix[1:].upper()))
    if suffix in (".7z", ".rar", ".gz", ".tgz", ".tar", ".xz", ".bz2", ".alz", ".egg"):
        raise UnreadableFileError(say("files.archive"))
    raise UnreadableFileError(say("files.suffix_unsupported" if suffix else "files.kind_unsupported", suffix=suffix))


def _by_signature(data: bytes, named_kind: str | None) -> str | None:
    if data.startswith(b"%PDF-") or (named_kind == "pdf" and b"%PDF-" in data[:1024]):
        return "pdf"
    if data.startswith(b"PK\x03\x04"):
        return _in_zip(data, named_kind)
    if data.startswith(_OLE):
        return _in_ole(data)
    if data.startswith(b"HWP Document File"):
        raise UnreadableFileError(say("files.old_hwp"))
    if _PICTURE.match(data):
        return "picture"
    return "rtf" if data.lstrip()[:5] == b"{\\rtf" else None


def _in_zip(data: bytes, named_kind: str | None) -> str:
    from rag_core.reading.containers import archive_of

    with archive_of(data) as archive:
        names = archive.namelist()
        mime_type = archive.read("mimetype") if "mimetype" in names else b""
    kinds = [kind for mark, kind in _BY_MIME_TYPE.items() if mark in mime_type]
    kinds += [kind for start, kind in _IN_ZIP.items() if any(name.startswith(start) for name in names)]
    if named_kind == "archive" and not mime_type and "[Content_Types].xml" not in names:
        return named_kind
    if not kinds:
        raise UnreadableFileError(say("files.kind_unsupported"))
    return kinds[0]


def has_stream(data: bytes, name: str) -> bool:
    """Tells whether an OLE file has this stream at its top level. A deeper one belongs to an embedded file."""
    from olefile import OleFileIO

    with OleFileIO(BytesIO(data)) as file:
        return bool(file.exists(name))


def _in_ole(data: bytes) -> str:
    if has_stream(data, "EncryptedPackage"):
        raise UnreadableFileError(ENCRYPTED)
    for stream, kind in _IN_OLE.items():
        if has_stream(data, stream):
            return kind
    raise UnreadableFileError(say("files.old_office"))


def _has_columns(opening: str) -> bool:
    """Tells whether text is a table with tabs between its columns.

    Excel's "Unicode Text" and "Tab delimited" files end in .txt. Tabs at the start of a line are not enough, since
    indented prose has those.
    """
    lines = [line for line in opening.splitlines()[:-1] if line.strip()]
    tabs = Counter(line.count("\t") for line in lines if "\t" in line.strip())
    return len(lines) > 2 and max(tabs.values(), default=0) >= 0.8 * len(lines)


def _is_text(data: bytes) -> bool:
    return data.startswith((b"\xff\xfe", b"\xfe\xff")) or not re.search(rb"[\x00-\x08\x0e-\x1a]", data[:4000])
