#!/usr/bin/env python3
"""Rewrites build/startup.ld, which keeps together the code that start-up and a search run.

Linux maps a program 64 kB or more at a time, so a thousand scattered functions cost half of it in
idle memory. Needs valgrind, and a release build with its symbols:

    cargo rustc --release --bin arrstack -- -C strip=none
"""

import argparse
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from harness import connect, demo_stack

SCRIPT = Path(__file__).parents[1] / "build/startup.ld"
TEMPLATE = """\
/* Written by scripts/order_startup.py. A stale line costs only memory. */
/* Only a panic reads these, so they stay clear of the constants. */
SECTIONS { .gcc_except_table : { *(.gcc_except_table*) } } INSERT AFTER .eh_frame;
SECTIONS { .text.startup : {
RULES
} } INSERT BEFORE .text;
"""
# It outlasts most edits, but not another compiler, profile or version.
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
    table = subprocess.run(["nm", binary], check=True, capture_output=True, text=True).stdout
    symbols = set(re.findall(r" [tT] (\S+)$", table, re.MULTILINE))
    namesakes = Counter(HASH.sub("17h", symbol) for symbol in symbols)

    def pattern(symbol: str) -> str:
        """Without its hash, unless that alone tells it from a generic function's other copies."""
        name = HASH.sub("17h", symbol)
        return f"{name}*" if namesakes[name] == 1 else symbol

    with demo_stack(binary) as stack:
        start, search = (
            {pattern(it) for it in functions_run(binary, stack, searches=searches) & symbols}
            for searches in (False, True)
        )
    return [*sorted(start), *sorted(search - start)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", metavar="BINARY", type=Path)
    rules = [f"*(.text*.{it})" for it in patterns(parser.parse_args().binary)]
    SCRIPT.write_text(TEMPLATE.replace("RULES", "\n".join(rules)))


if __name__ == "__main__":
    main()
