from dataclasses import replace

import pytest
from rag_core.agent.prompts import PromptBuilder

from rag_core import Turn
from rag_core.guardrails.violations import TokenLimitError
from rag_core.storage.records import StoredPassage

PASSAGE = StoredPassage(
    "Rent is due.", "Rent", 2, (), "", False, 1, 1, 0, 1, 'a".pdf', "library", "Walden", "Thoreau", 1854, None
)
SOURCES = {n: replace(PASSAGE, id=n, text="word " * 100) for n in (3, 1, 2)}
HISTORY = [Turn(role=role, content=f"turn{n} [1] " + "word " * 100) for n, role in enumerate(["user", "assistant"] * 3)]


@pytest.mark.parametrize(
    ("template", "opening"), [("inline", "<sources>\n\n<source id="), ("sectioned", "## Sources\n\n### Source [4]")]
)
def test_both_templates_carry_the_sources_and_their_credits(template, opening):
    prompt = PromptBuilder("Be terse.", template).build("월세는?", {4: PASSAGE})
    [message] = prompt.messages
    assert message["content"].startswith(opening)
    assert (
        'file="a\\".pdf" page="2" heading="Rent" class="library" title="Walden" author="Thoreau" year="1854"'
        in message["content"]
    )
    assert prompt.system.startswith("Be terse.")
    assert "Never attribute it to them" in prompt.system
    assert prompt.citation_map == {4: PASSAGE}


def test_the_oldest_turns_and_weakest_passages_go_first():
    builder = PromptBuilder()
    whole = builder.build("Why?", SOURCES, HISTORY)
    prompt = builder.build("Why?", SOURCES, HISTORY, budget=whole.tokens - 500)
    assert prompt.tokens <= whole.tokens - 500
    assert (list(prompt.citation_map), prompt.passages_trimmed, prompt.turns_trimmed) == ([3, 1], 1, 4)
    assert prompt.messages[0]["content"].startswith("turn4 word")
    with pytest.raises(TokenLimitError, match="room for 100"):
        builder.build("Why?", SOURCES, HISTORY, budget=100)
