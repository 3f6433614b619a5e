"""Clients that never close a session or a connection, or that send half a request."""

import socket
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from time import monotonic, sleep

from bench.machine import memory_bytes
from bench.report import MB, Table, amount
from harness import demo_stack
from load.report import Row, table
from load.server import Listening, listen

N8N = "@n8n/n8n-nodes-langchain.mcpClientTool"
SESSIONS = 5000
MOST_BYTES_PER_SESSION = 100
# The server's own bounds, as docs/http.md gives them.
MOST_CONNECTIONS = 512
PATIENCE_SECONDS = 75
EACH = 200


def is_closed(connection: socket.socket) -> bool:
    """Whether the server has hung up. Discards what it has sent."""
    connection.setblocking(False)
    try:
        while connection.recv(1 << 16):
            pass
    except BlockingIOError:
        return False
    except ConnectionResetError:
        pass
    return True


def run(binary: Path) -> Table:
    with demo_stack(binary) as stack, listen(binary, stack) as served:
        return table([_sessions(served), *_lingering(served)])


def _sessions(served: Listening) -> Row:
    readings = []
    with served.caller() as caller:
        for _ in range(2):
            for _ in range(SESSIONS):
                caller.initialize(N8N)
            readings.append(memory_bytes(served, "RssAnon"))
    each = (readings[1] - readings[0]) / SESSIONS
    return Row(
        [f"Memory for each of {SESSIONS:,} more sessions", f"{each:.0f} bytes"],
        f"under {MOST_BYTES_PER_SESSION}",
        each < MOST_BYTES_PER_SESSION,
    )


def _openings(served: Listening) -> list[str]:
    """Nothing, a request and then nothing, half a head, and half a body."""
    post = f"POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {served.tokens[0]}\r\n"
    return [
        "",
        "GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n",
        f"{post}X-Padding: {'x' * 60_000}",
        f"{post}Content-Length: 100000\r\n\r\n{' ' * 50_000}",
    ]


def _lingering(served: Listening) -> Iterator[Row]:
    own_files = served.open_files()
    with ExitStack() as opened:
        held = []
        for opening in _openings(served) * EACH:
            held.append(opened.enter_context(served.socket()))
            held[-1].sendall(opening.encode())
        started = monotonic()
        with served.caller() as caller:
            caller.call("stack.server_status")
            waited, kept = monotonic() - started, served.open_files() - own_files
        while (left := sum(not is_closed(it) for it in held)) and _has_time(started):
            sleep(0.5)
        lasted = monotonic() - started

    yield Row(
        [f"Kept, of {len(held)} that are idle or half sent", str(kept)],
        f"at most {MOST_CONNECTIONS}",
        kept <= MOST_CONNECTIONS,
    )
    yield Row(["A new caller's answer meanwhile", amount(waited, "ms")], "under 3 s", waited < 3)
    peak = memory_bytes(served, "VmHWM")
    yield Row(["Peak memory", amount(peak, "MB")], "under 100 MB", peak < 100 * MB)
    yield Row([f"Still open after {lasted:.0f} s", str(left)], "none", not left)


def _has_time(started: float) -> bool:
    return monotonic() - started < PATIENCE_SECONDS + 5
