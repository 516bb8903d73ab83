"""Stores one person's conversations. Nobody else's can be read or changed through this, whatever id is given."""

import secrets
import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Row, case, delete, exists, func, insert, select, update

from rag_core.errors import InputError
from rag_core.messages import say
from rag_core.schemas import Answer, Conversation, Exchange, Scope, Turn
from rag_core.storage.database import Database
from rag_core.storage.erasing import Closed, Erased, as_open, without_quotes
from rag_core.storage.schema import conversations, documents, exchange_sources, exchanges, passages, revisions
from rag_core.text.normalising import clean, one_line

_LONGEST_TITLE = 120
_EXCHANGES_REMEMBERED = 100


class Conversations:
    def __init__(
        self, database: Database, owner: str, closed: Callable[[], Closed] = lambda: Closed(set(), {})
    ) -> None:
        self._database = database
        self._owner = owner
        self._closed = closed
        self._is_own = conversations.c.owner == owner
        self._in_own = exchanges.c.conversation_id.in_(select(conversations.c.id).where(self._is_own))

    def start(self, title: str, scope: Scope | None = None) -> Conversation:
        conversation_id = secrets.token_hex(8)
        row = {
            "id": conversation_id,
            "owner": self._owner,
            "title": _title(title),
            **self._scope_row(scope or Scope(), {}),
        }
        self._write(insert(conversations).values(**row, updated=time.time()))
        return _conversation(self._rows(select(conversations).where(conversations.c.id == conversation_id))[0])

    def get(self, conversation_id: str) -> Conversation | None:
        rows = self._rows(select(conversations).where(self._is_own, conversations.c.id == conversation_id))
        return _conversation(rows[0]) if rows else None

    def find(self, words: str = "", limit: int = 50) -> list[Conversation]:
        """Returns the conversations that have each word in their title, a question or an answer, latest first."""
        query = select(conversations).where(self._is_own).order_by(conversations.c.updated.desc()).limit(limit)
        wanted = clean(words).split()[:20]
        withheld = self._withheld() if wanted else []
        reply = case((exchanges.c.id.in_(withheld), ""), else_=exchanges.c.reply)
        for word in wanted:
            has_word = (exchanges.c.question + " " + reply).icontains(word, autoescape=True)
            is_in_an_exchange = exists().where(exchanges.c.conversation_id == conversations.c.id, has_word)
            query = query.where(conversations.c.title.icontains(word, autoescape=True) | is_in_an_exchange)
        return [_conversation(row) for row in self._rows(query)]

    def rename(self, conversation_id: str, title: str) -> None:
        self._change(conversation_id, title=_title(title))

    def set_scope(self, conversation_id: str, scope: Scope) -> None:
        self._change(conversation_id, **self._scope_row(scope, self.names_in_scope(conversation_id)))

    def names_in_scope(self, conversation_id: str) -> dict[str, str]:
        """Returns the names of the documents in the conversation's scope, by id, even if they have been removed."""
        rows = self._rows(select(conversations.c.names).where(self._is_own, conversations.c.id == conversation_id))
        names = rows[0].names if rows else None
        return self._open_only(names or {})

    def delete(self, conversation_id: str) -> None:
        self._write(delete(conversations).where(self._is_own, conversations.c.id == conversation_id))
        self._database.forget_deleted_text()

    def add_question(self, conversation_id: str, question: str, uploads: Sequence[int] = ()) -> int:
        """Saves a question before it is answered, so that a failure cannot lose it. Returns the exchange's id."""
        if not self._change(conversation_id, updated=time.time()):
            raise InputError(say("answers.conversation_deleted"))
        with self._database.transaction(write=True) as connection:
            row = insert(exchanges).values(
                conversation_id=conversation_id, question=clean(question), reply="", uploads=list(uploads)
            )
            return int(connection.execute(row.returning(exchanges.c.id)).scalar_one())

    def set_answer(self, exchange_id: int, answer: Answer | str) -> None:
        """Saves an exchange's answer or, given a string, the reason why it has none."""
        update_exchange = update(exchanges).where(self._in_own, exchanges.c.id == exchange_id)
        with self._database.transaction(write=True) as connection:
            if isinstance(answer, str):
                connection.execute(update_exchange.values(fault=answer))
            elif connection.execute(update_exchange.values(reply="")).rowcount:
                answer = _with_earlier_turns_noted(connection, exchange_id, answer)
                answer = _with_sources_noted(connection, exchange_id, answer)
                connection.execute(update_exchange.values(reply=answer.answer, answer=answer.stored_json()))

    def exchange(self, exchange_id: int) -> Exchange | None:
        rows = self._rows(select(exchanges).where(self._in_own, exchanges.c.id == exchange_id))
        return next(iter(self._as_open(rows)), None)

    def exchanges(self, conversation_id: str, last: int | None = None) -> list[Exchange]:
        return self._as_open(self._latest(select(exchanges), conversation_id, last))

    def count(self, conversation_id: str) -> int:
        conditions = self._in_own, exchanges.c.conversation_id == conversation_id
        return int(self._rows(select(func.count().label("total")).select_from(exchanges).where(*conditions))[0].total)

    def questions(self, conversation_id: str) -> dict[int, str]:
        """Returns the questions that were answered, by exchange id."""
        answered = select(exchanges.c.id, exchanges.c.question).where(exchanges.c.answer.is_not(None))
        return {row.id: row.question for row in self._latest(answered, conversation_id, None)}

    def history(self, conversation_id: str, before: int, last: int = _EXCHANGES_REMEMBERED) -> list[Turn]:
        answered = select(exchanges).where(exchanges.c.id < before, exchanges.c.answer.is_not(None))
        turns = []
        for exchange in self._as_open(self._latest(answered, conversation_id, last)):
            if exchange.answer:
                turns += [Turn(role="user", content=exchange.question), exchange.answer.as_turn()]
        return turns

    def uploads(self, conversation_id: str) -> dict[int, list[int]]:
        """Returns the job ids of the files that were dropped into the conversation, by exchange id."""
        rows = self._latest(select(exchanges.c.id, exchanges.c.uploads), conversation_id, None)
        return {row.id: row.uploads for row in rows if row.uploads}

    def _scope_row(self, scope: Scope, saved_names: dict[str, str]) -> dict[str, object]:
        chosen = scope.documents or []
        rows = self._rows(select(documents.c.id, documents.c.source)) if chosen else []
        names = saved_names | {f"d{row.id}": row.source for row in rows}
        chosen_names = {document_id: names[document_id] for document_id in chosen if document_id in names}
        return {"scope": scope.model_dump(), "names": self._open_only(chosen_names)}

    def _open_only(self, names: dict[str, str]) -> dict[str, str]:
        closed = self._closed().documents if names else set()
        return {document: name for document, name in names.items() if document not in closed}

    def _as_open(self, rows: list[Row[Any]]) -> list[Exchange]:
        closed = self._closed()
        return [_exchange(row, closed) for row in rows]

    def _withheld(self) -> list[int]:
        """Returns the ids of the exchanges that cite a document which this person may not read."""
        cited = select(exchange_sources.c.exchange_id, exchange_sources.c.document_id).join(exchanges)
        closed = self._closed().documents
        rows = self._rows(cited.where(self._in_own, exchange_sources.c.is_cited))
        return [row.exchange_id for row in rows if f"d{row.document_id}" in closed]

    def _latest(self, query: Any, conversation_id: str, last: int | None) -> list[Row[Any]]:
        in_conversation = query.where(self._in_own, exchanges.c.conversation_id == conversation_id)
        return self._rows(in_conversation.order_by(exchanges.c.id.desc()).limit(last))[::-1]

    def _change(self, conversation_id: str, **values: object) -> int:
        return self._write(
            update(conversations).where(self._is_own, conversations.c.id == conversation_id).values(**values)
        )

    def _write(self, statement: Any) -> int:
        with self._database.transaction(write=True) as connection:
            return connection.execute(statement).rowcount

    def _rows(self, query: Any) -> list[Row[Any]]:
        with self._database.transaction() as connection:
            return list(connection.execute(query))


def _with_earlier_turns_noted(connection: Connection, exchange_id: int, answer: Answer) -> Answer:
    """A language model also reads the conversation, so it may repeat what earlier answers took from other documents."""
    if not answer.trace.model_calls or answer.is_verification:
        return answer
    conversation = select(exchanges.c.conversation_id).where(exchanges.c.id == exchange_id).scalar_subquery()
    earlier = select(exchanges.c.id).where(exchanges.c.conversation_id == conversation, exchanges.c.id < exchange_id)
    sources = select(exchange_sources.c.revision_id, exchange_sources.c.document_id)
    rows = connection.execute(sources.where(exchange_sources.c.exchange_id.in_(earlier), exchange_sources.c.is_cited))
    shown = {revision: f"d{document}" for revision, document in rows} | answer.trace.shown
    return answer.model_copy(update={"trace": answer.trace.model_copy(update={"shown": shown})})


def _with_sources_noted(connection: Connection, exchange_id: int, answer: Answer) -> Answer:
    """Records which revisions the answer draws on, and returns it without the text of any that were removed.

    A document may have been removed while the answer was being made, and saving the answer must not bring its text
    back.
    """
    stored = {int(passage.passage_id[1:]) for passage in answer.passages if not passage.is_result}
    query = select(passages.c.id, revisions.c.id, revisions.c.document_id).join_from(passages, revisions)
    is_there = revisions.c.state != "removed"
    surviving = connection.execute(query.where(passages.c.id.in_(stored), is_there)).all()
    shown = select(revisions.c.id, revisions.c.document_id).where(revisions.c.id.in_(answer.trace.shown), is_there)
    sources = dict(connection.execute(shown).all())
    gone = {document for revision, document in answer.trace.shown.items() if revision not in sources}
    in_results = {document for citation in answer.citations for document in citation.drawn_from}
    cited = {revision for revision, document in sources.items() if f"d{document}" in in_results}
    cited_passages = {citation.passage_id for citation in answer.citations}
    for passage, revision, document in surviving:
        sources[revision] = document
        if f"p{passage}" in cited_passages:
            cited.add(revision)
    connection.execute(delete(exchange_sources).where(exchange_sources.c.exchange_id == exchange_id))
    for revision, document in sources.items():
        row = {"exchange_id": exchange_id, "revision_id": revision, "document_id": document}
        connection.execute(insert(exchange_sources).values(**row, is_cited=revision in cited))
    spared = {f"p{passage}" for passage, _, _ in surviving}
    gone |= {
        passage.document_id for passage in answer.passages if not passage.is_result and passage.passage_id not in spared
    }
    return without_quotes(answer, Erased(gone, spared)) if gone else answer


def _title(text: str) -> str:
    return one_line(clean(text))[:_LONGEST_TITLE] or "…"


def _conversation(row: Row[Any]) -> Conversation:
    updated = datetime.fromtimestamp(row.updated, UTC)
    return Conversation(conversation_id=row.id, title=row.title, scope=row.scope, updated=updated)


def _exchange(row: Row[Any], closed: Closed) -> Exchange:
    answer = as_open(Answer.model_validate_json(row.answer), closed) if row.answer else None
    reply = answer.answer if answer else row.fault or ""
    return Exchange(
        exchange_id=row.id, conversation_id=row.conversation_id, question=row.question, reply=reply, answer=answer
    )
