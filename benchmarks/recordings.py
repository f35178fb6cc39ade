"""Time the safe reader beside plain pickle, on recordings that you trust: plain pickle runs any code in them."""

from __future__ import annotations

import pickle
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from benchmarks.timing import Bench, Row, runner
from data.recordings import read_recording
from data.support import commands

_REPEATS = 5


def _plain_frames(path: Path) -> Iterator[Any]:
    with path.open("rb") as file:
        while file.peek(1):
            yield pickle.load(file)


def _microseconds_a_step(read: Callable[[Path], Iterator[Any]], path: Path) -> float:
    """CPU time, at best. So it leaves out what only the first file costs, such as importing torch."""
    times = []
    for _ in range(_REPEATS):
        started = time.process_time()
        steps = sum(1 for _ in read(path))
        times.append((time.process_time() - started) / steps)
    return 1e6 * min(times)


def _row(title: str, path: Path) -> Row:
    ours, plain = (_microseconds_a_step(read, path) for read in (read_recording, _plain_frames))
    return Row(f"reading {title}", "µs a step", ours, "plain pickle", plain)


def loading(bench: Bench) -> Iterator[Row]:
    for title, small, flags in (("states", 120, ()), ("images", 10, ("--record_images", "--graphics", "fast"))):
        for steps in (small, 10 * small):
            bench.ours(*runner("AI", "AI", "-f", steps, "-s", "match.pkl", *flags))
            yield _row(f"{steps} steps of our {title}", bench.folder / "match.pkl")


def main() -> None:
    parser = commands.parser("benchmarks.recordings", __doc__)
    parser.add_argument("recordings", nargs="+", type=Path, metavar="FILE", help="one pickle a step")
    for path in parser.parse_args().recordings:
        print(_row(path.name, path))


if __name__ == "__main__":
    commands.run(main)
