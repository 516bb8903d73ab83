"""Stores one person's reviews. A document that they may not read, or that is gone, is left out of every review."""

import secrets
import time
from collections.abc import Callable
from typing import Any

from rapidfuzz import fuzz
from sqlalchemy import ColumnElement, Row, delete, exists, insert, select, update

from rag_core.schemas import Answer, Decision, Review, ReviewRow, SavedReview
from rag_core.storage.database import Database
from rag_core.storage.records import LiveRevision
from rag_core.storage.schema import review_cells, reviews, revisions
from rag_core.text.normalising import fold, letters

_SAME_QUESTION = 80
"""Two wordings count as the same question if they are at least this similar, on a scale of 0 to 100."""


class Reviews:
    def __init__(self, database: Database, owner: str, readable: Callable[[], list[LiveRevision]]) -> None:
        self._database = database
        self._owner = owner
        self._readable = readable

    def all(self) -> list[SavedReview]:
        """Returns the saved reviews, the most recently changed first."""
        return self._select()

    def get(self, review_id: str) -> SavedReview | None:
        return next(iter(self._select(reviews.c.id == review_id)), None)

    def start(self, title: str, questions: list[str], documents: list[str]) -> str:
        row = {"title": title, "questions": questions, "documents": documents, "is_running": True}
        with self._database.transaction(write=True) as connection:
            review_id = secrets.token_hex(8)
            connection.execute(insert(reviews).values(id=review_id, owner=self._owner, updated=time.time(), **row))
        return review_id

    def change(self, review_id: str, **values: Any) -> None:
        """Changes a review's `title`, `questions`, `documents` or `is_running`.

        The cells of a question that is taken out stay, in case the question comes back.
        """
        with self._database.transaction(write=True) as connection:
            connection.execute(
                update(reviews).filter_by(id=review_id, owner=self._owner).values(updated=time.time(), **values)
            )

    def edit(self, saved: SavedReview, title: str, questions: list[str], documents: list[str]) -> None:
        """Saves a person's edits. A reworded question keeps its decisions, and hidden documents stay in the review."""
        readable = {f"d{document.document}" for document in self._readable()}
        hidden = [document_id for document_id in saved.documents if document_id not in readable]
        for earlier, later in _reworded(saved.questions, questions):
            self._carry_decisions(saved.review_id, earlier, later)
        self.change(saved.review_id, title=title, questions=questions, documents=[*documents, *hidden], is_running=True)

    def delete(self, review_id: str) -> None:
        with self._database.transaction(write=True) as connection:
            connection.execute(delete(reviews).filter_by(id=review_id, owner=self._owner))

    def grid(self, saved: SavedReview) -> Review:
        """Returns the review's table. An answer from an earlier file counts as missing.

        A decision that was made on an earlier file is kept, and flagged as outdated.
        """
        cells = self._cells(saved, review_cells)
        rows = []
        for document in self._documents(saved):
            row_cells = [cells.get((document.document, question)) for question in saved.questions]
            answers = [_answer_in(cell, document) for cell in row_cells]
            decisions = [_decision_in(cell, document) for cell in row_cells]
            rows.append(
                ReviewRow(
                    document_id=f"d{document.document}", source=document.source, cells=answers, decisions=decisions
                )
            )
        return Review(questions=saved.questions, rows=rows)

    def missing(self, saved: SavedReview) -> list[tuple[LiveRevision, str]]:
        cells = self._cells(saved, review_cells.c.document_id, review_cells.c.question, review_cells.c.revision_id)
        return [
            (document, question)
            for document in self._documents(saved)
            for question in saved.questions
            if not _is_current(cells.get((document.document, question)), document)
        ]

    def put(self, review_id: str, document: LiveRevision, question: str, answer: Answer) -> None:
        """Saves a cell's answer, unless the review or the document's revision has gone in the meantime."""
        place = {"review_id": review_id, "document_id": document.document, "question": question}
        values = {"revision_id": document.id, "answer": answer.stored_json()}
        is_ours = exists().where(reviews.c.id == review_id, reviews.c.owner == self._owner)
        is_live = exists().where(revisions.c.id == document.id, revisions.c.state == "live")
        with self._database.transaction(write=True) as connection:
            if not connection.scalar(select(is_ours & is_live)):
                return
            updated = connection.execute(update(review_cells).filter_by(**place).values(**values))
            if not updated.rowcount:
                connection.execute(insert(review_cells).values(**place, **values))

    def decide(self, saved: SavedReview, document_id: str, question: str, decision: Decision | None) -> None:
        for document in self._documents(saved):
            if document.document_id != document_id:
                continue
            cell = (
                update(review_cells)
                .where(self._in(saved.review_id))
                .filter_by(document_id=document.document, question=question)
            )
            with self._database.transaction(write=True) as connection:
                stored_decision = decision and decision.model_dump(mode="json")
                connection.execute(cell.values(decision=stored_decision, decided_on=document.content_hash))

    def _carry_decisions(self, review_id: str, earlier: str, later: str) -> None:
        """Copies the decisions on a question to its new wording.

        One letter can turn "employer" into "employee", so each copy notes the wording that it was decided under.
        """
        with self._database.transaction(write=True) as connection:
            cells = connection.execute(select(review_cells).where(self._in(review_id))).mappings().all()
            present = {cell["document_id"]: cell for cell in cells if cell["question"] == later}
            for cell in cells:
                if cell["question"] != earlier or not cell["decision"]:
                    continue
                asked_as = cell["decision"].get("asked_as") or earlier
                decision = cell["decision"] | {"asked_as": None if letters(asked_as) == letters(later) else asked_as}
                decided = {"decision": decision, "decided_on": cell["decided_on"]}
                place = {"review_id": review_id, "document_id": cell["document_id"], "question": later}
                if (target := present.get(cell["document_id"])) is None:
                    # No revision has the id 0, so the new wording is still asked.
                    connection.execute(insert(review_cells).values({**cell, **place, **decided, "revision_id": 0}))
                elif not target["decision"] or target["decision"]["at"] < decision["at"]:
                    connection.execute(update(review_cells).filter_by(**place).values(**decided))

    def _cells(self, saved: SavedReview, *columns: Any) -> dict[tuple[int, str], Row[Any]]:
        query = select(*columns, revisions.c.content_hash, revisions.c.version).where(self._in(saved.review_id))
        query = query.outerjoin_from(review_cells, revisions, revisions.c.id == review_cells.c.revision_id)
        with self._database.transaction() as connection:
            return {(row.document_id, row.question): row for row in connection.execute(query)}

    def _in(self, review_id: str) -> ColumnElement[bool]:
        return review_cells.c.review_id.in_(select(reviews.c.id).filter_by(id=review_id, owner=self._owner))

    def _documents(self, saved: SavedReview) -> list[LiveRevision]:
        readable = {f"d{document.document}": document for document in self._readable()}
        return [readable[document_id] for document_id in saved.documents if document_id in readable]

    def _select(self, *conditions: ColumnElement[bool]) -> list[SavedReview]:
        query = select(reviews).where(reviews.c.owner == self._owner, *conditions).order_by(reviews.c.updated.desc())
        with self._database.transaction() as connection:
            return [SavedReview(review_id=row["id"], **row) for row in connection.execute(query).mappings()]


def _is_current(cell: Row[Any] | None, document: LiveRevision) -> bool:
    """An answer stands when a new release reads the same file again, which no one asked for."""
    if cell is None:
        return False
    is_same_file = cell.content_hash == document.content_hash
    is_upgraded = is_same_file and cell.version.partition(".")[0] != document.version.partition(".")[0]
    return bool(cell.revision_id == document.id or is_upgraded)


def _answer_in(cell: Row[Any] | None, document: LiveRevision) -> Answer | None:
    if cell is None or not _is_current(cell, document):
        return None
    return Answer.model_validate_json(cell.answer)


def _decision_in(cell: Row[Any] | None, document: LiveRevision) -> Decision | None:
    if cell is None or not cell.decision:
        return None
    return Decision(**cell.decision | {"is_outdated": cell.decided_on != document.content_hash})


def _reworded(before: list[str], after: list[str]) -> list[tuple[str, str]]:
    """Pairs each removed question with the most similar added one, if they are similar enough."""
    removed, added = set(before) - set(after), set(after) - set(before)
    scored = ((fuzz.ratio(old, new, processor=fold), old, new) for old in removed for new in added)
    pairs = []
    for score, old, new in sorted(scored, reverse=True):
        if score >= _SAME_QUESTION and old in removed and new in added:
            pairs.append((old, new))
            removed.remove(old)
            added.remove(new)
    return pairs
