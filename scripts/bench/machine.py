"""What Linux's /proc says about the machine and about a process."""

import os
import re
import time
from pathlib import Path
from typing import Protocol

from harness import Child


class Served(Protocol):
    @property
    def server(self) -> Child: ...


def _field(path: str, name: str) -> str:
    found = re.search(rf"^{name}\s*:\s*(.*)$", Path(path).read_text(), re.MULTILINE)
    return found[1] if found else "unknown"


def memory_bytes(client: Served, field: str) -> int:
    return 1024 * int(_field(f"/proc/{client.server.pid}/status", field).removesuffix(" kB"))


def describe() -> str:
    processor, load = _field("/proc/cpuinfo", "model name"), os.getloadavg()[0]
    return f"{processor}, {os.cpu_count()} cores, load average {load:.2f} at the start"


def cpu_seconds(client: Served) -> float:
    """How long the server's threads have run so far, those that have ended too."""
    # What clock_getcpuclockid(3) gives, which Python lacks.
    return time.clock_gettime(~client.server.pid << 3 | 2)
