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


class Row(NamedTuple):
    what: str
    unit: str  # of cost, so smaller is better
    ours: float
    baseline_name: str = ""
    baseline: float | None = None

    def __str__(self) -> str:
        text = f"{self.what:46} {self.ours:9.3f} {self.unit:9}"
        if self.baseline is None:
            return text
        return f"{text} {self.baseline_name:16} {self.baseline:9.3f} {self.baseline / self.ours:6.2f}x"


def python_seconds(folder: Path, *arguments: object, cores: int | None = None) -> float:
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    command = ["taskset", "-c", ",".join(map(str, allowed)), sys.executable, *map(str, arguments)]
    started = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def call_milliseconds(call: Callable[[], object], calls: int) -> float:
    return 1000 * min(timeit.repeat(call, number=calls, repeat=3)) / calls
