"""What app.py adds to the pages: the API beside them, the gate before them, and the work at start and stop."""

import os
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.routing import Mount

from rag_core import logs
from rag_core.access.accounts import check_address
from rag_core.api import application
from rag_core.api.gate import Gate
from rag_core.errors import FootnoteError
from rag_core.serving import services


def additions(address: Callable[[], str | None]) -> dict[str, Any]:
    """Arguments for `st.App`. `address` gives the one that it is about to listen on."""

    @asynccontextmanager
    async def lifespan(app: object) -> AsyncIterator[None]:
        logs.to_standard_error()
        try:
            shared = services.current()
            check_address(address(), bool(shared.accounts.people()))
        except FootnoteError as error:
            print(f"footnote: {error}", file=sys.stderr, flush=True)
            os._exit(1)  # the server would answer an exception here with a traceback, and status 0
        with shared.library.in_use():
            yield
            await run_in_threadpool(services.stop)

    return {"routes": [Mount("/api", application.create())], "middleware": [Middleware(Gate)], "lifespan": lifespan}
