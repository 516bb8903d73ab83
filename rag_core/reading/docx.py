"""Word files, through mammoth, which keeps footnotes, text boxes and tracked insertions."""

import re
import zipfile
from io import BytesIO

import mammoth

from rag_core.errors import UnreadableFileError
from rag_core.reading.blocks import Reading
from rag_core.reading.html import blocks_of

_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_MOST_UNPACKED_MB = 1000
_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name='Code'] => pre:separator('\\n')
p[style-name='Source Code'] => pre:separator('\\n')
p[style-name='HTML Preformatted'] => pre:separator('\\n')
p[style-name='List Bullet'] => ul > li:fresh
p[style-name='List Number'] => ol > li:fresh
"""
_LINK_BACK_FROM_NOTE = re.compile(r'<a href="#(?:foot|end)note-ref-[^"]*">↑</a>')


def read(data: bytes) -> Reading:
    _check_container(data)
    # Pictures are left unopened: they hold no text that this reader can use.
    html = mammoth.convert_to_html(BytesIO(data), style_map=_STYLES, convert_image=lambda image: []).value
    return Reading(blocks_of(_LINK_BACK_FROM_NOTE.sub("", html)))


def _check_container(data: bytes) -> None:
    if data.startswith(_OLE_SIGNATURE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise UnreadableFileError("it is encrypted; save a copy without the password")
        raise UnreadableFileError("it is in Word's old .doc format; save it as .docx")
    if not zipfile.is_zipfile(BytesIO(data)):
        raise UnreadableFileError("it is not a Word file, or it is damaged or cut short")
    with zipfile.ZipFile(BytesIO(data)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist()) // 2**20
    if unpacked > _MOST_UNPACKED_MB:
        raise UnreadableFileError(f"it unpacks to {unpacked:,} MB, and the limit is {_MOST_UNPACKED_MB:,} MB")
