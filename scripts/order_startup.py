#!/usr/bin/env python3
"""Rewrites build/startup.ld, which keeps together the code that start-up and a search run.

Linux maps a program 64 kB or more at a time, so a thousand scattered functions cost half of it in
idle memory. Needs valgrind, and a release build with its symbols:

    CARGO_PROFILE_RELEASE_STRIP=false cargo build --release
"""

import argparse
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from harness import connect, demo_stack

SCRIPT = Path(__file__).parents[1] / "build/startup.ld"
# It differs from one build to the next.
HASH = re.compile(r"17h[0-9a-f]{16}E.*")


def functions_run(binary: Path, stack: dict[str, str], *, searches: bool) -> set[str]:
    with tempfile.TemporaryDirectory() as folder:
        profile = Path(folder) / "profile"
        options = ["--demangle=no", "--compress-strings=no", f"--callgrind-out-file={profile}"]
        command = ["valgrind", "--tool=callgrind", *options, str(binary), "serve"]
        with connect(command, stack) as client:
            client.request("tools/list", {})
            if searches:
                client.call("radarr.movie_search", query="The Matrix", limit=25)
        return set(re.findall(r"^fn=([^'\n]+)", profile.read_text(), re.MULTILINE))


def patterns(binary: Path) -> list[str]:
    """Those that few functions share come first, so that they end up side by side."""
    table = subprocess.run(["nm", binary], check=True, capture_output=True, text=True).stdout
    symbols = set(re.findall(r" [tT] (\S+)$", table, re.MULTILINE))
    namesakes = Counter(HASH.sub("17h", symbol) for symbol in symbols)
    with demo_stack(binary) as stack:
        start, search = (
            {
                HASH.sub("17h", it)
                for it in functions_run(binary, stack, searches=searches) & symbols
            }
            for searches in (False, True)
        )
    return sorted(start | search, key=lambda it: (it not in start, namesakes[it] > 1, it))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", metavar="BINARY", type=Path)
    rules = [f"*(.text.{it}* .text.unlikely.{it}*)" for it in patterns(parser.parse_args().binary)]
    head = "/* Written by scripts/order_startup.py. A stale line costs only memory. */"
    SCRIPT.write_text(
        "\n".join([head, "SECTIONS { .text.startup : {", *rules, "} } INSERT BEFORE .text;\n"])
    )


if __name__ == "__main__":
    main()
