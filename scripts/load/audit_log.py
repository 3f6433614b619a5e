"""Reads and writes with 100,000 entries in the audit log, and with a million.

arrstack keeps no more than the first, so the entries are put into its file directly.
"""

import sqlite3
from contextlib import closing
from functools import partial
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.report import Table
from harness import Json, demo_stack
from load.growth import Costs, compare
from load.mix import require
from load.server import CALLERS, Caller, listen

ENTRIES = 100_000
BY_ID, WRITE = "One entry by its id", "A later write and its undo"
TRIM = "The first write, which trims the log to 100,000"
# The first two use an index, so the log's size must not matter. The smaller log needs no trimming.
MOST_TIMES = {BY_ID: 2, WRITE: 2, TRIM: None}

# Copies of one real entry, spread over the callers. Every tenth undoes the one before it.
FILL = """
WITH RECURSIVE numbers(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM numbers WHERE n < :entries)
INSERT INTO audit (at, change_id, caller, instance, source, tool, summary, undoes, outcome, detail, reversal)
SELECT at + n / 1000, printf('%016x', n), 'caller-' || (n % :callers), instance, source,
    iif(n % 10, tool, 'stack.undo'), summary, iif(n % 10, NULL, printf('%016x', n - 1)),
    outcome, detail, reversal
FROM numbers, (SELECT * FROM audit WHERE id = 1)
"""  # noqa: E501


def run(binary: Path) -> Table:
    sizes = [f"{ENTRIES * times:,} entries" for times in (1, 10)]
    return compare(sizes, _costs(binary, ENTRIES), _costs(binary, 10 * ENTRIES), MOST_TIMES)


def _costs(binary: Path, entries: int) -> Costs:
    costs = Costs()
    with TemporaryDirectory(prefix="arrstack-") as folder, demo_stack(binary) as stack:
        state = Path(folder, "state.db")
        with (
            listen(binary, {**stack, "ARRSTACK_STATE_DB_PATH": str(state)}) as served,
            served.caller(0) as admin,
            served.caller(1) as other,
        ):
            values = cycle([False, True])

            def edit() -> Json:
                return admin.call("radarr.movie_edit", radarr_ids=[1], monitored=next(values))

            def edit_and_undo() -> None:
                admin.call("stack.undo", change_id=edit()["change_id"])
                next(values)

            edit()
            _fill(state, entries)
            reads: dict[str, tuple[Caller, int, Json]] = {
                "The first page, with the count": (admin, entries, {}),
                "The last page": (admin, entries, {"offset": entries - 25}),
                "One tool's entries": (admin, entries // 10, {"tool_name": "stack_undo"}),
                "A tool that has none": (admin, 0, {"tool_name": "sonarr.series_add"}),
                "One caller's entries": (other, (entries - 1) // CALLERS, {}),
            }
            for name, read in reads.items():
                costs.measure(served, name, partial(_read, *read), repeats=3)
            costs.measure(served, BY_ID, partial(_read_undone, admin))
            costs.measure(served, TRIM, edit, repeats=1)
            costs.measure(served, WRITE, edit_and_undo)
            _read(admin, ENTRIES, {})
    return costs


def _fill(state: Path, entries: int) -> None:
    with closing(sqlite3.connect(state)) as database:
        with database:
            database.execute(FILL, {"entries": entries, "callers": CALLERS})
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _read(caller: Caller, total: int, arguments: Json) -> None:
    answer = caller.call("stack.audit_log", **arguments)
    require(answer["total"] == total, answer)


def _read_undone(caller: Caller) -> None:
    answer = caller.call("stack.audit_log", change_id=f"{19:016x}")
    require([row["undone_by"] for row in answer["items"]] == [f"{20:016x}"], answer)
