"""Makes a follow-up searchable without a language model, by giving it the words of the turns that it leans on."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from rag_core.answering.planning.routing import without_pleasantries
from rag_core.drafting.drafts import is_refusal
from rag_core.errors import ModelError
from rag_core.library.library import Library
from rag_core.models.weights import Signals, Weights, weighed
from rag_core.retrieval.candidates import look_up
from rag_core.schemas import Turn
from rag_core.storage.records import StoredPassage
from rag_core.text.terms import terms, word_terms, words

_MORE = re.compile(
    r"\W*(?:(?:please|can you|could you|and) )*(?:(?:tell|give|show) me |say |explain )?"
    r"(?:more(?: details?| info\w*)?|go on|continue|elaborate|keep going|what else|anything else|(?:that "
    r"|it )?in more detail)"
    r"(?: (?:about|on) (?:that|it|this))?(?:,? please)?\W*"
    r"|\W*(?:좀 |조금 )?(?:더 ?(?:자세히 ?)?|자세히 ?|계속 ?)(?:알려|말해|설명해|얘기해|해)? ?(?:줘|주세요|줄래"
    r"|봐)?요?\W*",
    re.I,
)
# Two closed classes of grammar: conjunctions and pronouns. "IT" in capitals is neither.
_CARRIES_ON = re.compile(
    r"^\W*(?:and|but|also|or|so|then|same|only|what (?:about|if)|how about|since|i mean\w*|no,)\b"
    r"|^\W*(?:그럼|그러면|그리고|근데|그런데|또)\s|^\S+( \S+)?(?:[은는]요\W*|[엔땐도]\s*\?\s*)$",
    re.I,
)
_POINTS_BACK = re.compile(
    r"\b(?:[Ii]ts?|[Tt]hey|them|[Hh]e|[Ss]he|him|[Tt]h[eo]se|[Tt]his|[Tt]hat|ones?|the other|the same)\b"
    r"|(?:^|\s)(?:그거|그것|그건|그게|그걸|거기|이거|이건|그는|그녀|그의|그때|그|해당|아까)(?:[은는이가을를에서도]*)(?=\s|\W|$)"
)
_MOST_EARLIER = 4
_PASSAGES_COMPARED = 5
_LONGEST_CONTEXT = 300


@dataclass(frozen=True)
class Standalone:
    question: str
    context: str = ""
    """Earlier words that the question leaves out."""
    background: str = ""
    last_cited: tuple[StoredPassage, ...] = ()
    already_said: str = ""
    reads_on: bool = False
    """It asks for more of the same."""
    last_answer: str = ""
    is_rewritten: bool = False
    """By the language model."""

    @property
    def focus(self) -> frozenset[int]:
        return frozenset(passage.document for passage in self.last_cited)

    @property
    def own_words(self) -> str:
        return "" if self.reads_on else self.question

    @property
    def text(self) -> str:
        return f"{self.context} {self.own_words}".strip()


def make_standalone(
    question: str, history: Sequence[Turn], library: Library, revisions: list[int], weights: Weights
) -> Standalone:
    def follows(turn: str, earlier: str) -> bool:
        return weighed(signals_of(turn, earlier, library, revisions), weights.follows) > 0

    turns = [without_pleasantries(turn.content)[:_LONGEST_CONTEXT] for turn in history if turn.role == "user"]
    asked = [turn for turn in turns if not _MORE.fullmatch(turn)][-_MOST_EARLIER:]
    answers = [turn.content for turn in history if turn.role == "assistant" and not is_refusal(turn.content)]
    background = " ".join(text[:_LONGEST_CONTEXT] for text in [*asked[-3:], *answers[-1:]])
    reads_on = _MORE.fullmatch(question) is not None
    if not asked or not (reads_on or follows(question, asked[-1])):
        return Standalone(question, background=background)
    # The last question and, if that was a follow-up too, the one that began the subject.
    opening = next(n for n in reversed(range(len(asked))) if not (n and follows(asked[n], asked[n - 1])))
    context = " ".join(dict.fromkeys([asked[opening], asked[-1]]))
    cited, said = last_cited(history, library, revisions), "\n".join(answers) if reads_on else ""
    return Standalone(question, context, background, cited, said, reads_on, "".join(answers[-1:]))


def signals_of(question: str, earlier: str, library: Library, revisions: list[int]) -> Signals:
    closeness = 0.3  # that of two questions on one library
    with suppress(ModelError):  # search will say so
        if library.settings.search != "keyword":
            embedder = library.embedder
            closeness = embedder.closeness(float(embedder.embed_query(question) @ embedder.embed_query(earlier)))
    return {
        "carries_on": bool(_CARRIES_ON.search(question)),
        "points_back": bool(_POINTS_BACK.search(question)),
        "subject_words": math.log1p(sum(bool(word_terms(word)) for word in words(question))),
        "closeness": closeness,
        "words_elsewhere": _share_held(question, question, library, revisions)
        - _share_held(question, earlier, library, revisions),
    }


def _share_held(question: str, found_by: str, library: Library, revisions: list[int]) -> float:
    """The most of the question's terms that one of the best passages for some words holds."""
    own, found = set(terms(question)), look_up(library, terms(found_by), revisions, _PASSAGES_COMPARED)
    return max((len(own & set(terms(passage.with_heading))) / len(own) for passage, _ in found if own), default=0)


def last_cited(history: Sequence[Turn], library: Library, revisions: list[int]) -> tuple[StoredPassage, ...]:
    """History is plain text, so the passages behind the last answer are found again by its words."""
    answers = [turn.content for turn in history if turn.role == "assistant" and not is_refusal(turn.content)]
    said = set(terms(re.sub(r"\[\d+\]", "", answers[-1][:1500]))) if answers else set()
    found = look_up(library, said, revisions, 3)
    return tuple(
        passage
        for passage, score in found
        if score >= 0.85 * found[0][1] and len(said & set(terms(passage.with_heading))) >= 0.3 * len(said)
    )
