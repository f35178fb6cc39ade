"""Print our cost, the baseline's and the ratio, from one run. Use an otherwise idle machine."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import environments, frames, learning, matches, parts, recordings, submissions, tuning
from benchmarks.timing import RELEASE_PYTHON, Bench, Row
from data.support import commands

SUITES: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "start": matches.start_up,
    "headless": matches.headless,
    "isolated": matches.isolated,
    "rendered": matches.rendered,
    "graphics": matches.graphics,
    "video": matches.video,
    "replay": matches.replay,
    "league": matches.league,
    "check": submissions.check,
    "bundle": submissions.bundle,
    "grade": submissions.grade,
    "act": parts.act,
    "surrogate": parts.surrogate,
    "environments": environments.steps,
    "imitate": learning.imitate,
    "selfplay": learning.selfplay,
    "tuning": tuning.simulated_camera,
    "collection": frames.collection_in_lit,
    "collection_fast": frames.collection_in_fast,
    "training": frames.training,
    "loading": recordings.loading,
}


def main() -> None:
    parser = commands.parser("benchmarks", __doc__)
    parser.add_argument("--kit", type=Path, metavar="DIR", help="the course's starter kit, to compare runners with")
    parser.add_argument(
        "--release", type=Path, metavar="DIR", help="a checkout of 0.1.0, in which `make setup` has run"
    )
    parser.add_argument("--only", nargs="+", choices=SUITES, metavar="SUITE", help=", ".join(SUITES))
    options = parser.parse_args()
    for folder, needed in ((options.kit, "tournament/runner.py"), (options.release, RELEASE_PYTHON)):
        if folder and not (folder / needed).exists():
            parser.error(f"{folder} has no {needed}")
    kit, release = (folder and folder.resolve() for folder in (options.kit, options.release))
    for name in options.only or SUITES:
        with TemporaryDirectory() as scratch:
            for row in SUITES[name](Bench(Path(scratch), kit, release)):
                print(row, flush=True)


if __name__ == "__main__":
    commands.run(main)
