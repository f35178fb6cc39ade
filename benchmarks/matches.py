"""Whole commands, beside the course's runner and the bare engine."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import Row, python_seconds

_TRIVIAL_TEAM = """
class Team:
    agent_type = {!r}
    def new_match(self, team, num_players):
        return ["tux"]
    def act(self, player_state, *rest):
        return [{{"acceleration": 0.5, "steer": 0.6}} for _ in player_state]
"""
# Both packages are named `tournament`, so the course's is loaded by its path. Ray would only slow its start.
_COURSE_RUNNER = """
import runpy, sys, types
kit = sys.argv.pop(1)
sys.modules["tournament"] = package = types.ModuleType("tournament")
package.__path__ = [kit + "/tournament"]
sys.modules["ray"] = None
assert runpy.run_module("tournament.runner", run_name="__main__")["__file__"].startswith(kit)
"""
_BARE_ENGINE = """
import sys
from tournament.engine.game import Game, Player
with Game([Player("tux", is_ai=True)] * 4) as game:
    for _ in range(int(sys.argv[1])):
        game._race.step()
"""


def runner_rows(folder: Path, kit: Path) -> Iterator[Row]:
    for name in ("state", "image"):
        (folder / f"trivial_{name}").mkdir()
        (folder / f"trivial_{name}" / "__init__.py").write_text(_TRIVIAL_TEAM.format(name))
    runners = (("-m", "tournament.runner"), ("-c", _COURSE_RUNNER, kit.resolve()))
    cases = (
        ("AI v AI", ("AI", "AI"), (1200, 12000)),
        ("two trivial Python teams", ("trivial_state", "trivial_state"), (1200, 12000)),
        ("image agent v AI, default graphics", ("trivial_image", "AI"), (3, 30)),
    )
    for title, teams, (small, large) in cases:
        ours, theirs = (
            [python_seconds(folder, *runner, *teams, "-m", 999, "-f", steps) for steps in (small, large)]
            for runner in runners
        )
        for index, steps in enumerate((small, large)):
            yield Row(f"{title}, {steps} steps", "s", ours[index], "course's runner", theirs[index])
        our_step, their_step = (1000 * (long - short) / (large - small) for short, long in (ours, theirs))
        yield Row("  each further step", "ms", our_step, "course's runner", their_step)
        if teams == ("AI", "AI"):
            short, long = (python_seconds(folder, "-c", _BARE_ENGINE, steps) for steps in (small, large))
            yield Row("  each further step", "ms", our_step, "bare engine", 1000 * (long - short) / (large - small))


def league_rows(folder: Path) -> Iterator[Row]:
    for games in (2, 20):
        league = ("-m", "tournament.league", "AI", "chaser_agent", "striker_agent", "--games", games)
        two, one = (python_seconds(folder, *league, "-o", f"league-{games}-{cores}", cores=cores) for cores in (2, 1))
        yield Row(f"league of {3 * games} matches on two cores", "s", two, "on one core", one)
