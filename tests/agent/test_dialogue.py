from dataclasses import replace

import pytest

from rag_core import Turn
from rag_core.agent.dialogue import Dialogue, Handout
from rag_core.guardrails.violations import TokenLimitError
from rag_core.models.token_counts import estimate
from rag_core.storage.records import StoredPassage

PASSAGE = StoredPassage(
    "Rent is due.", "Rent", 2, (), "", False, 1, 1, 0, 1, 'a".pdf', "library", "Walden", "Thoreau", 1854, None
)
HISTORY = [Turn(role=role, content=f"turn{n} [1] " + "word " * 100) for n, role in enumerate(["user", "assistant"] * 3)]


def dialogue_of(passages, **options):
    dialogue = Dialogue("월세는?", "Be terse.", estimate, **options)
    dialogue.opening = Handout(dialogue.number(passages))
    return dialogue


@pytest.mark.parametrize(
    ("template", "opening"), [("inline", "<sources>\n\n<source id="), ("sectioned", "## Sources\n\n### Source [1]")]
)
def test_both_templates_carry_the_sources_and_their_credits(template, opening):
    system, message = dialogue_of([PASSAGE], template=template).prompt(1000).messages
    credits = 'file="a\\".pdf" page="2" heading="Rent" class="library" title="Walden" author="Thoreau" year="1854"'
    assert system["content"] == "Be terse."
    assert message["content"].startswith(opening) and message["content"].endswith("월세는?")
    assert credits in message["content"]


def test_the_oldest_turns_and_weakest_passages_go_first():
    dialogue = dialogue_of([replace(PASSAGE, id=n, text="word " * 100) for n in (7, 8, 9)], history=HISTORY)
    budget = dialogue.tokens() - 5 * estimate("word " * 100)
    prompt = dialogue.prompt(budget)
    assert prompt.tokens <= budget
    assert (list(prompt.sources), [passage.id for passage in prompt.trimmed], prompt.turns_trimmed) == ([1, 2], [9], 4)
    assert prompt.messages[1]["content"].startswith("turn4")
    with pytest.raises(TokenLimitError, match="room for 100"):
        dialogue.prompt(100)


def test_earlier_answers_lose_our_marks():
    answer = Turn(role="assistant", content="Rent is 900. [1][2] Pets are fine. (not confirmed) [3]")
    messages = dialogue_of([PASSAGE], history=[Turn(role="user", content="Rent? [1]"), answer]).prompt(1000).messages
    assert [message["content"] for message in messages[1:3]] == ["Rent? [1]", "Rent is 900. Pets are fine."]
