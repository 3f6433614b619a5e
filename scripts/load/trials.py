"""For each limit, something that goes past it, and what the answer must say."""

import json
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass, field

from harness import Json, demo_control
from load.bombs import MIB, Bomb
from load.server import Listening
from load.stall import STALL

Stack = Mapping[str, str]
Provoke = Callable[[Listening, Stack], str]
INVALID, UNEXPECTED = "invalid_arguments", "upstream_unexpected"
LONGEST_RESULT = 25_000
DEEP = "[" * 500_000


@dataclass(frozen=True)
class LineTrial:
    name: str
    line: Callable[[], str]
    says: tuple[str, ...]
    seconds: int = 2


@dataclass(frozen=True)
class Trial:
    name: str
    provoke: Provoke
    says: tuple[str, ...]
    seconds: int = 2
    # What answers in Radarr's place.
    radarr: Bomb | None = None
    variables: Mapping[str, str] = field(default_factory=dict)


def call(tool: str, **arguments: Json) -> Provoke:
    def provoke(served: Listening, _: Stack) -> str:
        with served.caller() as caller:
            return json.dumps(caller.attempt(tool, **arguments), ensure_ascii=False)

    return provoke


def post(body: str, times: int = 1, header: str = "Accept: */*") -> Provoke:
    """Sends `body` that many times over, or until the server hangs up."""

    def provoke(served: Listening, _: Stack) -> str:
        lines = (
            "POST /mcp HTTP/1.1",
            "Host: localhost",
            "Connection: close",
            f"Authorization: Bearer {served.tokens[0]}",
            f"Content-Length: {len(body) * times}",
            header,
            "\r\n",
        )
        with served.socket() as connection:
            with suppress(ConnectionError):
                for piece in ("\r\n".join(lines), *[body] * times):
                    connection.sendall(piece.encode())
            return connection.recv(1 << 16).decode()

    return provoke


def long_result(served: Listening, _: Stack) -> str:
    with served.caller() as caller:
        arguments = {"name": "radarr.movie_list", "arguments": {"limit": 2_000_000_000}}
        text: str = caller.request("tools/call", arguments)["content"][0]["text"]
    is_whole = len(text) <= LONGEST_RESULT and json.loads(text)["items"]
    return text if is_whole else f"{len(text)} characters"


def stalled(served: Listening, stack: Stack) -> str:
    demo_control(stack["PROWLARR_URL"], "POST", "faults", STALL)
    try:
        return call("prowlarr.search", query="dune")(served, stack)
    finally:
        demo_control(stack["PROWLARR_URL"], "DELETE", "faults")


def one_script_too_many(served: Listening, stack: Stack) -> str:
    """Gives the first answer. The others wait on Prowlarr until its timeout."""
    demo_control(stack["PROWLARR_URL"], "POST", "faults", STALL)
    waits = call("stack.run_script", code="async () => tools.prowlarr.indexer_list()")
    with ThreadPoolExecutor(5) as pool:
        first = next(as_completed(pool.submit(waits, served, stack) for _ in range(5))).result()
    demo_control(stack["PROWLARR_URL"], "DELETE", "faults")
    return first


def script(name: str, body: str, says: str, seconds: int = 2) -> Trial:
    provoke = call("stack.run_script", code=f"async () => {{ {body} }}")
    return Trial(f"A script {name}", provoke, (INVALID, says), seconds)


def document(name: str, text: str, says: str, **arguments: Json) -> Trial:
    provoke = call("unraid.query", document=text, **arguments)
    return Trial(f"GraphQL: {name}", provoke, (INVALID, says))


def reply(name: str, provoke: Provoke, bomb: Bomb, seconds: int = 5) -> Trial:
    return Trial(name, provoke, (UNEXPECTED, "limit"), seconds, radarr=bomb)


OVER_STDIO = (
    LineTrial("Stdio: a line of 256 MiB", lambda: "x" * 256 * MIB, ("-32600", "1 MiB"), 5),
    LineTrial("Stdio: JSON 500,000 deep", lambda: DEEP, ("-32700",)),
)

SEARCH, QUEUE = call("radarr.movie_search", query="dune"), call("radarr.queue")
SCRIPT_OF_THE_QUEUE = call("stack.run_script", code="async () => radarr('/queue')")
RECORDS = b'{"totalRecords":1,"records":['
# Each spreads the next twice, which makes 2^30 fields.
DOUBLING = " ".join(f"fragment f{n} on Query {{ ...f{n + 1} ...f{n + 1} }}" for n in range(30))
NESTS_ITSELF = 'await callTool("snippet_save", {name: "a", code: "async () => codemode.run(`a`)"});'

OVER_HTTP = (
    Trial("HTTP: a body of 4 GiB", post(" " * MIB, times=4096), ("413",)),
    Trial("HTTP: a header of 1 MiB", post("", header=f"X-Padding: {'x' * MIB}"), ("431",)),
    Trial("HTTP: JSON 500,000 deep", post(DEEP), ("400",)),
    Trial("HTTP: a batch of 500,000", post(f"[{'0,' * 499_999}0]"), ("400",)),
    Trial("Text of 1,000,000", call("radarr.movie_search", query="a" * 10**6), (INVALID, "1000 ")),
    Trial(
        "A message of 10,001",
        call("issue.report", summary="No sound", message="a" * 10_001),
        (INVALID, "10000 "),
    ),
    Trial("Code of 100,001", call("stack.run_script", code="1" * 100_001), (INVALID, "100000 ")),
    Trial("A list of 300,000", call("radarr.movie_edit", radarr_ids=[1] * 300_000), (INVALID,)),
    Trial(
        "A list as 1,000,000 commas", call("radarr.movie_edit", radarr_ids="," * 10**6), (INVALID,)
    ),
    Trial("A list as deep JSON in text", call("radarr.movie_edit", radarr_ids=DEEP), (INVALID,)),
    Trial("A result of 2,000 films", long_result, ("next_offset",)),
    reply("A reply with no end", QUEUE, Bomb(RECORDS, b" ", is_packed=False)),
    reply("The same as a gzip bomb", QUEUE, Bomb(RECORDS, b" ")),
    reply("60 MiB of empty rows, gzipped", QUEUE, Bomb(RECORDS, b"{},", b"{}]}")),
    reply("60 MiB of zeros for a script", SCRIPT_OF_THE_QUEUE, Bomb(RECORDS, b"0,", b"0]}")),
    reply("A library with no end", SEARCH, Bomb(b"[", b" ", is_packed=False), seconds=15),
    reply("The same as a gzip bomb", SEARCH, Bomb(b"[", b" "), seconds=15),
    reply("A library of endless tiny films", SEARCH, Bomb(b"[", b'{"id":1,"title":"a"},'), 15),
    reply("A film with an endless title", SEARCH, Bomb(b'[{"title":"', b"a")),
    reply("A film with endless other titles", SEARCH, Bomb(b'[{"alternateTitles":[', b"{},")),
    Trial("No answer in 50 s", stalled, ("upstream_unavailable", "still running"), 52),
    script("that loops, for its 30 s", "for (;;);", "scripts.seconds", 32),
    script("that hoards", "for (const a = []; ; ) a.push('x'.repeat(1e6));", "megabytes", 10),
    script("that recurses", "const f = () => f() + 1; f();", "stack_kilobytes"),
    script("that keeps calling", "for (;;) await tools.stack.server_status();", "scripts.calls"),
    script("that runs itself", f"{NESTS_ITSELF} await codemode.run('a');", "nest"),
    script("with a result of 10 MB", "return 'x'.repeat(1e7);", "Return only the answer", 10),
    script("with a large artifact", "writeArtifact('a', 'x'.repeat(1e6));", "artifact_chars"),
    script(
        "that logs 100 MB",
        "for (let n = 1e5; n--; ) console.log('x'.repeat(1e3)); f();",
        "logs",
        10,
    ),
    Trial(
        "A fifth script at once",
        one_script_too_many,
        ("rate_limited", "at_once"),
        4,
        variables={"PROWLARR_TIMEOUT_SECONDS": "2"},
    ),
    document("10,001 characters", "{" + "a" * 9999 + "}", "10000 "),
    document("11 deep", "{a" * 11 + "}" * 11, "10 fields deep"),
    document("4,000 deep", "{a" * 4000, "not GraphQL"),
    document("a value 9,000 deep", "{a(b:" + "[" * 9000, "not GraphQL"),
    document("variables 9,000 deep", "{online}", "JSON object", variables="[" * 9000),
    document("501 fields", "{" + "a " * 501 + "}", "500 fields"),
    document("fragments that double", f"{{...f0}} {DOUBLING} fragment f30 on Query {{a}}", "500 "),
    document("a fragment that spreads itself", "{...f} fragment f on Query {...f}", "500 fields"),
)
