import pytest

from rag_core.errors import UnreadableFileError
from rag_core.reading import read
from tests.files import old_office, word


def test_headings_lists_and_merged_cells():
    def build(document):
        document.add_heading("Travel", 1)
        document.add_paragraph("Limits are <strict> & final.")
        document.add_paragraph("Keep receipts", "List Bullet")
        table = document.add_table(3, 2)
        for place, text in {(0, 0): "City", (0, 1): "Limit", (1, 1): "1", (2, 1): "25"}.items():
            table.cell(*place).text = text
        table.cell(1, 0).merge(table.cell(2, 0)).text = "Seoul"

    blocks = read("a.docx", word(build)).blocks
    assert {block.heading for block in blocks} == {("Travel",)}
    assert [block.text for block in blocks] == [
        "Limits are <strict> & final.",
        "- Keep receipts",
        "| City | Limit |",
        "| Seoul | 1 |",
        "| Seoul | 25 |",
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (word(lambda document: document.add_paragraph("Text"))[:900], "cut short"),
        (old_office("EncryptedPackage"), "encrypted"),
        (old_office("WordDocument"), r"old \.doc format"),
        (b"PK\x05\x06" + bytes(18), "damaged"),
    ],
    ids=["cut", "encrypted", "old", "empty archive"],
)
def test_causes(data, cause, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UnreadableFileError, match=cause):
        read("a.docx", data)
