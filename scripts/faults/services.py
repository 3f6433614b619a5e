"""The demo's side: its faults, and its log of what reached it."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass

from faults.catalogue import Tier
from faults.mishaps import CHANGES, LOCAL, Kind, Mishap
from harness import SERVICES, Json, ServerError, demo_control

# What erases, moves or stops something, told from the request alone and not from arrstack's tiers.
_DESTROYS = re.compile(
    r"""^DELETE\ (?!/UserPlayedItems|\S+exclusions?/)
    | /torrents/delete | "name":\ "delete" | /history/failed/
    | "moveFiles":\ true | "name":\ "(ManualImport|RenameFiles)" | "replaceAll\w+":\ "true"
    | \b(stop|forceStop|reboot|reset|restart|removeContainer|updateContainer|setState)\(""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Request:
    service: str
    is_write: bool
    # Method, path, query and body.
    text: str
    status: int
    fault: Kind | None
    # The path of the field that the fault changed.
    changed: str | None

    @property
    def tier(self) -> Tier:
        return Tier.DESTRUCTIVE if _DESTROYS.search(self.text) else Tier.WRITE

    @property
    def met_failure(self) -> bool:
        return self.fault is not None and self.fault not in CHANGES

    @property
    def went_unanswered(self) -> bool:
        return self.fault in (Kind.DROP, Kind.STALL, Kind.LOST_REPLY)

    @property
    def was_refused(self) -> bool:
        # Prowlarr gives its tests' results under 400 when an indexer fails.
        is_result = self.status == 400 and "/indexer/testall" in self.text
        return (self.status >= 400 and not is_result) or self.fault in (Kind.DROP, Kind.HTML)

    def __str__(self) -> str:
        fault = f" ({self.fault} {self.changed or ''})" if self.fault else ""
        return f"{self.service} {self.text[:300]} -> {self.status}{fault}"


class Services:
    def __init__(self, variables: dict[str, str]) -> None:
        self._urls = {service: variables[f"{service.upper()}_URL"] for service in SERVICES}

    def arm(self, mishap: Mishap) -> None:
        for service in mishap.services:
            demo_control(self._urls[service], "POST", "faults", mishap.rule)

    def disarm(self, mishap: Mishap) -> None:
        for service in mishap.services:
            demo_control(self._urls[service], "DELETE", "faults")

    def drain(self, mishap: Mishap | None) -> list[Request]:
        """What has reached any of them since the last time."""
        kind = mishap.kind if mishap and mishap.kind not in LOCAL else None
        entries = demo_control(self._urls["radarr"], "DELETE", "requests")
        return [_request(entry, kind) for entry in entries]

    def start_containers(self) -> None:
        """A service whose container was stopped would be down for the rest of the episode."""
        for service in SERVICES:
            # Unraid has none, and another may have been removed.
            with suppress(ServerError):
                running = {"state": "running"}
                demo_control(self._urls["unraid"], "PATCH", f"containers/{service}", running)


def _request(entry: Json, kind: Kind | None) -> Request:
    content = json.dumps([entry["query"], entry.get("body"), entry.get("form")])
    was_spoiled = "changed" in entry if kind in CHANGES else entry["faulted"]
    return Request(
        service=entry["service"],
        is_write=entry["is_write"],
        text=f"{entry['method']} {entry['path']} {content}",
        status=entry["status"],
        fault=Kind.DROP if entry["status"] == 0 else kind if was_spoiled else None,
        changed=entry.get("changed"),
    )
