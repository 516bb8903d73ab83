"""Makes a follow-up searchable without a language model, by giving it the words of the turns that it leans on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rag_core.answering.asking_for import without_instructions, without_writing_task
from rag_core.answering.routing import without_pleasantries
from rag_core.answering.wording import is_refusal
from rag_core.library.library import Library
from rag_core.retrieval.candidates import look_up
from rag_core.schemas import Turn
from rag_core.storage.records import StoredPassage
from rag_core.text.names import names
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
_CARRIES_ON = re.compile(
    r"^\W*(?:and|but|also|or|so|then|same|what (?:about|if)|how about|since|i mean\w*|no,)\b"
    r"|^\W*(?:그럼|그러면|그리고|근데|그런데|또)\s|^\S+( \S+)?(?:[은는]요?|[엔땐]|도)\s*\?\s*$",
    re.I,
)
_POINTS_BACK = re.compile(
    r"\b(?:it|its|they|them|their|he|she|him|his|her|those|these|this|ones?|the other|the same|such)\b"
    r"|\b(?:that|there)\W*$|\b(?:is|was|does|did|of|for|about|do|in|with) that\b"
    r"|(?:^|\s)(?:그거|그것|그건|그게|그걸|거기|이거|이건|그는|그녀|그의|그때|그|해당|아까)(?:[은는이가을를에서도]*)(?=\s|\W|$)",
    re.I,
)
_DEFINES = re.compile(r"(?:what|who) (?:is|are|was|were) (?!the )", re.I)
_STANDS_ALONE = re.compile(
    r"\bhow (?:to|(?:do|can|should) (?:i|we|you)) \w+ (?:an? \w|(?!the\b)\w+s\W*$)|^\S{2,}(?:[이가] 뭐|이?란\W)", re.I
)
"""It brings in something new: "how do I set a cookie?", where "how do I renew?" leaves its object to the last turn."""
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
    has_typing_errors: bool = False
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


def make_standalone(question: str, history: Sequence[Turn], library: Library, revisions: list[int]) -> Standalone:
    question = without_instructions(without_writing_task(without_pleasantries(question)))
    asked = [turn.content for turn in history if turn.role == "user"]
    answers = [turn.content for turn in history if turn.role == "assistant" and not is_refusal(turn.content)]
    background = " ".join(text[:_LONGEST_CONTEXT] for text in [*asked[-3:], *answers[-1:]])
    if not asked or not leans_on_history(question) or _is_new_subject(question, history, library, revisions):
        return Standalone(question, background=background)
    reads_on = _MORE.fullmatch(question) is not None
    cited = last_cited(history, library, revisions)
    said = "\n".join(answers) if reads_on else ""
    return Standalone(question, _context(asked), background, cited, said, reads_on, "".join(answers[-1:]))


def leans_on_history(question: str) -> bool:
    subject_words = sum(bool(word_terms(word)) for word in words(question))
    if _MORE.fullmatch(question) or _CARRIES_ON.search(question):
        return True
    pointer = _POINTS_BACK.search(question)
    # In "Where do visitors park their cars?" the pronoun points within the question.
    has_own_subject = pointer and pointer[0] in ("their", "its", "his", "her") and terms(question[: pointer.start()])
    if pointer and not has_own_subject:
        return subject_words <= 5
    # "What is Kubernetes?" is short, but names its own subject; "What is the fee?" does not.
    return (
        subject_words <= 2
        and not names(question)
        and not _DEFINES.match(question)
        and not _STANDS_ALONE.search(question)
    )


def _is_new_subject(question: str, history: Sequence[Turn], library: Library, revisions: list[int]) -> bool:
    """A short question has changed the subject if its words are in one or two documents, and not in the last one."""
    if _MORE.fullmatch(question) or _CARRIES_ON.search(question) or _POINTS_BACK.search(question):
        return False
    discussed = list({passage.revision for passage in last_cited(history, library, revisions)})
    own = terms(question)
    having = {passage.revision for passage, _ in look_up(library, own, revisions, 20)}
    return bool(discussed) and 0 < len(having) <= 2 and not look_up(library, own, discussed, 1)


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


def _context(asked: list[str]) -> str:
    """The last question and, if that was a follow-up too, the one that began the subject."""
    questions = [without_pleasantries(question) for question in asked if not _MORE.fullmatch(question)] or asked
    opening = next((question for question in reversed(questions) if not leans_on_history(question)), questions[0])
    return " ".join(question[:_LONGEST_CONTEXT] for question in dict.fromkeys([opening, questions[-1]]))
