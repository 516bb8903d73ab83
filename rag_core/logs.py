"""Logs one JSON object per line, with the request's id. Nothing that a user wrote or stored is ever logged."""

import json
import logging
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from pathlib import Path

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "event": record.getMessage(),
            "request_id": request_id.get(),
            **getattr(record, "facts", {}),
        }
        if record.exc_info and record.exc_info[0]:
            # An error's message may quote a document or a query, so only its kind and its place are given.
            frames = traceback.extract_tb(record.exc_info[2])[-8:]
            entry |= {
                "error": record.exc_info[0].__name__,
                "at": [f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames],
            }
        return json.dumps(entry)


def to_standard_error() -> None:
    logger = logging.getLogger("rag_core")
    if not logger.handlers:
        handler = logging.StreamHandler()
        logger.addHandler(handler)
        handler.setFormatter(JsonFormatter())
        logger.setLevel(logging.INFO)
        logger.propagate = False
