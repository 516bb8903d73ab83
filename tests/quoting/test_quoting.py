import pytest

from tests.answering.checks import assert_accounted_for, under_heading
from tests.files import PICTURE, pdf


@pytest.mark.parametrize(
    ("question", "beginning"),
    [
        ("How many days of leave do I get?", "Full-time staff get 25 days of paid leave a year."),
        ("Can I carry over unused days?", "Up to five unused days may be carried into the next year. However, carried"),
        ("How do I claim an expense?", "To claim an expense:\n\n1. Photograph the receipt.\n2. Enter the amount"),
        (
            "What is the international hotel limit?",
            "| Expense | Domestic limit | International limit |\n| --- | --- | --- |\n| Hotel",
        ),
        (
            "E-204",
            "| Code | Meaning | What to do [1] |\n| --- | --- | --- |\n| E-204 | The rain gauge is blocked | "
            "Clear leaves",
        ),
        ("export to csv", "To export readings as a CSV file, run: [1]\n\n```console\nwsctl export --from 2025-01-01"),
        ("보일러 수리비는 누가 내나요?", "보일러와 배관 등 주요 설비의 수선 비용은 임대인이 부담한다. 다만, 임차인의"),
        ("재택근무는 일주일에 며칠까지 가능한가요?", "Staff may work from home on up to three days a week."),
        ("how long is the waranty", "The warranty lasts for two years"),
    ],
)
def test_it_leads_with_what_answers(samples, question, beginning):
    answer = samples.ask(question)
    assert under_heading(answer).startswith(beginning)
    assert_accounted_for(answer)


def test_an_adjacent_warning_comes_too(samples):
    assert "A reset erases all readings" in samples.ask("Which button restores the factory settings?").answer


def test_a_sentence_that_begins_it_brings_its_subject(add, assistant):
    add(
        {
            "a.txt": "Visitors sign in at the desk.\n\nThe Orion pump was installed in 2019.\n\nIt must be oiled every "
            "six weeks."
        }
    )
    answer = assistant.ask("How often must it be oiled?")
    assert [sentence.text for sentence in answer.sentences] == [
        "The Orion pump was installed in 2019.",
        "It must be oiled every six weeks.",
    ]


def test_a_list_that_runs_into_the_next_passage_is_followed_and_a_cut_is_reported(add, assistant):
    items = "".join(f"- Form number {n}, signed and dated by the applicant in ink\n" for n in range(40))
    add({"a.md": f"# Visas\n\nA visa application needs these documents:\n\n{items}"})
    answer = assistant.ask("Which documents does a visa application need?")
    assert "Form number 0," in answer.answer
    assert "Form number 18," in answer.answer
    assert [notice.code for notice in answer.notices] == ["list_cut_short"]
    assert_accounted_for(answer)


def test_a_bad_example_comes_with_its_framing(add, assistant):
    add({"a.md": "# Secrets\n\nNever do this:\n\n```python\nconnect(password='hunter2')\n```\n\nUse a vault instead."})
    answer = assistant.ask("connect with password")
    assert answer.answer.index("Never do this:") < answer.answer.index("hunter2")


def test_a_rejected_argument_is_not_offered_as_the_holding(add, assistant):
    text = (
        "Counsel argued that a delay of nine days makes the complaint invalid. He cited two cases. We reject "
        "this contention."
    )
    add({"judgment.txt": text})
    answer = assistant.ask("Does a delay of nine days make the complaint invalid?")
    assert answer.sentences[0].support == "framing"
    assert "We reject this contention." in answer.answer


@pytest.mark.parametrize(
    ("question", "source"), [("How long is an API key valid?", "en.md"), ("API 키 유효 기간은?", "ko.md")]
)
def test_a_page_in_two_languages_is_one_source_in_the_language_asked(add, assistant, question, source):
    add(
        {
            "en.md": "# API keys\n\nAn API key is valid for 90 days. You can create a new key on the settings page.",
            "ko.md": "# API 키\n\nAPI 키는 90일 동안 유효합니다. 설정 페이지에서 새 키를 만들 수 있습니다.",
        }
    )
    answer = assistant.ask(question)
    assert {citation.source for citation in answer.citations} == {source}
    assert [c.source for c in answer.trace.searches[0].candidates if not c.duplicate_of] == [source]


@pytest.mark.parametrize("question", ["how do i bake sourdough bread", "How much is parking?", "how do i train my dog"])
def test_a_subject_that_only_resembles_the_librarys_is_never_sure(samples, question):
    assert samples.ask(question).certainty != "sure"


@pytest.mark.parametrize(
    ("question", "refusal"),
    [
        ("What is the capital of Peru?", "I'm sorry, but I can't answer that question."),
        ("who won the world cup", "I'm sorry, but I can't answer that question."),
        ("페루의 수도는 어디인가요?", "죄송하지만 그 질문에는 답변드릴 수 없습니다."),
    ],
)
def test_without_evidence_it_declines_and_shows_the_closest(samples, question, refusal):
    answer = samples.ask(question)
    assert answer.refused
    assert answer.answer.startswith(refusal)
    assert len(answer.sentences) >= 3
    assert answer.passages
    assert not answer.citations


def test_gibberish_is_asked_about(samples):
    answer = samples.ask("qwrtp zxcvb")
    assert (answer.route.type, answer.refused) == ("unknown", True)
    assert answer.answer.endswith("What would you like to know?")


def test_an_empty_library_says_so(assistant):
    assert "no documents" in assistant.ask("What is the rent?").answer
    assert "no documents" in assistant.ask("Summarise it").answer


def test_unread_pages_are_mentioned_with_an_answer_and_with_a_refusal(add, assistant):
    add({"a.pdf": pdf(PICTURE, ["The rent is 900 pounds a month."])})
    answered, declined = assistant.ask("What is the rent?"), assistant.ask("Who painted the Mona Lisa?")
    assert answered.citations[0].page == 2
    assert answered.notices == declined.notices
    assert answered.notices[0].message.startswith("a.pdf: Page 1 was not read: it is a picture or scan.")


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("hi", "Hello!"),
        ("고마워요", "천만에요!"),
        ("I'm sleepy", "It's good"),
    ],
)
def test_small_talk(samples, text, reply):
    answer = samples.ask(text)
    assert answer.answer.startswith(reply)
    assert (answer.refused, answer.citations, answer.passages) == (False, [], [])
