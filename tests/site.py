"""A web site on loopback."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def page(text):
    return f"""<!doctype html><title>Club</title><nav>Home</nav><div class=cookies>We use cookies.</div>
        <main><h1>Club</h1><p>{text}</p></main><footer>All rights reserved.</footer>"""


class Site(BaseHTTPRequestHandler):
    """A path's reply is text, bytes, a status, a redirect as ("to", address), or a function of the handler."""

    def do_GET(self):
        self.server.asked.append((self.headers["Host"], self.path))
        reply = self.server.pages.get(self.path, 404)
        if callable(reply):
            reply(self)
            return
        self.send_response(302 if isinstance(reply, tuple) else reply if isinstance(reply, int) else 200)
        if isinstance(reply, tuple):
            self.send_header("Location", reply[1])
        body = reply.encode() if isinstance(reply, str) else reply if isinstance(reply, bytes) else b""
        kinds = {b"%PDF": "application/pdf", b"<!do": "text/html; charset=utf-8"}
        self.send_header("Content-Type", kinds.get(body[:4], "text/plain"))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def hosted(pages):
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        server.pages, server.asked = pages, []
        server.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()
