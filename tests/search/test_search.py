import unicodedata

import pytest

from rag_core import Assistant, Library, Settings
from rag_core.errors import InputError, StorageError
from rag_core.storage.index import Index

pytestmark = pytest.mark.slow

LOOK_ALIKES = {
    "errors-a.md": "Error ERR-4012 means that the session has expired.",
    "errors-b.md": "Error ERR-4021 means that the disk is full.",
    "notes-a.md": "Release v2.1.0 added dark mode.",
    "notes-b.md": "Release v2.10 and release v2.0.1 fixed 2 bugs in 1 day with 0 downtime.",
    "law-a.md": "Section 498-A concerns cruelty by a husband.",
    "law-b.md": "Section 498 concerns enticement. A person charged under section 498 may seek bail.",
    "help.md": "Laptops are issued by IT on the first day.",
    "prose.md": "It is what it is, and it was said that it would stay as it was.",
    "q3_budget.txt": "Spending rose by four percent.",
    "memo.md": "The budget for Q3 is discussed in the budget meeting, with the Q3 budget text.",
    "quote.md": "The motto is slow and steady.",
    "other.md": "Steady growth and slow decline.",
}


@pytest.fixture(scope="module")
def look_alikes(tmp_path_factory):
    library = Library(Settings(data=tmp_path_factory.mktemp("look-alikes")))
    library.add_uploads((name, text.encode()) for name, text in LOOK_ALIKES.items())
    return Assistant(library)


def broken(*args, **options):
    raise RuntimeError("the table is damaged")


@pytest.mark.parametrize("query", ["보증금", "보증금을", "東京", "押金"])
def test_korean_and_cjk_by_keyword_alone(add, assistant, query):
    add(
        {"a.txt": "보증금은 오천만 원이다. 本社は東京都にある。押金为两个月租金。", "b.txt": "월세는 매월 낸다."},
        quick=True,
    )
    assert [passage.source for passage in assistant.search(query)] == ["a.txt"]


@pytest.mark.parametrize(
    ("query", "source"),
    [
        ("ERR-4021", "errors-b.md"),
        ("What does err4012 mean?", "errors-a.md"),
        ("v2.1.0", "notes-a.md"),
        ("2.1.0", "notes-a.md"),
        ("498A", "law-a.md"),
        ("section 498", "law-b.md"),
        ("IT", "help.md"),
        ("q3_budget.txt", "q3_budget.txt"),
        ('"slow and steady"', "quote.md"),
    ],
)
def test_the_exact_one_comes_first(look_alikes, query, source):
    assert look_alikes.search(query)[0].source == source
    assert look_alikes.ask(query).citations[0].source == source


@pytest.mark.parametrize(
    "query",
    ["{a} {{", "it's \"", '"', '"wholly quoted"', "???", "", " \n", "dark mode " * 5000, "a\0\ud800 OR NOT ("],
    ids=range(9),
)
def test_odd_input_gets_results_or_a_plain_message(look_alikes, query):
    answer = look_alikes.ask(query)
    assert answer.citations or {sentence.support for sentence in answer.sentences} == {"framing"}
    assert [notice.code for notice in answer.notices] == ["question_cut_short"] * (len(query) > 1000)
    assert len(look_alikes.search(query)) == (len(LOOK_ALIKES) if query.strip() else 0)


def test_decomposed_and_full_width_text_is_found_as_the_composed(add, assistant):
    def nfd(text):
        return unicodedata.normalize("NFD", text)

    add(
        {nfd("계약서.txt"): "첫째.", "b.txt": nfd("보증금은 많다."), "c.txt": "ＡＰＩ１２ key", "d.txt": "SDK 월세"},
        quick=True,
    )
    expected = {"계약서": "계약서.txt", "보증금": "b.txt", "api12": "c.txt", nfd("월세"): "d.txt", "ＳＤＫ": "d.txt"}
    assert {query: assistant.search(query)[0].source for query in expected} == expected


def test_scope_is_applied_before_the_top_twenty_are_cut(add, assistant):
    add({f"{n}.txt": f"Rent rent rent, rule {n}." for n in range(60)}, collection="many")
    add({"mine.txt": "A long note that mentions rent just once, among other things."}, collection="few")
    assert len(assistant.search("rent")) == 20
    assert len(assistant.search("rent", k=55)) == 55
    assert [passage.source for passage in assistant.search("rent", collection="few")] == ["mine.txt"]
    assert {passage.source for passage in assistant.ask("rent", documents=["3.txt", "d1"]).passages} == {
        "3.txt",
        "0.txt",
    }
    with pytest.raises(InputError, match="There are: few, many"):
        assistant.ask("rent", collection="none")


@pytest.mark.parametrize(("half", "code"), [("search_keywords", "keyword_failed"), ("search_vectors", "vector_failed")])
def test_if_one_half_fails_the_other_answers(samples, monkeypatch, half, code):
    monkeypatch.setattr(Index, half, broken)
    answer = samples.ask("How long does the warranty last?")
    assert "two years" in answer.answer
    assert [(n.code, "the table is damaged" in n.message) for n in answer.notices] == [(code, True)]


def test_if_both_fail_that_is_an_error_and_no_refusal(samples, monkeypatch):
    monkeypatch.setattr(Index, "_read", broken)
    with pytest.raises(StorageError, match="Search failed"):
        samples.ask("How long does the warranty last?")


def test_without_the_reranker_the_fused_order_answers(samples):
    assistant = Assistant(Library(Settings(data=samples.library.settings.data, reranker="no/such/folder")))
    answer = assistant.ask("How long does the warranty last?")
    assert "two years" in answer.answer
    assert answer.passages[0].score is None
    assert [notice.code for notice in answer.notices] == ["rerank_failed"]
    assert assistant.ask("Who painted the Mona Lisa?").refused


def test_reranking_goes_deeper_only_in_doubt(samples):
    def depth(question):
        return sum(passage.score is not None for passage in samples.search(question))

    assert depth("How long does the warranty last?") < depth("Who painted the Mona Lisa?")


def test_a_copy_counts_once_but_a_different_figure_is_no_copy(add, assistant):
    clause = "The tenant must give {} days of written notice before leaving the flat, and return all keys."
    add({"a.txt": clause.format(30), "copy.txt": clause.format(30).replace(",", ""), "b.txt": clause.format(60)})
    candidates = assistant.ask("How much notice must the tenant give?").trace.searches[0].candidates
    assert [c.source in ("a.txt", "copy.txt") for c in candidates if c.duplicate_of] == [True]
