"""Stores one person's test cases, and the runs of those cases."""

from collections.abc import Callable

from sqlalchemy import delete, insert, select

from rag_core.schemas import Case, Run
from rag_core.storage.database import Database
from rag_core.storage.erasing import Closed
from rag_core.storage.schema import cases, runs

_RUNS_KEPT = 20


class Cases:
    def __init__(
        self, database: Database, owner: str, closed: Callable[[], Closed] = lambda: Closed(set(), {})
    ) -> None:
        self._database = database
        self._owner = owner
        self._closed = closed

    def all(self) -> list[Case]:
        """Returns the cases, except those about a closed document. A case has the id of the exchange it came from."""
        closed = self._closed().documents
        with self._database.transaction() as connection:
            contents = connection.scalars(
                select(cases.c.content).where(cases.c.owner == self._owner).order_by(cases.c.exchange_id)
            )
            all_cases = [Case(**content) for content in contents]
        return [case for case in all_cases if closed.isdisjoint(source.document_id for source in case.evidence)]

    def put(self, case: Case) -> None:
        with self._database.transaction(write=True) as connection:
            connection.execute(delete(cases).filter_by(owner=self._owner, exchange_id=int(case.id)))
            connection.execute(
                insert(cases).values(owner=self._owner, exchange_id=int(case.id), content=case.model_dump(mode="json"))
            )

    def delete(self, case_id: str) -> None:
        with self._database.transaction(write=True) as connection:
            connection.execute(delete(cases).filter_by(owner=self._owner, exchange_id=int(case_id)))

    def runs(self, name: str = "", last: int = 2) -> list[Run]:
        """Returns the last runs, latest first. `name` names a file of questions, or is empty for the saved cases."""
        with self._database.transaction() as connection:
            latest = select(runs.c.content).filter_by(owner=self._owner, name=name).order_by(runs.c.id.desc())
            latest_runs = [Run(**content) for content in connection.scalars(latest.limit(last))]
        closed = self._closed().documents
        return [run.without_answers_from(closed) for run in latest_runs]

    def add_run(self, run: Run, name: str = "") -> None:
        with self._database.transaction(write=True) as connection:
            connection.execute(insert(runs).values(owner=self._owner, name=name, content=run.stored()))
            old = (
                select(runs.c.id).filter_by(owner=self._owner, name=name).order_by(runs.c.id.desc()).offset(_RUNS_KEPT)
            )
            connection.execute(delete(runs).where(runs.c.id.in_(connection.scalars(old).all())))
