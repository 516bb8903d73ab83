"""Follow-ups, several documents at once, near misses and credits, with no language model."""

import pytest

from rag_core import Assistant, Library, Settings
from tests.answering.checks import assert_accounted_for
from tests.files import pdf

pytestmark = pytest.mark.slow

LEASE = "# {} lease\n\n## Rent\n\nThe rent is {} pounds a month.\n\n## Deposit\n\nThe deposit is {} pounds.\n\n{}"
NOTICE = "## Leaving\n\nThe notice period is {} days."
FILES = {
    "maple-lease.md": LEASE.format("Maple Street", 900, 1800, NOTICE.format(30)),
    "birch-lease.md": LEASE.format("Birch Road", 700, 1400, NOTICE.format(60)),
    "garage-lease.md": LEASE.format("Garage", 80, 100, ""),
    "leave.md": "# Leave policy\n\nStaff get 25 days of annual leave a year. Requests go to Kim. Kim replies "
    "within a week.\n\n"
    "# Training\n\nStaff may take study leave with a manager's approval. Kimberly keeps the list.",
}


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    library = Library(Settings(data=tmp_path_factory.mktemp("office")))
    library.add_uploads((name, text.encode()) for name, text in FILES.items())
    return Assistant(library)


def converse(assistant, *questions):
    history, answers = [], []
    for question in questions:
        answers.append(assistant.ask(question, history))
        history += [{"role": "user", "content": question}, {"role": "assistant", "content": answers[-1].answer}]
    return answers


def test_a_follow_up_keeps_the_lease_and_a_new_subject_drops_it(office):
    questions = ["What is the rent in the Birch Road lease?", "and the deposit?", "How much annual leave do staff get?"]
    rent, deposit, leave = converse(office, *questions)
    assert rent.answer == "**Birch Road lease > Rent**\n\nThe rent is 700 pounds a month. [1]"
    assert deposit.answer == "**Birch Road lease > Deposit**\n\nThe deposit is 1400 pounds. [1]"
    assert "Birch Road" in deposit.trace.standalone_question
    assert (leave.citations[0].source, leave.trace.standalone_question) == ("leave.md", None)


@pytest.mark.parametrize("follow_up", ["and the parking fee?", "What is the capital of Peru?"])
def test_history_does_not_answer_what_the_documents_lack(office, follow_up):
    assert converse(office, "What is the rent in the Birch Road lease?", follow_up)[1].certainty in ("none", "unsure")


def test_tell_me_more_reads_on_without_repeating(office):
    answers = converse(office, "What is the rent in the Birch Road lease?", *["Tell me more"] * 3)
    assert [answer.citations[0].quote for answer in answers[1:3]] == [
        "The deposit is 1400 pounds.",
        "The notice period is 60 days.",
    ]
    assert answers[3].answer == "The document says no more about that."


def test_documents_that_disagree_are_both_shown(office):
    answer = office.ask("What is the notice period?")
    assert (
        "According to maple-lease.md:\n\n**Maple Street lease > Leaving**\n\nThe notice period is 30 days."
        in answer.answer
    )
    assert (
        "According to birch-lease.md:\n\n**Birch Road lease > Leaving**\n\nThe notice period is 60 days."
        in answer.answer
    )
    assert [notice.code for notice in answer.notices] == ["conflict"]


def test_one_entry_for_each_lease(office):
    answer = office.ask("What is the notice period in each lease?")
    assert (answer.sentences[0].text, answer.sentences[0].support) == ("Found in 2 of 3 documents.", "computed")
    assert [(c.source, c.quote[-8:]) for c in answer.citations] == [
        ("maple-lease.md", "30 days."),
        ("birch-lease.md", "60 days."),
    ]
    assert answer.answer.endswith("Not found in: garage-lease.md.")
    assert_accounted_for(answer)


def test_every_mention(office):
    answer = office.ask("Show every mention of Kim")
    assert "Found in 1 of 4 documents." in answer.answer
    assert "Mentions: 2." in answer.answer
    assert "Kimberly" not in answer.answer
    assert office.ask("Show every mention of Park").refused


@pytest.mark.parametrize(
    "question",
    [
        "How many days of paternity leave do I get?",
        "Is there bereavement leave?",
        "How many days of study leave can staff take?",
    ],
)
def test_a_near_miss_is_not_given_as_the_answer(office, question):
    answer = office.ask(question)
    assert answer.certainty in ("none", "unsure")
    assert answer.passages[0].source == "leave.md"


@pytest.mark.parametrize("question", ["How many vacation days do I get?", "How much holiday do staff get?"])
def test_a_synonym_is_no_near_miss(office, question):
    assert "25 days" in office.ask(question).answer


def test_a_two_step_question_follows_the_name(add, assistant):
    towns = {f"town{n}.md": f"# Town {n}\n\nThe harbour hosts a film festival in winter." for n in range(8)}
    add(
        towns
        | {
            "a.md": "# Winter Harbour\n\nWinter Harbour is a 1994 film directed by Ingrid Solberg.",
            "b.md": "# Ingrid Solberg\n\nIngrid Solberg was born in Trondheim.",
        }
    )
    answer = assistant.ask("In which city was the director of the 1994 film Winter Harbour born?")
    assert answer.trace.searches[-1].query == "Ingrid Solberg"
    assert [citation.source for citation in answer.citations] == ["a.md", "b.md"]


def test_writing_needs_a_model_and_gets_the_quotes(office):
    asked, again = converse(office, "Write an email about the Birch Road notice period", "Translate that into Korean")
    for answer in (asked, again):
        assert "The notice period is 60 days." in answer.answer
        assert [notice.code for notice in answer.notices] == ["needs_model"]


@pytest.mark.parametrize(
    ("kind", "credit"),
    [
        ("primary", "In the words of Ada Lim (Diary, 1931):"),
        ("trace", "From a draft or note (Diary, 1931, by Ada Lim):"),
        ("library", "From a work that the subject owned or read, not their own words (Diary, 1931, by Ada Lim):"),
        ("about", "According to Ada Lim (Diary, 1931):"),
    ],
)
def test_a_quote_is_credited_by_its_class(add, library, assistant, kind, credit):
    add({"a.txt": "The harbour froze in January."}, quick=True)
    library.describe("a.txt", document_class=kind, title="Diary", author="Ada Lim", year=1931)
    assert assistant.ask("When did the harbour freeze?").answer == f"{credit}\n\nThe harbour froze in January. [1]"


@pytest.mark.parametrize("question", ["How do I book a room?", "보증금은 언제 돌려받나요?"])
def test_a_short_question_on_a_new_subject_drops_the_old_one(add, assistant, question):
    add(
        {
            "a.txt": "Staff get 25 days of paid leave a year.",
            "b.txt": "To book a room, call reception.",
            "c.txt": "보증금은 계약이 끝나는 날 돌려받는다.",
        }
    )
    history = [
        {"role": "user", "content": "How much paid leave do staff get?"},
        {"role": "assistant", "content": "Staff get 25 days of paid leave a year. [1]"},
    ]
    assert assistant.ask(question, history).trace.standalone_question is None


def test_a_question_that_names_a_company_and_a_year_is_put_to_that_report(add, assistant):
    revenues = {"BLUEFIN_2022_annual.pdf": 10, "BLUEFIN_2023_annual.pdf": 20, "Acme_2023_annual.pdf": 30}
    rest = {10: "We opened a second shop by the harbour.", 20: "Two boats joined the fleet in spring.", 30: ""}
    add({name: pdf([f"Our revenue for the year was {n} million. {rest[n]}"]) for name, n in revenues.items()})
    answer = assistant.ask("What was Blue Fin's revenue in FY2023? Please round it.")
    assert [passage.source for passage in answer.passages] == [
        "BLUEFIN_2023_annual.pdf",
        "BLUEFIN_2022_annual.pdf",
        "Acme_2023_annual.pdf",
    ]
    assert "30" not in answer.answer


def test_a_saved_turn_carries_its_citations_so_nothing_is_found_again_by_its_words(add, library, assistant):
    add({"a.md": "# Kayaks\n\nA kayak costs 9 pounds an hour.\n\nEveryone must wear a life jacket on the water."})
    add({"b.md": "# Bicycles\n\nA bicycle costs 5 pounds an hour.\n\nHelmets are free."})
    saved, question = library.conversations(), "What does a kayak cost?"
    conversation = saved.start("Hire").conversation_id
    saved.set_answer(saved.add_question(conversation, question), assistant.ask(question))
    asked, answered = saved.history(conversation, before=99)
    history = [asked, answered.model_copy(update={"content": "Nine. [1]"})]
    assert "life jacket" in assistant.ask("Tell me a bit more", history).answer
    assert "9 pounds an hour" in assistant.ask("Sum up our conversation", history).answer
