"""Train both readers on the public photographs, and print how they do on people and frames that they never saw."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path

from data.storage.folders import owned_folder
from data.support import commands


def _stage(title: str) -> Callable[[float], None]:
    print(title, file=sys.stderr)
    if sys.stderr.isatty():
        return lambda share: print(f"{share:4.0%}", end="\r", file=sys.stderr)
    return lambda share: None


def main() -> None:
    parser = commands.parser("vision.gestures.study", __doc__)
    parser.add_argument("clones", type=Path, metavar="DIR", help="holds the six repositories of docs/gestures.md")
    parser.add_argument("-o", "--output", type=Path, default=Path("runs/gestures"), metavar="DIR", help="for weights")
    parser.add_argument("--effort", type=commands.number(float, 0, 100), default=1.0, help="scales every training")
    parser.add_argument("--seed", type=commands.SEED, default=0, help="of the training")
    options = parser.parse_args()
    from vision.gestures.study.rebuild import Study  # after parsing, so that --help does not load torch

    # These settings are claimed, so that a quick trial never replaces the weights of a full run.
    with owned_folder(options.output, {"effort": options.effort, "seed": options.seed}):
        for table in Study(options.clones, options.output, options.effort, options.seed, _stage).tables():
            print(table, flush=True)


if __name__ == "__main__":
    commands.run(main)
