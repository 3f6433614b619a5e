#!/usr/bin/env python3
"""Holds live_check.py to its promises, by the request log of `arrstack demo --record`.

Usage: test_live_check.py BINARY [unittest's arguments]
"""

import io
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from contextlib import redirect_stdout
from pathlib import Path
from unittest.mock import Mock

from harness import SERVICES, Command, Json, connect, demo_control, demo_stack
from live.reads import Reads
from live.report import Report
from live.server import Tool

SCRIPT = Path(__file__).resolve().with_name("live_check.py")
MOVIES = "/api/v3/movie"
ARRIVAL = {"title": "Arrival", "year": 2016, "tmdbId": 329865}
MBID = "00000000-0000-4000-8000-000000000000"
# The demo has 30 films.
ADD_AND_REMOVE = [("POST", MOVIES), ("DELETE", f"{MOVIES}/31")]


class AgainstTheDemo(unittest.TestCase):
    binary: Path

    def setUp(self) -> None:
        self.stack = self.enterContext(demo_stack(self.binary, "--record"))
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.variables = {k: v for k, v in self.stack.items() if k.startswith("RADARR")}

    def start(self, *options: str) -> subprocess.Popen[str]:
        return subprocess.Popen(
            [sys.executable, SCRIPT, "--binary", self.binary, *options],
            cwd=self.home,
            env={"HOME": str(self.home), **self.variables},
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def finish(self, check: subprocess.Popen[str], status: int) -> str:
        output = check.communicate(timeout=120)[0]
        self.assertEqual(check.returncode, status, output)
        self.assertRegex(output, r"\n\d+ passed, \d+ failed, \d+ skipped\n$")
        return output

    def check(self, *options: str, status: int = 0) -> str:
        return self.finish(self.start(*options), status)

    def configure(self, *instances: Json, **settings: Json) -> str:
        address = {"url": self.stack["RADARR_URL"], "api_key": self.stack["RADARR_API_KEY"]}
        services = {"radarr": [address | instance for instance in instances or ({"name": "only"},)]}
        (self.home / "config.yaml").write_text(json.dumps({"services": services, **settings}))
        return "--config=config.yaml"

    def fault(
        self, method: str, path: str, fault: Json, service: str = "radarr", times: int | None = None
    ) -> None:
        rule = {"method": method, "path": path, "fault": fault, "times": times}
        demo_control(self.stack[f"{service.upper()}_URL"], "POST", "faults", rule)

    def reply(
        self, path: str, body: Json, service: str = "radarr", times: int | None = None
    ) -> None:
        fault = {"kind": "reply", "status": 200, "body": json.dumps(body)}
        self.fault("GET", path, fault, service, times)

    def writes(self, service: str = "radarr") -> list[Json]:
        log = demo_control(self.stack[f"{service.upper()}_URL"], "GET", "requests")
        return [request for request in log if request["is_write"]]

    def assert_writes(self, expected: list[tuple[str, str]]) -> None:
        self.assertEqual([(write["method"], write["path"]) for write in self.writes()], expected)

    def during_a_slow_add(self) -> subprocess.Popen[str]:
        self.fault("POST", MOVIES, {"kind": "delay", "millis": 1500})
        check = self.start("--write")
        assert check.stdout
        while "stack.report_issue" not in (line := check.stdout.readline()):
            self.assertTrue(line, "the check ended before its writes")
        time.sleep(0.7)
        return check

    def test_every_read_tool_passes_and_nothing_is_written(self) -> None:
        self.variables = self.stack
        output = self.check()
        command: Command = [self.binary, "serve", "--read-only", "--toolsets", "all"]
        with connect(command, self.stack) as client:
            listed = [tool["name"] for tool in client.request("tools/list", {}).result["tools"]]
        self.assertCountEqual([line.split()[1] for line in output.splitlines()[:-1]], listed)
        # The check's own state file is empty.
        skipped = [line.split()[1] for line in output.splitlines() if line.startswith("SKIP")]
        self.assertEqual(skipped, ["stack.proposal_status", "issue.get"])
        self.assertEqual([write for service in SERVICES for write in self.writes(service)], [])

    def test_write_adds_one_inert_title_to_each_library_and_removes_that_one(self) -> None:
        self.variables = self.stack
        self.check("--write")
        for service in ("sonarr", "radarr", "lidarr"):
            add, delete = self.writes(service)
            self.assertEqual((add["method"], delete["method"]), ("POST", "DELETE"))
            self.assertFalse(add["body"]["monitored"])
            self.assertNotIn(True, add["body"]["addOptions"].values())
            self.assertEqual(delete["path"], f"{add['path']}/{add['reply']['id']}")
            self.assertEqual([value for _, value in delete["query"]], ["false", "false"])
        self.assertEqual(self.writes("prowlarr") + self.writes("jellyfin"), [])
        self.assertEqual(self.writes("bazarr"), [])

    def test_a_broken_route_fails_its_tool(self) -> None:
        self.fault("GET", "/api/v3/queue", {"kind": "login_page"})
        output = self.check(status=1)
        self.assertRegex(output, r"FAIL +radarr.queue +upstream_unexpected")
        self.assertRegex(output, r"SKIP +sonarr.\* +not configured")

    def test_a_wrong_key_fails_the_tools_that_span_the_stack(self) -> None:
        self.variables = self.stack | {"RADARR_API_KEY": "0" * 32}
        output = self.check("--write", status=1)
        for tool in ("health", "find_anywhere", "queue_status_all"):
            self.assertRegex(output, rf"FAIL +stack.{tool} +no usable answer from radarr")
        self.assert_writes([])

    def test_no_service_at_all_is_a_failure(self) -> None:
        self.variables = {}
        self.check(status=1)

    def test_an_empty_library_is_a_stated_skip(self) -> None:
        self.variables = self.stack
        self.reply("/api/v1/artist", [], "lidarr")
        self.reply("/api/v1/queue", {"totalRecords": 0, "records": []}, "lidarr")
        self.reply(
            "/api/v1/artist/lookup", [{"artistName": "Low", "foreignArtistId": MBID}], "lidarr"
        )
        output = self.check()
        self.assertRegex(output, r"SKIP +lidarr.artist_search +.* no title")
        self.assertRegex(output, r"SKIP +lidarr.artist_albums +no lidarr_id")

    def test_a_title_that_no_search_finds_fails_and_is_removed(self) -> None:
        # An empty library also leaves the profile and the folder for the check to choose.
        self.reply(MOVIES, [])
        self.assertIn("a search does not find it", self.check("--write", status=1))
        self.assert_writes(ADD_AND_REMOVE)

    def test_every_instance_is_covered_within_its_own_policy(self) -> None:
        locked = {"name": "4k", "permissions": {"mode": "readonly"}}
        output = self.check("--write", self.configure({"name": "hd"}, locked))
        self.assertRegex(output, r"PASS +radarr.queue \[hd\](.|\n)*PASS +radarr.queue \[4k\]")
        self.assertRegex(output, r"SKIP +radarr.movie_add \[4k\]")
        self.assert_writes(ADD_AND_REMOVE)

    def test_nothing_is_added_that_could_not_be_removed(self) -> None:
        for switch in ("read_only", "disable_destructive", "dry_run"):
            output = self.check("--write", self.configure(policy={switch: True}))
            self.assertRegex(output, r"SKIP +radarr.movie_add")
        self.assert_writes([])

    def test_a_policy_without_tokens_leaves_nothing_behind(self) -> None:
        self.check("--write", self.configure(permissions={"fallback": "deny"}))
        self.assert_writes(ADD_AND_REMOVE)

    def test_a_title_that_was_already_added_is_never_deleted(self) -> None:
        with connect([self.binary, "serve"], self.stack) as client:
            client.call("radarr.movie_add", tmdb_id=ARRIVAL["tmdbId"], monitored=False)
        # Hidden from the lookup and the searches, but not from the add, which asks for it by id.
        self.reply(f"{MOVIES}/lookup", [ARRIVAL])
        self.fault("GET", f"{MOVIES}?tmdbId={ARRIVAL['tmdbId']}", {"kind": "delay", "millis": 0})
        self.reply(MOVIES, [])
        self.assertIn("someone else has just added", self.check("--write"))
        self.assert_writes([("POST", MOVIES)])

    def test_an_add_whose_answer_is_lost_is_removed(self) -> None:
        self.fault("POST", MOVIES, {"kind": "lose_reply"})
        self.assertIn("outcome_unknown", self.check("--write", status=1))
        self.assert_writes(ADD_AND_REMOVE)

    def test_an_add_that_never_arrived_removes_nothing(self) -> None:
        self.fault("POST", MOVIES, {"kind": "drop"})
        self.assertIn("CHECK BY HAND", self.check("--write", status=1))
        self.assert_writes([("POST", MOVIES)])

    def test_a_slow_add_is_collected_and_not_sent_again(self) -> None:
        self.fault("POST", MOVIES, {"kind": "delay", "millis": 1500})
        self.check("--write", self.configure(limits={"answer_seconds": 1}))
        self.assert_writes(ADD_AND_REMOVE)

    def test_a_failed_delete_is_tried_again(self) -> None:
        self.fault("DELETE", f"{MOVIES}/31", {"kind": "reply", "status": 500}, times=1)
        self.assertRegex(self.check("--write", status=1), r"PASS +radarr clean-up")
        self.assertEqual([write["status"] for write in self.writes()], [201, 500, 200])

    def test_a_title_that_cannot_be_removed_is_named(self) -> None:
        self.fault("DELETE", f"{MOVIES}/31", {"kind": "reply", "status": 500})
        self.assertIn("REMOVE BY HAND 'Arrival' (radarr_id 31)", self.check("--write", status=1))

    def test_ctrl_c_during_the_add_still_removes_the_title(self) -> None:
        check = self.during_a_slow_add()
        # A terminal signals the whole process group.
        os.killpg(check.pid, signal.SIGINT)
        self.finish(check, 130)
        self.assert_writes(ADD_AND_REMOVE)


class LaterTools(unittest.TestCase):
    def check(self, needs: str, rows: list[Json], description: str = "") -> str:
        tools = [
            Tool(
                "radarr.later", True, {needs: {"description": description}}, (needs,), frozenset()
            ),
            Tool("radarr.tags", True, {}, (), frozenset({"tag_id"})),
        ]
        instance = Mock(service="radarr", tools={tool.name: tool for tool in tools}, label=str)
        instance.call.return_value = {"ok": True, "items": rows}
        with redirect_stdout(io.StringIO()) as output:
            Reads(instance, None, Report()).run()
        return output.getvalue()

    def test_an_id_is_taken_from_another_tool(self) -> None:
        self.assertRegex(self.check("tag_id", [{"tag_id": 7}]), r"PASS +radarr.later +tag_id=7")

    def test_an_id_that_the_stack_lacks_is_a_skip(self) -> None:
        self.assertRegex(self.check("tag_id", []), r"SKIP +radarr.later")

    def test_a_new_argument_takes_its_documented_example(self) -> None:
        output = self.check("colour", [], 'Its name. Example: "red"')
        self.assertRegex(output, r"PASS +radarr.later +colour='red'")

    def test_an_argument_that_cannot_be_made_is_a_failure(self) -> None:
        self.assertRegex(self.check("colour", []), r"FAIL +radarr.later +cannot make `colour`")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    AgainstTheDemo.binary = Path(sys.argv.pop(1)).resolve()
    unittest.main()
