"""Goes past each limit, on a fresh server whose memory and processor time are capped."""

import resource
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from time import monotonic

from bench.machine import memory_bytes
from bench.report import Table, amount
from harness import Child, ServerError, connect, demo_stack
from load.bombs import MIB, answering
from load.report import Row, table
from load.server import listen
from load.trials import OVER_HTTP, OVER_STDIO, LineTrial, Trial

MEMORY_CAP = 1024 * MIB
PROCESSOR_CAP_SECONDS = 40


def run(binary: Path) -> Table:
    with demo_stack(binary, "--movies", "2000") as stack:
        rows = [_over_stdio(binary, stack, trial) for trial in OVER_STDIO]
        rows += [_over_http(binary, stack, trial) for trial in OVER_HTTP]
    return table(rows, ["Trial", "Answer", "Peak memory", "Time"])


def _cap(server: Child) -> None:
    """A script's process inherits these."""
    for limit, most in _caps():
        resource.prlimit(server.pid, limit, (most, most))


def _caps() -> Iterator[tuple[int, int]]:
    yield resource.RLIMIT_DATA, MEMORY_CAP
    yield resource.RLIMIT_CPU, PROCESSOR_CAP_SECONDS
    yield resource.RLIMIT_CORE, 0


def _over_stdio(binary: Path, stack: Mapping[str, str], trial: LineTrial) -> Row:
    with connect([binary, "serve"], stack) as client:
        _cap(client.server)
        line, started = trial.line(), monotonic()
        try:
            client.server.write_line(line)
            answer, seconds = client.server.read_line(), monotonic() - started
            client.call("stack.server_status")
        except ServerError as error:
            return _died(trial, error)
        return _row(trial, answer, seconds, memory_bytes(client, "VmHWM"))


def _over_http(binary: Path, stack: Mapping[str, str], trial: Trial) -> Row:
    with ExitStack() as running:
        if trial.radarr:
            stack = {**stack, "RADARR_URL": running.enter_context(answering(trial.radarr))}
        served = running.enter_context(listen(binary, {**stack, **trial.variables}))
        _cap(served.server)
        try:
            started = monotonic()
            answer, seconds = trial.provoke(served, stack), monotonic() - started
            running.enter_context(served.caller()).call("stack.server_status")
        except (OSError, ServerError) as error:
            return _died(trial, error)
        return _row(trial, answer, seconds, memory_bytes(served, "VmHWM"))


def _died(trial: Trial | LineTrial, error: Exception) -> Row:
    return Row([trial.name, f"`{str(error)[:200]}`", "", ""], "an answer", False)


def _row(trial: Trial | LineTrial, answer: str, seconds: float, peak: int) -> Row:
    is_right = all(words in answer for words in trial.says)
    said = f"`{trial.says[0]}`" if is_right else f"not {trial.says}: `{answer[:300]}`"
    cells = [trial.name, said, amount(peak, "MB"), amount(seconds, "ms")]
    return Row(cells, f"under {trial.seconds} s", is_right and seconds < trial.seconds)
