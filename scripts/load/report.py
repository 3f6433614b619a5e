"""Figures beside their targets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median

from bench.report import Table, amount


@dataclass(frozen=True)
class Row:
    """One with no target is only reported."""

    cells: Sequence[str]
    target: str = ""
    is_met: bool = True

    @property
    def verdict(self) -> str:
        return self.target and f"{self.target}: {'met' if self.is_met else '**missed**'}"


def table(rows: Iterable[Row], header: Sequence[str] = ("Figure", "Measured")) -> Table:
    rows = list(rows)
    cells = [[*row.cells, row.verdict] for row in rows]
    return Table([*header, "Target"], cells, all(row.is_met for row in rows))


def percentile(values: Sequence[float], percent: int) -> float:
    return sorted(values)[len(values) * percent // 100]


def latencies(seconds: Sequence[float]) -> str:
    figures = (median(seconds), percentile(seconds, 99), max(seconds))
    return " / ".join(amount(figure, "ms") for figure in figures)
