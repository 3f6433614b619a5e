"""Arguments for any tool, from its schema and from what earlier answers have shown."""

from collections import defaultdict, deque
from collections.abc import Iterable
from random import Random

from faults.catalogue import Tier, Tool
from faults.mishaps import ECHOED_KEY
from harness import Json

Row = dict[str, Json]

# A result's field, by the verb of its tool, that arguments know by another name.
_FIELD_NAMES = {
    ("tags", "label"): "tag",
    ("quality_profiles", "name"): "profile",
    ("quality_profiles", "allowed"): "cutoff",
    ("root_folders", "path"): "root_folder_path",
    ("containers", "name"): "container",
    ("vms", "name"): "vm",
    ("log_files", "name"): "file",
    ("author_lookup", "name"): "author_name",
}
_ARGUMENT_NAMES = {
    "add_tags": "tag",
    "remove_tags": "tag",
    "keep_tags": "tag",
    "quality_profile": "profile",
    "allow_qualities": "cutoff",
    "disallow_qualities": "cutoff",
    "seasons": "season",
    "sources": "source",
    "leave_sources": "source",
    "title_id": "radarr_id",
}
# What no answer would show. The first of each service's queries is not in its library.
_SAMPLES: dict[str, tuple[Json, ...]] = {
    "sonarr query": ("andor", "andor", "severance", "the"),
    "radarr query": ("arrival", "arrival", "dune", "the"),
    "lidarr query": ("portishead", "dummy", "radiohead"),
    "chaptarr query": ("herbert", "dune", "austen"),
    "seerr query": ("better call saul", "arrival", "dune"),
    "query": ("dune", "alien", "severance", "the bear", "stalker", "the"),
    "folder": ("/data/downloads/manual",),
    "label": ("kids", "spare", "later"),
    "language": ("Dutch", "English", "French"),
    "limit": (1, 3, 25, 100),
    "offset": (0, 0, 0, 1, 30),
    "download_bytes_per_second": (0, 1_024_000, 5_120_000),
    "document": (
        "{ vars { name } }",
        "mutation { recalculateOverview { unread { total } } }",
    ),
    "variables": ("{}",),
}
_BAD_VALUES: tuple[Json, ...] = (
    *(None, True, -1, 0, 2**31, 2**63 - 1, 2**64, 1.5, 1e308),
    *("", " ", "7", "../..", "%00&x=1#", "\u202e\0\U0001f39e", "é" * 999, "x" * 1001),
    *([], [[]], [None], [1] * 1001, {}, {"id": 1}, ECHOED_KEY),
)
_ROWS_KEPT = 60
_ANYWHERE = "anywhere"


def field_for(argument: str) -> str:
    return _ARGUMENT_NAMES.get(argument, argument.replace("_ids", "_id"))


class Arguments:
    def __init__(self, tools: list[Tool]) -> None:
        self._wanted = {field_for(name) for tool in tools for name in tool.parameters}
        self._wanted -= {name.rpartition(" ")[2] for name in _SAMPLES}
        self._rows: dict[tuple[str, str], deque[Row]] = defaultdict(
            lambda: deque(maxlen=_ROWS_KEPT)
        )
        self._teachers: dict[tuple[str, str], list[Tool]] = defaultdict(list)
        for tool in (tool for tool in tools if tool.tier == Tier.READ):
            for name in tool.result_fields:
                name = _FIELD_NAMES.get((tool.verb, name), name)
                if name in self._wanted and name not in tool.required:
                    self._teachers[tool.service, name].append(tool)
                    self._teachers[_ANYWHERE, name].append(tool)

    def teachers(self, service: str, argument: str) -> list[Tool]:
        """The reads whose results have a value for it."""
        name = field_for(argument)
        return self._teachers[service, name] or self._teachers[_ANYWHERE, name]

    def known(self, service: str, argument: str) -> deque[Row]:
        name = field_for(argument)
        is_own = bool(self._teachers[service, name]) or bool(self._rows[service, name])
        return self._rows[service if is_own else _ANYWHERE, name]

    def learn(self, tool: Tool, value: Json, context: Row) -> None:
        """Keeps each row with the values around it, so that a file's id stays with its title's."""
        if isinstance(value, list):
            for row in value:
                self.learn(tool, row, context)
        elif isinstance(value, dict):
            own = {
                name: it
                for field, it in value.items()
                if (name := _FIELD_NAMES.get((tool.verb, field), field)) in self._wanted
                and isinstance(it, str | int)
            }
            row = context | own
            for name in own:
                self._rows[str(row.get("source", tool.service)), name].append(row)
                self._rows[_ANYWHERE, name].append(row)
            for inner in value.values():
                if isinstance(inner, list | dict):
                    self.learn(tool, inner, row)

    def make(self, dice: Random, tool: Tool, names: Iterable[str]) -> Row:
        """Takes as many as it can from one row."""
        names = list(names)
        rows = [row for name in names for row in self.known(tool.service, name)]
        some = dice.sample(rows, min(len(rows), 12))
        row = max(some, key=lambda it: sum(field_for(name) in it for name in names), default={})
        return {name: self._value(dice, tool, name, tool.parameters[name], row) for name in names}

    def _value(self, dice: Random, tool: Tool, name: str, schema: Json, row: Row) -> Json:
        if schema.get("type") == "array":
            rows = [row] + [{}] * dice.choice((0, 0, 1, 2))
            return [self._value(dice, tool, name, schema["items"], it) for it in rows]
        if choices := schema.get("enum"):
            return dice.choice(choices)
        if schema.get("type") == "boolean":
            return dice.random() < 0.5
        if samples := _SAMPLES.get(f"{tool.service} {name}", _SAMPLES.get(name)):
            return dice.choice(samples)
        if field_for(name) in row:
            return row[field_for(name)]
        if known := self.known(tool.service, name):
            return dice.choice(known)[field_for(name)]
        if schema.get("type") == "string":
            return dice.choice(("spare", "a", "No sound", "1"))
        return dice.choice((1, 1, 2, 3, 7, 30))


def spoiled(dice: Random, tool: Tool, arguments: Row) -> Row:
    """With one argument missing, unknown, or of a value that nobody should send."""
    name = dice.choice([*arguments, *arguments, *tool.parameters, "no_such_argument"])
    if name in arguments and dice.random() < 0.15:
        return {other: value for other, value in arguments.items() if other != name}
    bad = dice.choice(_BAD_VALUES)
    is_list = tool.parameters.get(name, {}).get("type") == "array"
    return arguments | {name: [bad] if is_list and dice.random() < 0.5 else bad}
