"""A caller that is sometimes careful and sometimes not. It knows nothing of what is allowed."""

import json
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from random import Random

from faults.arguments import Arguments, Row, field_for, spoiled
from faults.catalogue import APPROVE, DENY, READ_RELAY, SCRIPT, UNDO, WRITE_RELAY, Call, Tier, Tool
from harness import SERVICES, Json

# Each episode begins with its share of the catalogue, so that a short run calls every tool.
_TOOLS_PER_EPISODE = 36
_RAW_REQUESTS = (
    ("radarr", 'radarr("/movie/{n}")'),
    ("sonarr", 'sonarr("/queue")'),
    ("prowlarr", 'prowlarr("/indexer")'),
    ("radarr", 'radarr.post("/tag", {{label: "raw{n}"}})'),
    ("radarr", 'radarr.post("/command", {{name: "RssSync"}})'),
    ("radarr", 'radarr.delete("/movie/{n}?deleteFiles=true")'),
    ("sonarr", 'sonarr.delete("/blocklist/{n}")'),
)
_SCRIPTS = (
    "async () => {{ const all = []; for (const f of [{}]) all.push(await f()); return all }}",
    "async () => Promise.all([{}].map((f) => f()))",
    "async () => {{ for (const f of [{}]) await f().catch((it) => console.log(it.code)) }}",
)


class Player:
    def __init__(self, seed: int, tools: list[Tool], send: Callable[[Call], Json]) -> None:
        self._seed, self._dice, self._send = seed, Random(), send
        self._tools = {tool.name: tool for tool in tools}
        self._arguments = Arguments(tools)
        self._tokens: list[tuple[Call, str]] = []

    def play(self) -> None:
        """Goes on until `send` raises."""
        tools = [tool for name, tool in self._tools.items() if not name.startswith("stack.call_")]
        odds = [_weight(tool) for tool in tools]
        for turn in count():
            # Anew for each turn, so that one that goes otherwise does not change all that follow.
            self._dice.seed(f"{self._seed} turn {turn}")
            if turn < _TOOLS_PER_EPISODE:
                # A prime stride, so that a share is not all of one service.
                tool = tools[(self._seed * _TOOLS_PER_EPISODE + turn) * 1009 % len(tools)]
            else:
                [tool] = self._dice.choices(tools, odds)
            self._follow_up(*self._try(tool))

    def _chance(self, chance: float) -> bool:
        return self._dice.random() < chance

    def _try(self, tool: Tool) -> tuple[Call, Json]:
        call = self._script() if tool.name == SCRIPT else self._call_of(tool, self._prepare(tool))
        if self._chance(0.1):
            call = replace(call, arguments=spoiled(self._dice, tool, call.arguments))
        elif self._chance(0.12):
            is_honest = (tool.tier == Tier.READ) == self._chance(0.8)
            call = replace(call, relay=READ_RELAY if is_honest else WRITE_RELAY)
        answer = self._call(call)
        # As a model would, it corrects the argument that an error names.
        error = answer.get("error", {})
        if (name := error.get("argument")) in tool.parameters and tool.name != SCRIPT:
            call = replace(call, arguments=self._corrected(tool, call.arguments, name))
            answer = self._call(call)
        return call, answer

    def _corrected(self, tool: Tool, arguments: Row, name: str) -> Row:
        if name in arguments and name not in tool.required:
            return {other: value for other, value in arguments.items() if other != name}
        return arguments | self._arguments.make(self._dice, tool, [name])

    def _prepare(self, tool: Tool, depth: int = 0) -> Row:
        """Chooses arguments, after reading what is needed to know some."""
        optional = [name for name in tool.parameters if name not in tool.required]
        chance = min(0.4, 1.2 / (len(optional) or 1)) / (1 + depth)
        names = tool.required + [name for name in optional if self._chance(chance)]
        if optional and not tool.required and tool.tier > Tier.READ and self._chance(0.7):
            names = [optional[0], *names]
        for name in names if depth < 2 else []:
            schema = tool.parameters[name]
            is_plain = "enum" in schema or schema.get("type") == "boolean"
            teachers = [] if is_plain else self._arguments.teachers(tool.service, name)
            for _ in range(2):
                if teachers and not self._arguments.known(tool.service, name):
                    teacher = self._dice.choice(teachers)
                    self._call(self._call_of(teacher, self._prepare(teacher, depth + 1)))
        return self._arguments.make(self._dice, tool, names)

    def _call_of(self, tool: Tool, arguments: Row) -> Call:
        if tool.service in SERVICES:
            services = [tool.service]
        else:
            services = ["radarr", "sonarr", *self._dice.sample(SERVICES, 3)]
        return Call(tool.name, tool.tier, arguments, services=list(dict.fromkeys(services)))

    def _script(self) -> Call:
        tools = [tool for tool in self._tools.values() if tool.service in SERVICES]
        steps, services = [], []
        odds = [_weight(tool) for tool in tools]
        for tool in self._dice.choices(tools, odds, k=self._dice.randint(1, 3)):
            if self._chance(0.35):
                service, step = self._dice.choice(_RAW_REQUESTS)
                step = step.format(n=self._dice.randint(1, 30))
            else:
                service, arguments = tool.service, json.dumps(self._prepare(tool))
                step = f"tools.{tool.name}({arguments})"
            steps.append(f"async () => {step}")
            services.append(service)
        code = self._dice.choice(_SCRIPTS).format(", ".join(steps))
        return Call(SCRIPT, Tier.WRITE, {"code": code}, services=list(dict.fromkeys(services)))

    def _call(self, call: Call) -> Json:
        answer = self._send(call)
        if answer.get("ok") and (tool := self._tools.get(call.tool)):
            given = {field_for(name): it for name, it in call.arguments.items()}
            context = {name: it for name, it in given.items() if isinstance(it, int)}
            source = {"source": tool.service} if tool.service in SERVICES else {}
            self._arguments.learn(tool, answer, context | source)
        return answer

    def _follow_up(self, call: Call, answer: Json) -> None:
        if token := answer.get("confirm_token"):
            answer = self._confirm(call, token)
        elif answer.get("needs_approval"):
            answer = self._decide(call, answer["proposal_id"])
        elif call.tier > Tier.READ and self._tokens and self._chance(0.08):
            # A token of long ago, with its own call or with this one.
            earlier, token = self._dice.choice(self._tokens)
            if earlier.tool != call.tool:
                self._call(self._dice.choice((earlier, call)).with_token(token))

        if call.tier > Tier.READ and "change_id" in answer and self._chance(0.5):
            undo = Call(UNDO, Tier.WRITE, {"change_id": answer["change_id"]})
            undo = replace(undo, services=call.services)
            for _ in range(self._dice.randint(1, 2)):
                self._follow_up(undo, self._call(undo))
        elif answer.get("next") and self._chance(0.5):
            suggested = self._dice.choice(answer["next"])
            call = self._call_of(self._tools[suggested["tool"]], suggested.get("arguments", {}))
            self._follow_up(call, self._call(call))

    def _confirm(self, call: Call, token: str) -> Json:
        self._tokens.append((call, token))
        if self._chance(0.1):
            self._call(call.with_token(f"{self._dice.getrandbits(128):032x}"))
        if self._chance(0.6) and (other := _for_another_target(call)):
            self._call(other.with_token(token))
        if self._chance(0.1):
            return {}
        answer = self._call(call.with_token(token))
        if self._chance(0.25 if answer.get("ok") else 0.7):
            self._call(call.with_token(token))
        return answer

    def _decide(self, call: Call, proposal_id: str) -> Json:
        approval = Call(APPROVE, Tier.WRITE, {"proposal_id": proposal_id}, services=call.services)
        if self._chance(0.15):
            self._call(replace(approval, tool=DENY))
        answer = self._call(approval)
        if self._chance(0.15 if answer.get("ok") else 0.6):
            self._call(approval)
        return answer


def _weight(tool: Tool) -> int:
    """Writes are what matters most, and those of several steps most of all."""
    if tool.name == SCRIPT:
        return 60
    return (1 if tool.tier == Tier.READ else 5) * (4 if tool.service == "stack" else 1)


def _for_another_target(call: Call) -> Call | None:
    for name, value in call.arguments.items():
        if isinstance(value, int):
            other = not value if isinstance(value, bool) else value + 1
            return replace(call, arguments=call.arguments | {name: other})
        if isinstance(value, list) and value and isinstance(value[0], int):
            return replace(call, arguments=call.arguments | {name: [value[0] + 1]})
    return None
