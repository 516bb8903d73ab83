import pytest

from rag_core import Library, Settings
from rag_core.errors import ChatError
from rag_core.evaluation.trial import try_model
from tests.scripted import Fail

pytestmark = pytest.mark.slow


def test_a_model_gets_no_credit_for_quoting_and_the_library_is_untouched(server):
    server.replies = ["Students pay £18 a month. [1]"]
    trial = try_model(Settings(**server.settings()))
    assert 1 <= trial.right < trial.right_by_quoting <= trial.asked == 6
    assert "better off without it" in trial.in_words()
    assert Library().documents() == []


def test_a_model_that_fails_is_named_as_failing(server):
    server.replies = [Fail(404, "no such model")]
    with pytest.raises(ChatError, match="no such model"):
        try_model(Settings(**server.settings()))
