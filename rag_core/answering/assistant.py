"""`Assistant`: asks a library questions."""

import asyncio
import copy
import threading
import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from importlib import import_module
from typing import Any, Unpack

from langsmith import tracing_context
from pydantic import TypeAdapter, ValidationError

from rag_core.answering import metrics, workflow
from rag_core.answering.assembling import assemble
from rag_core.answering.checked_questions import LONGEST_QUESTION, check_fit_to_keep, checked_questions
from rag_core.answering.planning import routing
from rag_core.answering.state import State, StoppedError, Tools
from rag_core.answering.why_not import why_not
from rag_core.answering.writing.writer import Writer
from rag_core.errors import InputError, ModelError
from rag_core.library.library import Library
from rag_core.library.rights import Rights
from rag_core.library.scoping import narrowed
from rag_core.messages import known, say
from rag_core.models import weights
from rag_core.models.answer_finder import AnswerFinder
from rag_core.models.model_files import model_folder
from rag_core.models.reranker import Reranker
from rag_core.retrieval import searching
from rag_core.retrieval.query import parse
from rag_core.schemas import (
    Answer,
    Event,
    Loss,
    Notice,
    OnProgress,
    Passage,
    Progress,
    Review,
    ReviewRow,
    TableQuery,
    Turn,
    Within,
)
from rag_core.tables.describing import as_question
from rag_core.tables.matching_rows import table_of
from rag_core.tables.outcomes import drafted
from rag_core.tables.sheet_answers import SheetAnswer
from rag_core.text.language import question_language
from rag_core.text.normalising import clean

History = Sequence[Turn | Mapping[str, Any]]
"""Earlier messages, oldest first, each with `role` and `content`."""

_TURNS = TypeAdapter(list[Turn])


class Assistant:
    """Keeps nothing between questions, and is safe to share between threads.

    `collection`, `documents` (ids or sources), `document_class`, `author` and `year` narrow what is searched.
    """

    def __init__(self, library: Library) -> None:
        self.library = library
        settings = library.settings
        writer = Writer(settings) if settings.llm else None
        reranker = Reranker(settings.reranker, settings.runtime)
        finder = AnswerFinder(settings.answer_finder, settings.runtime)
        self.tools = Tools(library, reranker, finder, writer, weights.shipped())
        self._graph = workflow.build(self.tools)

    def seen_by(self, rights: Rights) -> "Assistant":
        """As `Library.seen_by`. The workflow is shared, since it reads only what each question's scope allows."""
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
        """Closing it stops the answer. With `checked`, a model's sentences also come as each is checked."""
        start = time.perf_counter()
        with closing(self._run(opening_state(self.library, question, history, within), start)) as events:
            yield from (event for event in events if checked or event.type != "checked")

    def compute(self, table: str, query: TableQuery, *, language: str | None = None) -> Answer:
        """Computes a query of your own. `table` is that of an earlier answer's `computation`."""
        start, found, said_in = time.perf_counter(), table_of(table, self.library), known(language)
        within = Within(documents=[f"d{found.header.passage.document}"])
        given = SheetAnswer(drafted(found, query, said_in), found, is_firm=True)
        state = opening_state(self.library, as_question(query, said_in), None, within)
        *_, last = self._run(state | {"given": given, "language": said_in}, start)
        assert last.answer is not None
        return last.answer

    def review(
        self,
        questions: Sequence[str],
        on_progress: OnProgress | None = None,
        *,
        most_cells: int | None = None,
        **within: Unpack[Within],
    ) -> Review:
        """Puts each question to each document by itself. Raises `ModelError` if a local model cannot be had."""
        if not (asked := checked_questions(questions)):
            raise InputError(say("reviews.no_questions"))
        documents, rows = self.library.scope(**within), []
        if not documents:
            raise InputError(say("reviews.no_documents"))
        if most_cells and len(documents) * len(asked) > most_cells:
            raise InputError(say("reviews.too_many_cells", count=len(documents) * len(asked), most=most_cells))
        for n, document in enumerate(documents):
            if on_progress:
                on_progress(Progress(stage="asking", done=n * len(asked), total=len(documents) * len(asked)))
            name = f"d{document.document}"
            cells: list[Answer | None] = [self._cell(question, name, on_progress) for question in asked]
            rows.append(ReviewRow(document_id=name, source=document.source, cells=cells))
        return Review(questions=asked, rows=rows)

    def _cell(self, question: str, document: str, on_progress: OnProgress | None) -> Answer:
        answer = self.ask(question, documents=[document])
        if any(notice.code == "vectors_incomplete" for notice in answer.notices):
            self.library.fill_vectors(on_progress)
            answer = self.ask(question, documents=[document])
        check_fit_to_keep(answer)
        return answer

    def _run(self, state: State, start: float) -> Generator[Event, None, None]:
        parts: Any = self._graph.stream(state, {"recursion_limit": 100}, stream_mode=["custom", "values"])
        try:
            for mode, part in _untraced(parts):
                if mode == "custom":
                    yield part
                else:
                    state = part
        finally:
            state["stop"].set()
            with suppress(StoppedError):
                parts.close()
        answer = assemble(state, time.perf_counter() - start, self.library.settings.llm)
        metrics.record(answer)
        yield Event(type="answer", answer=answer)

    def search(
        self,
        query: str,
        k: int = searching.TOP,
        **within: Unpack[Within],
    ) -> list[Passage]:
        """The best `k` passages, best first."""
        if k < 1:
            raise InputError(say("answers.k_too_small", k=k))
        revisions = [revision.id for revision in self.library.scope(**within)]
        parsed = parse(clean(query).strip()[:LONGEST_QUESTION])
        results = searching.search(self.library, parsed, revisions, k)
        results = self.tools.ranker(results) if self.library.settings.rerank_depth else results
        return [hit.public() for hit in results.top(k)]

    def why_not(self, answer: Answer, wanted: str, *, language: str | None = None) -> Loss:
        """Names the stage at which a passage, given by its id or by a phrase in it, was lost to an answer."""
        return why_not(answer, wanted, self.library, known(language or answer.trace.language))

    def warm_up(self, on_progress: OnProgress | None = None) -> None:
        """Downloads and loads the models now, which the first question would otherwise wait for."""
        tools = self.tools
        checker = [tools.writer.entailer] if tools.writer else []
        with ThreadPoolExecutor(1, "footnote-loading") as loader:
            for model in (tools.answer_finder, self.library.embedder, tools.reranker, *checker):
                with suppress(ModelError):  # each answer says which model it had to do without
                    model_folder(model.name, on_progress)
                    loader.submit(model.load)
            routing.classify("warming up")
            import_module("rag_core.storage.index")


def _untraced(parts: Iterator[Any]) -> Iterator[Any]:
    """LangChain sends every state to LangSmith if the environment asks, and the state holds the documents' text."""
    while True:
        with tracing_context(enabled=False):
            part = next(parts, None)
        if part is None:
            return
        yield part


def opening_state(library: Library, question: str, history: History | None, within: Within) -> State:
    try:
        turns = _TURNS.validate_python(history or [])
    except ValidationError as error:
        raise InputError(say("answers.history_not_valid")) from error
    question = clean(question).strip()
    language = question_language(question[:LONGEST_QUESTION])
    cut = Notice(code="question_cut_short", message=say("answers.question_cut_short", language, count=LONGEST_QUESTION))
    live = library.scope(collections=within.get("collections"))
    return {
        "visible": {revision.id for revision in live},
        "scope": narrowed(live, within),
        "revision_before": library.revision_before,
        "is_selection": within.get("documents") is not None,
        "question": question[:LONGEST_QUESTION],
        "history": [turn.model_copy(update={"content": clean(turn.content)}) for turn in turns],
        "language": language,
        "stop": threading.Event(),
        "notices": [cut] if len(question) > LONGEST_QUESTION else [],
    }
