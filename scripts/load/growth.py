"""What the same calls cost on some data and on ten times as much."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from bench.machine import cpu_seconds, memory_bytes
from bench.report import Table, amount
from load.report import Row, table
from load.server import Listening

MOST_MEMORY_TIMES = 10
# Ten, and half as much again: the larger data no longer fits the processor's caches.
MOST_TIME_TIMES = 15


@dataclass
class Costs:
    """Seconds of processor time by name, and the peak of memory."""

    seconds: dict[str, float] = field(default_factory=dict)
    peak: int = 0

    def measure(
        self, served: Listening, name: str, work: Callable[[], object], repeats: int = 5
    ) -> None:
        """Keeps the least, since other work on the machine can only add to it."""
        for _ in range(repeats):
            before = cpu_seconds(served)
            work()
            spent = cpu_seconds(served) - before
            self.seconds[name] = min(spent, self.seconds.get(name, spent))
        self.peak = max(self.peak, memory_bytes(served, "VmHWM"))


def compare(
    sizes: Sequence[str], usual: Costs, large: Costs, most: Mapping[str, int | None]
) -> Table:
    """`most` has the bounds that differ from the data's own growth. `None` only reports."""
    rows = [
        _row(name, seconds, large.seconds[name], "ms", most.get(name, MOST_TIME_TIMES))
        for name, seconds in usual.seconds.items()
    ]
    rows.append(_row("Peak memory", usual.peak, large.peak, "MB", MOST_MEMORY_TIMES))
    return table(rows, ["Processor time", *sizes, "Growth"])


def _row(name: str, usual: float, large: float, unit: str, most: int | None) -> Row:
    cells = [name, amount(usual, unit), amount(large, unit)]
    if most is None:
        return Row([*cells, ""])
    return Row([*cells, f"{large / usual:.1f}x"], f"at most {most}x", large / usual <= most)
