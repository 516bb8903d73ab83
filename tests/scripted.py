"""A server on loopback that speaks both chat APIs and replies from a script."""

import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


@dataclass
class Fail:
    status: int
    body: object = "no"
    headers: dict = field(default_factory=dict)


@dataclass
class Say:
    chunks: list
    """An event among them holds the stream until it is set. A dictionary is sent as the message's fields."""
    finish: str | None = "stop"
    """None breaks the stream off."""
    prompt_tokens: int | None = None
    delay: float = 0


class Call:
    """A reply that calls tools, such as `Call(search={"query": "rent"})`. A list calls a tool several times."""

    def __init__(self, **tools):
        self.calls = [
            (name, arguments)
            for name, given in tools.items()
            for arguments in (given if isinstance(given, list) else [given])
        ]

    def as_said(self, is_ollama):
        calls = [
            {
                "index": n,
                "id": f"call-{id(self)}-{n}",
                "type": "function",
                "function": {"name": name, "arguments": arguments if is_ollama else json.dumps(arguments)},
            }
            for n, (name, arguments) in enumerate(self.calls)
        ]
        return Say([{"tool_calls": calls}], "stop" if is_ollama else "tool_calls")


def text_of(request):
    return "\n".join(message["content"] for message in request["messages"] if isinstance(message["content"], str))


def sources_in(request):
    return {int(n): text for n, text in re.findall(r'<source id="(\d+)"(.*?)</source>', text_of(request), re.S)}


def number_of(words, request):
    return next(n for n, text in sources_in(request).items() if words in text)


def citing(reply):
    """A reply in which `[[words]]` cites the source that holds those words."""
    return lambda request: re.sub(r"\[\[(.+?)\]\]", lambda match: f"[{number_of(match[1], request)}]", reply)


def judging(verdicts):
    """A judge. `verdicts` maps words of a sentence to its verdict, a quote and any working. The rest claim nothing."""

    def judge(request):
        given, sources = [], sources_in(request)
        for n, sentence in re.findall(r'<sentence n="(\d+)">(.*?)</sentence>', text_of(request), re.S):
            matches = (verdict for words, verdict in verdicts.items() if words in sentence)
            verdict, quote, working = (*next(matches, ["no_claim"]), None, None)[:3]
            source = next((number for number, text in sources.items() if quote and quote in text), 1)
            quotes = [{"source": source, "words": quote}] if quote else []
            given.append({"n": int(n), "verdict": verdict, "quotes": quotes, "working": working})
        return json.dumps({"verdicts": given})

    return judge


class Scripted(ThreadingHTTPServer):
    """A reply is text, `Say`, `Call`, `Fail`, or a function of the request that gives one. The last one repeats.

    A request for verdicts gets `judge` instead, and is kept in `hearings`. The usual judge fails the trial.
    """

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.replies, self.requests, self.keys, self.window = [], [], [], 8192
        self.headers_seen, self.shows = [], {}
        self.judge, self.hearings = "I cannot say.", []
        self.listing, self.lookups = None, []
        self.is_ollama, self.listing_fails, self.pulls = False, False, []
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()

    def settings(self, provider: str = "openai") -> dict[str, Any]:
        address = f"http://127.0.0.1:{self.server_port}" + ("/v1" if provider != "ollama" else "")
        return {"llm": f"{provider}:scripted", "llm_url": address}

    def prompt(self, n=-1):
        return self.requests[n]["messages"][-1]["content"]

    def handle_error(self, request, client_address):
        pass  # a client that timed out has hung up


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/" and self.server.is_ollama:
            return self.lines("Ollama is running")
        self.server.lookups.append((self.path, self.headers))
        if isinstance(self.server.listing, Fail):
            return self.send(self.server.listing.status, {"error": self.server.listing.body})
        listed = {"data": self.server.listing or [{"id": "scripted", "max_model_len": self.server.window}]}
        return self.send(503, {}) if self.server.listing_fails else self.send(200, listed)

    def lines(self, *lines):
        self.send_response(200)
        self.end_headers()
        self.wfile.write("\n".join(lines).encode())

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/api/show":
            return self.send(200, {"model_info": {"llama.context_length": self.server.window}} | self.server.shows)
        if self.path == "/api/pull":
            return self.lines(*map(json.dumps, self.server.pulls))
        script = self.server
        if "<sentence n=" in text_of(request):
            reply = script.judge
            script.hearings.append(request)
        else:
            reply = script.replies[min(len(script.requests), len(script.replies) - 1)]
            script.requests.append(request | {"path": self.path})
            script.headers_seen.append(str(self.headers))
            script.keys.append(self.headers["Authorization"])
        reply = reply(request) if callable(reply) else reply
        if isinstance(reply, Call):
            reply = reply.as_said(self.path == "/api/chat")
        if isinstance(reply, Fail):
            body = reply.body if isinstance(reply.body, list) else {"error": reply.body}
            return self.send(reply.status, body, reply.headers)
        return self.stream(Say([reply]) if isinstance(reply, str) else reply)

    def send(self, status, body, headers=None):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def stream(self, say):
        is_ollama = self.path == "/api/chat"
        self.send_response(200)
        self.send_header("Content-Type", "application/x-ndjson" if is_ollama else "text/event-stream")
        self.end_headers()
        for text, finish in [(chunk, None) for chunk in say.chunks] + [("", say.finish)] * bool(say.finish):
            if isinstance(text, threading.Event):
                text.wait(120)
                continue
            time.sleep(say.delay)
            used = say.prompt_tokens if finish else None
            fields = text if isinstance(text, dict) else {"content": text}
            if is_ollama:
                part = {
                    "message": fields,
                    "done": bool(finish),
                    "done_reason": finish,
                    "prompt_eval_count": used,
                }
                self.wfile.write(f"{json.dumps(part)}\n".encode())
            else:
                choice = {"index": 0, "delta": {"role": "assistant", **fields}, "finish_reason": finish}
                usage = used and {"prompt_tokens": used, "completion_tokens": 1, "total_tokens": used + 1}
                self.wfile.write(f"data: {json.dumps({'choices': [choice], 'usage': usage})}\n\n".encode())

    def log_message(self, *args):
        pass
