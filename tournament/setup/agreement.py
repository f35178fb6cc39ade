"""Replay the actions of recordings on this engine, and say for how many steps it plays the same match."""

from __future__ import annotations

from pathlib import Path

from data.support import commands
from tournament.setup.reenact import CLOSE, Agreement, measure, read_script


def describe(found: Agreement) -> str:
    if found.identical == found.steps:
        return f"all {found.steps} steps are the same, to the last bit"
    within = f"within {CLOSE * 1000:g} mm"
    lines = [
        f"{found.steps} steps, replayed {found.replays} times",
        f"the best replay is the same to the last bit for {found.identical} steps",
        f"the best replay is {within} for {found.best_close} steps, and the median one for {found.median_close:g}",
    ]
    if found.median_between_replays is not None:
        lines.append(f"two replays, which differ only by rounding, stay {within} for {found.median_between_replays:g}")
    return "\n  ".join(lines)


def main() -> None:
    parser = commands.parser("tournament.setup.agreement", __doc__)
    parser.add_argument("recordings", type=Path, nargs="+", help="the course's or ours, each from its match's start")
    parser.add_argument("--tries", type=commands.COUNT, default=20, help="guesses at the puck's first velocity")
    parser.add_argument("--item_seed", type=commands.SEED, default=0, help="what the boxes held; the course uses 0")
    options = parser.parse_args()
    for path in options.recordings:
        print(f"{path}: {describe(measure(read_script(path), options.tries, options.item_seed))}", flush=True)


if __name__ == "__main__":
    commands.run(main)
