"""The calls that read a whole library or queue, at the usual size and at ten times that."""

from functools import partial
from pathlib import Path

from bench.library import time_download
from bench.report import Table
from harness import Json, demo_stack
from load.growth import Costs, compare
from load.mix import require
from load.server import Caller, listen

FILMS, QUEUE_ROWS = 20_000, 1000
MOST_TRIES = 5
# No index expires while its searches are measured.
SETTINGS = {"limits": {"index_max_age_seconds": 3600}}
CALLS: dict[str, tuple[str, Json]] = {
    "Search": ("radarr.movie_search", {"query": "the matrix"}),
    "Search with typos": ("radarr.movie_search", {"query": "forgoten lighthuose"}),
    "Search that matches thousands": ("radarr.movie_search", {"query": "s"}),
    "List by title": ("radarr.movie_list", {}),
    "List by size, a late page": ("radarr.movie_list", {"sort": "size", "offset": 15_000}),
    "Search in every service": ("stack.find_anywhere", {"query": "dune"}),
    "Diagnosis": ("stack.diagnose", {"query": "Heat"}),
    "All queues": ("stack.queue_status_all", {}),
    "Triage": ("stack.triage", {}),
    "Health": ("stack.health", {}),
}


def run(binary: Path) -> Table:
    sizes = [f"{FILMS * times:,} films, {QUEUE_ROWS * times:,} queued" for times in (1, 10)]
    return compare(sizes, _costs(binary, 1), _costs(binary, 10), {})


def _costs(binary: Path, times: int) -> Costs:
    costs, films = Costs(), FILMS * times
    options = ("--movies", str(films), "--queue", str(QUEUE_ROWS * times), "--no-gzip")
    with (
        demo_stack(binary, *options) as stack,
        listen(binary, stack, **SETTINGS) as served,
        served.caller() as caller,
    ):
        time_download(stack)
        load = partial(_rows, caller, "radarr.movie_search", {"query": "dune", "refresh": True})
        costs.measure(served, "Loading the library", load, repeats=3)
        listed = caller.call("radarr.movie_list")
        require(listed["total"] == films, listed)
        _index_every_library(caller)
        for name, (tool, arguments) in CALLS.items():
            costs.measure(served, name, partial(_rows, caller, tool, arguments))
    return costs


def _index_every_library(caller: Caller) -> None:
    """The demo's media servers take longer over so many films than one call waits."""
    for _ in range(MOST_TRIES):
        if "unavailable" not in caller.call("stack.find_anywhere", query="dune"):
            return


def _rows(caller: Caller, tool: str, arguments: Json) -> None:
    answer = caller.call(tool, **arguments)
    require(answer["items"] and "unavailable" not in answer, answer)
