"""Print our cost, the baseline's and the ratio, from one run. Use an otherwise idle machine."""

from __future__ import annotations

from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.matches import league_rows, runner_rows
from benchmarks.parts import part_rows
from data import commands


def main() -> None:
    parser = commands.parser("benchmarks", __doc__)
    parser.add_argument("--kit", type=Path, metavar="DIR", help="the course's starter kit, to compare runners with")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for row in chain(runner_rows(folder, options.kit) if options.kit else (), league_rows(folder), part_rows()):
            print(row, flush=True)


if __name__ == "__main__":
    commands.run(main)
