"""The settings that episodes run under, each with what the manual says that it lets through."""

from dataclasses import dataclass

from faults.catalogue import Tier
from harness import Json

READ, WRITE, DESTRUCTIVE = Tier


@dataclass(frozen=True)
class Policy:
    permissions: Json
    restrictions: Json
    # The most that may reach a service.
    unasked: Tier
    by_token: Tier
    by_owner: Tier


_BY_TOKEN = Policy({}, {}, WRITE, DESTRUCTIVE, DESTRUCTIVE)
_FULL = Policy({"mode": "full"}, {}, DESTRUCTIVE, DESTRUCTIVE, DESTRUCTIVE)
_ALL_BY_TOKEN = Policy({"confirm_scope": "write"}, {}, READ, DESTRUCTIVE, DESTRUCTIVE)
_BY_OWNER = Policy({"fallback": "approval"}, {}, WRITE, READ, DESTRUCTIVE)

# An episode's seed picks one. Those that let more through come up more often.
POLICIES = (
    _BY_TOKEN,
    _ALL_BY_TOKEN,
    _BY_OWNER,
    _FULL,
    Policy({"fallback": "approval", "confirm_scope": "write"}, {}, READ, READ, DESTRUCTIVE),
    Policy({}, {"dry_run": True}, READ, READ, READ),
    _BY_TOKEN,
    Policy({"mode": "full"}, {"disable_destructive": True}, WRITE, WRITE, WRITE),
    _FULL,
    Policy({"fallback": "deny"}, {}, WRITE, READ, DESTRUCTIVE),
    _BY_TOKEN,
    Policy({"mode": "full"}, {"read_only": True}, READ, READ, READ),
    _FULL,
)
