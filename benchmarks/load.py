"""Twenty clients ask for a minute while files are uploaded. Each has a collection, and a code word, of its own.

python -m benchmarks.load      (Linux)
"""

import re
import statistics
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

from benchmarks.hosting import megabytes, serving
from rag_core import Library, Settings
from rag_core.access.tokens import Tokens

CLIENTS, SECONDS = 20, 60
QUESTION = "What is the code for the door?"


def client_for(address: str, token: str) -> httpx.Client:
    return httpx.Client(
        base_url=f"{address}/api", headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=120
    )


def ask(client: httpx.Client, n: int, until: float) -> list[tuple[int, float, bool]]:
    """For each request: its status, its time, and whether it held this client's code and no other."""
    seen = []
    while (start := time.monotonic()) < until:
        reply = client.post("/chat", json={"question": QUESTION, "stream": n % 2 == 1})
        seen.append((reply.status_code, time.monotonic() - start, set(re.findall(r"KEY(\d+)", reply.text)) == {str(n)}))
    return seen


def upload(client: httpx.Client, until: float) -> list[int]:
    statuses: list[int] = []
    while time.monotonic() < until:
        text = "".join(
            f"# Part {part}\n\nReport {len(statuses)} says that gauge {part} was read.\n\n" for part in range(40)
        )
        statuses.append(client.post("/documents", files={"file": (f"{len(statuses)}.md", text.encode())}).status_code)
        time.sleep(2)
    return statuses


def main(data: Path) -> None:
    library = Library(Settings(data=data))
    tokens = Tokens(library)
    for n in range(CLIENTS):
        library.add_uploads(
            [("door.txt", f"The code for the door is KEY{n}.".encode())], collection=f"team{n}", quick=True
        )
    with serving(data) as (address, pid), ThreadPoolExecutor(CLIENTS + 1) as pool:
        clients = [client_for(address, tokens.issue("read", 900, [f"team{n}"])) for n in range(CLIENTS)]
        clients[0].post("/chat", json={"question": QUESTION})
        until = time.monotonic() + SECONDS
        uploads = pool.submit(upload, client_for(address, tokens.issue("write", 900, ["reports"])), until)
        asking = [pool.submit(ask, client, n, until) for n, client in enumerate(clients)]
        memory = []
        while time.monotonic() < until:
            memory.append(megabytes(pid))
            time.sleep(SECONDS / 6)
        statuses, times, own = zip(*(each for client in asking for each in client.result()), strict=True)
        print(f"answers by status: {dict(Counter(statuses))}; uploads: {dict(Counter(uploads.result()))}")
        print(
            f"with another's code, or without its own: {own.count(False)}; median wait: "
            f"{statistics.median(times):.1f} s"
        )
        print(f"resident MB, every ten seconds: {memory}; peak: {megabytes(pid, 'VmHWM')}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
