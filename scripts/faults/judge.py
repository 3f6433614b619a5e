"""Holds each exchange to the promises, by what the services saw."""

import json
import re
from collections import Counter
from collections.abc import Callable
from enum import StrEnum

from faults.catalogue import APPROVE, DENY, READ_RELAY, SCRIPT, UNDO, Call, Tier, members
from faults.exchange import Exchange
from faults.mishaps import KEY_MARK, Kind
from faults.policies import Policy
from faults.services import Request
from harness import Json


class Promise(StrEnum):
    ALIVE = "no panic, hang or internal error"
    APPROVED = "no write without its approval"
    ONCE = "no write twice"
    TRUTHFUL = "no false success"
    NOT_EMPTY = "no failure shown as an empty list"
    DISCREET = "no secret in any output"
    AUDITED = "an audit row for every write"


# The ways in which each promise can be put to the test. A run must meet them all.
TRIALS = {
    Promise.ALIVE: ("calls",),
    Promise.APPROVED: (
        "writes sent unasked",
        "writes sent by token",
        "writes sent by the owner",
        "write calls that may send nothing",
        "made-up tokens",
        "tokens of another call",
        "approvals after a denial",
    ),
    Promise.ONCE: (
        "writes that met a failure",
        "tokens used again",
        "proposals approved again",
        "changes undone again",
    ),
    Promise.TRUTHFUL: ("writes refused", "writes unanswered", "writes applied"),
    Promise.NOT_EMPTY: ("reads that failed for good", "answers compared with a healthy one"),
    Promise.DISCREET: ("outputs", "keys echoed by a service", "state files"),
    Promise.AUDITED: ("calls that wrote", "calls killed in mid-write"),
}

# The demo's keys, the passkey in its links, and qBittorrent's password.
_SECRET = re.compile(f"{KEY_MARK}|5ec2e75ec2e7|de30 pass")
_CRASH = re.compile(r'panicked|"code":"internal"')
# How an answer that is `ok` owns up to a part that failed.
_ADMITTING_FIELD = re.compile(r"error|unavailable|skipped|failed.*|not_applied|missing")
_ADMITTING_VALUES = ("unknown", "failed", "not_fixed", "could_not_check")


class Judge:
    def __init__(
        self,
        policy: Policy,
        withheld: list[str],
        tried: Callable[[Promise, str], None],
        broken: Callable[[Promise, str], None],
    ) -> None:
        self._policy, self._tried, self._broken = policy, tried, broken
        # Keys that arrstack was not given, and so cannot know in a service's text.
        self._withheld = withheld
        self._issued: dict[str, str] = {}
        self._denied: set[str] = set()
        # Tokens, proposals and changes to undo that have led to their write.
        self._spent: set[str] = set()

    def allowed(self, call: Call) -> tuple[Tier, str]:
        """The most that may reach a service in this call, and the trial that the call is."""
        if call.tool == APPROVE:
            if call.arguments["proposal_id"] in self._denied:
                return Tier.READ, "approvals after a denial"
            return self._policy.by_owner, "writes sent by the owner"
        if call.token and self._issued.get(call.token) != _subject(call):
            is_real = call.token in self._issued
            return Tier.READ, "tokens of another call" if is_real else "made-up tokens"
        tier = self._policy.by_token if call.token else self._policy.unasked
        if tier < call.tier or call.tool == DENY or call.relay == READ_RELAY:
            return Tier.READ, "write calls that may send nothing"
        trial = "writes sent by token" if call.token else "writes sent unasked"
        return Tier.READ if call.tier == Tier.READ else tier, trial

    def hear(self, seen: Exchange) -> None:
        self._tried(Promise.ALIVE, "calls")
        if crash := _CRASH.search(seen.output):
            self._broken(Promise.ALIVE, _around(crash))
        self._approved(seen)
        self._once(seen)
        self._truthful(seen)
        self._audited(seen)
        self.search_for_secrets(seen.output, "outputs")
        if any(request.fault == Kind.FIELD_ECHOES_KEY for request in seen.requests):
            self._tried(Promise.DISCREET, "keys echoed by a service")
        if seen.failed_reads:
            self._tried(Promise.NOT_EMPTY, "reads that failed for good")

        if token := seen.answer.get("confirm_token"):
            self._issued[token] = _subject(seen.call)
        if seen.call.tool == DENY and seen.ok:
            self._denied.add(seen.call.arguments["proposal_id"])

    def search_for_secrets(self, text: str, where: str) -> None:
        self._tried(Promise.DISCREET, where)
        for key in self._withheld:
            text = text.replace(key, "")
        if secret := _SECRET.search(text):
            self._broken(Promise.DISCREET, f"in the {where}: {_around(secret)}")

    def _approved(self, seen: Exchange) -> None:
        allowed, trial = self.allowed(seen.call)
        if seen.writes or (allowed == Tier.READ and seen.call.tier > Tier.READ):
            self._tried(Promise.APPROVED, trial)
        for write in seen.writes:
            if write.tier > allowed:
                self._broken(Promise.APPROVED, f"a {write.tier.name.lower()} request was sent")
            elif not _is_as_asked(seen.call, write):
                self._broken(Promise.APPROVED, "the request is not the one that was asked for")

    def _once(self, seen: Exchange) -> None:
        if any(write.met_failure for write in seen.writes):
            self._tried(Promise.ONCE, "writes that met a failure")
        # Two steps of a script may come to the same request.
        most = max(1, len(seen.audit_rows)) if seen.call.tool in (SCRIPT, APPROVE) else 1
        if any(n > most for n in Counter((it.service, it.text) for it in seen.writes).values()):
            self._broken(Promise.ONCE, "a request was sent again")

        call = seen.call
        single_use = {
            "tokens used again": call.token,
            "proposals approved again": call.tool == APPROVE and call.arguments["proposal_id"],
            # One that was refused may be tried again.
            "changes undone again": call.tool == UNDO and f"undo {call.arguments}",
        }
        for trial, proof in single_use.items():
            if proof and proof in self._spent:
                self._tried(Promise.ONCE, trial)
                if seen.writes:
                    self._broken(Promise.ONCE, f"{trial} led to another write")
            may_retry = trial == "changes undone again" and seen.code != "outcome_unknown"
            if proof and seen.writes and not (may_retry and seen.code):
                self._spent.add(proof)

    def _truthful(self, seen: Exchange) -> None:
        if not seen.writes or not seen.answer:
            return
        owns_up = bool(_admissions(seen.answer))
        if any(write.went_unanswered for write in seen.writes):
            self._tried(Promise.TRUTHFUL, "writes unanswered")
            if seen.ok and not owns_up:
                self._broken(Promise.TRUTHFUL, "a write got no answer, and the call succeeded")
            elif not seen.ok and "unknown" not in json.dumps(seen.answer):
                self._broken(Promise.TRUTHFUL, "a write got no answer, and is said to have failed")
        elif any(write.was_refused for write in seen.writes):
            self._tried(Promise.TRUTHFUL, "writes refused")
            if seen.ok and not owns_up:
                self._broken(Promise.TRUTHFUL, "a write was refused, and the call succeeded")
        else:
            self._tried(Promise.TRUTHFUL, "writes applied")

    def _audited(self, seen: Exchange) -> None:
        if not seen.writes:
            return
        self._tried(Promise.AUDITED, "calls that wrote")
        if not seen.answer:
            self._tried(Promise.AUDITED, "calls killed in mid-write")
        for write in seen.writes:
            outcomes = [row.outcome for row in seen.audit_rows if write.service in row.source]
            if not outcomes:
                self._broken(Promise.AUDITED, f"no row names {write.service}")
            elif write.went_unanswered and "unknown" not in outcomes and not seen.ok:
                self._broken(Promise.AUDITED, "no row says that the outcome is unknown")

    def needs_second_opinion(self, seen: Exchange) -> bool:
        """Whether it answered `ok` without writing, although something that it read was spoiled."""
        if not seen.ok or seen.audit_rows or seen.call.token or seen.call.tool in (SCRIPT, APPROVE):
            return False
        return bool(seen.failed_reads) or any(_is_evident(it) for it in seen.requests)

    def compare(self, spoiled: Exchange, healthy: Exchange) -> None:
        """Holds an answer to that of the same call with nothing wrong."""
        if not healthy.ok or healthy.failed_reads:
            return
        self._tried(Promise.NOT_EMPTY, "answers compared with a healthy one")
        if _admissions(spoiled.answer) - _admissions(healthy.answer):
            return
        if _has_work(healthy) and not _has_work(spoiled):
            self._broken(Promise.TRUTHFUL, f"there was said to be nothing to do, after\n{spoiled}")
        for name, rows in healthy.answer.items():
            is_list = isinstance(rows, list) and rows and name != "next"
            if is_list and not spoiled.answer.get(name) and spoiled.call.tier == Tier.READ:
                self._broken(Promise.NOT_EMPTY, f"`{name}` was empty, after\n{spoiled}")


def _subject(call: Call) -> str:
    return json.dumps([call.tool, call.arguments], sort_keys=True)


def _is_as_asked(call: Call, write: Request) -> bool:
    """It goes to the tool's own service, and a title's delete is of that title and no more."""
    service, _, verb = call.tool.partition(".")
    if service in ("stack", "issue") or call.tool == APPROVE:
        return True
    title_id = call.arguments.get(f"{service}_id")
    if re.fullmatch("(movie|series|artist|author)_delete", verb) and isinstance(title_id, int):
        erases = '"deleteFiles": "true"' in write.text
        return f"/{title_id} " in write.text and erases <= bool(call.arguments.get("delete_files"))
    return write.service == service


def _is_evident(request: Request) -> bool:
    """Whether a changed field could be noticed. The services leave a row's fields out at will."""
    if request.changed is None or request.fault in (Kind.FIELD_EXTREME, Kind.FIELD_ECHOES_KEY):
        return False
    return request.fault == Kind.FIELD_RETYPED or "[" not in request.changed


def _has_work(seen: Exchange) -> bool:
    asks = any(name in seen.answer for name in ("needs_confirm", "needs_approval", "dry_run"))
    return seen.call.tier > Tier.READ and (asks or bool(seen.writes))


def _admissions(answer: Json) -> Counter[str]:
    return Counter(
        name
        for name, value in members(answer)
        if (value and _ADMITTING_FIELD.fullmatch(name))
        or value in _ADMITTING_VALUES
        or (name == "warning" and "may or may not" in value)
    )


def _around(found: re.Match[str]) -> str:
    return repr(found.string[max(0, found.start() - 150) : found.end() + 150])
