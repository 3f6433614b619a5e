"""Many callers for a long time."""

import socket
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from statistics import median
from threading import Event
from time import monotonic

from bench.library import WrongAnswerError, time_download
from bench.machine import cpu_seconds, memory_bytes
from bench.report import MB, Table, amount
from harness import ServerError, demo_stack
from load import mix
from load.connections import N8N, is_closed
from load.relay import counting_relay
from load.report import Row, latencies, table
from load.server import CALLERS, Listening, listen

FEWEST_MINUTES = 4
# Until the index has been replaced once, and the first abandoned connections have been closed.
WARM_UP_SECONDS = 90
MEAN_PAUSE_SECONDS = 1.0
N8N_CALLERS = 4
INDEX_SECONDS = 60
MOST_MEMORY = 100 * MB
# What the allocator and the callers' chance timing move by, with no leak.
MEMORY_NOISE = 3 * MB
FILES_NOISE = 40


@dataclass(frozen=True)
class Sample:
    memory: int
    files: int


@dataclass
class Soak:
    served: Listening
    ended: Event = field(default_factory=Event)
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: list[str] = field(default_factory=list)
    sessions: list[str] = field(default_factory=list)

    def keep_calling(self, number: int) -> None:
        """All begin at once with a search, so that all of them need the first download."""
        is_n8n = number >= CALLERS - N8N_CALLERS
        abandoned: list[socket.socket] = []
        with self.served.caller(number) as caller:
            turn, step = mix.Turn(caller, number, Random(number)), "Search"
            while True:
                self._take(turn, step, is_n8n)
                if is_n8n and caller.connection.sock:
                    abandoned = [held for held in abandoned if not is_closed(held)]
                    abandoned.append(caller.connection.sock.dup())
                    caller.close()
                if self.ended.wait(turn.random.uniform(0, 2 * MEAN_PAUSE_SECONDS)):
                    return
                step = mix.choose(turn)

    def _take(self, turn: mix.Turn, step: str, is_n8n: bool) -> None:
        try:
            if is_n8n:
                turn.caller.initialize(N8N)
                self.sessions.append(turn.caller.headers["Mcp-Session-Id"])
                turn.caller.request("tools/list", {})
            started = monotonic()
            mix.STEPS[step](turn)
            self.seconds[step].append(monotonic() - started)
        except (ServerError, WrongAnswerError, KeyError) as error:
            self.errors.append(f"{step}: {error!r}")

    def watch(self, seconds: float) -> list[Sample]:
        """Runs the callers, and takes a sample every second."""
        samples, end = [], monotonic() + seconds
        with ThreadPoolExecutor(CALLERS) as pool:
            callers = pool.map(self.keep_calling, range(CALLERS))
            try:
                while monotonic() < end and not self.ended.wait(1):
                    memory = memory_bytes(self.served, "VmRSS")
                    samples.append(Sample(memory, self.served.open_files()))
            finally:
                self.ended.set()
            list(callers)
        return samples


def run(binary: Path, minutes: float) -> Table:
    with demo_stack(binary, "--movies", str(mix.FILMS), "--no-gzip") as stack:
        time_download(stack)
        with (
            counting_relay(stack["RADARR_URL"]) as (url, downloads),
            listen(binary, {**stack, "RADARR_URL": url}) as served,
        ):
            soak, seconds = Soak(served), minutes * 60
            samples = soak.watch(seconds)
            load = [*_calls(soak, minutes), *_footprint(served, samples, seconds)]
            return table([*load, _downloads(downloads, seconds), *_latencies(soak)])


def _calls(soak: Soak, minutes: float) -> Iterator[Row]:
    count = sum(map(len, soak.seconds.values()))
    rate = f"{count:,}, or {count / minutes / 60:.0f} a second"
    yield Row([f"Steps by {CALLERS} callers in {minutes:g} minutes", rate])
    yield Row(["Sessions opened and never closed", f"{len(set(soak.sessions)):,}"])
    errors = f"{len(soak.errors):,}" + "".join(f", first `{it}`" for it in soak.errors[:1])
    yield Row(["Errors and wrong answers", errors], "none", not soak.errors)


def _footprint(served: Listening, samples: Sequence[Sample], seconds: float) -> Iterator[Row]:
    yield Row(["Processor time", f"{cpu_seconds(served) / seconds:.0%} of a core"])
    peak = memory_bytes(served, "VmHWM")
    yield Row(["Peak memory", amount(peak, "MB")], "under 100 MB", peak < MOST_MEMORY)

    warm = samples[WARM_UP_SECONDS:]
    halves = (warm[: len(warm) // 2], warm[len(warm) // 2 :])
    early, late = (median(sample.memory for sample in half) for half in halves)
    yield Row(
        ["Memory, first and second half", f"{amount(early, 'MB')}, {amount(late, 'MB')}"],
        f"within {amount(MEMORY_NOISE, 'MB')}",
        late - early < MEMORY_NOISE,
    )
    early, late = (median(sample.files for sample in half) for half in halves)
    yield Row(
        ["Open files, first and second half", f"{early:.0f}, {late:.0f}"],
        f"within {FILES_NOISE}",
        late - early < FILES_NOISE,
    )


def _downloads(times: Sequence[float], seconds: float) -> Row:
    """Too few would mean an index that is older than it may be."""
    due = seconds / INDEX_SECONDS
    is_met = due - 1 <= len(times) <= due + 1
    return Row(["Downloads of the library", str(len(times))], "one a minute", is_met)


def _latencies(soak: Soak) -> Iterator[Row]:
    for step in mix.STEPS:
        seconds = soak.seconds[step]
        name = f"{step}, {len(seconds):,} times: median / 99% / slowest"
        yield Row([name, latencies(seconds) if seconds else "never answered"])
