import random
import zipfile
from email.message import EmailMessage
from io import BytesIO

import pytest
from PIL import Image

from rag_core.errors import UnreadableFileError
from rag_core.library.parsing import parse
from rag_core.reading import limits, read_flat
from tests.files import old_office, pdf, saved, workbook, zipped
from tests.reading.samples import SAMPLES


def text(name, data):
    return "¶".join(block.text for block in read_flat(name, data).blocks)


@pytest.mark.parametrize("name", SAMPLES)
def test_each_format(name):
    make, expected = SAMPLES[name]
    assert text(name, make()) == expected


@pytest.mark.parametrize(
    ("real", "called"),
    [
        ("a.docx", "a.pdf"),
        ("a.xlsx", "a.CSV"),
        ("a.html", "a.xls"),
        ("a.rtf", "a.doc"),
        ("a.tsv", "a.xls"),
        ("a.hwpx", "a"),
    ],
)
def test_the_content_decides_when_the_extension_misleads(real, called):
    assert text(called, SAMPLES[real][0]()) == SAMPLES[real][1]


@pytest.mark.parametrize("encoding", ["cp949", "utf-16", "utf-8-sig"])
@pytest.mark.parametrize(("separator", "end"), [(",", "\r\n"), (";", "\r"), ("\t", "\n")])
def test_one_csv_however_it_is_saved(encoding, separator, end):
    rows = [["지역별 재고 현황"], [], ["지역", "품목", "수량"], ["서울", "사과", "1"], [], ["부산", "배", "25"]]
    data = end.join(map(separator.join, rows)).encode(encoding)
    assert text("a.csv", data) == "지역별 재고 현황¶| 지역 | 품목 | 수량 |¶| 서울 | 사과 | 1 |¶| 부산 | 배 | 25 |"


def test_every_passage_of_a_long_table_has_its_title_and_header():
    rows = "".join(f"| Part {n} | {n} |\n" for n in range(300))
    chunks = parse("a.md", f"Table 2: Spares\n\n| Name | Stock |\n|-|-|\n{rows}".encode()).chunks
    assert len(chunks) > 3
    assert all(chunk.text.startswith("Table 2: Spares\n\n| Name | Stock |\n| Part") for chunk in chunks)


def test_a_sheet_with_several_tables():
    rows = [
        ["Team", "Size", "", "City", "Rooms"],
        ["Red", 1, "", "Ulm", 2],
        ["Blue", 25],
        [],
        ["Tool", "Cost"],
        ["Saw", 9],
    ]
    assert [sheet.columns for sheet in parse("a.xlsx", workbook({"S": rows})).sheets] == [
        ["Team", "Size"],
        ["City", "Rooms"],
        ["Tool", "Cost"],
    ]


def test_what_was_not_read_is_named():
    assert "model.bin was not read" in read_flat("a.eml", SAMPLES["a.eml"][0]()).notices[0].message
    broken = workbook({"S": [["A", "B"], [1, 2]]}, lambda sheet: sheet.write_formula("B2", "=1/0", None, "#DIV/0!"))
    assert read_flat("a.xlsx", broken).notices[0].code == "cells_unread"
    assert "may be shifted: 3" in read_flat("a.csv", b"A,B\nx,1\ny,2,5\nz,3\n").notices[0].message


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.xlsx", old_office("EncryptedPackage"), "encrypted"),
        ("a.odt", zipped({"META-INF/manifest.xml": "<encryption-data/>"}), "encrypted"),
        ("a.pptx", zipped({"ppt/a.xml": "x" * 999})[:60], "cut short"),
        ("a.7z", b"7z\xbc\xaf\x27\x1c\0", "unpack it"),
        ("a.mp3", b"ID3\0\0", ".mp3 files are not supported"),
        ("a.csv", b'A,B\n1,"open\n2,3\n', "line 2 is never closed"),
        ("a.json", b'{"a": [1, 2', "cut short"),
        ("a.json", b"[" * 100_000, "nested too deeply"),
        ("a.html", b"<html><body> </body></html>", "holds no text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_causes(name, data, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read_flat(name, data)


@pytest.mark.parametrize(
    ("limit", "name", "data"),
    [
        ("MOST_PAGES", "a.pdf", pdf(["a"], ["b"], ["c"])),
        ("MOST_UNPACKED_MB", "a.docx", zipped({"word/document.xml": bytes(4 * 2**20)})),
        ("MOST_CELLS", "a.csv", b"a,b\n1,2"),
    ],
    ids=["pages", "unpacked", "cells"],
)
def test_limits(monkeypatch, limit, name, data):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(UnreadableFileError, match="and the limit is 2"):
        read_flat(name, data)


def test_messages_within_messages_have_a_limit():
    message = EmailMessage()
    for _ in range(limits.DEEPEST_ATTACHMENT + 2):
        inner, message = message, EmailMessage()
        message["Subject"] = "Fwd"
        message.add_attachment(inner)
    assert "levels of files" in read_flat("a.eml", message.as_bytes()).notices[0].message


def damaged(data, chance):
    if data.startswith(b"PK") and chance.random() < 0.7:  # else the checksum would catch nearly all of it
        archive = zipfile.ZipFile(BytesIO(data))
        victim = chance.choice(archive.namelist())
        return zipped(
            {
                name: damaged(archive.read(name) + b" ", chance) if name == victim else archive.read(name)
                for name in archive.namelist()
            }
        )
    start = chance.randrange(len(data))
    return data[:start] + chance.choice([b"", chance.randbytes(6) + data[start + 6 :], data[start + 20 :]])


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_files_give_only_our_own_errors(name):
    chance, whole = random.Random(name), SAMPLES[name][0]()
    for _ in range(15):
        try:
            assert parse(name, damaged(whole, chance)).chunks
        except UnreadableFileError as error:
            assert "\n" not in str(error)


def test_an_archive_names_what_it_could_not_read():
    reading = read_flat("a.zip", zipped({"b/terms.txt": "Pay in May.", "x.pdf": b"%PDF-broken", "__MACOSX/._x": "x"}))
    assert [block.text for block in reading.blocks] == ["b/terms.txt", "Pay in May."]
    assert [notice.message[:34] for notice in reading.notices] == ["x.pdf in the archive was not read:"]


def test_an_oversized_picture_is_refused_as_such():
    with pytest.raises(UnreadableFileError, match="megapixels"):
        read_flat("a.png", saved(Image.new("1", (20_000, 20_000)), "PNG"))
