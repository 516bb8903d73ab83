"""Makes the reader's examples: each question with the passage that answers it, and passages that only seem to."""

import pickle
import random
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rag_core import Library, Settings
from rag_core.guardrails.facts import located
from rag_core.library.corpus import Corpus
from rag_core.models.reader import ReaderText
from rag_core.search.hybrid import hybrid_search
from rag_core.search.query import parse
from rag_core.search.reader_input import as_asked, as_read
from rag_core.storage.records import StoredPassage
from rag_core.text.normalising import letters
from training.libraries import Place, WrittenQuestion, folders, questions_in

HITS_KEPT = 10
_AFTER_ANOTHER_SUBJECT = 0.15
"""This share of the questions that stand alone are given an unrelated earlier question."""
_STRANGERS = 10
"""Each library is also asked this many questions of other libraries."""


class Shown(NamedTuple):
    """A passage as it is shown with one question."""

    passage: ReaderText
    answering: tuple[int, ...] = ()
    """The numbers of the sentences that answer."""
    words: tuple[int, int] | None = None
    bears: bool | None = None
    """Whether the passage is on the question's subject, if that is known."""
    is_needed: bool = False
    """True for a wrong passage that must be shown, since the question was written to be misled by it."""


class ReaderExample(NamedTuple):
    question: str
    shown: list[Shown]
    """In the order in which search ranked them."""


def of_library(folder: Path, work: Path) -> list[ReaderExample]:
    """Puts each question to the product's own search. The result is kept in `work`."""
    return mined_once(work / f"{folder.name}.pickle", sorted(folder.glob("*.md")), partial(_mined, folder))


def mined_once(
    saved: Path, files: list[Path], mine: Callable[[Corpus], Iterator[ReaderExample]]
) -> list[ReaderExample]:
    if not saved.exists():
        with tempfile.TemporaryDirectory() as data:
            library = Library(Settings(data=Path(data), llm="none"))
            library.add(files)
            saved.write_bytes(pickle.dumps(list(mine(library.corpus()))))
    examples: list[ReaderExample] = pickle.loads(saved.read_bytes())
    return examples


def _mined(folder: Path, corpus: Corpus) -> Iterator[ReaderExample]:
    chance, questions = random.Random(folder.name), questions_in(folder)
    passages = [passage for document in corpus.documents for passage in corpus.text_of(document.id).passages()]
    texts = {passage: as_read(passage) for passage in passages}
    alone = [question for question in questions if question.kind == "answered" and not question.is_follow_up]
    thread: list[WrittenQuestion] = []
    for question in [*questions, *_strangers(folder, chance)]:
        if not question.is_follow_up:
            thread = [chance.choice(alone)] if chance.random() < _AFTER_ANOTHER_SUBJECT else []
        earlier = " ".join(dict.fromkeys(asked.text for asked in thread[:1] + thread[-1:]))
        query = parse(question.text, context=earlier if question.is_follow_up else "", conversation=earlier)
        hits = [hit.passage for hit in hybrid_search(corpus, query).hits[:HITS_KEPT]]
        marked = {passage: label for passage in passages if (label := _marked(question, texts[passage]))}
        luring = [passage for passage in passages if thread and _marked(thread[-1], texts[passage])]
        bears = False if question.kind == "absent" else None
        if marked or question.kind == "absent":
            shown = [
                marked.get(passage) or Shown(texts[passage], bears=bears, is_needed=passage in luring)
                for passage in dict.fromkeys([*hits, *marked, *luring])
            ]
            yield ReaderExample(as_asked(question.text, earlier), shown)
        thread = [*thread, question] if question.is_follow_up else [question]


def _strangers(folder: Path, chance: random.Random) -> list[WrittenQuestion]:
    """Borrows questions. The few that this library happens to answer do little harm."""
    others = [other for other in folders() if other != folder]
    others = [other for other in others if other.name[:2] == folder.name[:2]] or others
    borrowed = [chance.choice(questions_in(chance.choice(others))) for _ in range(_STRANGERS)]
    return [WrittenQuestion(question.text, "absent", (), False) for question in borrowed if not question.is_follow_up]


def _marked(question: WrittenQuestion, passage: ReaderText) -> Shown | None:
    spans = [span for place in question.places if (span := _span_of(place, passage.text))]
    answering = [
        n
        for n, (start, end) in enumerate(passage.sentences)
        if any(start < last and first < end for first, last in spans)
    ]
    if not answering:
        return None
    if question.kind == "near_miss":
        return Shown(passage, bears=True, is_needed=True)
    return Shown(passage, tuple(answering), spans[0], bears=True)


def _span_of(place: Place, text: str) -> tuple[int, int] | None:
    if letters(place.quote) not in letters(text) or not (quote := located(place.quote, _loose(text))):
        return None
    answer = located(place.answer, _loose(quote.text))
    return (quote.start + answer.start, quote.start + answer.end) if answer else (quote.start, quote.end)


def _loose(text: str) -> StoredPassage:
    return StoredPassage.loose(0, "", text)
