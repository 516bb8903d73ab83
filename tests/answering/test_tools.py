"""Each feature answers through its tool, and the trace says so."""

import pytest

from rag_core import Assistant, Library, Settings
from rag_core.answering import classifying, quoting
from rag_core.answering.features import FEATURES
from rag_core.documents.tool import read
from tests.files import pdf
from tests.reading.references.laws import FORESTS
from tests.review.contracts import CLAUSES
from tests.versions.edits import as_markdown

pytestmark = pytest.mark.slow
ASKED = {
    "When is lunch?": "search",
    "Summarise the canteen guide": "read",
    "What does section 302 of the National Forest Protection Act say?": "provision",
    "What is the total fare for Ayr?": "query",
    "What is the governing law in each agreement?": "review",
    "What changed between v1 and v2?": "changes",
}


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    library = Library(Settings(data=tmp_path_factory.mktemp("office")))
    texts = {"forests.txt": FORESTS, "trips.csv": "Town,Fare\nAyr,5\nEly,7\nAyr,9\n"}
    texts |= {f"supply v{n}.md": as_markdown(CLAUSES).replace("45 days", f"{n}0 days") for n in (1, 2)}
    guide = pdf(["Lunch is at noon."], ["Tea is served at four."])
    library.add_uploads([("canteen guide.pdf", guide), *((name, text.encode()) for name, text in texts.items())])
    return Assistant(library)


@pytest.mark.parametrize(("question", "tool"), ASKED.items())
def test_the_trace_has_the_tool_and_every_search(office, question, tool):
    answer = office.ask(question)
    call = answer.trace.tool_calls[-1]
    assert (call.tool, answer.certainty) == (tool, "sure") and call.subject and call.sources
    assert [step.name for step in answer.trace.steps] == ["classify", "search", "quote"]
    assert len(answer.trace.searches) >= (3 if tool == "review" else 1)


def test_read_gives_some_pages_or_a_subject(office):
    corpus = office.library.corpus(documents=["canteen guide.pdf"])
    for part in ({"pages": [2]}, {"section": {"tea"}}):
        assert [passage.text for passage in read(corpus, *corpus.documents, **part).sources] == [
            "Tea is served at four."
        ]


@pytest.mark.parametrize("feature", FEATURES, ids=lambda feature: feature.__name__)
def test_a_feature_can_be_taken_off_the_list_and_the_others_still_answer(office, feature, monkeypatch):
    for step in (classifying, quoting):
        monkeypatch.setattr(step, "FEATURES", [other for other in FEATURES if other is not feature])
    used = [office.ask(question).trace.tool_calls[-1].tool for question in ASKED]
    assert sum(tool != usual for tool, usual in zip(used, ASKED.values(), strict=True)) == 1
