"""A service whose every answer is far too large."""

import gzip
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from zlib import MAX_WBITS, Z_FULL_FLUSH, compressobj

from load.relay import serving

MIB = 1 << 20
GZIP = 16 + MAX_WBITS


@dataclass(frozen=True)
class Bomb:
    """`start`, then `unit` over and over, then `end`. Without an end it goes on for ever."""

    start: bytes
    unit: bytes
    end: bytes | None = None
    mebibytes: int = 60
    is_packed: bool = True

    def chunks(self) -> Iterator[bytes]:
        block = self.unit * (MIB // len(self.unit))
        if self.end is not None:
            whole = self.start + block * self.mebibytes + self.end
            yield gzip.compress(whole, 1) if self.is_packed else whole
            return
        pieces = [self.start, block]
        if self.is_packed:
            # After a full flush a block stands alone, so it is packed once and sent many times.
            packer = compressobj(wbits=GZIP)
            pieces = [packer.compress(piece) + packer.flush(Z_FULL_FLUSH) for piece in pieces]
        yield pieces[0]
        while True:
            yield pieces[1]


@contextmanager
def answering(bomb: Bomb) -> Iterator[str]:
    """Gives its URL."""
    ready = None if bomb.end is None else list(bomb.chunks())

    class Service(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response_only(200)
            self.send_header("Content-Type", "application/json")
            if bomb.is_packed:
                self.send_header("Content-Encoding", "gzip")
            self.end_headers()
            with suppress(OSError):
                for chunk in ready or bomb.chunks():
                    self.wfile.write(chunk)

    with serving(Service) as url:
        yield url
