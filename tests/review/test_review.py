import csv
import json
import time
from io import BytesIO, StringIO

import docx
import pytest
from python_calamine import CalamineWorkbook

from rag_core import Assistant, Library, Settings
from rag_core.models import model_files
from rag_core.review.cells import cells_of, confirmation, correction
from rag_core.review.question_lists import LISTS, questions_for
from rag_core.search.clauses.kinds import kind_asked
from rag_core.server import review_runs, services
from tests.answering.checks import assert_accounted_for
from tests.review.contracts import CLAUSES
from tests.versions.edits import as_markdown

pytestmark = pytest.mark.slow

LEASE = """# 상가 임대차 계약서

제1조(보증금) 보증금은 금 3천만 원으로 한다.

제2조(기간) 임대차 기간은 인도일부터 24개월로 한다.

제3조(전대 금지) 임차인은 임대인의 승낙 없이 목적물을 전대하지 못한다.
"""
CLEANING = [
    ("Work", "Brisk Ltd shall clean the offices of the Client on each weekday evening."),
    ("Cover", "Brisk Ltd shall maintain public liability insurance of not less than £2,000,000."),
    ("Law", "This Agreement shall be construed under the laws of Ireland."),
]
FILES = {"supply.md": as_markdown(CLAUSES), "=cleaning.md": as_markdown(CLEANING).replace("Supply", "Cleaning")}
LAW, INSURANCE = "Whose law applies?", "Do they have to be insured?"


@pytest.fixture(scope="module")
def contracts(tmp_path_factory):
    library = Library(Settings(data=tmp_path_factory.mktemp("contracts")))
    library.add_uploads([(name, text.encode()) for name, text in FILES.items()])
    library.add_uploads([("임대차.md", LEASE.encode())], collection="leases")
    return Assistant(library)


@pytest.mark.parametrize(
    ("question", "source", "short"),
    [
        ("How long does the deal run?", "supply.md", "36 months"),
        ("Can we get out early without a reason?", "supply.md", "90 days"),
        ("Is there a ceiling on damages?", "supply.md", "£250,000"),
        (INSURANCE, "=cleaning.md", "£2,000,000"),
        ("보증금이 얼마예요?", "임대차.md", "3천만 원"),
        ("Can they audit our books?", "supply.md", "Not found"),
    ],
)
def test_a_cell_has_its_short_answer_in_the_askers_own_words(contracts, question, source, short):
    [row] = contracts.review([question], documents=[source]).rows
    assert cells_of(row, "en")[0].answer == short
    if not row.cells[0].refused:
        assert_accounted_for(row.cells[0])


@pytest.mark.parametrize("language", ["en", "ko"])
def test_each_shipped_question_is_known_for_what_it_is(contracts, language):
    genres = {"contracts": {"contract"}, "leases": {"contract", "lease"}, "policies": {"policy"}}
    for name, kinds in LISTS.items():
        found = [
            kind_asked(q, frozenset(genres[name]), contracts.library.embedder) for q in questions_for(name, language)
        ]
        assert [each.is_plain and each.kind.name for each in found] == kinds.split()


def test_a_cross_reference_and_a_defined_term_are_followed(contracts):
    assert (
        "must still be filled" in contracts.ask("Can it be terminated for convenience?", documents=["supply.md"]).answer
    )
    assert "means the hand tools" in contracts.ask("How long is the warranty?", documents=["supply.md"]).answer


@pytest.mark.parametrize(
    ("question", "said"),
    [
        (
            "Compare the governing law across these contracts",
            ["| supply.md | Scotland |", "| =cleaning.md | Ireland |"],
        ),
        ("Which of these renew automatically?", ["Found in 1 of 2", "renews automatically"]),
        ("Which of these agreements has no insurance clause?", ["Not found in: supply.md"]),
    ],
)
def test_chat_gives_a_small_table(contracts, question, said):
    answer = contracts.ask(question, collection="default")
    assert [each for each in said if each not in answer.answer] == [] and len(answer.surveyed.documents) == 2


def test_a_list_goes_through_the_whole_document_in_order(contracts):
    answer = contracts.ask("List all deadlines", documents=["supply.md"])
    marked = [sentence.around_emphasis()[1] for sentence in answer.sentences if sentence.emphasis]
    assert marked == ["36 months", "one year", "48 hours", "14 days", "45 days", "18 months", "90 days"]
    assert answer.answer.startswith("I went through all of supply.md in order.")


def test_the_command_and_its_exports(contracts, footnote, tmp_path):
    (listed := tmp_path / "questions.txt").write_text(f"{INSURANCE}\r\n\r\n=1+1\r\n", "utf-16")

    def review(*options):
        data = str(contracts.library.settings.data)
        return footnote("review", LAW, "--questions", listed, "--collection", "default", *options, FOOTNOTE_DATA=data)

    found = json.loads(review("--json", "--out", tmp_path / "a.XLSX").stdout)
    assert (found["questions"], [len(row["cells"]) for row in found["rows"]]) == ([LAW, INSURANCE, "=1+1"], [3, 3])
    header, _, second = CalamineWorkbook.from_path(tmp_path / "a.XLSX").get_sheet_by_index(0).to_python()
    assert (header[3], second[0], second[1].split("\n")[0]) == ("=1+1", "=cleaning.md", "Ireland")
    assert [review("--out", tmp_path / name).returncode for name in ("a.csv", "a.docx", "a.pdf")] == [0, 0, 1]
    assert ["'=cleaning.md", LAW, "Ireland", "Sure"] in [
        row[:4] for row in csv.reader(StringIO((tmp_path / "a.csv").read_text("utf-8-sig")))
    ]
    assert "laws of Scotland" in docx.Document(BytesIO((tmp_path / "a.docx").read_bytes())).tables[0].cell(0, 1).text
    assert f"{LAW} Scotland · Sure" in review().stdout


def test_the_diff_command(add, footnote):
    add({"a.md": FILES["supply.md"], "b.md": FILES["supply.md"].replace("45 days", "60 days")}, quick=True)
    assert "+ The Buyer shall pay each invoice within {+60+} days." in footnote("diff", "a.md", "b.md").stdout
    [change] = json.loads(footnote("diff", "a.md", "b.md", "--json").stdout)["changes"]
    assert (change["kind"], change["heading"].rpartition(" > ")[2]) == ("changed", "6. Payment")


def test_a_saved_review_computes_only_what_is_new_and_keeps_decisions(add, library):
    def run():
        review_runs.keep_running("", name)
        review_runs._threads[name].join(120)
        services.stop()
        return reviews.grid(reviews.get(name))

    supply, cleaning = (each.document_id for each in add(FILES))
    name = (reviews := library.reviews()).start("Mine", [LAW], [supply])
    [first] = run().rows
    reviews.decide(reviews.get(name), supply, LAW, confirmation(cells_of(first, "en")[0], "ann"))
    reviews.change(name, questions=[LAW, INSURANCE], documents=[supply, cleaning], is_running=False)
    assert len(reviews.missing(reviews.get(name))) == 3 and run().rows[1].cells == [None, None]
    reviews.change(name, is_running=True)
    assert run().rows[0].cells[0] == first.cells[0]
    reviews.decide(reviews.get(name), cleaning, LAW, correction("See annex", library.passages(cleaning)[0], "bo"))

    add({"supply.md": FILES["supply.md"].replace("Scotland", "Wales")})
    changed, corrected = run().rows
    assert "Wales" in changed.cells[0].answer and cells_of(changed, "en")[0][::4] == ("Scotland", "outdated")
    assert cells_of(corrected, "en")[0][::4] == ("See annex", "corrected")
    assert library.reviews("ann").get(name) is None
    library.remove("supply.md")
    assert b"Scotland" not in b"".join(
        path.read_bytes() for path in library.settings.data.glob("*.*") if path.is_file()
    )


def test_a_saved_review_waits_for_vectors_and_for_models(add, library, monkeypatch):
    def run_until_it_waits(question):
        name = reviews.start("Mine", [question], [cleaning])
        review_runs.keep_running("", name)
        while not review_runs.is_waiting(name) and review_runs._threads[name].is_alive():
            time.sleep(0.05)
        assert len(reviews.missing(reviews.get(name))) == 1
        return name

    def cell_once_done(name):
        review_runs._threads[name].join(120)
        assert not review_runs.is_waiting(name)
        return reviews.grid(reviews.get(name)).rows[0].cells[0]

    services.current().background.stop()  # before there is anything for it to embed
    reviews, [_, cleaning] = library.reviews(), [each.document_id for each in add(FILES, quick=True)]
    monkeypatch.setattr(review_runs, "_PAUSE_SECONDS", 0.1)
    try:
        name = run_until_it_waits("At what time of day are the premises tidied?")
        library.fill_vectors()
        cell = cell_once_done(name)
        assert "weekday evening" in cell.answer and "vectors_incomplete" not in [notice.code for notice in cell.notices]

        with monkeypatch.context() as patch:
            patch.setitem(model_files._on_their_way, "slow/one", 0)
            name = run_until_it_waits(LAW)
        assert "Ireland" in cell_once_done(name).answer
    finally:
        services.stop()


def test_a_renewal_is_left_to_its_quote(contracts):
    [row] = contracts.review(["Does the agreement renew automatically?"], documents=["supply.md"]).rows
    [cell] = cells_of(row, "en")
    assert cell.answer == "" and "renews automatically" in cell.quote


def test_a_review_stops_when_a_model_is_missing(contracts, footnote, tmp_path):
    (empty := tmp_path / "no-model").mkdir()
    settings = {"FOOTNOTE_DATA": str(contracts.library.settings.data), "FOOTNOTE_RERANKER": str(empty)}
    done = footnote("review", LAW, "When are the premises tidied?", "--out", tmp_path / "a.csv", **settings)
    assert done.returncode == 1 and "has no weights" in done.stderr and not (tmp_path / "a.csv").exists()
