"""`Assistant` answers questions from a library's documents."""

import asyncio
import copy
import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from importlib import import_module
from typing import Any, Unpack

from langsmith import tracing_context
from pydantic import TypeAdapter, ValidationError

from rag_core.agent.writer import Writer
from rag_core.answering import classifier, metrics
from rag_core.answering.assembling import assemble
from rag_core.answering.checked_questions import LONGEST_QUESTION, check_fit_to_keep, checked_questions
from rag_core.answering.classifying import read_question
from rag_core.answering.state import Opening, State
from rag_core.answering.verifying import verified
from rag_core.answering.why_not import why_not
from rag_core.answering.workflow import workflow
from rag_core.errors import InputError, ModelError
from rag_core.guardrails.checker import Checker
from rag_core.library.answer_log import StoppedError
from rag_core.library.library import Library
from rag_core.library.rights import Rights
from rag_core.messages import known, say
from rag_core.models.model_files import model_folder
from rag_core.schemas import (
    Answer,
    Event,
    Loss,
    OnProgress,
    Passage,
    Progress,
    Review,
    ReviewRow,
    TableQuery,
    Turn,
    Within,
)
from rag_core.search.finding import unjudged
from rag_core.search.hybrid import TOP, hybrid_search
from rag_core.search.query import parse
from rag_core.search.ranking import ranked
from rag_core.sheets import feature as sheets
from rag_core.sheets.describing import as_question
from rag_core.sheets.matching_rows import table_of
from rag_core.sheets.statement import warm_up_engine
from rag_core.text.normalising import clean

History = Sequence[Turn | Mapping[str, Any]]
"""Earlier messages, oldest first, each with `role` and `content`."""

_LONGEST_REQUEST = 20_000
"""A language model gets this many characters. Search uses only the start of them."""
_TURNS = TypeAdapter(list[Turn])


class Assistant:
    """Answers questions from a library. It keeps nothing between questions, and is safe to share between threads.

    `collection`, `documents` (ids or sources), `document_class`, `author` and `year` narrow what is searched.
    """

    def __init__(self, library: Library) -> None:
        self.library = library
        self.is_counted = True
        """Whether its answers go into the metrics and the log, as those to questions that no one asked must not."""
        self._writer = Writer(library.settings, library.models) if library.settings.llm else None
        self.checker = self._writer.checker if self._writer else Checker(library.settings, library.models, None)

    def seen_by(self, rights: Rights) -> "Assistant":
        """Returns a copy of the assistant that sees only what these rights allow, as `Library.seen_by` does."""
        view = copy.copy(self)
        view.library = self.library.seen_by(rights)
        return view

    def ask(
        self,
        question: str,
        history: History | None = None,
        **within: Unpack[Within],
    ) -> Answer:
        *_, last = self.stream(question, history, **within)
        assert last.answer is not None
        return last.answer

    async def chat(
        self,
        history: History | None,
        question: str,
        **within: Unpack[Within],
    ) -> Answer:
        return await asyncio.to_thread(self.ask, question, history, **within)

    def stream(
        self,
        question: str,
        history: History | None = None,
        *,
        checked: bool = False,
        **within: Unpack[Within],
    ) -> Generator[Event, None, None]:
        """Yields events as the answer is made, ending with the answer itself. Closing the generator stops the work.

        With `checked`, a language model's sentences are also yielded as each is checked.
        """
        start = time.perf_counter()
        with closing(self._run(self.opening(question, history, **within), start)) as events:
            yield from (event for event in events if checked or event.type != "checked")

    def verify(self, text: str, on_progress: OnProgress | None = None, **within: Unpack[Within]) -> Answer:
        """Checks a text against the documents. The answer's `sentences` are the text's, each with its verdict.

        Raises `InputError` if the text is empty or too long, and `ModelError` if it cannot be checked.
        """
        return verified(text, self.library.corpus(**within), self.checker, on_progress)

    def compute(self, table: str, query: TableQuery, *, language: str | None = None) -> Answer:
        """Runs a query of your own on a table. `table` comes from an earlier answer's `computation`."""
        start = time.perf_counter()
        loaded = table_of(table, self.library.corpus())
        documents = [f"d{origin.header.passage.document}" for origin in loaded.origins]
        opening = self.opening(as_question(query, known(language)), documents=documents)
        request = sheets.GivenQuery(replace(read_question(opening), language=known(language)), loaded, query)
        evidence = unjudged(opening.corpus, request.question.query)
        draft = sheets.answer(request, evidence, opening.corpus)
        state = State(**vars(opening), request=request, feature=sheets, evidence=evidence, draft=draft)
        return assemble(state, time.perf_counter() - start)

    def review(
        self,
        questions: Sequence[str],
        on_progress: OnProgress | None = None,
        *,
        most_cells: int | None = None,
        **within: Unpack[Within],
    ) -> Review:
        """Asks each question of each document separately. Raises `ModelError` if a local model is unavailable."""
        if not (asked := checked_questions(questions)):
            raise InputError(say("reviews.no_questions"))
        documents = self.library.scope(**within)
        if not documents:
            raise InputError(say("reviews.no_documents"))
        cell_count = len(documents) * len(asked)
        if most_cells and cell_count > most_cells:
            raise InputError(say("reviews.too_many_cells", count=cell_count, most=most_cells))
        rows = []
        for n, document in enumerate(documents):
            if on_progress:
                on_progress(Progress(stage="asking", done=n * len(asked), total=cell_count))
            document_id = f"d{document.document}"
            cells: list[Answer | None] = [self._cell(question, document_id, on_progress) for question in asked]
            rows.append(ReviewRow(document_id=document_id, source=document.source, cells=cells))
        return Review(questions=asked, rows=rows)

    def _cell(self, question: str, document: str, on_progress: OnProgress | None) -> Answer:
        answer = self.ask(question, documents=[document])
        if any(notice.code == "vectors_incomplete" for notice in answer.notices):
            self.library.fill_vectors(on_progress)
            answer = self.ask(question, documents=[document])
        check_fit_to_keep(answer)
        return answer

    def opening(self, question: str, history: History | None = None, **within: Unpack[Within]) -> Opening:
        """Returns the state with which the workflow starts. This method is not part of the public API."""
        try:
            turns = _TURNS.validate_python(history or [])
        except ValidationError as error:
            raise InputError(say("answers.history_not_valid")) from error
        corpus = self.library.corpus(**within)
        question = clean(question).strip()
        longest = _LONGEST_REQUEST if self._writer else LONGEST_QUESTION
        if len(question) > longest:
            corpus.log.notice("question_cut_short", say("answers.question_cut_short", count=longest))
        turns = [turn.model_copy(update={"content": clean(turn.content)}) for turn in turns]
        return Opening(question[:longest], turns, corpus, self._writer)

    def _run(self, opening: Opening, start: float) -> Generator[Event, None, None]:
        parts: Any = workflow().stream(opening, {"recursion_limit": 100}, stream_mode=["custom", "values"])
        values: dict[str, Any] = {}
        try:
            for mode, part in _untraced(parts):
                if mode == "custom":
                    yield part
                else:
                    values = part
        finally:
            opening.corpus.log.stop.set()
            with suppress(StoppedError):
                parts.close()
        answer = assemble(State(**values), time.perf_counter() - start)
        if self.is_counted:
            metrics.record(answer)
        yield Event(type="answer", answer=answer)

    def search(
        self,
        query: str,
        k: int = TOP,
        **within: Unpack[Within],
    ) -> list[Passage]:
        """Returns the best `k` passages, best first."""
        if k < 1:
            raise InputError(say("answers.k_too_small", k=k))
        corpus = self.library.corpus(**within)
        results = hybrid_search(corpus, parse(clean(query).strip()[:LONGEST_QUESTION]), k)
        if corpus.settings.rerank_depth:
            results = ranked(corpus, results)
        return [hit.public() for hit in results.top(k)]

    def why_not(self, answer: Answer, wanted: str, *, language: str | None = None) -> Loss:
        """Names the stage at which a passage, given by its id or by a phrase in it, was lost to an answer."""
        return why_not(answer, wanted, self.library.corpus(), known(language or answer.trace.language))

    def warm_up(self, on_progress: OnProgress | None = None) -> None:
        """Downloads and loads the models, so that the first question does not wait for them."""
        models = self.library.models
        checker = [self.checker.local.entailer] if self._writer and self.checker.is_surely_local else []
        with ThreadPoolExecutor(1, "footnote-loading") as loader:
            for model in (models.embedder, models.reader, *checker):
                with suppress(ModelError):  # Each answer says which model it had to do without.
                    model_folder(model.name, on_progress)
                    loader.submit(model.load)
            classifier.classify("warming up", None)
            import_module("rag_core.storage.index")
            if any(document.sheets for document in self.library.scope()):
                warm_up_engine()


def _untraced(parts: Iterator[Any]) -> Iterator[Any]:
    """Runs each step of the workflow with tracing turned off.

    LangChain sends every state to LangSmith if the environment asks it to, and the state holds the documents' text.
    """
    while True:
        with tracing_context(enabled=False):
            part = next(parts, None)
        if part is None:
            return
        yield part
