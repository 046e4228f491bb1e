"""Group commit: the rows that arrive while one commit is being synced share the next."""

from collections import deque
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from sqlalchemy import Engine, Executable

Waiting = tuple[Mapping[str, Any], Future[bool]]


class BatchWriter:
    def __init__(self, engine: Engine, statement: Executable) -> None:
        self._engine, self._statement = engine, statement
        self._waiting: deque[Waiting] = deque()
        self._thread = ThreadPoolExecutor(1)

    def write(self, row: Mapping[str, Any]) -> bool:
        """Run the statement, and return once it is committed, with whether it changed a row."""
        outcome: Future[bool] = Future()
        self._waiting.append((row, outcome))
        self._thread.submit(self._commit_waiting)
        return outcome.result()

    def _commit_waiting(self) -> None:
        batch = [self._waiting.popleft() for _ in range(len(self._waiting))]
        if batch:
            self._commit(batch)

    def _commit(self, batch: list[Waiting]) -> None:
        try:
            with self._engine.begin() as connection:
                counts = [connection.execute(self._statement, row).rowcount for row, _ in batch]
        except Exception as error:
            if len(batch) == 1:
                batch[0][1].set_exception(error)
                return
        else:
            for (_, outcome), count in zip(batch, counts, strict=True):
                outcome.set_result(count > 0)
            return
        for each in batch:  # one row's fault must not fail the others
            self._commit([each])
