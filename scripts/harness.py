"""Runs MCP servers and the demo stack as child processes, apart from the user's own settings."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPConnection
from itertools import count
from pathlib import Path
from select import select
from typing import Any, TypeAlias
from urllib.parse import urlsplit

Json: TypeAlias = Any
Command: TypeAlias = Sequence[str | Path]

PROTOCOL_VERSION = "2025-06-18"
SERVICES = (
    "sonarr",
    "radarr",
    "lidarr",
    "prowlarr",
    "jellyfin",
    "bazarr",
    "chaptarr",
    "seerr",
    "qbittorrent",
    "sabnzbd",
    "plex",
    "tautulli",
    "unraid",
)
REPLY_TIMEOUT_SECONDS = 60
EXIT_TIMEOUT_SECONDS = 5


class ServerError(Exception):
    """A child process ended, fell silent or answered with an error."""


class Child:
    """A running process that is spoken to in lines."""

    def __init__(self, process: subprocess.Popen[bytes], log: Path, spawned_at: float) -> None:
        assert process.stdin and process.stdout
        self.pid = process.pid
        self.spawned_at = spawned_at
        self.timeout_seconds = REPLY_TIMEOUT_SECONDS
        self._stdin, self._stdout = process.stdin, process.stdout
        self._log = log
        self._unread = b""

    def write_line(self, line: str) -> None:
        try:
            self._stdin.write(f"{line}\n".encode())
            self._stdin.flush()
        except BrokenPipeError:
            raise self._failure("ended") from None

    def read_line(self) -> str:
        # `readline` has no timeout, and `select` cannot see into its buffer.
        while b"\n" not in self._unread:
            if not select([self._stdout], [], [], self.timeout_seconds)[0]:
                raise self._failure(f"was silent for {self.timeout_seconds} s")
            if not (chunk := os.read(self._stdout.fileno(), 1 << 16)):
                raise self._failure("ended")
            self._unread += chunk
        line, _, self._unread = self._unread.partition(b"\n")
        return line.decode()

    def log(self) -> str:
        """All that it has written to stderr."""
        return self._log.read_text(encoding="utf-8", errors="replace")

    def _failure(self, what: str) -> ServerError:
        return ServerError(f"the process {what}; its log ends: {self.log()[-500:]!r}")


@contextmanager
def spawn(command: Command, variables: Mapping[str, str]) -> Iterator[Child]:
    """Runs `command` in an empty home folder, so that it can find no real stack or state."""
    with tempfile.TemporaryDirectory(prefix="arrstack-") as home:
        environment = {**_clean_environment(home), **variables}
        with _run(command, Path(home, "stderr.log"), cwd=home, env=environment) as child:
            yield child


@contextmanager
def spawn_here(command: Command, environment: Mapping[str, str]) -> Iterator[Child]:
    """Runs `command` in this folder, out of Ctrl-C's reach, so that it can still undo a change."""
    with tempfile.TemporaryDirectory(prefix="arrstack-") as scratch:
        log = Path(scratch, "stderr.log")
        with _run(command, log, env=environment, start_new_session=True) as child:
            yield child


@contextmanager
def _run(command: Command, log: Path, **options: Json) -> Iterator[Child]:
    with log.open("wb") as stderr:
        spawned_at = time.perf_counter()
        process: subprocess.Popen[Any] = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            **options,
        )
    try:
        yield Child(process, log, spawned_at)
    finally:
        _stop(process)


def _clean_environment(home: str) -> dict[str, str]:
    return {
        "PATH": os.environ.get("PATH", os.defpath),
        "HOME": home,
        "TZ": "UTC",
        "ARRSTACK_STATE_DB_PATH": str(Path(home, "state.db")),
    }


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    with suppress(subprocess.TimeoutExpired):
        process.communicate(timeout=EXIT_TIMEOUT_SECONDS)
    process.kill()
    process.wait()


def key_of(service: str) -> str:
    """The variable that holds its key."""
    return "PLEX_TOKEN" if service == "plex" else f"{service.upper()}_API_KEY"


@contextmanager
def demo_stack(binary: Path, *options: str) -> Iterator[dict[str, str]]:
    """Runs `arrstack demo`, and gives the variables that point at it."""
    wanted = {name for service in SERVICES for name in (f"{service.upper()}_URL", key_of(service))}
    with spawn([binary, "demo", *options], {}) as demo:
        variables: dict[str, str] = {}
        while not wanted <= variables.keys():
            name, _, value = demo.read_line().removeprefix("export ").partition("=")
            variables[name] = value
        yield variables


def demo_control(url: str, method: str, route: str, body: Json = None) -> Json:
    """Calls a control route of the demo service at `url`. docs/demo.md lists them."""
    with closing(HTTPConnection(urlsplit(url).netloc, timeout=REPLY_TIMEOUT_SECONDS)) as connection:
        payload = None if body is None else json.dumps(body)
        connection.request(method, f"/_demo/{route}", payload, {"Content-Type": "application/json"})
        response = connection.getresponse()
        text = response.read()
    if response.status >= HTTPStatus.BAD_REQUEST:
        raise ServerError(f"the demo answered {response.status} to {route}: {text!r}")
    return json.loads(text) if text else None


@dataclass(frozen=True)
class Reply:
    """A result, with `time.perf_counter` readings that leave out our own JSON handling."""

    result: Json
    sent_at: float
    received_at: float

    @property
    def seconds(self) -> float:
        return self.received_at - self.sent_at


class Client:
    """An MCP client for any server on stdio, with one request in flight at a time."""

    def __init__(self, server: Child) -> None:
        self.server = server
        self.transcript: list[str] = []
        self._ids = count(1)

    def initialize(self) -> None:
        identity = {"name": "arrstack-scripts", "version": "1"}
        hello = {"protocolVersion": PROTOCOL_VERSION, "capabilities": {}, "clientInfo": identity}
        self.request("initialize", hello)
        self.server.write_line(_message(method="notifications/initialized"))

    def request(self, method: str, params: Json) -> Reply:
        request_id = next(self._ids)
        request = _message(id=request_id, method=method, params=params)
        sent_at = time.perf_counter()
        self.server.write_line(request)
        while True:
            line = self.server.read_line()
            received_at = time.perf_counter()
            self.transcript.append(line)
            message = json.loads(line)
            if "method" in message or message.get("id") != request_id:
                continue
            if "error" in message:
                raise ServerError(f"{method} failed: {message['error']}")
            return Reply(message["result"], sent_at, received_at)

    def call(self, tool: str, **arguments: Json) -> Reply:
        reply = self.request("tools/call", {"name": tool, "arguments": arguments})
        if reply.result.get("isError"):
            raise ServerError(f"{tool} failed: {reply.result['content'][0]['text']}")
        return reply


def _message(**fields: Json) -> str:
    return json.dumps({"jsonrpc": "2.0", **fields})


def envelope(reply: Reply) -> Json:
    """What an arrstack tool answered."""
    return json.loads(reply.result["content"][0]["text"])


@contextmanager
def connect(command: Command, variables: Mapping[str, str]) -> Iterator[Client]:
    """Starts an MCP server and shakes hands with it."""
    with spawn(command, variables) as server:
        client = Client(server)
        client.initialize()
        yield client
