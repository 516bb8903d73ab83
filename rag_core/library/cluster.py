"""`Cluster`: parses and embeds on Ray Data. Workers are sent bytes and texts, and never touch the library."""

import logging
import os
import pickle
import secrets
import socket
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, redirect_stdout
from functools import partial
from typing import Any, Self
from unittest.mock import patch
from urllib.parse import urlsplit

import numpy as np

from rag_core.errors import ClusterError, FootnoteError, ModelError, SettingsError, cause_of
from rag_core.extras import needs_extra
from rag_core.library import workers
from rag_core.library.workers import File, Outcome
from rag_core.messages import say
from rag_core.models.backends.runtime import CORES, device
from rag_core.models.embedder import Embedder
from rag_core.models.vectors import Vectors

# A round is what is sent off at once: enough to keep every worker busy, and all that a crash can cost.
_FILES_PER_WORKER = 200
_BYTES_PER_ROUND = 512 * 2**20
_PASSAGES_PER_WORKER = 2048
_PASSAGES_PER_ROUND = 30_000
_FILES_PER_TASK = 20
_BYTES_PER_TASK = 256 * 2**10
_TEXTS_PER_TASK = 64
_TOKEN = secrets.token_hex(32)
"""Every local cluster of this process uses this one token, since Ray remembers the first that it is given."""


class Cluster:
    """A Ray cluster to add documents on: `with Cluster("local") as cluster: library.add(paths, cluster=cluster)`.

    The address `local` starts a cluster on this machine with `workers` processes. Any other is passed to Ray.
    """

    def __init__(self, address: str, *, workers: int | None = None) -> None:
        self._address = address
        self._workers = workers
        self._undo = ExitStack()

    def __enter__(self) -> Self:
        self._set_default_env("RAY_USAGE_STATS_ENABLED", "0")
        if self._address == "local":
            # Despite its name, this variable makes Ray listen on loopback only.
            self._set_default_env("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
            self._set_default_env("RAY_AUTH_TOKEN", _TOKEN)  # Otherwise Ray leaves a token in the home folder.
        try:
            import ray
            import ray.data
        except ImportError as error:
            raise SettingsError(needs_extra("cluster", "--ray")) from error
        self._ray: Any = ray
        if not ray.is_initialized():
            try:
                self._connect()
            except Exception as error:  # Ray raises errors of every kind
                raise ClusterError(
                    say("library.ray_unreachable", address=self._address, cause=cause_of(error))
                ) from error
            self._undo.callback(ray.shutdown)
            _quieten(ray.data.DataContext.get_current())
        return self

    def __exit__(self, *_: object) -> None:
        self._undo.close()

    @property
    def passages_at_once(self) -> int:
        return min(_PASSAGES_PER_ROUND, _PASSAGES_PER_WORKER * self._cores())

    def parse(self, files: Iterable[File], seconds: float) -> Iterator[tuple[File, Outcome]]:
        for round_files in _groups(files, _FILES_PER_WORKER * self._cores(), _BYTES_PER_ROUND):
            tasks = list(_groups(round_files, _FILES_PER_TASK, _BYTES_PER_TASK))
            outcomes_by_task = self._map(partial(_parse, seconds, workers.VERSION), tasks)
            for task, outcomes in zip(tasks, outcomes_by_task, strict=True):
                yield from zip(task, outcomes, strict=True)

    def embed(self, embedder: Embedder, texts: Sequence[str]) -> Iterator[Vectors]:
        tasks = [texts[start : start + _TEXTS_PER_TASK] for start in range(0, len(texts), _TEXTS_PER_TASK)]
        has_gpus = bool(self._ray.cluster_resources().get("GPU"))
        return self._map(partial(_embed, embedder.key, embedder.runtime), tasks, num_gpus=int(has_gpus))

    def _set_default_env(self, variable: str, value: str) -> None:
        if variable not in os.environ:
            os.environ[variable] = value
            self._undo.callback(os.environ.pop, variable, None)

    def _connect(self) -> None:
        quietly = {"log_to_driver": False, "logging_level": logging.ERROR}
        with warnings.catch_warnings(action="ignore"), redirect_stdout(None):
            if self._address != "local":
                _check_reachable(self._address)
                self._ray.init(self._address, **quietly)
                return
            # With no dashboard, this server's one job is usage statistics. Even with those off, it calls the
            # metadata addresses of three clouds.
            with patch("ray._private.node.Node.start_api_server"):
                self._ray.init("local", num_cpus=self._workers or CORES, include_dashboard=False, **quietly)

    def _cores(self) -> int:
        return max(1, int(self._ray.cluster_resources().get("CPU", 1)))

    def _map(self, work: Callable[[Any], Any], tasks: Sequence[Any], **needs: int) -> Iterator[Any]:
        """Runs `work` on each task, and yields the results in order. Ray runs a task again if its worker dies."""
        try:
            rows = self._ray.data.from_items(
                [{"task": pickle.dumps(task)} for task in tasks], override_num_blocks=len(tasks)
            )
            rows.context.execution_options.preserve_order = True
            done = rows.map(_run, fn_kwargs={"work": work}, num_cpus=1, **needs)
            for row in done.iter_rows():
                if isinstance(result := pickle.loads(row["result"]), FootnoteError):
                    raise result
                yield result
        except FootnoteError:
            raise
        except Exception as error:
            cause = cause_of(getattr(error, "cause", None) or error)
            raise ClusterError(say("library.ray_failed", cause=cause)) from error


def _run(row: dict[str, bytes], work: Callable[[Any], Any]) -> dict[str, bytes]:
    try:
        result = work(pickle.loads(row["task"]))
    except ModelError as error:
        result = error
    return {"result": pickle.dumps(result)}


def _parse(seconds: float, version: str, files: list[File]) -> list[Outcome] | ClusterError:
    if version != workers.VERSION:
        return ClusterError(say("library.ray_other_release"))
    return [workers.read(file, seconds) for file in files]


def _embed(key: str, runtime: Any, texts: list[str]) -> Vectors:
    """Embeds texts on a worker, which has one core and keeps its model from task to task."""
    embedder = Embedder.from_key(key, runtime)
    if device() != "cpu":
        return embedder.embed_passages(texts)
    return np.concatenate([embedder.embed_passages([text]) for text in texts])


def _groups(files: Iterable[File], most_files: int, most_bytes: int) -> Iterator[list[File]]:
    group: list[File] = []
    size = 0
    for file in files:
        group.append(file)
        size += len(file.data)
        if len(group) >= most_files or size >= most_bytes:
            yield group
            group, size = [], 0
    if group:
        yield group


def _check_reachable(address: str) -> None:
    """Fails quickly if the address cannot be used. Ray itself goes on trying a dead address for many minutes."""
    if address.startswith("ray://"):
        raise ValueError(say("library.ray_client"))
    if address != "auto":
        place = urlsplit(f"//{address}")
        if not place.port:
            raise ValueError(say("library.ray_address"))
        socket.create_connection((place.hostname, place.port), timeout=10).close()


def _quieten(context: Any) -> None:
    context.enable_progress_bars = context.print_on_execution_start = context.enable_auto_log_stats = False
    if not os.environ.get("FOOTNOTE_DEBUG"):
        logging.getLogger("ray").setLevel(logging.CRITICAL)
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
