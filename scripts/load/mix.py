"""What the soak's callers ask for. Each step checks its answer."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from bench.library import WrongAnswerError
from bench.queries import QUERIES
from bench.trouble import VERDICTS
from harness import Json
from load.server import Caller

FILMS = 20_000
# One more at once would be refused, by `limits.scripts.at_once`.
SCRIPTERS = 4
# Among the made-up films, which no verdict depends on.
FIRST_EDITED_ID = 5000
COUNT_FILMS = "async () => (await tools.radarr.movie_list({ limit: 100 })).total"


@dataclass(frozen=True)
class Turn:
    caller: Caller
    number: int
    random: Random


def require(holds: object, answer: Json) -> None:
    if not holds:
        raise WrongAnswerError(f"a wrong answer: {str(answer)[:300]}")


def search(turn: Turn) -> None:
    query = turn.random.choice(QUERIES)
    answer = turn.caller.call("radarr.movie_search", query=query.text)
    best = answer["items"][0]["title"] if answer["items"] else ""
    require(re.fullmatch(query.title, best), answer)


def browse(turn: Turn) -> None:
    order = turn.random.choice(["title", "year", "size", "rating"])
    answer = turn.caller.call("radarr.movie_list", sort=order, offset=turn.random.randrange(500))
    require(answer["total"] == FILMS and answer["items"], answer)


def queues(turn: Turn) -> None:
    answer = turn.caller.call("stack.queue_status_all")
    require(answer["items"] and "unavailable" not in answer, answer)


def health(turn: Turn) -> None:
    answer = turn.caller.call("stack.health")
    require(answer["items"] and all(row["reachable"] for row in answer["items"]), answer)


def diagnose(turn: Turn) -> None:
    title, verdict = turn.random.choice(list(VERDICTS.items()))
    answer = turn.caller.call("stack.diagnose", query=title)
    require([row["verdict"] for row in answer["items"]] == [verdict], answer)


def edit_and_undo(turn: Turn) -> None:
    """Each caller has a film of its own. One of the two values is a change."""
    film = FIRST_EDITED_ID + turn.number
    answer = turn.caller.call("radarr.movie_edit", radarr_ids=[film], monitored=False)
    if "change_id" not in answer:
        answer = turn.caller.call("radarr.movie_edit", radarr_ids=[film], monitored=True)
    require(answer.get("changed_ids") == [film], answer)
    undone = turn.caller.call("stack.undo", change_id=answer["change_id"])
    require(undone["restored"] and not undone.get("refused"), undone)


def script(turn: Turn) -> None:
    answer = turn.caller.call("stack.run_script", code=COUNT_FILMS)
    require(answer["result"] == FILMS, answer)


Step = Callable[[Turn], None]
STEPS: dict[str, Step] = {
    "Search": search,
    "List of films": browse,
    "All queues": queues,
    "Health": health,
    "Diagnosis": diagnose,
    "Edit and undo": edit_and_undo,
    "Script": script,
}
WEIGHTS = (60, 12, 12, 6, 8, 2)
SCRIPTERS_WEIGHT = 50


def choose(turn: Turn) -> str:
    weights = (*WEIGHTS, SCRIPTERS_WEIGHT if turn.number < SCRIPTERS else 0)
    return turn.random.choices(list(STEPS), weights)[0]
