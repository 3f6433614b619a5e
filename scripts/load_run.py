#!/usr/bin/env python3
"""Holds arrstack to its bounds under load, at ten times the usual size, and at each limit.

Prints Markdown, and exits with 1 on a miss. Needs Linux. docs/load.md has the method.
"""

import argparse
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bench import machine
from bench.install import build_release
from bench.library import WrongAnswerError
from bench.report import Table
from harness import ServerError
from load import audit_log, connections, limits, scale, soak, stall

Part = tuple[str, Callable[[Path], Table]]


def parts(minutes: float) -> dict[str, Part]:
    return {
        "soak": ("Soak", partial(soak.run, minutes=minutes)),
        "connections": ("Connections that are left open", connections.run),
        "stall": ("A stalled service", stall.run),
        "scale": ("Ten times the library", scale.run),
        "audit": ("Ten times the audit log", audit_log.run),
        "limits": ("Limits", limits.run),
    }


def parse_arguments() -> argparse.Namespace:
    names = list(parts(0))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(names)} (default: all)")
    parser.add_argument("--binary", type=Path, help="a release build (default: build one)")
    parser.add_argument("--minutes", type=float, default=10, help="of the soak (default: 10)")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(names):
        parser.error(f"there is no part {unknown.pop()}")
    if arguments.minutes < soak.FEWEST_MINUTES:
        parser.error(f"growth cannot be judged in under {soak.FEWEST_MINUTES} minutes")
    return arguments


def passes(part: Part, binary: Path) -> bool:
    heading, measure = part
    print(f"\n### {heading}\n", flush=True)
    try:
        table = measure(binary)
    except (OSError, ServerError, WrongAnswerError) as error:
        print(f"**Failed:** {error}", flush=True)
        return False
    print(table, flush=True)
    return table.is_met


def main() -> int:
    arguments = parse_arguments()
    try:
        binary = (arguments.binary or build_release()).resolve()
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"the build failed: {error}", file=sys.stderr)
        return 1
    known = parts(arguments.minutes)
    print(f"{machine.describe()}.")
    outcomes = [passes(known[name], binary) for name in arguments.parts or known]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
