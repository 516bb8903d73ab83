import socket
import subprocess
import time
from contextlib import contextmanager

import httpx


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def serving(command, log, env=None, cwd=None):
    """Runs `footnote serve` on loopback, and gives its address."""
    port = free_port()
    with log.open("w") as output:
        server = subprocess.Popen(
            [*command, "serve", "--port", str(port)], stdout=output, stderr=output, env=env, cwd=cwd
        )
    try:
        wait_for(f"http://127.0.0.1:{port}/api/health", server, log)
        yield f"http://127.0.0.1:{port}"
    finally:
        stop(server)
    assert "Traceback" not in log.read_text()


def wait_for(address, server, log):
    for _ in range(300):
        assert server.poll() is None, log.read_text()
        try:
            return httpx.get(address, trust_env=False).raise_for_status()
        except httpx.HTTPError:
            time.sleep(0.3)
    raise TimeoutError(address)


def stop(server):
    server.terminate()
    try:
        server.wait(30)
    except subprocess.TimeoutExpired:
        server.kill()
        server.wait()


@contextmanager
def running(command, port, log, env=None):
    """Any server, once it listens on that port of loopback."""
    with log.open("w") as output:
        server = subprocess.Popen(command, stdout=output, stderr=output, env=env)
    try:
        while True:
            assert server.poll() is None, log.read_text()
            with socket.socket() as knock:
                if knock.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield
    finally:
        stop(server)
