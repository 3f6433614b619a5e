"""Calls every read tool of an instance, with arguments taken from the stack's own answers."""

import json
import string
import time
from collections.abc import Iterator
from itertools import product

from harness import Json
from live.apps import APPS, title_of
from live.report import CheckFailedError, NotApplicableError, Report
from live.server import Instance, Tool, ToolError

FALLBACK_QUERY = "Sintel"
FIXED_ARGUMENTS = {
    "summary": "Live check",
    "tool_name": "stack.server_status",
    "code": "async () => 1",
    "document": "{ online }",
    "season": 1,
    "upgrade_allowed": False,
}
# What a schema cannot require, such as "one of these", by verb.
ALSO_NEEDED = {
    "diagnose": "query",
    "import_candidates": "queue_id",
    "profile_preview": "upgrade_allowed",
    "releases": "season",
}
# Arguments that take a name: the id that marks such a row, and its field with the name.
NAMES = {
    "tag": ("tag_id", "label"),
    "profile": ("quality_profile_id", "name"),
    "container": ("image", "name"),
}


def find_title(instance: Instance, report: Report) -> Json | None:
    """A row for some title that the instance holds."""
    with report.catching(instance.label(f"{instance.service} finding a title")):
        return next(_titles(instance), None)
    return None


def _titles(instance: Instance) -> Iterator[Json]:
    if app := APPS.get(instance.service):
        # No tool lists a library, but two letters find the words that start with them. All these
        # searches are answered from one download.
        for start in map("".join, product(string.ascii_lowercase, repeat=2)):
            yield from instance.call(app.tool("search"), query=start, limit=1)["items"]
    elif instance.service in ("jellyfin", "plex"):
        for row in instance.call(f"{instance.service}.recent_additions", limit=1)["items"]:
            # An episode's own name, such as "Pilot", is a poor thing to search for.
            yield {**row, "title": row.get("series_title") or title_of(row)}


class Reads:
    """The read checks of one instance. `title` is a row that its searches must find."""

    def __init__(self, instance: Instance, title: Json | None, report: Report) -> None:
        self._instance, self._report = instance, report
        self._title = title_of(title) if title else None
        self._tools = [tool for tool in instance.tools.values() if tool.is_read]
        self._known: dict[str, Json] = {**FIXED_ARGUMENTS, "query": self._query()}
        self._learn(title or {})

    def run(self) -> None:
        waiting = list(self._tools)
        while waiting:
            # A tool that needs an id waits for the answers that may hold one.
            tool = next((tool for tool in waiting if not self._lacking(tool)), waiting[0])
            waiting.remove(tool)
            label = self._instance.label(tool.name)
            with self._report.catching(label):
                self._report.passed(label, self._check(tool))

    def _query(self) -> str:
        app = APPS.get(self._instance.service)
        return self._title or (app.names[0] if app else FALLBACK_QUERY)

    def _learn(self, row: Json) -> None:
        if row.get("in_library", True):
            self._known = {key: row[key] for key in row if key.endswith("_id")} | self._known

    def _learn_names(self, row: Json) -> None:
        for argument, (marker, field) in NAMES.items():
            # A title's row can have its profile's id too, but that is not its first field.
            is_marked = marker in (list(row)[:1] if marker.endswith("_id") else row)
            if is_marked and field in row:
                self._known.setdefault(argument, row[field])

    def _wanted(self, tool: Tool) -> list[str]:
        # A tool that takes one id or another requires neither in its schema.
        extra = (f"{tool.service}_id", ALSO_NEEDED.get(tool.name.partition(".")[2], ""))
        wanted = [*tool.required, *(name for name in extra if name in tool.parameters)]
        return [name for name in wanted if name != "instance"]

    def _value(self, tool: Tool, name: str) -> Json | None:
        choices = tool.parameters[name].get("enum")
        if choices:
            return choices[0]
        if name in self._known or self._is_listed(name):
            return self._known.get(name)
        return _documented(tool.parameters[name])

    def _is_listed(self, name: str) -> bool:
        """Whether another tool's rows can give it."""
        is_id = name.endswith("_id") and any(name in tool.row_fields for tool in self._tools)
        return is_id or name in NAMES

    def _lacking(self, tool: Tool) -> list[str]:
        return [name for name in self._wanted(tool) if self._value(tool, name) is None]

    def _arguments(self, tool: Tool) -> dict[str, Json]:
        lacking = self._lacking(tool)
        for name in lacking:
            if not self._is_listed(name):
                raise CheckFailedError(f"cannot make `{name}`: its description has no example")
        if lacking:
            raise NotApplicableError(f"no {lacking[0]} to try: the lists that give one had no rows")
        return {name: self._value(tool, name) for name in self._wanted(tool)}

    def _call(self, tool: Tool, arguments: dict[str, Json]) -> Json:
        """Where the tool asks which, such as which user, takes the first that it offers."""
        try:
            return self._instance.call(tool.name, **arguments)
        except ToolError as refusal:
            name, offered = refusal.error.get("argument"), refusal.error.get("candidates")
            if refusal.code == "not_configured":
                raise NotApplicableError("it needs a service that is not configured") from refusal
            if refusal.code == "not_found" and any(
                value == _documented(tool.parameters[key]) for key, value in arguments.items()
            ):
                raise NotApplicableError("this stack lacks what the example names") from refusal
            if refusal.code != "ambiguous" or not offered or name not in offered[0]:
                raise
            arguments[name] = offered[0][name]
        return self._instance.call(tool.name, **arguments)

    def _check(self, tool: Tool) -> str:
        arguments = self._arguments(tool)
        started = time.perf_counter()
        answer = self._call(tool, arguments)
        millis = 1000 * (time.perf_counter() - started)
        rows = answer.get("items", [])
        for row in rows:
            # History outlives its titles, so a title's id comes only from the library.
            self._learn({key: row[key] for key in row if key != f"{tool.service}_id"})
            self._learn_names(row)
        _require_complete(answer)
        if "query" in arguments:
            self._require_found(tool, rows)
        facts = [f"{name}={value!r}" for name, value in arguments.items()]
        if "items" in answer:
            facts.append(f"{len(rows)} {'row' if len(rows) == 1 else 'rows'}")
        if "version" in answer:
            facts.append(f"version {answer['version']}")
        return ", ".join([*facts, f"{millis:.0f} ms"])

    def _require_found(self, tool: Tool, rows: list[Json]) -> None:
        if tool.name.endswith("_lookup") and not rows:
            raise CheckFailedError(f"the outside catalogue has nothing for {self._query()!r}")
        # An artist's name is not the title of an album.
        if not tool.name.endswith(("_search", ".find_anywhere")) or "album" in tool.name:
            return
        if not self._title:
            raise NotApplicableError("it answers, but the library has no title for it to find")
        if self._title not in map(title_of, rows):
            raise CheckFailedError(f"{self._title!r} is in the library, but was not found")


def _documented(parameter: Json) -> Json | None:
    """The JSON after `Example: `, at the end of its description."""
    _, marker, example = parameter.get("description", "").rpartition("Example: ")
    return json.loads(example) if marker else None


def _require_complete(answer: Json) -> None:
    """A successful answer can still admit to rows or instances that it had to leave out."""
    rows = answer.get("items", [])
    if skipped := sum(part.get("skipped", 0) for part in (answer, *rows)):
        raise CheckFailedError(f"{skipped} of the service's rows could not be read")
    troubled = [row for row in rows if row.get("reachable") is False or "error" in row]
    if sources := [row["source"] for row in (*answer.get("unavailable", ()), *troubled)]:
        raise CheckFailedError(f"no usable answer from {', '.join(sources)}")
