"""A few hundred calls on a fresh demo and state file, all of which follow from one seed."""

import tempfile
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random

from faults import mishaps
from faults.catalogue import Call, Tier, Tool
from faults.exchange import Exchange
from faults.judge import Judge, Promise
from faults.mishaps import LOCAL, Kind, Mishap
from faults.player import Player
from faults.policies import POLICIES, Policy
from faults.product import Product
from faults.services import Request, Services
from faults.tally import Breach, Tally
from harness import SERVICES, Json, ServerError, demo_stack

CALLS_PER_EPISODE = 250
_TIMEOUT_SECONDS = 2
# Just over the 5 s that arrstack waits for a lock.
_LOCK_SECONDS = 5.6


@dataclass(frozen=True)
class Setup:
    binary: Path
    demo_binary: Path
    tools: list[Tool]
    trace: bool


class OverError(Exception):
    """The episode has had its calls, or cannot go on."""


def play(setup: Setup, seed: int, calls: int) -> Tally:
    policy, dice = POLICIES[seed % len(POLICIES)], Random(seed)
    options = ["--record"] if dice.random() < 0.1 else ["--record", "--no-gzip"]
    with (
        demo_stack(setup.demo_binary, *options) as variables,
        tempfile.TemporaryDirectory(prefix="arrstack-") as folder,
    ):
        config, given = _config(policy, dice), _variables(variables, dice)
        withheld = [value for name, value in variables.items() if name not in given]
        with closing(Product(setup.binary, Path(folder), config, given)) as product:
            services = Services(variables)
            episode = Episode(seed, calls, policy, withheld, product, services, setup.trace)
            with suppress(OverError):
                Player(seed, setup.tools, episode.send).play()
            episode.search_state_file()
            return episode.tally


def _config(policy: Policy, dice: Random) -> Json:
    return {
        "log_level": "trace",
        "permissions": policy.permissions,
        "policy": policy.restrictions,
        # Never or always stale, since a call's requests must not depend on the clock.
        "limits": {"index_max_age_seconds": dice.choice((0, 3600))},
    }


def _variables(demo: dict[str, str], dice: Random) -> dict[str, str]:
    variables = demo | {f"{it.upper()}_TIMEOUT_SECONDS": str(_TIMEOUT_SECONDS) for it in SERVICES}
    if dice.random() < 0.5:
        del variables["QBITTORRENT_API_KEY"]
        variables |= {
            "QBITTORRENT_USERNAME": "admin",
            "QBITTORRENT_PASSWORD": "de30 pass&word+8080",
        }
    return variables | {"UNRAID_ALLOW_RAW_MUTATIONS": "true"}


class Episode:
    def __init__(
        self,
        seed: int,
        calls: int,
        policy: Policy,
        withheld: list[str],
        product: Product,
        services: Services,
        trace: bool,
    ) -> None:
        self.tally = Tally()
        self._seed, self._calls, self._trace = seed, calls, trace
        self._product, self._services = product, services
        self._judge = Judge(policy, withheld, self._tried, self._broken)
        self._number = 0
        self._latest: Exchange | None = None
        # A lock costs seconds, so there is one in each episode.
        self._lock_from = Random(f"{seed} lock").randrange(CALLS_PER_EPISODE * 3 // 4)

    def send(self, call: Call) -> Json:
        seen = self._exchange(call, self._draw(call))
        if self._judge.needs_second_opinion(seen):
            healthy = self._exchange(call, None)
            self._judge.compare(seen, healthy)
            return healthy.answer
        return seen.answer

    def search_state_file(self) -> None:
        self._judge.search_for_secrets(self._product.stored_text(), "state files")

    def _draw(self, call: Call) -> Mishap | None:
        dice = Random(f"{self._seed} call {self._number}")
        may_write = self._judge.allowed(call)[0] > Tier.READ
        if may_write and self._number >= self._lock_from and not self.tally.mishaps[Kind.LOCK]:
            return mishaps.local(dice, Kind.LOCK, call.services)
        return mishaps.draw(dice, call.services, may_write)

    def _exchange(self, call: Call, mishap: Mishap | None) -> Exchange:
        if self._number == self._calls:
            raise OverError
        self._number += 1
        requests: list[Request] = []
        try:
            answer = self._answer(call, mishap, requests)
        except ServerError as error:
            self._latest = Exchange(call, mishap, {}, requests, [], "")
            self._broken(Promise.ALIVE, str(error))
            raise OverError from None
        output = self._product.take_output()
        if "timed out" in output and not (mishap and mishap.kind == Kind.STALL):
            # The machine is busy, and the request may have yet to reach the log.
            time.sleep(_TIMEOUT_SECONDS)
        requests += self._services.drain(mishap)
        if mishap:
            self._services.disarm(mishap)
        could_write = call.tier > Tier.READ or any(it.is_write for it in requests)
        audit_rows = self._product.take_audit_rows() if could_write else []

        seen = self._latest = Exchange(call, mishap, answer, requests, audit_rows, output)
        if self._trace:
            print(f"{self._seed}:{self._number}\n{seen}", flush=True)
        self._judge.hear(seen)
        self._count(seen)
        if any(write.service == "unraid" for write in seen.writes):
            self._services.start_containers()
        return seen

    def _answer(self, call: Call, mishap: Mishap | None, requests: list[Request]) -> Json:
        if mishap:
            self._services.arm(mishap)
        if not mishap or mishap.kind not in LOCAL:
            return self._product.send(call)
        with ThreadPoolExecutor(1) as thread, ExitStack() as trouble:
            if not mishap.rule:
                self._strike(mishap.kind, trouble)
            answer = thread.submit(self._product.send, call)
            has_struck = mishap.rule and self._await_write(answer, requests)
            if has_struck:
                self._strike(mishap.kind, trouble)
            wait([answer], _LOCK_SECONDS)
        if has_struck and mishap.kind == Kind.KILL:
            self._product.restart()
            return {} if isinstance(answer.exception(), ServerError) else answer.result()
        return answer.result()

    def _await_write(self, answer: Future[Json], requests: list[Request]) -> bool:
        while not wait([answer], 0.03).done:
            requests += self._services.drain(None)
            if any(request.is_write for request in requests):
                return True
        return False

    def _strike(self, kind: Kind, trouble: ExitStack) -> None:
        if kind == Kind.KILL:
            self._product.kill()
        elif kind == Kind.LOCK:
            trouble.enter_context(self._product.state_locked())
        else:
            trouble.enter_context(self._product.disk_full())

    def _count(self, seen: Exchange) -> None:
        tools = [seen.call.tool, *filter(None, [seen.call.relay])]
        self.tally.called.update(tools)
        self.tally.succeeded.update(tools if seen.ok else [])
        self.tally.wrote.update(tools if seen.writes else [])
        if seen.mishap and _has_met(seen, seen.mishap.kind):
            self.tally.mishaps[seen.mishap.kind] += 1

    def _tried(self, promise: Promise, trial: str) -> None:
        self.tally.trials[promise, trial] += 1

    def _broken(self, promise: Promise, evidence: str) -> None:
        tool = self._latest.call.tool if self._latest else ""
        breach = Breach(self._seed, self._number, tool, promise, f"{evidence}\n{self._latest}")
        self.tally.breaches.append(breach)


def _has_met(seen: Exchange, kind: Kind) -> bool:
    if kind == Kind.KILL:
        return not seen.answer
    if kind in LOCAL:
        is_unfinished = seen.ok and any(row.outcome == "unknown" for row in seen.audit_rows)
        return is_unfinished or "The state file" in seen.output
    return any(request.fault == kind for request in seen.requests)
