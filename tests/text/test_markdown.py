"""Whatever a document contains, a viewer shows it as text."""

import random

from markdown_it import MarkdownIt

from rag_core.schemas import Sentence
from rag_core.text.markdown import as_escaped_markdown

VIEWER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
LIVE = {"image", "link_open", "html_inline", "html_block"}
PIECES = ["`", "``", "```", "|", "\\", "\\|", " ", "\n", "B4,", "![t](http://x.test/a.png)", "[t](http://x.test)", "!"]
PIECES += ["<img src=x>", "<http://x.test>", "[t]", "[t]: http://x.test", "(http://x.test)", "]", "[", "*", "~~~"]
LAYOUTS = ["paragraph", "item", "continuation", "heading", "header_row", "row", "code"]


def live_parts(sentences):
    blocks = VIEWER.parse(as_escaped_markdown(sentences, "en"))
    return {token.type for block in blocks for token in [block, *(block.children or [])]} & LIVE


def test_a_cell_that_opens_a_code_span_hides_no_image():
    rows = [("header_row", "| Seat | Note |"), ("row", "| `B4 | ![t](http://x.test/a.png)` |")]
    assert not live_parts([Sentence(text=text, layout=layout, support="quoted") for layout, text in rows])


def test_no_text_becomes_an_image_a_link_or_a_tag():
    chance = random.Random(1)

    def sentence():
        layout, text = chance.choice(LAYOUTS), "".join(chance.choices(PIECES, k=chance.randint(1, 6)))
        text = f"| {text} | a |" if layout.endswith("row") else text
        return Sentence(text=text, layout=layout, support="quoted", citations=chance.choice([[], [1], [2]]))

    for _ in range(5000):
        sentences = [sentence() for _ in range(chance.randint(1, 4))]
        assert not live_parts(sentences), as_escaped_markdown(sentences, "en")
