"""What a run did, and what it found."""

from collections import Counter
from dataclasses import dataclass, field

from faults.catalogue import APPROVE, DENY, Tier, Tool
from faults.judge import TRIALS, Promise
from faults.mishaps import Kind


@dataclass(frozen=True)
class Breach:
    seed: int
    # Its number in the episode, from 1.
    call: int
    tool: str
    promise: Promise
    evidence: str

    def __str__(self) -> str:
        return f"{self.promise}: {self.tool}: {self.evidence}"


@dataclass
class Tally:
    # Only those that met a request, a write or a use of the state file.
    mishaps: Counter[Kind] = field(default_factory=Counter)
    trials: Counter[tuple[Promise, str]] = field(default_factory=Counter)
    called: Counter[str] = field(default_factory=Counter)
    succeeded: Counter[str] = field(default_factory=Counter)
    wrote: Counter[str] = field(default_factory=Counter)
    breaches: list[Breach] = field(default_factory=list)

    def add(self, other: "Tally") -> None:
        for name, counts in vars(self).items():
            counts += getattr(other, name)

    def distinct_breaches(self) -> list[tuple[Breach, int]]:
        """The first of each promise and tool, and how many there were."""
        alike: dict[tuple[Promise, str], list[Breach]] = {}
        for breach in self.breaches:
            alike.setdefault((breach.promise, breach.tool), []).append(breach)
        return [(breaches[0], len(breaches)) for breaches in alike.values()]

    def untried(self, tools: list[Tool]) -> list[str]:
        trials = [(promise, trial) for promise in Promise for trial in TRIALS[promise]]
        return [
            *(kind for kind in Kind if not self.mishaps[kind]),
            *(trial for promise, trial in trials if not self.trials[promise, trial]),
            *(tool.name for tool in tools if not self.called[tool.name]),
        ]

    def report(self, tools: list[Tool]) -> str:
        lines = ["Calls that a fault met"]
        lines += [f"{self.mishaps[kind]:>9,}  {kind}" for kind in Kind]
        for promise in Promise:
            breaches = sum(breach.promise == promise for breach in self.breaches)
            lines.append(f"{promise.capitalize()}: {f'BROKEN {breaches}x' if breaches else 'held'}")
            lines += [f"{self.trials[promise, it]:>9,}  {it}" for it in TRIALS[promise]]

        def some(counts: Counter[str], among: list[Tool]) -> str:
            return f"{sum(counts[tool.name] > 0 for tool in among)} of {len(among)}"

        writers = [tool for tool in tools if tool.tier > Tier.READ]
        lines += [
            f"Tools: {some(self.called, tools)} were called, {some(self.succeeded, tools)} "
            f"succeeded, and {some(self.wrote, writers)} that can write sent a write.",
            f"The owner approved {self.called[APPROVE]:,} times and denied {self.called[DENY]:,}.",
        ]
        return "\n".join(lines)
