"""arrstack over HTTP on loopback, and its callers."""

import json
import re
import socket
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory

from clients.server import LOOPBACK, new_token, wait_for
from harness import PROTOCOL_VERSION, Child, Json, ServerError, spawn

CALLERS = 64
# Longer than the server's own time to answer.
TIMEOUT_SECONDS = 70


class Caller:
    """One connection, with one request in flight at a time."""

    def __init__(self, port: int, token: str) -> None:
        self.connection = HTTPConnection(LOOPBACK, port, timeout=TIMEOUT_SECONDS)
        self.headers = {
            "Authorization": f"Bearer {token}",
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
        }

    def close(self) -> None:
        self.connection.close()

    def post(self, message: Json) -> Json:
        try:
            body = json.dumps({"jsonrpc": "2.0", **message}).encode()
            self.connection.request("POST", "/mcp", body, self.headers)
            response = self.connection.getresponse()
            text = response.read()
        except (OSError, HTTPException) as error:
            self.close()
            raise ServerError(f"no answer to {message['method']}: {error!r}") from None
        if response.status >= HTTPStatus.BAD_REQUEST:
            raise ServerError(f"{message['method']} got {response.status}: {text[:300]!r}")
        if session := response.getheader("Mcp-Session-Id"):
            self.headers["Mcp-Session-Id"] = session
        return json.loads(text) if text else None

    def request(self, method: str, params: Json) -> Json:
        reply = self.post({"id": 1, "method": method, "params": params})
        if "error" in reply:
            raise ServerError(f"{method} failed: {reply['error']}")
        return reply["result"]

    def initialize(self, client: str) -> None:
        self.headers.pop("Mcp-Session-Id", None)
        identity = {"name": client, "version": "1"}
        hello = {"protocolVersion": PROTOCOL_VERSION, "capabilities": {}, "clientInfo": identity}
        self.request("initialize", hello)
        self.post({"method": "notifications/initialized"})

    def attempt(self, tool: str, **arguments: Json) -> Json:
        """The envelope, which may hold an error."""
        result = self.request("tools/call", {"name": tool, "arguments": arguments})
        return json.loads(result["content"][0]["text"])

    def call(self, tool: str, **arguments: Json) -> Json:
        answer = self.attempt(tool, **arguments)
        if not answer["ok"]:
            raise ServerError(f"{tool} failed: {answer['error']}")
        return answer


@dataclass(frozen=True)
class Listening:
    server: Child
    port: int
    tokens: list[str]

    def caller(self, number: int = 0) -> closing[Caller]:
        return closing(Caller(self.port, self.tokens[number]))

    def socket(self) -> socket.socket:
        return socket.create_connection((LOOPBACK, self.port), TIMEOUT_SECONDS)

    def open_files(self) -> int:
        return len(list(Path(f"/proc/{self.server.pid}/fd").iterdir()))


def name_of(number: int) -> str:
    return f"caller-{number}"


@contextmanager
def listen(binary: Path, variables: Mapping[str, str], **settings: Json) -> Iterator[Listening]:
    """Serves `CALLERS` named callers. The first is an admin, and the others may write."""
    tokens = [new_token() for _ in range(CALLERS)]
    callers = [
        {"name": name_of(number), "token": token, "scope": "write" if number else "admin"}
        for number, token in enumerate(tokens)
    ]
    with TemporaryDirectory(prefix="arrstack-") as folder:
        config = Path(folder, "config.yaml")
        config.write_text(json.dumps({"callers": callers, **settings}))
        transport = ["--transport", "streamable-http", "--addr", f"{LOOPBACK}:0"]
        with spawn([binary, "serve", "--config", config, *transport], variables) as server:
            port = wait_for(lambda: re.findall(r"listening on \S+:(\d+)/", server.log()), server)
            yield Listening(server, int(port[0]), tokens)
