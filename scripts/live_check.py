#!/usr/bin/env python3
"""Calls every read tool of arrstack on the stack that your variables or configuration file name.

Exits with 1 if a check fails. docs/live-check.md says what is checked and what --write touches.
"""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness import SERVICES, ServerError, demo_stack
from live.apps import APPS
from live.reads import Reads, find_title
from live.report import Report
from live.server import Instance, Launch, serve
from live.writes import RoundTrip

INTERRUPTED = 130
# Their tools belong to no one service.
OWN_GROUPS = ("stack", "issue")


@contextmanager
def launching(binary: Path, arguments: argparse.Namespace) -> Iterator[Launch]:
    with tempfile.TemporaryDirectory(prefix="arrstack-") as scratch:
        # The check's tokens and counts stay out of the state that the user's server keeps.
        state = {"ARRSTACK_STATE_DB_PATH": str(Path(scratch, "state.db"))}
        if arguments.demo:
            # Naming an empty file stops arrstack from finding the user's own.
            (config := Path(scratch, "empty.yaml")).write_text("{}")
            with demo_stack(binary) as variables:
                yield Launch([binary, "--config", config], variables | state)
        else:
            options = ["--config", arguments.config] if arguments.config else []
            yield Launch([binary, *options], os.environ | state)


def check_reads(instances: list[Instance], report: Report) -> None:
    apps = [instance for instance in instances if instance.service not in OWN_GROUPS]
    for service in SERVICES:
        if all(instance.service != service for instance in apps):
            report.skipped(f"{service}.*", "not configured")
    if not apps:
        report.failed("configuration", "no service is configured")
        return
    some_title = None
    for instance in apps:
        title = find_title(instance, report)
        some_title = some_title or title
        Reads(instance, title, report).run()
    for instance in instances:
        if instance.service in OWN_GROUPS:
            Reads(instance, some_title, report).run()


def check_writes(instances: list[Instance], report: Report) -> None:
    for instance in instances:
        covered = set()
        if (app := APPS.get(instance.service)) and app.inert:
            covered = {app.tool("add"), app.tool("delete")}
            RoundTrip(instance, app, report).run()
        for tool in instance.tools.values():
            if not tool.is_read and tool.name not in covered:
                report.skipped(instance.label(tool.name), "the check could not undo it")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="arrstack", help="default: the one on the path")
    parser.add_argument("--write", action="store_true", help="also add a title and remove it again")
    stack = parser.add_mutually_exclusive_group()
    stack.add_argument("--config", type=Path, help="arrstack's configuration file")
    stack.add_argument("--demo", action="store_true", help="start `arrstack demo` and check that")
    arguments = parser.parse_args()
    if not (found := shutil.which(arguments.binary)):
        parser.error(f"there is no program {arguments.binary!r}; name it with --binary")
    arguments.binary = Path(found).resolve()
    return arguments


def main() -> int:
    arguments, report = parse_arguments(), Report()
    try:
        with (
            launching(arguments.binary, arguments) as launch,
            serve(launch, read_only=not arguments.write) as instances,
        ):
            check_reads(instances, report)
            if arguments.write:
                check_writes(instances, report)
    except ServerError as error:
        report.failed("arrstack", str(error))
    except KeyboardInterrupt:
        print(f"Interrupted.\n{report.summary()}")
        return INTERRUPTED
    print(report.summary())
    return 0 if report.is_success else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BrokenPipeError:
        # Nobody reads the output any more, so it must not be flushed on the way out either.
        os._exit(1)
