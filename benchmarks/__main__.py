"""Print our cost, the baseline's and the ratio, from one run. Use an otherwise idle machine."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import environments, frames, matches, parts, tuning
from benchmarks.timing import Bench
from data.support import commands

SUITES = {
    "start": matches.start_up,
    "headless": matches.headless,
    "rendered": matches.rendered,
    "graphics": matches.graphics,
    "video": matches.video_and_replay,
    "league": matches.league,
    "act": parts.act,
    "surrogate": parts.surrogate,
    "environments": environments.steps,
    "tuning": tuning.simulated_camera,
    "collection": frames.collection,
    "training": frames.training,
    "loading": frames.loading,
}


def main() -> None:
    parser = commands.parser("benchmarks", __doc__)
    parser.add_argument("--kit", type=Path, metavar="DIR", help="the course's starter kit, to compare runners with")
    parser.add_argument("--only", nargs="+", choices=SUITES, metavar="SUITE", help=", ".join(SUITES))
    options = parser.parse_args()
    if options.kit and not (options.kit / "tournament" / "runner.py").exists():
        parser.error(f"{options.kit} has no tournament/runner.py")
    for name in options.only or SUITES:
        with TemporaryDirectory() as scratch:
            for row in SUITES[name](Bench(Path(scratch), options.kit and options.kit.resolve())):
                print(row, flush=True)


if __name__ == "__main__":
    commands.run(main)
