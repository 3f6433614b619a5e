"""Calls to Radarr while Sonarr answers nothing."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from time import monotonic, sleep

from bench.report import Table
from harness import Json, demo_control, demo_stack
from load.report import Row, latencies, table
from load.server import CALLERS, Caller, Listening, listen

REPEATS = 200
# The stalled calls are answered after this long, which saves waiting for all their timeouts.
ANSWER_SECONDS = 10
STALL = {"fault": {"kind": "delay", "millis": 600_000}}
# Each of them waits in another place: for a turn, for the index, in a plan, and beside Radarr.
STALLED_CALLS: tuple[tuple[str, Json], ...] = (
    ("sonarr.queue", {}),
    ("sonarr.series_search", {"query": "severance"}),
    ("sonarr.series_edit", {"sonarr_ids": [1], "monitored": False}),
    ("stack.find_anywhere", {"query": "dune"}),
)
NOISE_SECONDS = 0.005
SLOWEST_SECONDS = 1


def run(binary: Path) -> Table:
    with (
        demo_stack(binary) as stack,
        listen(binary, stack, limits={"answer_seconds": ANSWER_SECONDS}) as served,
        served.caller() as caller,
        ThreadPoolExecutor(CALLERS) as pool,
    ):
        before = _time_radarr(caller)
        demo_control(stack["SONARR_URL"], "POST", "faults", STALL)
        stalled = [pool.submit(_call_sonarr, served, number) for number in range(1, CALLERS)]
        sleep(1)
        waiting = sum(not call.done() for call in stalled)
        during = _time_radarr(caller)
        told = sum(call.result() for call in stalled)

    is_quick = median(during) < median(before) + NOISE_SECONDS and max(during) < SLOWEST_SECONDS
    return table(
        [
            Row(["Calls that wait on Sonarr", str(waiting)], "all", waiting == len(stalled)),
            Row(["Radarr before: median / 99% / slowest", latencies(before)]),
            Row(["Radarr meanwhile", latencies(during)], "within 5 ms, none over 1 s", is_quick),
            Row(["Stalled calls that were told so", str(told)], "all", told == len(stalled)),
        ]
    )


def _time_radarr(caller: Caller) -> list[float]:
    seconds = []
    for number in range(REPEATS):
        started = monotonic()
        if number % 10 == 0:
            caller.call("radarr.movie_edit", radarr_ids=[2], monitored=number % 20 > 0)
        elif number % 2 == 0:
            caller.call("radarr.movie_search", query="dune", refresh=True)
        else:
            caller.call("radarr.queue")
        seconds.append(monotonic() - started)
    return seconds


def _call_sonarr(served: Listening, number: int) -> bool:
    """Whether the answer admits that something is missing."""
    tool, arguments = STALLED_CALLS[number % len(STALLED_CALLS)]
    with served.caller(number) as caller:
        answer = caller.attempt(tool, **arguments)
    return not answer["ok"] or "unavailable" in answer
