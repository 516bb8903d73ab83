from pathlib import Path

import pytest

from tests.releases.surface import broken, facts


@pytest.mark.parametrize("saved", sorted(Path(__file__).parent.glob("*-surface.txt")), ids=lambda path: path.stem)
def test_all_that_a_release_offered_is_still_there(saved):
    assert broken(saved.read_text("utf-8").splitlines(), facts()) == []


def test_a_lost_offer_and_a_new_demand_both_count():
    released = ["command ask", "command ask :: --json", "needs command ask :: question"]
    assert broken(released, [*released[:2], "command new", "needs command new :: file"]) == []
    assert broken(released, ["command ask", "needs command ask :: language"]) == [
        "gone: command ask :: --json",
        "new: needs command ask :: language",
    ]


def test_the_released_steps_are_streamed_by_their_names(samples, scripted):
    def steps(assistant):
        return [event.step for event in assistant.stream("How many days of annual leave do I get?") if event.step]

    assert [step for step in steps(samples) if step in ("classify", "search", "quote")] == [
        "classify",
        "search",
        "quote",
    ]
    assert steps(scripted("Staff get 25 days of paid leave a year. [1]"))[-2:] == ["write", "guard"]
