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
from rag_core.errors import FootnoteError, SettingsError
from rag_core.messages import of_terminal, say, translated
from rag_core.server import services
from rag_core.server.access.accounts import check_address
from rag_core.server.api import application, downloads, open_id
from rag_core.server.api.gate import Gate

_NO_ADMINISTRATOR = say("access.provider_needs_administrator")


def additions(address: Callable[[], str | None]) -> dict[str, Any]:
    """Returns the arguments for `st.App`. `address` gives the address that the app is about to listen on."""

    @asynccontextmanager
    async def lifespan(app: object) -> AsyncIterator[None]:
        logs.to_standard_error()
        try:
            shared = services.current()
            host = address()
            has_accounts = bool(shared.accounts.people())
            check_address(host, has_accounts)
            if shared.library.settings.oidc_issuer and not has_accounts:
                raise SettingsError(_NO_ADMINISTRATOR)
            open_id.check_who_may_sign_in(shared.library.settings)
        except FootnoteError as error:
            print(f"footnote: {translated(str(error), of_terminal())}", file=sys.stderr, flush=True)
            os._exit(1)  # the server would answer an exception here with a traceback, and status 0
        with shared.library.in_use():
            yield
            await run_in_threadpool(services.stop)

    routes = [Mount("/api", application.create()), downloads.ROUTE]
    return {"routes": routes, "middleware": [Middleware(Gate)], "lifespan": lifespan}
