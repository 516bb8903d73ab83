"""Bytes to text."""

import chardet

# Among all that it knows, it takes more short Korean files for Thai or Japanese.
_ENCODINGS = """utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 euc-kr cp949 shift-jis cp932 iso2022-jp-2
    gb18030 big5 cp1250 cp1251 cp1252 cp1254 cp1257 iso8859-1 iso8859-15 mac-roman""".split()


def decode(data: bytes) -> str:
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, prefer_superset=True)
    return data.decode(found["encoding"] or "utf-8", "replace")
