"""Makes the reader's examples: each question with the passage that answers it, and passages that only seem to."""

import json
import pickle
import random
import tempfile
from collections.abc import Iterator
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
from rag_core.text.terms import terms
from training.libraries import Place, WrittenQuestion, folders, questions_in

_HITS_KEPT = 10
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
    saved = work / f"{folder.name}.pickle"
    if not saved.exists():
        with tempfile.TemporaryDirectory() as data:
            library = Library(Settings(data=Path(data), llm="none"))
            library.add(sorted(folder.glob("*.md")))
            saved.write_bytes(pickle.dumps(list(_mined(folder, library.corpus()))))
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
        hits = [hit.passage for hit in hybrid_search(corpus, query).hits[:_HITS_KEPT]]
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


def of_public_set(path: Path, most: int) -> Iterator[ReaderExample]:
    """Reads JSON lines with `question`, `title`, `positives` and `negatives`, which are loose sentences.

    A few are put together as a passage, once with the answer and once without.
    """
    chance = random.Random(path.name)
    rows = [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]
    rows = [row for row in rows if row["negatives"]]
    for row in chance.sample(rows, min(most, len(rows))):
        wrong = row["negatives"][:3]
        if chance.random() < 0.15:  # It is asked of the likeliest of some other subjects instead.
            wanted = set(terms(row["question"]))
            others = [other for other in chance.sample(rows, 100) if other["title"] != row["title"] or not row["title"]]
            other = max(others, key=lambda other: (other is not row, len(wanted & set(terms(other["negatives"][0])))))
            yield ReaderExample(row["question"], [Shown(_joined(other["title"], other["negatives"][:3]), bears=False)])
            continue
        shown = [Shown(_joined(row["title"], wrong), bears=True, is_needed=True)]
        if row["positives"]:
            place = chance.randint(0, len(wrong[:2]))
            sentences = [*wrong[:place], row["positives"][0], *wrong[place:2]]
            shown.append(Shown(_joined(row["title"], sentences), (place,), bears=True))
        yield ReaderExample(row["question"], shown)


def _joined(title: str, sentences: list[str]) -> ReaderText:
    text, spans = f"{title}:", []
    for sentence in sentences:
        spans.append((len(text) + 1, len(text) + 1 + len(sentence[:500])))
        text += f" {sentence[:500]}"
    return ReaderText(text, tuple(spans))
