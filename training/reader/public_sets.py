"""Makes examples from public sets: JSON lines with `question`, `title`, and loose `positives` and `negatives`."""

import json
import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from rag_core.library.corpus import Corpus
from rag_core.models.reader import ReaderText
from rag_core.search.hybrid import hybrid_search
from rag_core.search.query import parse
from rag_core.search.reader_input import as_read
from rag_core.text.normalising import letters
from rag_core.text.terms import terms
from training.reader.examples import HITS_KEPT, ReaderExample, Shown, mined_once

Row = dict[str, Any]

_OF_EACH_KIND = 700
_WRONG_SENTENCES = 3


def of_encyclopedia(path: Path, strangers: list[str], work: Path) -> list[ReaderExample]:
    """Teaches that a like event is no answer about someone else, which only a large library can show.

    The library has half of the articles. `strangers` are more questions that the library does not answer.
    """
    chance = random.Random(path.name)
    # A question that does not name its subject may be answered by any article.
    rows = [row for row in _rows(path) if set(terms(_article(row))) & set(terms(row["question"]))]
    chance.shuffle(rows)
    articles = set(list(dict.fromkeys(map(_article, rows)))[::2])
    answered = [row for row in rows if _article(row) in articles and row["positives"]][:_OF_EACH_KIND]
    absent = [row["question"] for row in rows if _article(row) not in articles][:_OF_EACH_KIND]
    sections: dict[str, set[str]] = {}
    for row in answered:
        sections.setdefault(row["title"], set()).update(row["positives"], row["negatives"][:_WRONG_SENTENCES])
    text = work / f"{path.stem}.md"
    paragraphs = {title: " ".join(chance.sample(sorted(said), len(said))) for title, said in sections.items()}
    text.write_text("".join(f"# {title}\n\n{said}\n\n" for title, said in paragraphs.items()), "utf-8")
    return mined_once(text.with_suffix(".pickle"), [text], partial(_asked, answered, absent + strangers))


def _asked(answered: list[Row], absent: list[str], corpus: Corpus) -> Iterator[ReaderExample]:
    for question in absent:
        yield ReaderExample(question, [Shown(text, bears=False) for text in _found(question, corpus)])
    for row in answered:
        shown = [_labelled(text, row) for text in _found(row["question"], corpus)]
        if any(one.answering for one in shown):
            yield ReaderExample(row["question"], shown)


def _found(question: str, corpus: Corpus) -> list[ReaderText]:
    return [as_read(hit.passage) for hit in hybrid_search(corpus, parse(question)).hits[:HITS_KEPT]]


def _labelled(text: ReaderText, row: Row) -> Shown:
    right = [letters(sentence) for sentence in row["positives"]]
    said = [letters(text.text[start:end]) for start, end in text.sentences]
    answering = tuple(
        n for n, words in enumerate(said) if any(words in one and 2 * len(words) > len(one) for one in right)
    )
    return Shown(text, answering, bears=bool(answering) or _article(row) in text.text)


def _article(row: Row) -> str:
    return str(row["title"]).partition(" > ")[0]


def _rows(path: Path) -> list[Row]:
    rows = [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]
    return [row for row in rows if row["negatives"]]


def of_public_set(path: Path, most: int) -> Iterator[ReaderExample]:
    """Puts a few of a question's sentences together as a passage, once with the answer and once without."""
    chance, rows = random.Random(path.name), _rows(path)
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
