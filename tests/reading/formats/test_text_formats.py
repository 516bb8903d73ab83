import pytest

from rag_core.errors import UnreadableFileError
from rag_core.reading import read


def blocks(text, name="a.md"):
    return [(block.kind, block.text) for block in read(name, text.encode()).blocks]


def test_blocks_carry_their_heading_path():
    found = read("a.md", b"# Leave { #leave }\n\n## Annual\n\nOne.\n\n## Sick\n\nTwo.\n\n## Empty\n").blocks
    assert [(block.heading, block.text) for block in found] == [
        (("Leave", "Annual"), "One."),
        (("Leave", "Sick"), "Two."),
        (("Leave",), "Empty"),
    ]


def test_lists_tables_and_code_keep_their_shape():
    assert blocks("3. a\n4. b\n   - c\n\n|x|y|\n|-|-|\n|1|25|\n\n```py\n# no heading\n  if a < b: pass\n```") == [
        ("item", "3. a"),
        ("item", "4. b"),
        ("item", "- c"),
        ("header_row", "| x | y |"),
        ("row", "| 1 | 25 |"),
        ("code", "# no heading\n  if a < b: pass"),
    ]


def test_markup_goes_but_placeholders_and_images_stay_as_typed():
    typed = "Pass <your-key> to `run()`; 3~5일, 10~20만원 ![x](http://127.0.0.1/x.png) <script>alert(1)</script>"
    assert blocks(f"**Bold** [link](http://127.0.0.1/) <b>tag</b> 10<sup>2</sup>. {typed}") == [
        ("paragraph", f"Bold link tag 10². {typed}")
    ]


@pytest.mark.parametrize(
    "source",
    ["/// warning\n\nHot.\n\n///", "::: warning\nHot.\n:::", "!!! warning\n    Hot.", "> [!WARNING]\n> Hot."],
)
def test_callouts(source):
    found = read("a.md", f"{source}\n\nAfter.".encode()).blocks
    assert [(block.text, block.callout) for block in found] == [
        ("Warning", "warning"),
        ("Hot.", "warning"),
        ("After.", ""),
    ]


def test_front_matter_is_no_passage():
    assert blocks("---\ntitle: Rules\nyear: 2020\n---\nBody.") == [("paragraph", "Body.")]


def test_plain_text_rejoins_wrapped_lines_only():
    text = (
        "Notes\n=====\nThe tenant pays the rent on the first day of each month to\nMr Lee.\nRent: 900\n# 1 "
        "*rule*\n- keys"
    )
    assert blocks(text, "a.txt") == [
        ("paragraph", "The tenant pays the rent on the first day of each month to Mr Lee."),
        ("paragraph", "Rent: 900"),
        ("paragraph", "# 1 *rule*"),
        ("item", "- keys"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
def test_encodings(encoding):
    text = "보증금은 오천만 원으로 한다. 월세는 매월 지급한다."
    assert read("A.TXT", f"{text}\r\n".encode(encoding)).blocks[0].text == text


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", b"", "empty"),
        ("a.md", b" \n\n", "no text"),
        ("a.txt", bytes(range(256)) * 4, "not text"),
        ("a.exe", b"MZ", r"\.exe files are not supported"),
    ],
)
def test_causes(name, data, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read(name, data)
