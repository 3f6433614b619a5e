"""All that was seen of one call."""

import json
from dataclasses import dataclass

from faults.catalogue import Call
from faults.mishaps import Mishap
from faults.product import AuditRow
from faults.services import Request
from harness import Json


@dataclass(frozen=True)
class Exchange:
    call: Call
    mishap: Mishap | None
    # Empty if the process was killed first.
    answer: Json
    requests: list[Request]
    audit_rows: list[AuditRow]
    # The answer as it was sent, and the log.
    output: str

    @property
    def ok(self) -> bool:
        return bool(self.answer.get("ok"))

    @property
    def code(self) -> str | None:
        return None if self.ok else self.answer.get("error", {}).get("code")

    @property
    def writes(self) -> list[Request]:
        return [request for request in self.requests if request.is_write]

    @property
    def failed_reads(self) -> list[Request]:
        """Those that no retry made good."""
        last = {(it.service, it.text): it for it in self.requests if not it.is_write}
        return [request for request in last.values() if request.met_failure]

    def __str__(self) -> str:
        lines = [
            f"call    {json.dumps(self.call.on_the_wire())[:700]}",
            *([f"mishap  {self.mishap.kind}"] if self.mishap else []),
            *(f"request {it}" for it in self.requests if it.is_write or it.fault),
            *(f"audit   {row.outcome} on {row.source}" for row in self.audit_rows),
            f"answer  {json.dumps(self.answer)[:1000]}",
        ]
        return "\n".join(f"  {line}" for line in lines)
