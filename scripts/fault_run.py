#!/usr/bin/env python3
"""Sends seeded random calls through arrstack while all around it fails: docs/fault-run.md."""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from faults.catalogue import read_catalogue
from faults.episode import CALLS_PER_EPISODE, Setup, play
from faults.tally import Tally

# A shorter run, such as one that repeats a failure, cannot be expected to try everything.
FEWEST_CALLS_TO_TRY_ALL = 3000


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the arrstack under test")
    parser.add_argument("--seed", type=int, default=1, help="that of the first episode")
    parser.add_argument("--calls", type=int, default=FEWEST_CALLS_TO_TRY_ALL)
    parser.add_argument("--jobs", type=int, default=12, help="episodes at once; they mostly sleep")
    parser.add_argument("--demo-binary", type=Path, help="another arrstack to run the demo")
    parser.add_argument("--trace", action="store_true", help="print each call and what came of it")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    binary = options.binary.resolve()
    demo_binary = (options.demo_binary or binary).resolve()
    setup = Setup(binary, demo_binary, read_catalogue(binary), options.trace)
    lengths = [
        min(CALLS_PER_EPISODE, options.calls - start)
        for start in range(0, options.calls, CALLS_PER_EPISODE)
    ]
    seeds = range(options.seed, options.seed + len(lengths))

    tally = Tally()
    with ProcessPoolExecutor(min(options.jobs, len(lengths))) as pool:
        for episode in pool.map(partial(play, setup), seeds, lengths):
            tally.add(episode)

    print(tally.report(setup.tools))
    command = f"{sys.argv[0]} {options.binary}"
    if options.demo_binary:
        command += f" --demo-binary {options.demo_binary}"
    for breach, times in tally.distinct_breaches():
        number = (breach.seed - options.seed) * CALLS_PER_EPISODE + breach.call
        print(f"\nFAILED at call {number} ({times} like it): {breach}")
        print(f"  repeat: {command} --seed {breach.seed} --calls {breach.call} --trace")
    untried = tally.untried(setup.tools) if options.calls >= FEWEST_CALLS_TO_TRY_ALL else []
    if untried:
        print(f"\nFAILED: never exercised: {', '.join(untried)}")
    return 1 if tally.breaches or untried else 0


if __name__ == "__main__":
    sys.exit(main())
