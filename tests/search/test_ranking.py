from dataclasses import replace
from pathlib import Path

import pytest

from rag_core import Assistant, Library, Settings
from rag_core.evaluation import parse_cases
from rag_core.search.hybrid import hybrid_search
from rag_core.search.query import parse
from rag_core.search.ranking import ranker_of

pytestmark = pytest.mark.slow

HELP = Path(__file__).parents[1] / "everyday" / "en-help"


def ranked(assistant, question, **changes):
    corpus = assistant.library.corpus()
    return replace(ranker_of(corpus), **changes)(hybrid_search(corpus, parse(question)))


def test_leaving_the_hopeless_unread_keeps_the_best_sentence(tmp_path):
    library = Library(Settings(data=tmp_path))
    library.add([HELP / "docs"])
    assistant, read = Assistant(library), []
    for case in parse_cases((HELP / "questions.jsonl").read_bytes(), "questions.jsonl")[:8]:
        both = ranked(assistant, case.question), ranked(assistant, case.question, worth_reading=0)
        assert both[0].sentences[0].unit == both[1].sentences[0].unit
        assert both[0].hits[0].logit is not None
        read.append([sum(hit.logit is not None for hit in each.hits) for each in both])
    some, every = map(sum, zip(*read, strict=True))
    assert some < every


def test_a_sentence_with_another_figure_is_read_however_little_it_promises(add, assistant):
    rule = "Refunds are paid within {} days of the request."
    others = " ".join(f"Refunds of a request for {thing} are paid quickly." for thing in "tea ink gas oil rye".split())
    add({"shop.md": f"{rule.format(14)} {others}", "desk.md": rule.format(30)})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("rag_core.search.ranking._READ_FIRST", 1)
        results = ranked(assistant, "Within how many days are refunds paid?", worth_reading=2)
    assert [hit.logit is not None for hit in results.hits] == [True, True]
