"""What becomes of a judge's verdicts, right and wrong."""

import pytest

from rag_core.guardrails.claims import claims_of
from rag_core.guardrails.grounds import Grounds
from rag_core.guardrails.judge import JudgeVerdict
from rag_core.guardrails.proofs import proved
from rag_core.storage.records import StoredPassage

NOTICE = "must give notice in writing"
SOURCES = {
    1: StoredPassage.loose(1, "maternity.md", f"Staff get 25 days of leave from 3 March. They {NOTICE} to Ann Oke."),
    2: StoredPassage.loose(2, "paternity.md", f"Fathers {NOTICE}. A locker costs 12 euros a month. ~~Tea is free.~~"),
}
GROUNDS = Grounds(SOURCES, "I took 7 days.", "I took 7 days.")


def outcome(sentence, verdict, quote=None, working=None, source=1):
    [claim] = claims_of(sentence, [])
    quotes = [{"source": source, "words": quote}] if quote else []
    return proved(claim, JudgeVerdict(n=1, verdict=verdict, quotes=quotes, working=working), GROUNDS, [claim])


def test_the_judges_words_become_the_highlight():
    checked = outcome("You have **25 days** off. [1]", "stated", "GET 25 days  of leave")
    assert (checked.support, checked.quotes[0].text) == ("supported", "get 25 days of leave")


@pytest.mark.parametrize(
    ("sentence", "quote", "finding"),
    [
        ("You have 40 days off. [1]", "25 days of leave", "contradicted"),
        ("You have forty days off. [1]", "25 days of leave", "contradicted"),
        ("You have 5 days off. [1]", "5 days of leave", "unconfirmed"),
        ("You have 40 days off. [1]", "40 days of leave", "unconfirmed"),
        ("Your leave starts on 3 April. [1]", "from 3 March", "unconfirmed"),
        ("You give notice in writing to Bo Lund. [1]", NOTICE, "unconfirmed"),
        ('It says that staff "may give notice by telephone". [1]', NOTICE, "unconfirmed"),
        ("Leave is unlimited. [1]", "leave is unlimited", "unconfirmed"),
        ("Leave is unlimited. [1]", None, "unconfirmed"),
    ],
)
@pytest.mark.parametrize("verdict", ["stated", "follows"])
def test_a_judges_word_never_overrules_a_failed_proof(sentence, quote, finding, verdict):
    checked = outcome(sentence, verdict, quote)
    assert checked.support == "unsupported"
    assert verdict == "follows" or checked.finding == finding


def test_struck_out_words_prove_nothing():
    assert outcome("Tea is free. [2]", "stated", "Tea is free", source=2).support == "unsupported"


@pytest.mark.parametrize(
    ("sentence", "working", "support", "finding"),
    [
        ("You have 18 days left. [1]", "25 - 7", "inferred", None),
        ("You have 18 days left. [1]", None, "inferred", None),
        ("You have earned 15 days. [1]", "25 * 7 / 12; ceil(14.58)", "inferred", None),
        ("You have used 28% of it. [1]", "7 / 25", "inferred", None),
        ("You have 19 days left. [1]", "25 - 7", "unsupported", "contradicted"),
        ("You have 19 days left. [1]", "25 - 7 = 19", "unsupported", "contradicted"),
        ("You have 38 days left. [1]", "45 - 7", "unsupported", "unconfirmed"),
        ("You have 19 days left. [1]", "__import__('os')", "unsupported", "unconfirmed"),
        ("You have 19 days left. [1]", "25 ** 25 ** 25 ** 25", "unsupported", "unconfirmed"),
        ("It ends on 28 March. [1]", "2025-03-03 + 25 days", "inferred", None),
        ("It ends on 28 June. [1]", "2025-03-03 + 25 days", "unsupported", "unconfirmed"),
        ("You get roughly 200 hours. [1]", "25 * 7 + 24", "unsupported", "unconfirmed"),
        ("It ends on 2 April. [1]", "2025-03-03 + 1 month - 1 day", "inferred", None),
    ],
)
def test_working_is_recomputed(sentence, working, support, finding):
    checked = outcome(sentence, "follows", "25 days of leave", working)
    assert (checked.support, checked.finding) == (support, finding)


@pytest.mark.parametrize("sentence", ["Leave is unlimited. [1]", "You get 25 days.", "You get 40 days."])
def test_a_citation_or_a_figure_is_not_no_claim_on_the_judges_word(sentence):
    assert outcome(sentence, "no_claim") is None
    assert outcome("Dear [Vendor],", "no_claim").support == "framing"


def test_a_right_citation_is_kept_where_another_source_has_the_same_words():
    checked = outcome("Mothers give written notice. [1]", "stated", NOTICE, source=2)
    assert [quote.passage.source for quote in checked.quotes] == ["maternity.md"]


def test_an_item_of_a_numbered_section_may_be_named_by_both_numbers():
    grounds = Grounds({1: StoredPassage.loose(1, "a.md", "8. Logos may be used.", "Section 12. General")})
    verdict = JudgeVerdict(n=1, verdict="stated", quotes=[{"source": 1, "words": "Logos may be used"}])
    right, wrong = claims_of("Clause 12.8 allows logos. [1] Clause 12.9 allows logos. [1]", [])
    assert [proved(claim, verdict, grounds, []).is_confirmed for claim in (right, wrong)] == [True, False]


@pytest.mark.parametrize(
    ("source", "sentence", "is_confirmed"),
    [
        ("Staff may carry over 10 days.", "You can carry over 5 days.", False),
        ("A tenant gives three months of notice.", "You give one month of notice.", False),
        ("Staff get 10 days off in the first 5 weeks.", "You get 5 days off.", False),
        ("The fee is $50.", "The fee is €50.", False),
        ("Staff get 20 to 25 days.", "You get at least 20 days.", True),
        ("Give a month of notice, or 3 months as a director.", "You give one month of notice.", True),
        ("Revenue was $1,234,567.", "Revenue was about $1.2 million.", True),
    ],
)
def test_a_figure_must_measure_the_same_thing(source, sentence, is_confirmed):
    [claim] = claims_of(f"{sentence} [1]", [])
    verdict = JudgeVerdict(n=1, verdict="stated", quotes=[{"source": 1, "words": source}])
    grounds = Grounds({1: StoredPassage.loose(1, "", source)}, said="(Today is 2025-05-05.)")
    assert proved(claim, verdict, grounds, []).is_confirmed == is_confirmed


@pytest.mark.parametrize("working", ["n/a", "1 + 1"])
def test_a_working_stands_in_for_a_quote_only_if_it_gives_a_figure(working):
    assert outcome("Contractors need no check.", "follows", working=working).support == "unsupported"
    assert outcome("That makes 14 days.", "follows", working="7 * 2").support == "inferred"
