"""Labelled questions with their library, and what the workflow makes of each."""

import hashlib
import random
import re
import shelve
from collections.abc import Iterator, MutableMapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from rag_core import Assistant, Library, Settings
from rag_core.answering.follow_ups import signals_of
from rag_core.answering.state import State
from rag_core.answering.workflow import workflow
from rag_core.evaluation.verdicts import says
from rag_core.models.backends.runtime import READER_CHANGES
from rag_core.models.reader import ReaderText, ReaderVerdict, TrainedReader, Verdicts
from rag_core.models.weights import Signals, Weights
from rag_core.quoting.composing import compose
from rag_core.quoting.drafts import Draft, numbered
from rag_core.reading.decoding import parse_rows
from rag_core.schemas import Case
from rag_core.search.ranking import ranked
from rag_core.search.sentences import Candidate
from rag_core.text.language import question_language
from rag_core.text.markdown import as_markdown
from rag_core.text.normalising import letters

OPENING = 600
"""A person is assumed to read this many characters of a reply."""
_OVERLAP = 40


class Example(Case):
    documents: list[str] | None = None
    kind: str = ""
    """This is `absent` if the library lacks the question's subject, and `stranger` if the question is borrowed."""
    is_foreign: bool = False
    """Whether the question has nothing to do with the library, and so must be declined."""
    style: str = ""
    """This starts with `follow` for a turn that needs the one before."""

    def is_answered_by(self, text: str) -> bool:
        """Says whether the text has a reference answer or, if the example gives none, a stretch of the evidence."""
        if self.answers:
            return any(says(text, answer) for answer in self.answers)
        text_letters = letters(text)
        for source in self.evidence:
            evidence = letters(re.sub(r"\]\(\S*\)", "", source.text or ""))
            starts = range(0, max(1, len(evidence) - _OVERLAP + 1), 10)
            if evidence and any(evidence[start : start + _OVERLAP] in text_letters for start in starts):
                return True
        return False


class Labelled(NamedTuple):
    signals: Signals
    is_right: bool
    worth: float = 1


@dataclass(frozen=True)
class Outcome:
    example: Example
    signals: Signals
    """The signals that the judge weighed. They are empty if the answer did not rest on the judge."""
    right_if_sure: bool
    right_if_unsure: bool
    certainty: str | None
    """The certainty with which the workflow gave the answer."""
    sentences: list[Labelled]


class _RememberingReader(TrainedReader):
    verdicts: MutableMapping[str, ReaderVerdict]

    def read(self, question: str, passages: Sequence[ReaderText]) -> Verdicts:
        keys = {passage: hashlib.sha1(repr((question, passage)).encode()).hexdigest() for passage in passages}
        new = [passage for passage, key in keys.items() if key not in self.verdicts]
        self.verdicts.update(zip(map(keys.__getitem__, new), super().read(question, new), strict=True))
        return (self.verdicts[keys[passage]] for passage in passages)


@dataclass(frozen=True)
class Collection:
    """A folder with `docs/` and `questions.jsonl`."""

    folder: Path
    work: Path
    strangers: tuple[str, ...] = ()
    """Questions that have nothing to do with this collection."""

    @cached_property
    def examples(self) -> list[Example]:
        listed = parse_rows((self.folder / "questions.jsonl").read_bytes(), str(self.folder), Example)
        listed_questions = {example.question for example in listed}
        borrowed = [
            Example(question=stranger, answerable=False, kind="stranger", documents=listed[0].documents)
            for stranger in self.strangers
            if stranger not in listed_questions
        ]
        return [
            example.model_copy(update={"is_foreign": example.question in self.strangers})
            for example in listed + borrowed
        ]

    @cached_property
    def assistant(self) -> Assistant:
        library = Library(Settings(data=self.work / self.folder.name, llm="none"))
        library.add([self.folder / "docs"])
        return Assistant(library)

    @cached_property
    def reader(self) -> "_RememberingReader":
        reader = _RememberingReader(self.assistant.library.models.reader.name)
        reader.verdicts = shelve.open(self.work / f"{self.folder.name}.{READER_CHANGES.stat().st_size}.read")  # noqa: SIM115
        return reader

    @cached_property
    def turns(self) -> list[Labelled]:
        """Labels pairs of questions as follow-ups or changes of subject.

        Questions that stand alone are paired at random, to make more changes of subject.
        """
        pairs = [
            (example.question, [turn for turn in example.history if turn.role == "user"][-1].content, example.style)
            for example in self.examples
            if example.history and example.style
        ]
        alone = [example.question for example in self.examples if not example.history and example.style and pairs]
        shuffled = random.Random(0).sample(alone, len(alone))
        pairs += [(question, earlier, "") for question, earlier in zip(shuffled[1:], shuffled, strict=False)]
        corpus = self.assistant.library.corpus()
        return [
            Labelled(signals_of(question, earlier, corpus), style.startswith("follow"))
            for question, earlier, style in pairs
        ]

    def outcomes(self, weights: Weights, *, with_sentences: bool) -> Iterator[Outcome]:
        for example in self.examples:
            opening = self.assistant.opening(example.question, example.history, documents=example.documents)
            models = replace(opening.corpus.models, weights=weights, reader=self.reader)
            corpus = opening.corpus = replace(opening.corpus, models=models)
            state = State(**workflow().invoke(opening))
            draft, evidence = state.draft, state.evidence
            results = evidence.results
            assert draft is not None
            # A clause has weights of its own, and so other signals.
            is_judged = draft.kind in ("passage", "refusal") and "bears" in evidence.signals
            if not is_judged or results.query.is_lookup:
                is_right = not draft.refused and _helps(draft, example)
                yield Outcome(example, {}, is_right, is_right, draft.certainty, [])
                continue
            sure = compose(corpus, replace(evidence, certainty="sure"))
            unsure = compose(corpus, replace(evidence, certainty="unsure"))
            as_found = replace(results, hits=sorted(results.hits, key=lambda hit: hit.fused_rank or len(results.hits)))
            sentences = ranked(corpus, as_found, reads_all=True).sentences if with_sentences else []
            if_sure, if_unsure = _helps(sure, example), _helps(unsure, example)
            yield Outcome(example, evidence.signals, if_sure, if_unsure, draft.certainty, _labelled(sentences, example))


def _helps(draft: Draft, example: Example) -> bool:
    text = as_markdown(numbered(draft.lines)[0], question_language(example.question))
    return example.answerable and example.is_answered_by(re.sub(r"\[\d+\]", " ", text)[:OPENING])


def _labelled(candidates: list[Candidate], example: Example) -> list[Labelled]:
    return [
        Labelled(candidate.signals, example.answerable and example.is_answered_by(candidate.unit.text))
        for candidate in candidates
    ]
