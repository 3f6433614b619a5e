"""The tools, and a call of one."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum
from pathlib import Path

from harness import Json, spawn

TOKEN = "confirm_token"
READ_RELAY, WRITE_RELAY = "stack.call_read", "stack.call_write"
SCRIPT, UNDO = "stack.run_script", "stack.undo"
# The owner's commands, which are no tools.
APPROVE, DENY = "proposals approve", "proposals deny"


class Tier(IntEnum):
    READ = 0
    WRITE = 1
    DESTRUCTIVE = 2


@dataclass(frozen=True)
class Tool:
    name: str
    tier: Tier
    parameters: dict[str, Json]
    required: list[str]
    result_fields: frozenset[str]

    @property
    def service(self) -> str:
        return self.name.partition(".")[0]

    @property
    def verb(self) -> str:
        return self.name.partition(".")[2]


@dataclass(frozen=True)
class Call:
    tool: str
    tier: Tier
    arguments: dict[str, Json]
    token: str | None = None
    relay: str | None = None
    # Where a fault could meet it.
    services: list[str] = field(default_factory=list)

    def with_token(self, token: str) -> "Call":
        return replace(self, token=token)

    def on_the_wire(self) -> dict[str, Json]:
        token = {TOKEN: self.token} if self.token else {}
        if not self.relay:
            return {"name": self.tool, "arguments": self.arguments | token}
        carried = {"tool_name": self.tool, "arguments": json.dumps(self.arguments)}
        return {"name": self.relay, "arguments": carried | token}


def read_catalogue(binary: Path) -> list[Tool]:
    with spawn([binary, "tools", "--json"], {}) as listing:
        return [_tool(row) for row in json.loads(listing.read_line())["items"]]


def _tool(row: Json) -> Tool:
    schema = row["input_schema"]
    return Tool(
        name=row["name"],
        tier=Tier[row["tier"].upper()],
        parameters={name: it for name, it in schema.get("properties", {}).items() if name != TOKEN},
        required=schema.get("required", []),
        result_fields=frozenset(name for name, _ in members(row["output_schema"])),
    )


def members(value: Json) -> Iterator[tuple[str, Json]]:
    """Those of every object in `value`, at any depth."""
    unvisited = [value]
    while unvisited:
        value = unvisited.pop()
        if isinstance(value, dict):
            yield from value.items()
            unvisited.extend(value.values())
        elif isinstance(value, list):
            unvisited.extend(value)
