import threading
from types import SimpleNamespace

import httpx
import pytest
import uvicorn
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from rag_core import Library
from rag_core.server.access.tokens import Tokens
from rag_core.server.api.hosting import additions
from tests.servers import free_port


@pytest.fixture
def api(data_folder):
    """The gate and the API on a real loopback server in this process. One route stands in for the pages."""
    parts = additions(lambda: "127.0.0.1")
    parts["routes"].append(Route("/", lambda request: PlainTextResponse("the pages"), methods=["GET", "POST"]))
    server = uvicorn.Server(uvicorn.Config(Starlette(**parts), port=free_port(), log_config=None, access_log=False))
    thread = threading.Thread(target=server.run)
    thread.start()
    while not server.started and thread.is_alive():
        thread.join(0.02)
    address, tokens, clients = f"http://127.0.0.1:{server.config.port}", Tokens(Library()), []

    def client(scope=None, collections=None):
        headers = {"Authorization": f"Bearer {tokens.issue(scope, 600, collections)}"} if scope else {}
        clients.append(httpx.Client(base_url=address, headers=headers, trust_env=False, timeout=200))
        return clients[-1]

    yield SimpleNamespace(address=address, tokens=tokens, client=client, app=parts["routes"][0].app)
    for each in clients:
        each.close()
    server.should_exit = True
    thread.join()
