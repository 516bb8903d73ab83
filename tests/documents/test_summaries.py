import re

import pytest

from tests.answering.checks import assert_accounted_for
from tests.files import pdf

THINGS = "roof boiler garden lift fence garage cellar windows drains porch attic stairs".split()
FILLER = "The members met at seven. The minutes of the last meeting were read. Tea was served."


def minutes(things):
    chapters = (
        f"## Chapter {n}\n\n{FILLER} They decided to repair the {thing}. {FILLER}" for n, thing in enumerate(things, 1)
    )
    return "# Minutes\n\n" + "\n\n".join(chapters)


def quoted(answer):
    return [sentence.text for sentence in answer.sentences if sentence.support == "quoted"]


def test_twelve_chapters_give_twelve_decisions_in_order(add, assistant):
    add({"minutes.md": minutes(THINGS)}, quick=True)
    answer = assistant.ask("summarise it")
    assert quoted(answer)[1::2] == [f"They decided to repair the {thing}." for thing in THINGS]
    assert [notice.code for notice in answer.notices] == ["summary_coverage"]
    assert_accounted_for(answer)


def test_what_a_long_summary_skips_is_named(add, assistant):
    add({"minutes.md": minutes(THINGS * 3)}, quick=True)
    answer = assistant.ask("요약해줘")
    assert answer.answer.startswith("minutes.md의 핵심 문장입니다.")
    assert "36개 절 중 12개" in answer.notices[-1].message


def test_a_document_without_headings_is_covered_to_its_end(add, assistant):
    add({"log.txt": " ".join(f"On day {n} the crew repaired part number {n}." for n in range(100))}, quick=True)
    days = [int(text.split()[2]) for text in quoted(assistant.ask("Give me an overview"))]
    assert days == sorted(days)
    assert days[0] < 15
    assert days[-1] > 85


def test_one_chapter(add, assistant):
    add({"minutes.md": minutes(THINGS)}, quick=True)
    answer = assistant.ask("Summarise chapter 3")
    assert {citation.heading for citation in answer.citations} == {"Minutes > Chapter 3"}
    assert "1 of 12" in answer.notices[0].message


@pytest.mark.parametrize(
    ("request_", "options", "sources"),
    [
        ("Summarise staff-handbook.md", {}, {"staff-handbook.md"}),
        ("Give me the key points of the weather station manual", {}, {"weather-station-manual.md"}),
        ("임대차 계약서 요약해줘", {}, {"주택-임대차-계약서.md"}),
        ("Summarise it", {"documents": ["staff-handbook.md"]}, {"staff-handbook.md"}),
        (
            "Summarise all the documents",
            {},
            {"staff-handbook.md", "weather-station-manual.md", "주택-임대차-계약서.md"},
        ),
        ("Summarise the warranty", {}, {"weather-station-manual.md"}),
    ],
)
def test_the_document_named_or_selected(samples, request_, options, sources):
    answer = samples.ask(request_, **options)
    assert {citation.source for citation in answer.citations} == sources
    assert_accounted_for(answer)


def test_the_document_last_discussed_or_else_it_asks(samples):
    question = "How long does the warranty last?"
    history = [{"role": "user", "content": question}, {"role": "assistant", "content": samples.ask(question).answer}]
    assert {c.source for c in samples.ask("Summarise it", history).citations} == {"weather-station-manual.md"}
    assert samples.ask("Summarise it").answer.startswith(
        "Which document should I summarise? You have: staff-handbook.md"
    )


def decisions_in(request):
    """A model that reports each decision in its sources, or in its own notes."""
    prompt = request["messages"][-1]["content"]
    found = re.findall(r'id="(\d+)".*\n[^<]*?(They decided to repair the \w+\.)', prompt)
    noted = re.findall(r"They decided to repair the \w+\. \[\d+\]", prompt)
    return "\n".join([*(f"{decision} [{n}]" for n, decision in found), *noted])


@pytest.mark.parametrize(("window", "is_in_parts"), [(1600, True), (128_000, False)])
def test_a_models_summary_covers_all_of_a_text_whatever_its_window(
    add, scripted, server, data_folder, window, is_in_parts
):
    add({"minutes.md": minutes(THINGS)}, quick=True)
    answer = scripted(decisions_in, data=data_folder, llm_window=window).ask("Summarise it")
    assert (len(server.requests) > 1) == is_in_parts
    assert quoted(answer) == [f"They decided to repair the {thing}." for thing in THINGS]
    assert_accounted_for(answer)


def test_long_notes_are_shortened(add, scripted, server, data_folder):
    add({"log.txt": "\n\n".join(f"They decided to repair the gate{n}. {FILLER * 5}" for n in range(30))}, quick=True)

    def reply(request):
        is_first_reading = "Take notes" in request["messages"][0]["content"]
        return decisions_in(request) + "\nMuch else was said." * 200 * is_first_reading

    answer = scripted(reply, data=data_folder, llm_window=4000).ask("Summarise it")
    assert "Much else" not in server.prompt() and len(quoted(answer)) == 30


def test_a_summary_falls_back_to_quotes(scripted):
    answer = scripted("The handbook has 90 pages on dragons.").ask("Summarise staff-handbook.md")
    assert answer.answer.startswith("Key sentences")
    assert answer.notices[0].code == "nothing_supported"


@pytest.mark.parametrize("request_", ["Summarise our conversation", "지금까지 대화 요약해줘"])
def test_a_summary_of_the_conversation_is_its_questions_with_their_cited_answers(samples, request_):
    history, questions = [], ["How many days of leave do I get?", "Hello!", "What does error E-204 mean?"]
    for question in questions:
        history += [
            {"role": "user", "content": question},
            {"role": "assistant", "content": samples.ask(question).answer},
        ]
    history += [{"role": "user", "content": "And in words?"}]
    history += [{"role": "assistant", "content": "Full-time staff get 99 days of paid leave a year. [1]"}]
    answer = samples.ask(request_, history)
    assert [sentence.text for sentence in answer.sentences if sentence.layout == "heading"] == [
        *questions[::2],
        "And in words?",
    ]
    assert "25 days" in answer.citations[0].quote and "rain gauge" in answer.answer and "99" not in answer.answer
    assert samples.ask(request_).citations == []


def test_a_pdfs_summary_has_whole_sentences(add, assistant):
    parts = {"Rent": "The rent is due on the first day of each month.", "Pets": "A tenant may keep one cat indoors."}
    pages = [[f"# {name}", "", "General Terms Of The Lease", "", text] for name, text in parts.items()]
    add({"lease.pdf": pdf(*pages, ["# Signed", "", "Name and Date"])})
    answer = assistant.ask("Summarise lease.pdf")
    assert [sentence.text for sentence in answer.sentences if sentence.support == "quoted"] == list(parts.values())


def test_a_summarys_sentences_stand_alone_and_a_row_has_its_header(add, assistant):
    text = "Draft\n\n# Boats\n\nMembers can borrow a boat for a day.\n\nHowever, this boat rule bars boat members."
    text += "\n\n# Fees\n\n| Boat | Fee |\n| --- | --- |\n| Canoe | 5 |"
    add({"club.md": text}, quick=True)
    answer = assistant.ask("Summarise it")
    assert quoted(answer) == ["Members can borrow a boat for a day.", "| Boat | Fee |", "| Canoe | 5 |"]
    assert "…" not in "".join(notice.message for notice in answer.notices)
