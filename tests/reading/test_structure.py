"""A document keeps its author's outline, with its numbers laid over it."""

import shutil
from io import BytesIO

import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.shared import Pt
from playwright.sync_api import sync_playwright
from reportlab.pdfgen.canvas import Canvas

from rag_core.library.parsing import parse
from tests.files import converted, pdf, placed, word

TEXT = "Members shall keep the boathouse tidy, and must lock it when they are the last to leave."
RIDERS = """# 자전거 보험 약관

제1조(목적) 이 계약은 자전거 사고로 입은 손해를 보상합니다.

제2조(보험료) 계약자는 보험료를 매월 10일까지 내야 합니다.

제3조(해지) 계약자는 언제든지 계약을 해지할 수 있습니다.

도난 특별약관

제1조(보상) 회사는 도난당한 자전거의 값을 보상합니다.

제2조(자기부담금) 자기부담금은 사고마다 5만 원으로 합니다.
"""


def headings(name, data):
    return list(dict.fromkeys(chunk.heading for chunk in parse(name, data).chunks if chunk.heading))


def test_bookmarks_make_headings_of_plain_lines_and_invent_none():
    canvas = Canvas(buffer := BytesIO())
    for n, (title, level) in enumerate([("Boats", 0), ("Oars", 1), ("Nowhere on the page", 1), ("Fees", 0)]):
        canvas.bookmarkPage(str(n))
        canvas.addOutlineEntry(title, str(n), level)
        canvas.drawString(72, 780, "" if "Nowhere" in title else f"{n + 1} {title}")
        canvas.drawString(72, 766, f"{title[0]} is the shelf for this part of the rules.")
        canvas.showPage()
    canvas.save()
    assert headings("a.pdf", buffer.getvalue()) == ["1 Boats", "1 Boats > 2 Oars", "4 Fees"]


def test_tags_make_headings_of_plain_lines(missing):
    chromium = shutil.which("chromium") or missing("Chromium is not on PATH")
    html = f"<style>*{{font:12px serif;margin:0}}</style><h1>Boats</h1><p>{TEXT}<h2>Spare <i>oars</i></h2><p>{TEXT}"
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
        page = browser.new_page()
        page.set_content(html)
        assert headings("a.pdf", page.pdf(tagged=True)) == ["Boats", "Boats > Spare oars"]


def test_the_contents_name_headings_that_no_type_shows():
    titles = ["Mooring a boat", "Using the slipway", "Paying the fees"]
    contents = [
        item for n, title in enumerate(titles) for item in ((72, 700 - 20 * n, title), (400, 700 - 20 * n, str(n + 2)))
    ]
    data = placed(contents, *([(72, 700, title), (72, 670, f"{title}. {TEXT}")] for title in titles))
    assert headings("a.pdf", data) == titles
    assert [chunk.back_matter for chunk in parse("a.pdf", data).chunks] == ["contents", "", "", ""]


def test_numbers_give_the_levels_of_headings_in_one_type():
    lines = [line for title in ("1 Boats", "1.1 Oars", "1.2 Sails", "2 Fees") for line in (f"# {title}", "", TEXT, "")]
    assert headings("a.pdf", pdf(lines)) == ["1 Boats", "1 Boats > 1.1 Oars", "1 Boats > 1.2 Sails", "2 Fees"]


def test_an_address_or_a_list_opens_no_section():
    sports = [
        f"{n}. {sport} is not covered, and may not be claimed." for n, sport in enumerate(["Caving", "Diving"], 1)
    ]
    first = ["# Travel Policy", "", "# Exclusions", "", *sports, "", "# Claims", "", *[TEXT] * 6, ""]
    second = ["# Complaints", "", "Write to us.", "", "1204 Harbour Road, Suite 9", "", *[TEXT] * 6]
    parsed = parse("policy.pdf", pdf(first, second))
    assert parsed.outline.kind is None
    assert [chunk.heading for chunk in parsed.chunks if "Harbour Road" in chunk.text] == ["Complaints"]


def test_word_headings_of_any_style_stay_under_the_numbers():
    def build(document):
        own = document.styles.add_style("Topic", WD_STYLE_TYPE.PARAGRAPH)
        own.base_style = document.styles["Heading 2"]
        for n, topics in enumerate([("Hours", "Breaks"), ("Holidays", "Sickness")], 1):
            document.add_heading(f"Section {n}", 1)
            for topic in topics:
                document.add_paragraph(topic, own)
                document.add_paragraph(TEXT)

    parsed = parse("staff policy.docx", word(build))
    assert [(chunk.heading, chunk.provision) for chunk in parsed.chunks] == [
        ("Section 1 > Hours", "1"),
        ("Section 1 > Breaks", "1"),
        ("Section 2 > Holidays", "2"),
        ("Section 2 > Sickness", "2"),
    ]


@pytest.mark.parametrize("kind", ["docx", "odt"])
def test_with_no_styles_large_or_bold_lines_are_headings(kind, request):
    def build(document):
        for title, size in (("Boats", 16), ("Oars", 11), ("Fees", 16)):
            run = document.add_paragraph().add_run(title)
            run.bold, run.font.size = True, Pt(size)
            document.add_paragraph(TEXT)

    data = word(build)
    if kind != "docx":
        request.getfixturevalue("libreoffice")
        data = converted("a.docx", data, kind)
    assert headings(f"a.{kind}", data) == ["Boats", "Boats > Oars", "Fees"]


def test_rtf_keeps_its_outline_levels():
    rtf = rb"{\rtf1 \pard\outlinelevel0 Boats\par \pard One.\par \pard\outlinelevel1 Oars\par \pard Two.\par}"
    assert headings("a.rtf", rtf) == ["Boats", "Boats > Oars"]


def test_a_riders_articles_stand_under_the_rider():
    parsed = parse("약관.md", RIDERS.encode())
    assert [provision.number for provision in parsed.outline.provisions] == ["1", "2", "3"]
    assert parsed.chunks[-1].heading == "자전거 보험 약관 > 도난 특별약관 > 제2조(자기부담금)"


def test_articles_that_are_only_quoted_start_no_part():
    numbers = [1, 2, 3, 4, 5, 1, 2, 6, 7]
    text = "\n\n".join(f"제{n}조(규정) 회사는 이 조에서 정한 바에 따라 보험금을 지급합니다." for n in numbers)
    assert [provision.number for provision in parse("약관.txt", text.encode()).outline.provisions] == list("1234567")


def test_a_stray_article_or_a_list_of_them_is_not_the_main_part():
    articles = [f"Article {n}. {title}" for n, title in enumerate(["Scope", "Fees", "Keys", "Boats"], 1)]
    body = "".join(f"{article}\n\n{TEXT}\n\n" for article in articles)
    for front in (f"Article 263. Appeals\n\n{TEXT}", "\n\n".join(articles * 9)):
        parsed = parse("club rules act.txt", f"{front}\n\n{body}".encode())
        assert [provision.number for provision in parsed.outline.provisions] == list("1234")
        assert all(TEXT in chunk.text for chunk in parsed.chunks if chunk.provision)


def test_a_number_is_looked_up_in_the_part_that_is_named(add, assistant):
    add({"약관.md": RIDERS}, quick=True)
    rider = assistant.ask("도난 특별약관 제2조")
    assert "5만 원" in rider.answer and "10일" not in rider.answer
    main = assistant.ask("제2조")
    assert "10일" in main.answer and "5만" not in main.answer
    assert [notice.code for notice in main.notices if "도난 특별약관" in notice.message] == ["number_in_other_parts"]


@pytest.mark.parametrize(
    "text",
    [
        "# 3 Pitches\n\n## 3.1 Deposits\n\nSee section 3.2 for refunds.\n\n## 3.2 Cancelling\n\nRefunds take a week.",
        "Pitches\n\n3.1 Deposits are as section 3.2 has them.\n\n3.2 Refunds take a week.\n\n3.3 Dogs go free.",
    ],
    ids=["headings", "paragraphs"],
)
@pytest.mark.parametrize("question", ["What does section 3.2 say?", "paragraph 3.2", "3.2절 내용은?"])
def test_a_section_is_given_by_its_number_in_any_document(text, question, add, assistant):
    add({"campsite.md": text, "other.txt": "Section 3.2 of nothing is mentioned here."}, quick=True)
    answer = assistant.ask(question)
    assert answer.certainty == "sure" and [citation.quote[-20:] for citation in answer.citations] == [
        "Refunds take a week."
    ]


def test_a_heading_that_runs_on_and_on_is_doubted():
    short = "".join(f"# Topic {letter}\n\n{TEXT}\n\n" for letter in "ABCDE")
    assert parse("a.md", short.encode()).report.doubts == []
    [doubt] = parse("a.md", (short + f"{TEXT}\n\n" * 400).encode()).report.doubts
    assert doubt.sign == "heading_runs_on"


PAPER = """# Counting Herons by Drone

Mara Lindqvist¹, Tom O'Neill² and Ji-ho Park¹

Institute of Wetland Studies

12 March 2021

## Abstract

Drones counted more heron nests than people on foot did.

## Acknowledgements

We thank the wardens, who counted heron nests with us.

## References

Ames, R. (2014). Drones counted heron nests. Wetlands 3.

Bell, S. (2018). Heron nests and drones. Wetlands 9.
"""


def test_a_paper_knows_its_title_authors_and_date_and_its_back_matter_ranks_last(add, library, assistant):
    add({"paper.md": PAPER})
    [document] = library.documents()
    assert document.title_page.model_dump() == {
        "title": "Counting Herons by Drone",
        "authors": ["Mara Lindqvist", "Tom O'Neill", "Ji-ho Park"],
        "date": "2021-03-12",
    }
    ranked = [passage.heading.rpartition(" > ")[2] for passage in assistant.search("drones counted heron nests")]
    assert ranked[0] == "Abstract" and set(ranked[-2:]) == {"References", "Acknowledgements"}
    assert "wardens" in assistant.ask("Who do the authors thank?").answer
    assert "Ames" not in assistant.ask("Summarise the paper").answer


def test_an_employers_references_are_no_bibliography():
    text = (
        "# References\n\nWe give a reference within a week.\n\n# Acknowledgement\n\nSign here once you have read this."
    )
    assert {chunk.back_matter for chunk in parse("a.md", text.encode()).chunks} == {""}


def test_a_programs_leftovers_are_no_title():
    canvas = Canvas(buffer := BytesIO())
    canvas.setTitle("Microsoft Word - draft3.doc")
    canvas.setAuthor("Front Desk")
    canvas.drawString(72, 700, TEXT)
    canvas.save()
    assert parse("a.pdf", buffer.getvalue()).title_page.model_dump(exclude_defaults=True) == {}


def test_a_cited_caption_shows_its_figure(add, library, assistant):
    canvas = Canvas(buffer := BytesIO(), pagesize=(600, 800))
    canvas.drawString(60, 740, TEXT)
    for n in range(4):
        canvas.rect(120 + 50 * n, 400, 40, 50 * (n + 1), fill=1)
    canvas.setFont("Helvetica-Bold", 12)
    canvas.drawString(120, 380, "Figure 2: Boats launched in each season")
    canvas.save()
    add({"a.pdf": buffer.getvalue()}, quick=True)
    [passage] = library.passages("a.pdf")
    figure = library.page_image(passage.passage_id, 1, "Figure 2: Boats launched in each season").figure
    assert figure == pytest.approx((0.2, 0.25, 310 / 600, 0.5), abs=0.01)
    assert library.page_image(passage.passage_id, 1, TEXT).figure is None
