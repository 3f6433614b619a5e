"""What can go wrong during a call, and the dice that decide."""

import json
from dataclasses import dataclass, replace
from enum import StrEnum
from random import Random

from harness import Json

# Every key of the demo holds this. A service that echoes one is given Radarr's.
KEY_MARK = "de30de30"
ECHOED_KEY = "de30de30de30de30de30de30de307878"


class Kind(StrEnum):
    DROP = "connection dropped"
    STALL = "stalled past the timeout"
    CUT = "body cut"
    TOO_MANY = "429"
    SERVER_ERROR = "5xx"
    HTML = "HTML"
    LOST_REPLY = "write applied, reply lost"
    FIELD_DROPPED = "field dropped"
    FIELD_RENAMED = "field renamed"
    FIELD_NULLED = "field nulled"
    FIELD_RETYPED = "field retyped"
    FIELD_EXTREME = "field out of range"
    FIELD_ECHOES_KEY = "field echoes a key"
    KILL = "killed in mid-write"
    LOCK = "state file locked"
    FILL = "state file full"


CHANGES = {
    Kind.FIELD_DROPPED: "drop",
    Kind.FIELD_RENAMED: "rename",
    Kind.FIELD_NULLED: "null",
    Kind.FIELD_RETYPED: "retype",
    Kind.FIELD_EXTREME: "extreme",
    Kind.FIELD_ECHOES_KEY: "echo_key",
}
# These befall arrstack itself.
LOCAL = (Kind.KILL, Kind.LOCK, Kind.FILL)

_ON_ANY_REQUEST = {
    Kind.DROP: 3,
    Kind.STALL: 1,
    Kind.CUT: 3,
    Kind.TOO_MANY: 2,
    Kind.SERVER_ERROR: 6,
    Kind.HTML: 4,
} | dict.fromkeys(CHANGES, 4)
_ON_A_WRITE = (
    _ON_ANY_REQUEST | dict.fromkeys(CHANGES, 1) | {Kind.LOST_REPLY: 8, Kind.KILL: 6, Kind.FILL: 4}
)
_CHANCE = 0.4
# Long enough to act in, and well within the timeout.
_HELD_WRITE = {"kind": "delay", "millis": 300}


@dataclass(frozen=True)
class Mishap:
    kind: Kind
    services: list[str]
    # For /_demo/faults. With a local mishap it holds a write up; without one, that comes first.
    rule: Json


def draw(dice: Random, services: list[str], may_write: bool) -> Mishap | None:
    if dice.random() > _CHANCE:
        return None
    on_write = may_write and dice.random() < 0.65
    odds = _ON_A_WRITE if on_write else _ON_ANY_REQUEST
    [kind] = dice.choices(list(odds), list(odds.values()))
    if kind in LOCAL:
        return local(dice, kind, services)
    rule = {
        "fault": _fault(dice, kind),
        "method": "WRITE" if on_write else None,
        "after": dice.choice((0, 0, 0, 0, 1) if on_write else (0, 0, 0, 1, 1, 2, 3, 5)),
        # Three outlast a read's retries.
        "times": 1 if kind == Kind.STALL else dice.choice((1, 1, 3, None)),
    }
    return Mishap(kind, dice.sample(services, dice.randint(1, len(services))), rule)


def local(dice: Random, kind: Kind, services: list[str]) -> Mishap:
    mid_write = Mishap(kind, services, {"fault": _HELD_WRITE, "method": "WRITE", "times": 1})
    if kind == Kind.KILL or dice.random() < 0.5:
        return mid_write
    return replace(mid_write, services=[], rule=None)


def _fault(dice: Random, kind: Kind) -> Json:
    complaint = json.dumps({"message": f"It failed for the key {ECHOED_KEY}"})
    match kind:
        case Kind.TOO_MANY:
            wait = dice.choice(("0", "120", "soon"))
            return {"kind": "reply", "status": 429, "headers": {"retry-after": wait}}
        case Kind.SERVER_ERROR:
            status, body = dice.choice((500, 500, 502, 503, 504)), ("", "[]", "{}", complaint)
            return {"kind": "reply", "status": status, "body": dice.choice(body)}
        case Kind.STALL:
            return {"kind": "delay", "millis": 60_000}
        case _ if kind in CHANGES:
            return {"kind": "change_field", "how": CHANGES[kind], "seed": dice.getrandbits(63)}
    plain = {Kind.DROP: "drop", Kind.CUT: "cut_body", Kind.HTML: "login_page"}
    return {"kind": plain.get(kind, "lose_reply")}
