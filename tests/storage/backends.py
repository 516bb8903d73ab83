"""A real PostgreSQL and a real S3 server on loopback, and a relay through which either can be made unreachable."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.servers import free_port

KEY_ID, SECRET, PASSWORD = "tests", "a-secret-for-tests", "a-password-for-tests"
BUCKET = "libraries"
FOLDER = "one-team"
"""The key of this id reaches only the folder of this name."""
PROGRAMS = ("initdb", "postgres", "weed")


@contextmanager
def postgres(certificate=None):
    """Gives its port. PostgreSQL will not run as root. With a certificate and its key, it offers TLS."""
    user, port = {"user": "nobody"} if os.geteuid() == 0 else {}, free_port()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, "nobody")
        make = ["initdb", "-D", "data", "-U", "footnote", "-E", "UTF8", "-A", "scram-sha-256", "--pwfile=password"]
        subprocess.run([*make, "--no-sync", "--no-locale"], cwd=folder, check=True, capture_output=True, **user)
        for path in certificate or ():
            shutil.chown(
                shutil.copy(path, Path(folder, "data", f"server{path.suffix}")), user.get("user", os.geteuid())
            )
        command = ["postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", "", "-F"]
        with _running(command + ["-l"] * bool(certificate), folder, **user):
            _wait(lambda: sql(port, "SELECT 1"))
            yield port


def sql(port, statement):
    import pg8000.native

    with pg8000.native.Connection("footnote", "127.0.0.1", "postgres", port, PASSWORD) as connection:
        return connection.run(statement)


@contextmanager
def seaweed():
    from pyarrow import fs

    ports = {name: free_port() for name in ("master", "volume", "filer", "s3")}
    identity = {"name": "tests", "credentials": [{"accessKey": KEY_ID, "secretKey": SECRET}], "actions": ["Admin"]}
    limited = {
        "name": FOLDER,
        "credentials": [{"accessKey": FOLDER, "secretKey": SECRET}],
        "actions": [f"{action}:{BUCKET}/{FOLDER}/*" for action in ("Read", "Write", "List")],
    }
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "s3.json").write_text(json.dumps({"identities": [identity, limited]}))
        command = ["weed", "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-s3"]
        command += ["-s3.config=s3.json", "-s3.port.iceberg=0", "-master.electionTimeout=1s", "-volume.max=20"]
        command += ["-master.volumeSizeLimitMB=64", "-volume.minFreeSpace=0"]
        for name, port in ports.items():
            command += [f"-{name}.port={port}", f"-{name}.port.grpc={free_port()}"]
        with _running(command, folder):
            address = f"http://127.0.0.1:{ports['s3']}"
            s3 = fs.S3FileSystem(
                access_key=KEY_ID,
                secret_key=SECRET,
                region="us-east-1",
                endpoint_override=address,
                allow_bucket_creation=True,
            )
            _wait(lambda: socket.create_connection(("127.0.0.1", ports["s3"])).close())
            _wait(lambda: (s3.create_dir(BUCKET), s3.open_output_stream(f"{BUCKET}/ready").close()))
            yield ports["s3"]


@contextmanager
def _running(command, folder, **options):
    with Path(folder, "log").open("w") as log:
        server = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log, **options)
    try:
        yield
    finally:
        server.send_signal(2 if command[0] == "postgres" else 9)  # each one's quickest way out
        server.wait()


def _wait(is_up):
    for _ in range(300):
        with suppress(Exception):
            return is_up()
        time.sleep(0.2)
    return is_up()


class Relay:
    def __init__(self, target):
        self._target, self._sockets, self._is_cut = target, [], False
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        self._is_cut = True
        while self._sockets:
            _hang_up(self._sockets.pop())

    def mend(self):
        self._is_cut = False

    def close(self):
        self.cut()
        _hang_up(self._listener)

    def _accept(self):
        with suppress(OSError):
            while client := self._listener.accept()[0]:
                if self._is_cut:
                    _hang_up(client)
                    continue
                server = socket.create_connection(("127.0.0.1", self._target))
                self._sockets += [client, server]
                for ends in ((client, server), (server, client)):
                    ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=_pass_on, args=ends, daemon=True).start()


def _pass_on(source, sink):
    with suppress(OSError):
        while data := source.recv(1 << 16):
            sink.sendall(data)
    # It is not closed here, or the thread that still reads it could take bytes from the next socket with its number.
    with suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)


def _hang_up(end):
    with suppress(OSError), end:
        end.shutdown(socket.SHUT_RDWR)
