"""Clocks for commands and calls, and the row that each comparison prints."""

from __future__ import annotations

import os
import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from data.support.errors import UserError

COURSE = "course's runner"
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
with Game([Player("tux", is_ai=True)] * 4, sys.argv[2] or None) as game:
    for _ in range(int(sys.argv[1])):
        game._race.step()
"""


class Row(NamedTuple):
    what: str
    unit: str  # of cost, so smaller is better
    ours: float
    baseline_name: str = ""
    baseline: float | None = None

    def __str__(self) -> str:
        text = f"{self.what:52} {self.ours:9.3f} {self.unit:9}"
        if self.baseline is None:
            return text
        return f"{text} {self.baseline_name:16} {self.baseline:9.3f} {self.baseline / self.ours:6.2f}x"


class Bench(NamedTuple):
    """Each method runs a command in `folder`, and returns its seconds."""

    folder: Path
    kit: Path | None

    def python(self, *arguments: object, cores: int | None = None) -> float:
        allowed = sorted(os.sched_getaffinity(0))[:cores]
        command = ["taskset", "-c", ",".join(map(str, allowed)), sys.executable, *map(str, arguments)]
        started = time.perf_counter()
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        if done.returncode:
            raise UserError(f"A timed command failed:\n{done.stderr[-2000:]}")
        return time.perf_counter() - started

    def ours(self, *arguments: object) -> float:
        return self.python("-m", "tournament.runner", *arguments, "-m", 999)

    def course(self, *arguments: object) -> float | None:
        return self.python("-c", _COURSE_RUNNER, self.kit, *arguments, "-m", 999) if self.kit else None

    def engine(self, steps: int, graphics: str = "", cores: int | None = None) -> float:
        return self.python("-c", _BARE_ENGINE, steps, graphics, cores=cores)


def call_milliseconds(call: Callable[[], object], calls: int) -> float:
    return 1000 * min(timeit.repeat(call, number=calls, repeat=3)) / calls
