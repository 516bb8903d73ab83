from io import BytesIO

from reportlab.pdfgen.canvas import Canvas

from rag_core.library.parsing import parse
from tests.reading.references.laws import CONTRACT, HARBOUR, LIBRARY_ACT


def provisions(name, data):
    return [
        (provision.number, provision.title)
        for provision in parse(name, data if isinstance(data, bytes) else data.encode()).outline.provisions
    ]


def test_the_contents_and_a_wrapped_line_are_not_headings():
    parsed = parse("harbour.pdf", HARBOUR)
    assert [provision.number for provision in parsed.outline.provisions] == ["1", "4", "9", "30", "302", "302A", "320"]
    assert {chunk.page for chunk in parsed.chunks if chunk.provision} == {2}
    [nine] = [chunk for chunk in parsed.chunks if chunk.provision == "9"]
    assert nine.heading == "Island Harbour Code, 1911 > Section 9. Lights"
    assert [(parsed.chunks[each.passage].provision, each.number) for each in parsed.cited] == [("4", "9")]


def test_korean_articles_a_contracts_clauses_and_an_article_alone_on_its_line():
    assert provisions("a.txt", LIBRARY_ACT) == [("1", "목적"), ("3", "대출"), ("3의2", "연체")]
    assert provisions("a.md", CONTRACT) == [("1", "Services"), ("2", "Payment"), ("3", "Termination")]
    text = (
        "Article 1\n\nScope\n\n1. This applies to kites.\n\n2. It binds all.\n\nArticle 2\n\nHeight\n\nA kite "
        "shall stay low."
    )
    assert provisions("a.txt", text) == [("1", "Scope"), ("2", "Height")]


def test_margin_notes_are_titles_and_footnotes_are_not_sections():
    canvas = Canvas(buffer := BytesIO())
    rules = [
        "No person shall keep bees within ten metres of any public road.",
        "A keeper shall register every hive with the district council.",
    ]
    for size, x, y, text in [
        (10, 150, 780, "THE BEES ACT, 2020"),
        (10, 150, 740, f"1. {rules[0]}"),
        (10, 150, 700, f"2. {rules[1]}"),
        (8, 150, 100, "3. Subs. by Act 4 of 2021, s. 2, for the earlier words, which shall be omitted."),
        (8, 60, 740, "Distance."),
        (8, 60, 700, "Register of"),
        (8, 60, 691, "hives."),
    ]:
        canvas.setFont("Helvetica", size)
        canvas.drawString(x, y, text)
    canvas.save()
    assert provisions("bees.pdf", buffer.getvalue()) == [("1", "Distance"), ("2", "Register of hives")]


def test_a_manuals_numbered_steps_are_no_provisions():
    steps = (
        "# Kettle\n\n## 1. Filling\n\nYou must open the lid first.\n\n## 2. Boiling\n\nPress the switch, and "
        "it will boil.\n"
    )
    assert parse("kettle.md", steps.encode()).outline.kind is None


def test_a_cross_heading_in_plain_type_belongs_to_the_next_provision():
    text = (
        "KITE ACT, 1950\n\n1. Height.—A kite shall stay low.\n\nDuties of the Keeper\n\n2. String.—Notice goes to:"
        "\n\nThe Town Clerk\n\n3. Wind.—No kite shall fly in a gale."
    )
    first, second, _ = [chunk for chunk in parse("a.txt", text.encode()).chunks if chunk.provision]
    assert first.text.endswith("stay low.") and "Duties of the Keeper" in second.heading
    assert second.text.endswith("The Town Clerk")


def test_a_korean_contract_numbered_in_figures_gets_korean_headings():
    text = (
        "# 청소 용역 계약서\n\n1. 목적\n\n이 계약은 사무실 청소에 관한 사항을 정한다.\n\n"
        "2. 대금\n\n갑은 매월 말일까지 200만 원을 을에게 지급한다.\n\n"
        "3. 해지\n\n어느 쪽이든 60일 전에 알리고 계약을 해지할 수 있다."
    )
    headings = [chunk.heading.rpartition(" > ")[2] for chunk in parse("a.md", text.encode()).chunks]
    assert headings == ["제1조(목적)", "제2조(대금)", "제3조(해지)"]
