"""arrstack's side: the server, the owner's command line, and the state file that they share."""

import json
import os
import resource
import signal
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from faults.catalogue import APPROVE, DENY, Call
from harness import Child, Client, Json, envelope, spawn

# With SIGXFSZ ignored, a write past the file size limit fails, as it does on a full disk.
_LAUNCHER = ["sh", "-c", 'trap "" XFSZ; exec "$@"', "sh"]


@dataclass(frozen=True)
class AuditRow:
    source: str
    outcome: str


class Product:
    def __init__(self, binary: Path, folder: Path, config: Json, variables: dict[str, str]) -> None:
        self._state = folder / "state.db"
        config_file = folder / "config.yaml"
        config_file.write_text(json.dumps(config))
        self._command: list[str | Path] = [*_LAUNCHER, binary, "--config", config_file]
        self._variables = variables | {"ARRSTACK_STATE_DB_PATH": str(self._state)}
        self._server = ExitStack()
        self._output: list[str] = []
        self._last_audit_id = 0
        self._start()

    def _start(self) -> None:
        server = self._server.enter_context(spawn([*self._command, "serve"], self._variables))
        self._client, self._logged = Client(server), 0
        # The process that works on the present call.
        self._working: Child = server
        self._client.initialize()

    def close(self) -> None:
        self._server.close()

    def restart(self) -> None:
        self._collect_output()
        self.close()
        self._start()

    def send(self, call: Call) -> Json:
        if call.tool not in (APPROVE, DENY):
            return envelope(self._client.request("tools/call", call.on_the_wire()))
        words = [*call.tool.split(), call.arguments["proposal_id"], "--json"]
        words += ["--yes"] if call.tool == APPROVE else []
        with spawn([*self._command, *words], self._variables) as self._working:
            try:
                self._output.append(line := self._working.read_line())
                return json.loads(line)
            finally:
                self._output.append(self._working.log())
                self._working = self._client.server

    def take_output(self) -> str:
        """All that has been answered or logged since the last time."""
        self._collect_output()
        output, self._output = self._output, []
        return "\n".join(output)

    def _collect_output(self) -> None:
        log = self._client.server.log()
        self._output += [*self._client.transcript, log[self._logged :]]
        self._client.transcript.clear()
        self._logged = len(log)

    def take_audit_rows(self) -> list[AuditRow]:
        """Those that have been added since the last time, read from the file itself."""
        if not self._state.exists():
            return []
        with closing(sqlite3.connect(self._state)) as state:
            if state.execute("PRAGMA user_version").fetchone() == (0,):
                return []
            query = "SELECT id, source, outcome FROM audit WHERE id > ? ORDER BY id"
            rows = state.execute(query, [self._last_audit_id]).fetchall()
        self._last_audit_id = rows[-1][0] if rows else self._last_audit_id
        return [AuditRow(*row[1:]) for row in rows]

    def stored_text(self) -> str:
        """The state file and its journal, with whatever was deleted and is still in them."""
        files = self._state.parent.glob(f"{self._state.name}*")
        return "".join(file.read_bytes().decode("latin-1") for file in files)

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            os.kill(self._working.pid, signal.SIGKILL)

    @contextmanager
    def state_locked(self) -> Iterator[None]:
        with closing(sqlite3.connect(self._state, timeout=30, isolation_level=None)) as state:
            state.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def disk_full(self) -> Iterator[None]:
        pid, (soft, hard) = self._working.pid, resource.getrlimit(resource.RLIMIT_FSIZE)
        with suppress(ProcessLookupError):
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, hard))
        yield
        with suppress(ProcessLookupError):
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (soft, hard))
