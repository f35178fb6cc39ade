"""A match of `tournament.tune` with a simulated camera, beside the same match on real frames."""

from __future__ import annotations

import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from agents.sight.simulated import DetectorModel
from benchmarks.timing import Bench, Row
from data.support import commands
from tournament.entrants.sources import find_team
from tournament.league.organiser import Venue
from tournament.match.rules import Rules
from tournament.processes import jobs
from tournament.tune.declarations import Declarations
from tournament.tune.fitting import fit_camera
from tournament.tune.matches import Job, Setting, Start, play
from tournament.tune.variants import loaded

_STEPS = 600
_FITTING_FRAMES = 100
_SIMULATED_MATCHES = 4


def _processor_seconds() -> float:
    """Of this process and all that it has started, whether they have ended or not."""
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(sum(member.cpu_times()[:4]) for member in family)


def _timed(job: Job) -> tuple[float, float]:
    wall, processor = time.perf_counter(), _processor_seconds()
    play(job)
    return time.perf_counter() - wall, _processor_seconds() - processor


def _seconds_a_match(agent: str, camera: DetectorModel | None, matches: int) -> list[float]:
    """On the clock, and of the processor. A first, short match takes the worker's start-up out of them."""
    setting = Setting(find_team(agent), Declarations([], {}), camera)
    rules = [Rules(steps, max_score=_STEPS, graphics="lit") for steps in (1, *[_STEPS] * matches)]
    work = [Job(setting, {}, Start(find_team("AI"), each.varied(0, number)), 0) for number, each in enumerate(rules)]
    _, *times = (seconds for _, seconds in jobs.run_jobs(_timed, work, workers=1))
    return [sum(column) / matches for column in zip(*times)]


def simulated_camera(bench: Bench, agent: str = "paper_agent") -> Iterator[Row]:
    with loaded(find_team(agent)) as team:
        camera = fit_camera(team, _FITTING_FRAMES, "lit", Venue(bench.folder))
    simulated, real = _seconds_a_match(agent, camera, _SIMULATED_MATCHES), _seconds_a_match(agent, None, 1)
    for unit, ours, baseline in zip(("s", "core-s"), simulated, real):
        yield Row(f"{agent} v AI, simulated camera, {_STEPS} steps", unit, ours, "frames in lit", baseline)


def main() -> None:
    parser = commands.parser("benchmarks.tuning", __doc__)
    parser.add_argument("agent", nargs="?", default="paper_agent", metavar="AGENT", help="a trained image agent")
    agent = parser.parse_args().agent
    with TemporaryDirectory() as scratch:
        print(*simulated_camera(Bench(Path(scratch)), agent), sep="\n")


if __name__ == "__main__":
    commands.run(main)
