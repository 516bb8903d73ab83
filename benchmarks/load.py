"""Fifty clients with different rights ask for a minute while files are uploaded to the collections that they read.

python -m benchmarks.load      (Linux)

Every collection has a code word. A reply must hold those of the collections that its client may read, and no other.
"""

import re
import statistics
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

from benchmarks.hosting import megabytes, serving
from rag_core import Library, Settings
from rag_core.server.access.accounts import Accounts
from rag_core.server.access.permissions import GROUP, Permissions
from rag_core.server.access.tokens import Tokens

CLIENTS = 50
TEAMS = 7
SECONDS = 60
QUESTION = "What is the code for the door?"


def client_for(address: str, token: str) -> httpx.Client:
    return httpx.Client(
        base_url=f"{address}/api", headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=120
    )


def code_of(collection: str) -> str:
    return f"KEY{collection.removeprefix('~')}"


def with_rights(library: Library, n: int) -> tuple[str, list[str]]:
    """Sets up client `n`, and returns its token and the collections that it may read.

    Clients take turns at four kinds of access: a grant by name, a grant to a group, only a private collection, and a
    token that lists its collection.
    """
    name, team = f"user{n}", f"team{n % TEAMS}"
    permissions = Permissions(library)
    if n % 4 == 3:
        return Tokens(library).issue("read", 900, [team]), [team]
    Accounts(library).set(name, "a password for a benchmark", is_admin=False)
    readable = [f"~{name}"]
    if n % 4 == 0:
        permissions.grant(team, [name], "write")
        readable.append(team)
    if n % 4 == 1:
        permissions.change_groups(name, join=[team])
        readable.append(team)
    return Tokens(library).issue("read", 900, account=name), readable


def ask(client: httpx.Client, codes: set[str], until: float) -> list[tuple[int, float, bool]]:
    """Returns each request's status, its time, and whether the reply held this client's codes and no others."""
    results: list[tuple[int, float, bool]] = []
    while (start := time.monotonic()) < until:
        reply = client.post("/chat", json={"question": QUESTION, "stream": len(results) % 2 == 1})
        seconds = time.monotonic() - start
        has_right_codes = set(re.findall(r"KEY[a-z]+\d+", reply.text)) == codes
        results.append((reply.status_code, seconds, has_right_codes))
    return results


def upload(client: httpx.Client, until: float) -> list[int]:
    statuses: list[int] = []
    while time.monotonic() < until:
        team = f"team{len(statuses) % TEAMS}"
        text = "".join(f"# Part {n}\n\nReport {code_of(team)} says that gauge {n} was read.\n\n" for n in range(10))
        file = (f"{len(statuses)}.md", text.encode())
        statuses.append(client.post("/documents", files={"file": file}, data={"collection": team}).status_code)
        time.sleep(2)
    return statuses


def main(data: Path) -> bool:
    library = Library(Settings(data=data))
    for team in (f"team{n}" for n in range(TEAMS)):
        Permissions(library).grant(team, [GROUP + team], "read")
    people = [with_rights(library, n) for n in range(CLIENTS)]
    for collection in {name for _, readable in people for name in readable}:
        door = ("door.txt", f"The code for the door is {code_of(collection)}.".encode())
        library.add_uploads([door], collection=collection)
    with serving(data) as (address, pid), ThreadPoolExecutor(CLIENTS + 1) as pool:
        clients = [(client_for(address, token), set(map(code_of, readable))) for token, readable in people]
        clients[0][0].post("/chat", json={"question": QUESTION})
        until = time.monotonic() + SECONDS
        uploads = pool.submit(upload, client_for(address, Tokens(library).issue("write", 900)), until)
        asking = [pool.submit(ask, client, codes, until) for client, codes in clients]
        results = [result for future in asking for result in future.result()]
        statuses, times, had_right_codes = zip(*results, strict=True)
        print(f"answers by status: {dict(Counter(statuses))}; uploads: {dict(Counter(uploads.result()))}")
        print(f"with another's code, or without its own: {had_right_codes.count(False)}")
        print(f"median wait: {statistics.median(times):.1f} s; peak resident MB: {megabytes(pid, 'VmHWM')}")
    return all(had_right_codes) and {*statuses, *uploads.result()} == {200, 202}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(not main(Path(folder)))
