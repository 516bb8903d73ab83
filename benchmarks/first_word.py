"""Times what Footnote does before a language model's first word, with a server on loopback that replies at once."""

import json
import statistics
import threading
import time
from collections.abc import Iterator
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from benchmarks.sets import Set
from rag_core import Assistant, Library, Settings

_CHOICE = {"index": 0, "delta": {"role": "assistant", "content": "The documents say so. [1]"}, "finish_reason": "stop"}


class _AtOnce(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write(f"data: {json.dumps({'choices': [_CHOICE]})}\n\ndata: [DONE]\n\n".encode())

    def log_message(self, *_: object) -> None:
        pass


def first_word(dataset: Set) -> Iterator[str]:
    library = Library(Settings(data=dataset.library(), llm="none"))
    with ThreadingHTTPServer(("127.0.0.1", 0), _AtOnce) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/v1"
        with_model = library.with_settings(llm="openai:at-once", llm_url=address, llm_window=128_000, llm_tools=True)
        quoting, writing = Assistant(library), Assistant(with_model)
        quoted: list[float] = []
        written: list[float] = []
        for n, case in enumerate(dataset.cases()):
            turns = [(quoting, "answer", quoted), (writing, "text", written)]
            for assistant, awaited, times in turns if n % 2 else reversed(turns):  # The second finds caches warm.
                times.append(_seconds_until(awaited, assistant, case.question))
        server.shutdown()
    yield f"to the model's first word: {statistics.median(written):.3f} s"
    yield f"a quoted answer: {statistics.median(quoted):.3f} s"


def _seconds_until(awaited: str, assistant: Assistant, question: str) -> float:
    start = time.perf_counter()
    with closing(assistant.stream(question)) as events:
        if not any(event.type == awaited for event in events):
            raise RuntimeError(f"No {awaited} came for: {question}")
        return time.perf_counter() - start
