"""A chat server on loopback whose answers and faults a test chooses."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Seen(NamedTuple):
    prompt: str
    body: dict
    headers: dict  # with names in lower case
    time: float


class Raw(NamedTuple):
    status: int | None  # None drops the connection.
    body: object = None
    headers: dict = {}  # noqa: RUF012


def completion(content, ending="stop", **message):
    choice = {"index": 0, "message": {"role": "assistant", "content": content, **message}, "finish_reason": ending}
    return Raw(200, {"choices": [choice], "usage": {"prompt_tokens": 11, "completion_tokens": 7}})


def fault(status, message="It went wrong.", code=None, **headers):
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return Raw(status, {"error": {"message": message, "code": code}}, named)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        prompt = body["messages"][-1]["content"]
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.seen.append(Seen(prompt, body, headers, time.monotonic()))
        reply = self.server.reply(prompt) if self.path == "/v1/chat/completions" else fault(404)
        status, content, headers = reply if isinstance(reply, Raw) else completion(reply)
        if status is None:
            return
        payload = (content if isinstance(content, str) else json.dumps(content)).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(payload), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, *_):
        """A client that was killed, or timed out, is no longer there for its answer."""


@contextmanager
def serving(reply):
    """`server.reply` turns a prompt into a text or a Raw, and `server.seen` lists the requests."""
    with Server(("127.0.0.1", 0), Handler) as server:
        server.reply, server.seen = reply, []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        yield server
        server.shutdown()


def rate_by_shared_words(prompt):
    """A judge that gives more for more of the summary's words in the documents."""
    documents, _, rest = prompt.partition("<summary>")
    words = set(rest.partition("</summary>")[0].split())
    shared = words & set(documents.split())
    return f"<rating>{1 + round(4 * len(shared) / len(words))}</rating>"
