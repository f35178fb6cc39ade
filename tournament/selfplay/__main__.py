"""Train a driver with PPO, in the surrogate or on the engine. Run it again to resume. Play it as `state_agent:RUN`."""

from __future__ import annotations

from contextlib import closing
from dataclasses import asdict
from pathlib import Path

from agents.teams import SHIPPED
from data.storage.folders import owned_folder
from data.support import commands
from tournament.selfplay.settings import Settings

_PER_1200 = "/scored_per_1200"


def _line(share_done: float, figures: dict[str, float]) -> str:
    kinds = [name.removesuffix(_PER_1200) for name in figures if name.endswith(_PER_1200)]
    rates = (f"{kind} {figures[kind + _PER_1200]:.1f}:{figures[f'{kind}/conceded_per_1200']:.1f}" for kind in kinds)
    return (
        f"{share_done:4.0%}  goal difference {figures['goal_difference']:+.2f}  "
        f"difficulty {figures['difficulty']:.2f}  "
        f"{figures['samples_per_second']:,.0f} samples/s  goals per 1,200 steps: {', '.join(rates)}"
    )


def main() -> None:
    parser = commands.parser("tournament.selfplay", __doc__)
    parser.add_argument("-o", "--output", type=Path, default=Path("runs/selfplay"), metavar="RUN", help="its folder")
    Settings.add_options(parser)
    parser.add_argument("--ray", metavar="ADDRESS", help="play the engine's games on this Ray cluster")
    options = parser.parse_args()
    settings = Settings.from_options(options)
    if (settings.teams or options.ray) and settings.rink != "engine":
        parser.error("--teams and --ray need --rink engine")
    state_teams = ["AI", *(name for name, team in SHIPPED.items() if "model" not in team.options)]
    if unknown := set(settings.teams) - set(state_teams):
        parser.error(f"--teams takes {', '.join(state_teams)}, not {', '.join(unknown)}")
    from tournament.selfplay.trainer import Trainer  # after parsing, so that --help does not load torch

    with (
        owned_folder(options.output, asdict(settings), may_grow=["samples"], added=asdict(Settings())),
        closing(Trainer(settings, options.output, options.ray)) as trainer,
        commands.progress("rounds", trainer.rounds, trainer.round) as advance,
    ):
        trainer.train(advance, lambda figures: print(_line(trainer.round / trainer.rounds, figures), flush=True))


if __name__ == "__main__":
    commands.run(main)
