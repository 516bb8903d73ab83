"""Kinds of everyday question that are easy to get wrong, and the three outcomes."""

import pytest

from rag_core import Assistant, Library, Settings
from rag_core.quoting.exports import with_sources
from tests.answering.checks import assert_accounted_for
from tests.files import pdf

pytestmark = pytest.mark.slow

SHOP = {
    "delivery.md": "# Delivery\n\nDelivery takes four days.",
    "returns.md": "# Returns\n\nReturns are free within 30 days of purchase.",
    "wrapping.md": "# Gift wrapping\n\nGift wrapping costs 3 pounds an item.",
    "members.md": "# Membership\n\nMembership costs 40 pounds a year.",
    "hours.md": "# Opening hours\n\nThe shop opens at nine and closes at six.",
}
HANDBOOK = """# Handbook

## Employees

Employees get 25 days of paid leave a year. However, leave may not be taken in the first month.

## Contractors

They do not get paid leave.

## Pay

Salaries are paid on the last Friday of each month. Hours worked beyond 40 in a week are overtime.

## Debts

A write-off of more than 500 pounds needs the finance director's approval.

## Equipment

IT issues a laptop on your first day. The IT desk is on the second floor.

## Resetting a password

1. Open the sign-in page.
2. Choose Forgot password.
3. Type the code from your phone.
4. Pick a password of at least twelve characters.
"""


def over(files, folder):
    library = Library(Settings(data=folder))
    library.add_uploads((name, text.encode()) for name, text in files.items())
    return Assistant(library)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return over(SHOP, tmp_path_factory.mktemp("shop"))


@pytest.fixture(scope="module")
def staff(tmp_path_factory):
    rules = "# 취업 규칙\n\n## 휴가\n\n직원은 1년에 15일의 연차 휴가를 쓸 수 있다."
    return over({"handbook.md": HANDBOOK, "규칙.md": rules}, tmp_path_factory.mktemp("staff"))


def after(assistant, earlier, question):
    history = [{"role": "user", "content": earlier}, {"role": "assistant", "content": assistant.ask(earlier).answer}]
    return assistant.ask(question, history)


def test_no_one_signal_has_a_veto(add, assistant):
    add({"a.txt": "Delivery takes four days. Returns are free."})
    answer = assistant.ask("How long does delivery take?")
    assert (answer.answer, answer.certainty) == ("Delivery takes four days. Returns are free. [1]", "sure")


def test_a_short_question_on_a_new_subject_stands_alone(shop):
    answer = after(shop, "How long does delivery take?", "Are returns free?")
    assert answer.trace.standalone_question is None
    assert [citation.source for citation in answer.citations] == ["returns.md"]


@pytest.mark.parametrize(
    "question",
    [
        "I am new here. When are salaries paid?",
        "Can you help me? Explain when salaries are paid.",
        "Got a minute? Please say when salaries are paid",
    ],
)
def test_the_question_may_be_in_the_second_sentence(staff, question):
    answer = staff.ask(question)
    assert "salaries" in answer.trace.searches[0].query
    assert "last Friday" in answer.citations[0].quote


@pytest.mark.parametrize("question", ["write-off approval", "Write off a debt: who approves?"])
def test_a_subject_is_not_taken_for_an_order_to_write(staff, question):
    answer = staff.ask(question)
    assert (answer.trace.searches[0].query, answer.notices) == (question, [])
    assert "finance director" in answer.citations[0].quote


def test_it_in_capitals_is_no_pronoun(staff):
    answer = after(staff, "When are salaries paid?", "Which floor is the IT desk on?")
    assert answer.trace.standalone_question is None
    assert "second floor" in answer.citations[0].quote


def test_a_word_in_a_files_name_does_not_hold_the_question_to_it(add, assistant):
    add(
        {
            "Travel_2024_report.pdf": pdf(["Spending on flights fell by a tenth.", "Hotel bookings rose."]),
            "benefits.md": "Travel insurance covers staff for trips of up to 60 days.",
        }
    )
    assert assistant.ask("Travel insurance covers trips of how many days?").citations[0].source == "benefits.md"


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("what day is payday", "last Friday"),
        ("연차 며칠이에요?", "15일"),
        ("what counts as overtime", "beyond 40"),
        ("when are salaires paid", "last Friday"),
    ],
)
def test_everyday_words_and_slips_are_answered(staff, question, said):
    answer = staff.ask(question)
    assert answer.route.type == "question"
    assert said in answer.citations[0].quote


def test_a_filing_that_says_it_in_other_words(add, assistant):
    lines = ["# Human capital", "", "As of December 31, 2023, we employed approximately 41,000 people in 37 countries."]
    add({"Acme_2023_10K.pdf": pdf(lines, ["Revenue rose to 9 billion dollars."])})
    assert "41,000" in assistant.ask("How many employees does Acme have?").citations[0].quote


@pytest.mark.parametrize("question", ["How much does engraving cost?", "What is the price of a bicycle?"])
def test_another_things_price_is_never_given_as_the_answer(shop, question):
    assert shop.ask(question).certainty in ("none", "unsure")


def test_an_answer_stands_under_the_heading_that_governs_it(staff):
    answer = staff.ask("Do contractors get paid leave?")
    assert answer.answer.startswith("**Handbook > Contractors**\n\nThey do not get paid leave. [1]")


def test_the_exception_comes_too_and_the_answering_words_are_bold(staff):
    answer = staff.ask("How many days of paid leave do employees get?")
    assert "However, leave may not" in answer.citations[0].quote
    assert answer.sentences[1].around_emphasis()[1].startswith("25")
    assert "Employees get **25" in with_sources(answer)
    assert "Employees get 25 days of paid leave" in answer.answer


def test_a_procedure_comes_whole(staff):
    answer = staff.ask("Where do I choose Forgot password?")
    assert [sentence.prefix for sentence in answer.sentences if sentence.layout == "item"] == [
        "1. ",
        "2. ",
        "3. ",
        "4. ",
    ]


def test_an_unsure_answer_says_so_and_offers_places_under_their_headings(staff):
    verdicts = (Assistant(staff.library.with_settings(caution=n)).ask("Who gets paid leave?") for n in range(20))
    answer = next(verdict for verdict in verdicts if verdict.certainty != "sure")
    assert (answer.certainty, answer.refused) == ("unsure", False)
    assert answer.answer.startswith("These come closest")
    headings = [sentence.text for sentence in answer.sentences if sentence.layout == "heading"]
    assert {"Handbook > Employees", "Handbook > Contractors"} <= set(headings) and len(headings) <= 3
    assert_accounted_for(answer)


def test_a_refusal_says_what_was_searched_and_what_to_try(shop):
    everywhere, scoped = (shop.ask("Who painted the Mona Lisa?", documents=each) for each in (None, ["hours.md"]))
    assert everywhere.certainty == scoped.certainty == "none"
    assert "I searched 5 documents" in everywhere.answer and "Try the words" in everywhere.answer
    assert "I searched hours.md" in scoped.answer and "search all your documents" in scoped.answer


def test_small_talk_has_no_certainty(shop):
    assert shop.ask("Hello!").certainty is None


@pytest.mark.parametrize(
    "settings", [{"reranker": "cross-encoder/ms-marco-MiniLM-L6-v2"}, {"embedder": "intfloat/e5-small-v2"}], ids=str
)
@pytest.mark.usefixtures("only_in_ci")
def test_a_model_with_another_scale_gives_sensible_verdicts(tmp_path, settings):
    library = Library(Settings(data=tmp_path, **settings))
    library.add_uploads((name, text.encode()) for name, text in SHOP.items())
    asked = ["How long does delivery take?", "How much is membership?", "Who painted the Mona Lisa?"]
    assert [Assistant(library).ask(question).certainty for question in asked] == ["sure", "sure", "none"]
