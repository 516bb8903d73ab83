"""Runs a Footnote server on loopback, for the benchmarks that need one."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx


@contextmanager
def serving(data: Path, **settings: str) -> Iterator[tuple[str, int]]:
    """Starts a server, yields its address and process id, and stops it afterwards."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    env = os.environ | {"FOOTNOTE_DATA": str(data), "STREAMLIT_SERVER_HEADLESS": "true"} | settings
    command = [sys.executable, "-m", "rag_core", "serve", "--port", str(port)]
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while not _is_up(f"http://127.0.0.1:{port}"):
                if server.poll() is not None:
                    raise RuntimeError("The server did not start.")
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}", server.pid
        finally:
            server.terminate()


def _is_up(address: str) -> bool:
    with suppress(httpx.HTTPError):
        return httpx.get(f"{address}/api/health", trust_env=False).is_success
    return False


def megabytes(pid: int, field: str = "VmRSS") -> int:
    """Returns a process's resident memory, or its peak if `field` is `VmHWM`. It works on Linux only."""
    [line] = [line for line in Path(f"/proc/{pid}/status").read_text().splitlines() if line.startswith(field)]
    return int(line.split()[1]) // 1024
