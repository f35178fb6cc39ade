"""Train a driver with PPO in the surrogate rink. Run it again to resume. Play it as the team `state_agent:RUN`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path

from data.storage.folders import owned_folder
from data.support import commands
from tournament.selfplay.settings import Settings


def main() -> None:
    parser = commands.parser("tournament.selfplay", __doc__)
    parser.add_argument("-o", "--output", type=Path, default=Path("runs/selfplay"), metavar="RUN", help="its folder")
    Settings.add_options(parser)
    options = parser.parse_args()
    settings = Settings.from_options(options)
    from tournament.selfplay.trainer import Trainer  # after parsing, so that --help does not load torch

    with owned_folder(options.output, asdict(settings)):
        Trainer(settings, options.output).train()


if __name__ == "__main__":
    commands.run(main)
