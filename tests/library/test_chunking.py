import random

from rag_core.library.chunking import LONGEST_CODE, LONGEST_PROSE, TARGET, chunk
from rag_core.reading import Block, read
from rag_core.text.normalising import weight


def chunks(markdown):
    return chunk(read("a.md", markdown.encode()).blocks)


def test_a_long_paragraph_breaks_between_sentences():
    found = chunks("# Rules\n\n" + " ".join(f"Rule number {n} applies to every member of staff." for n in range(60)))
    assert len(found) > 2
    assert all(c.text.startswith("Rule") and c.text.endswith(".") and c.heading == "Rules" for c in found)
    assert max(weight(c.text) for c in found) <= LONGEST_PROSE


def test_code_stays_whole_with_the_line_that_introduces_it():
    code = "\n".join(f"    value_{n} = compute({n})" for n in range(40))
    found = chunks("Filler sentence here. " * 28 + f"\n\nRun this:\n\n```python\n{code}\n```")
    assert found[-1].text == f"Run this:\n\n```python\n{code}\n```"


def test_every_piece_of_a_long_table_has_its_header():
    found = chunks("| Part | Price |\n|-|-|\n" + "".join(f"| part number {n} | {n} |\n" for n in range(100)))
    assert len(found) > 1
    assert all(c.text.startswith("| Part | Price |\n") for c in found)


def test_no_text_is_lost_or_reordered_and_no_passage_crosses_a_page():
    chance = random.Random(3)
    pieces = ["word ", "Stop. ", "보증금이다. ", "x" * 400, "\n", ", ", "가" * 300, ":"]
    for _ in range(150):
        blocks = [
            Block(
                "a" + "".join(chance.choices(pieces, k=chance.randint(0, 30))),
                chance.choice(["paragraph", "item", "code"]),
                page=n // 3,
            )
            for n in range(6)
        ]
        found = chunk(blocks)
        for page in (0, 1):
            stored = "".join(c.text[part.start : part.end] for c in found if c.page == page for part in c.parts)
            assert "".join(stored.split()) == "".join("".join(b.text for b in blocks if b.page == page).split())
        assert max(weight(c.text) for c in found) <= TARGET + LONGEST_CODE + 50
