"""Parses in processes of their own, so that a parser which hangs, crashes or fills memory fails only its file.

`multiprocessing` would run the caller's script again in each, so these are plain children that speak pickle.
"""

import atexit
import os
import pickle
import pkgutil
import queue
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from rag_core.errors import UnreadableFileError
from rag_core.messages import say
from rag_core.reading import limits
from rag_core.storage.records import Parsed

READERS = min(4, os.cpu_count() or 1)
_REUSE_BELOW_BYTES = 20 * 2**20
"""A process that has read a larger file than this is ended, to give its memory back."""
_idle: "queue.SimpleQueue[subprocess.Popen[bytes]]" = queue.SimpleQueue()


def parse_in_subprocess(name: str, data: bytes, seconds: float, by_ocr: tuple[int, ...] = ()) -> Parsed:
    parsed: Parsed = call_in_subprocess("rag_core.library.parsing:parse", (name, data, by_ocr), seconds)
    return parsed


def call_in_subprocess(function: str, arguments: tuple[object, ...], seconds: float) -> Any:
    """Calls a function in a child process. It is named as `module:name`, so that only the child imports the parsers."""
    reader = _reader()
    assert reader.stdin and reader.stdout
    try:
        pickle.dump((function, arguments, seconds, os.environ.get("PATH", "")), reader.stdin)
        reader.stdin.flush()
        result = pickle.load(reader.stdout)
    except (EOFError, OSError, pickle.UnpicklingError):
        raise UnreadableFileError(_cause_of_death(_end(reader), seconds)) from None
    except BaseException:
        reader.kill()
        raise
    bytes_sent = sum(len(argument) for argument in arguments if isinstance(argument, bytes))
    if bytes_sent < _REUSE_BELOW_BYTES and _idle.qsize() < READERS:
        _idle.put(reader)
    else:
        _end(reader)
    if isinstance(result, UnreadableFileError):
        raise result
    return result


def _reader() -> "subprocess.Popen[bytes]":
    """Returns an idle child process that is still alive, or else starts a new one."""
    with suppress(queue.Empty):
        while (reader := _idle.get_nowait()).poll() is not None:
            _end(reader)
        return reader
    home = str(Path(__file__).parents[2])
    program = f"import sys; sys.path.append({home!r}); from {__name__} import serve; serve()"
    errors = None if os.environ.get("FOOTNOTE_DEBUG") else subprocess.DEVNULL
    # -P keeps the current folder, which may hold anyone's .py files, off the import path.
    return subprocess.Popen(
        [sys.executable, "-P", "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors
    )


def _end(reader: "subprocess.Popen[bytes]") -> int:
    with suppress(OSError), reader:  # Leaving the block closes the child's input, which ends it.
        pass
    return reader.wait()


def _cause_of_death(status: int, seconds: float) -> str:
    if status == 1:
        return say("files.too_slow", seconds=seconds)
    return say("files.parser_crashed", most=limits.MOST_MEMORY_MB)


@atexit.register
def _end_all() -> None:
    while not _idle.empty():
        _end(_idle.get())


def serve() -> None:
    """Runs in the child: reads calls from standard input and writes their results, until the input is closed."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a parser prints must not reach the replies
    _limit_memory()
    if hasattr(os, "nice"):
        os.nice(10)  # Answering questions has priority over parsing.
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        function, arguments, seconds, search_path = pickle.load(sys.stdin.buffer)
        os.environ["PATH"] = search_path
        limits.deadline.start(seconds)
        try:
            reply = pickle.dumps(pkgutil.resolve_name(function)(*arguments))
        except UnreadableFileError as error:
            reply = pickle.dumps(UnreadableFileError(str(error)))
        except Exception:
            sys.excepthook(*sys.exc_info())
            os._exit(2)
        limits.deadline.stop()
        replies.write(reply)
        replies.flush()


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a lower limit is in force already
            resource.setrlimit(resource.RLIMIT_DATA, (limits.MOST_MEMORY_MB * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
