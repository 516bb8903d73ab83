"""A person's own text as a request, and the verdicts on it in words. The page, the terminal and Word say the same."""

from collections import Counter
from typing import Literal

from rag_core.errors import InputError
from rag_core.messages import Language, say
from rag_core.schemas import Answer, Sentence

MOST_CHARACTERS = 50_000
Outcome = Literal["confirmed", "contradicted", "unconfirmed", "not_found"]
_LANGUAGES: tuple[Language, ...] = ("en", "ko")


def outcome_of(sentence: Sentence) -> Outcome | None:
    """A claim that is `unconfirmed` has a passage near it, and one that is `not_found` has none."""
    if sentence.support == "framing":
        return None
    if sentence.support != "unsupported":
        return "confirmed"
    if sentence.finding == "contradicted":
        return "contradicted"
    return "unconfirmed" if sentence.citations else "not_found"


def tally(answer: Answer, language: Language) -> str:
    counts = Counter(map(outcome_of, answer.sentences))
    open_claims = counts["unconfirmed"] + counts["not_found"]
    return say(
        "verifying.tally",
        language,
        confirmed=counts["confirmed"],
        contradicted=counts["contradicted"],
        open=open_claims,
    )


def remark_on(sentence: Sentence, answer: Answer, language: Language) -> list[str]:
    """Gives a claim's verdict, and then the words and the place of each passage behind it."""
    if (outcome := outcome_of(sentence)) is None:
        return []
    cited = [citation for citation in answer.citations if citation.n in sentence.citations]
    places = [f"“{' '.join(citation.quote.split())}” ({citation.place_in(language)})" for citation in cited]
    return [say(f"verifying.{outcome}", language), *places]


def check_length(text: str) -> None:
    if not text.strip():
        raise InputError(say("verifying.empty"))
    if len(text) > MOST_CHARACTERS:
        raise InputError(say("verifying.too_many_characters", count=len(text), most=MOST_CHARACTERS))


def as_request(text: str, language: Language) -> str:
    """Gives the message under which a text to check is saved in a conversation."""
    return f"{say('verifying.request', language)}\n\n{text}"


def text_to_check(message: str) -> str | None:
    opening, _, text = message.partition("\n\n")
    return text if opening in [say("verifying.request", language) for language in _LANGUAGES] else None
