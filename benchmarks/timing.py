"""Clocks for commands and calls, and the rows that each comparison prints."""

from __future__ import annotations

import os
import subprocess
import sys
import time
import timeit
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from data.support.errors import UserError

COURSE, RELEASE = "course's runner", "release 0.1.0"
RELEASE_PYTHON = ".venv/bin/python"  # its own environment, which has its own game data
_ROOT = Path(__file__).parents[1]
# Both packages are named `tournament`, so the course's is loaded by its path. Ray would only slow its start.
_COURSE_RUNNER = """
import runpy, sys, types
kit = sys.argv.pop(1)
sys.modules["tournament"] = package = types.ModuleType("tournament")
package.__path__ = [kit + "/tournament"]
sys.modules["ray"] = None
assert runpy.run_module("tournament.runner", run_name="__main__")["__file__"].startswith(kit)
"""
# It steps and takes the frames, and does nothing else. It also runs on release 0.1.0.
_BARE_ENGINE = """
import sys
from tournament.engine.game import Game, Player
steps, graphics, *karts = sys.argv[1:]
with Game([Player(kart, is_ai=True) for kart in karts], graphics or None) as game:
    for _ in range(int(steps)):
        game._race.step()
        if graphics:
            for player in range(len(karts)):
                game.image(player), game.mask(player)
"""


class Row(NamedTuple):
    what: str
    unit: str  # of cost, so smaller is better
    ours: float
    baseline_name: str = ""
    baseline: float | None = None

    def __str__(self) -> str:
        text = f"{self.what:56} {self.ours:9.3f} {self.unit:9}"
        if self.baseline is None:
            return text
        return f"{text} {self.baseline_name:20} {self.baseline:9.3f} {self.baseline / self.ours:6.2f}x"


class Cost(NamedTuple):
    """Of a command, with every process that it starts."""

    seconds: float
    core_seconds: float  # of processor time, which other work on the machine disturbs less
    megabytes: float  # the peak of its largest process

    def times(self, count: int) -> Cost:
        return Cost(count * self.seconds, count * self.core_seconds, self.megabytes)


Baselines = Mapping[str, Callable[[int], "Cost | None"]]  # each gives None if its folder was not named


def compare(title: str, ours: Cost, baselines: Mapping[str, Cost | None]) -> Iterator[Row]:
    measured = {name: cost for name, cost in baselines.items() if cost}
    for field, unit in enumerate(("s", "core-s", "MB")):
        rows = [Row(title, unit, ours[field], name, cost[field]) for name, cost in measured.items()]
        yield from rows or [Row(title, unit, ours[field])]


def at_two_sizes(title: str, small: int, ours: Callable[[int], Cost], baselines: Baselines) -> Iterator[Row]:
    """At `small`, which fills the title's {}, at ten times that, and for each unit between, without start-up."""
    sizes = small, 10 * small
    short, long = (ours(size) for size in sizes)
    theirs = {name: [run(size) for size in sizes] for name, run in baselines.items()}
    for place, (size, cost) in enumerate(zip(sizes, (short, long))):
        yield from compare(title.format(size), cost, {name: costs[place] for name, costs in theirs.items()})
    for field, unit in enumerate(("ms", "core-ms")):
        further = {name: (b[field] - a[field]) / (9e-3 * small) for name, (a, b) in theirs.items() if a and b}
        row = Row("  each further one", unit, (long[field] - short[field]) / (9e-3 * small))
        yield from [row._replace(baseline_name=name, baseline=cost) for name, cost in further.items()] or [row]


def runner(*arguments: object) -> tuple[object, ...]:
    """The command for a match that no score ends."""
    return "-m", "tournament.runner", *arguments, "-m", 999


def bare_engine(steps: int, graphics: str = "", karts: tuple[str, ...] = ("tux",) * 4) -> tuple[object, ...]:
    return "-c", _BARE_ENGINE, steps, graphics, *karts


class Bench(NamedTuple):
    """Each method runs Python in `folder`, with the arguments given."""

    folder: Path
    kit: Path | None = None
    release: Path | None = None

    def ours(self, *arguments: object, cores: int | None = None) -> Cost:
        return self._run(sys.executable, _ROOT, arguments, cores)

    def released(self, *arguments: object, cores: int | None = None) -> Cost | None:
        return self._run(self.release / RELEASE_PYTHON, self.release, arguments, cores) if self.release else None

    def course(self, *arguments: object) -> Cost | None:
        """These are the arguments of its runner."""
        return self.ours("-c", _COURSE_RUNNER, self.kit, *arguments, "-m", 999) if self.kit else None

    def _run(self, python: Path | str, code: Path, arguments: tuple[object, ...], cores: int | None) -> Cost:
        allowed = sorted(os.sched_getaffinity(0))[:cores]
        command = ["taskset", "-c", ",".join(map(str, allowed)), *map(str, (python, *arguments))]
        environment = os.environ | {"PYTHONPATH": str(code)}
        with TemporaryFile() as output:
            started = time.perf_counter()
            process = subprocess.Popen(command, cwd=self.folder, env=environment, stdout=output, stderr=output)
            _, process.returncode, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
            if process.returncode:
                output.seek(0)
                raise UserError(f"A timed command failed:\n{output.read()[-2000:].decode(errors='replace')}")
        return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def call_milliseconds(call: Callable[[], object], calls: int) -> float:
    return 1000 * min(timeit.repeat(call, number=calls, repeat=3)) / calls
