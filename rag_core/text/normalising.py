"""Two forms of a text: the one that is stored and quoted, and the one that is compared."""

import csv
import re
import unicodedata
from io import StringIO

_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\u2060\ufeff\ufffe\uffff\ud800-\udfff]")
_LINE_END = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_WIDE = re.compile("[\u1100-\u11ff\u3040-\u30ff\u3130-\u318f\u3400-\u9fff\uac00-\ud7a3]")


def clean(text: str) -> str:
    """Returns the text as it looks: composed (NFC), and without invisible characters. `①` and `m²` stay as written."""
    text = _INVISIBLE.sub("", _LINE_END.sub("\n", text)).replace("\u00a0", " ")
    return unicodedata.normalize("NFC", _LIGATURE.sub(lambda match: plain_forms(match[0]), text))


def plain_forms(text: str) -> str:
    """Turns full-width and other compatibility forms into their plain letters, and keeps their case."""
    return unicodedata.normalize("NFKC", text)


def without_raised(text: str) -> str:
    """Replaces superscript digits with a space. A footnote's number would otherwise join the year before it."""
    return re.sub("[⁰¹²³⁴-⁹]+", " ", text)


def fold(text: str) -> str:
    return plain_forms(text).casefold()


def one_line(text: str) -> str:
    return " ".join(text.split())


def letters(text: str) -> str:
    """Keeps only the letters and digits, folded, so that spacing and punctuation never decide a comparison."""
    return "".join(filter(str.isalnum, fold(text)))


def weight(text: str) -> int:
    """Returns a length that means about the same in every script: a Korean or Chinese character counts as two."""
    return len(text) + len(_WIDE.findall(text))


def numbers(text: str) -> set[str]:
    """Returns the numbers that are written in digits, without thousands separators."""
    written = re.findall(r"\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)*", plain_forms(without_raised(text)))
    return {number.replace(",", "") for number in written}


def as_csv(rows: list[list[str]]) -> bytes:
    """Returns CSV with the byte order mark by which Excel knows UTF-8, and no cell that it would run as a formula."""
    text = StringIO()
    csv.writer(text).writerows([map(inert_in_spreadsheet, row) for row in rows])
    return text.getvalue().encode("utf-8-sig")


def inert_in_spreadsheet(text: str) -> str:
    """Puts an apostrophe before a cell that would be run as a formula. A signed figure is left as it is."""
    is_figure = re.fullmatch(r"[-+] ?[$€£₩¥]? ?\d[\d.,: ]*[%$€£원]?", text)
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) and not is_figure else text
