"""Holds every GraphQL document that arrstack sends, and the demo's replies, to Unraid's schema.

usage: check_unraid.py BINARY SCHEMA
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from graphql import (
    GraphQLResolveInfo,
    GraphQLSchema,
    build_schema,
    execute_sync,
    parse,
    validate,
)

from harness import Json, connect, demo_control, demo_stack, envelope, spawn

SOURCE = Path(__file__).parent.parent / "src"
OPERATION = re.compile(r'"(?:query|mutation) ([A-Z]\w+)')
ARGUMENTS = {"container": "tdarr", "document": "{ online }"}
# In an order in which each has something to do.
CHANGES: list[tuple[str, Json]] = [
    *(
        ("container_control", {"container": "tdarr", "operation": operation})
        for operation in ["start", "pause", "resume", "restart", "update", "stop"]
    ),
    *(
        ("vm_control", {"vm": "Windows", "operation": operation})
        for operation in ["start", "pause", "resume", "reboot", "reset", "stop"]
    ),
    *(
        ("parity_control", {"operation": operation})
        for operation in ["start", "pause", "resume", "cancel"]
    ),
    ("parity_control", {"operation": "start", "correct": True}),
    ("vm_force_stop", {"vm": "Home Assistant"}),
    ("notification_archive", {"notification_ids": ["parity.notify"]}),
    ("container_remove", {"container": "tdarr", "with_image": True}),
    ("array_control", {"operation": "stop"}),
    ("array_control", {"operation": "start"}),
]


def exchanges(binary: Path) -> list[Json]:
    """Uses every tool of Unraid's, `stack.health` and the doctor, and gives the demo's log."""
    with demo_stack(binary, "--record") as variables:
        with spawn([binary, "doctor", "--json"], variables) as doctor:
            doctor.read_line()
        with connect([binary, "serve", "--toolsets", "unraid"], variables) as client:
            tools = client.request("tools/list", {}).result["tools"]
            tools = [tool for tool in tools if tool["name"].startswith("unraid.")]
            for tool in tools:
                required = tool["inputSchema"].get("required", [])
                if tool["annotations"]["readOnlyHint"]:
                    client.call(tool["name"], **{name: ARGUMENTS[name] for name in required})
                else:
                    _require_every_operation(tool)
            client.call("stack.health")
            for verb, arguments in CHANGES:
                answer = envelope(client.call(f"unraid.{verb}", **arguments))
                if token := answer.get("confirm_token"):
                    answer = envelope(
                        client.call(f"unraid.{verb}", **arguments, confirm_token=token)
                    )
                if answer.get("changed") is False:
                    sys.exit(f"unraid.{verb} sent nothing for {arguments}")
        log: list[Json] = demo_control(variables["UNRAID_URL"], "GET", "requests")
        return log


def _require_every_operation(tool: Json) -> None:
    choices = tool["inputSchema"]["properties"].get("operation", {}).get("enum", [None])
    tried = {
        arguments.get("operation")
        for verb, arguments in CHANGES
        if f"unraid.{verb}" == tool["name"]
    }
    if untried := set(choices) - tried:
        sys.exit(f"add {tool['name']} {untried} to CHANGES")


def breaches(schema: GraphQLSchema, request: Json, reply: Json) -> Iterator[str]:
    document = parse(request["query"])
    if errors := validate(schema, document):
        yield from (error.message for error in errors)
        return
    if "errors" in reply:
        yield f"the demo refused it: {reply['errors']}"
        return

    # Run over the reply itself, the schema checks the variables and each value's type.
    def from_reply(parent: Json, info: GraphQLResolveInfo, **_: Json) -> Json:
        return parent[info.path.key]

    data = reply["data"]
    result = execute_sync(
        schema, document, data, variable_values=request["variables"], field_resolver=from_reply
    )
    yield from (f"{error.message} at {error.path}" for error in result.errors or [])
    if not result.errors and result.data != data:
        yield f"the schema would answer {result.data}, and the demo answered {data}"


def _require_sensitivity(schema: GraphQLSchema) -> None:
    for query, data in [
        ("{ array { invented } }", {"array": {"invented": 1}}),
        ("{ array { state } }", {"array": {"state": "INVENTED"}}),
        ("{ array { state } }", {"array": {"state": None}}),
        ("{ vars { port } }", {"vars": {"port": "80"}}),
        ("query ($p: String!) { logFile(path: $p) { path } }", {"logFile": {"path": "syslog"}}),
    ]:
        if not list(breaches(schema, {"query": query, "variables": {}}, {"data": data})):
            sys.exit(f"the check does not notice what is wrong with {query} and {data}")


def main(binary: Path, schema_file: Path) -> None:
    schema = build_schema(schema_file.read_text(encoding="utf-8"))
    _require_sensitivity(schema)
    log = exchanges(binary)
    faults = [
        f"{' '.join(entry['body']['query'].split())}: {breach}"
        for entry in log
        for breach in breaches(schema, entry["body"], entry["reply"])
    ]
    documents = {entry["body"]["query"] for entry in log}
    written = {
        name for path in SOURCE.rglob("*.rs") for name in OPERATION.findall(path.read_text("utf-8"))
    }
    sent = {name for document in documents for name in OPERATION.findall(f'"{document}')}
    faults += [f"{name} is in the source, and was never sent" for name in sorted(written - sent)]
    if faults:
        sys.exit("\n".join(dict.fromkeys(faults)))
    print(f"{len(documents)} documents and {len(log)} replies fit the schema")


if __name__ == "__main__":
    match sys.argv[1:]:
        case [binary, schema_file]:
            main(Path(binary).resolve(), Path(schema_file))
        case _:
            sys.exit(__doc__)
