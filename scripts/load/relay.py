"""Counts the downloads of the library on their way to Radarr, apart from arrstack's own count."""

import re
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Thread
from time import monotonic
from urllib.parse import urlsplit

from bench.library import LIBRARY_PATH
from clients.server import LOOPBACK

# The same route gives one film by its TMDB id.
WHOLE_LIBRARY = re.compile(rf"GET {LIBRARY_PATH}( |\?(?!\S*tmdbId=))".encode())


@contextmanager
def serving(handler: type[BaseRequestHandler]) -> Iterator[str]:
    """Serves on loopback, and gives the URL."""
    with ThreadingTCPServer((LOOPBACK, 0), handler) as server:
        server.daemon_threads = True
        server.socket.listen(128)
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://{LOOPBACK}:{server.server_address[1]}"
        finally:
            server.shutdown()


@contextmanager
def counting_relay(url: str) -> Iterator[tuple[str, list[float]]]:
    """Gives a URL to use in place of `url`, and the time of each download so far."""
    downloads: list[float] = []

    def note(request: bytes) -> None:
        if WHOLE_LIBRARY.match(request):
            downloads.append(monotonic())

    class Relay(BaseRequestHandler):
        def handle(self) -> None:
            with socket.create_connection((LOOPBACK, urlsplit(url).port)) as service:
                Thread(target=_copy, args=(service, self.request, len), daemon=True).start()
                _copy(self.request, service, note)

    with serving(Relay) as relayed:
        yield relayed, downloads


def _copy(source: socket.socket, sink: socket.socket, see: Callable[[bytes], object]) -> None:
    with suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        while data := source.recv(1 << 18):
            see(data)
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)
