from pathlib import Path

import pytest

from rag_core import Library, Settings
from rag_core.evaluation import parse_cases
from rag_core.search.hybrid import hybrid_search
from rag_core.search.query import parse
from rag_core.search.ranking import ranked

pytestmark = pytest.mark.slow

HELP = Path(__file__).parents[1] / "everyday" / "en-help"


def test_stopping_at_a_clear_answer_keeps_the_best_sentence(tmp_path):
    library = Library(Settings(data=tmp_path))
    library.add([HELP / "docs"])
    corpus, read = library.corpus(), []
    for case in parse_cases((HELP / "questions.jsonl").read_bytes(), "questions.jsonl")[:8]:
        both = [ranked(corpus, hybrid_search(corpus, parse(case.question)), reads_all=flag) for flag in (False, True)]
        assert both[0].sentences[0].unit == both[1].sentences[0].unit
        read.append([sum(hit.logit is not None for hit in results.hits) for results in both])
    some, every = map(sum, zip(*read, strict=True))
    assert 0 < some < every
