"""Train a driver, or your own state agent, with PPO in the surrogate or on the engine. Run it again to resume.

Play a driver as `state_agent:RUN`. An agent's best checkpoint is saved in its own folder.
"""

from __future__ import annotations

import argparse
import shlex
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from agents.teams import SHIPPED
from data.storage.folders import owned_folder
from data.support import commands
from tournament.selfplay.settings import Settings

if TYPE_CHECKING:
    from tournament.own.package import OwnAgent

_PER_1200 = "/scored_per_1200"
_DRIVERS_RUN = Path("runs/selfplay")
_ONLY_FOR_DRIVERS = ("sight", "observation", "start_from", "driver", "rivals", "cover_steps")
# A new critic's first guesses would undo what a clone knows, and a clone is soon ready for opponents at full pace.
# The course marks goals against weak teams, so most opponents are scripted, and time costs more.
_AGENTS_DEFAULTS = {
    "samples": 30.0,
    "warm_up": 0.02,
    "epsilon": 0.03,
    "scripted_share": 0.8,
    "discount": 0.99,
    "rate": 3e-3,
    "entropy": 0.008,
}


def _line(share_done: float, figures: dict[str, float]) -> str:
    kinds = [name.removesuffix(_PER_1200) for name in figures if name.endswith(_PER_1200)]
    rates = (f"{kind} {figures[kind + _PER_1200]:.1f}:{figures[f'{kind}/conceded_per_1200']:.1f}" for kind in kinds)
    return (
        f"{share_done:4.0%}  goal difference {figures['goal_difference']:+.2f}  "
        f"difficulty {figures['difficulty']:.2f}  "
        f"{figures['samples_per_second']:,.0f} samples/s  goals per 1,200 steps: {', '.join(rates)}"
    )


def _parse() -> tuple[argparse.Namespace, Settings]:
    parser = commands.parser("tournament.selfplay", __doc__)
    parser.add_argument(
        "-o", "--output", type=Path, metavar="RUN", help=f"its folder; default: {_DRIVERS_RUN}, or under runs/AGENT"
    )
    own = parser.add_argument_group("your own agent")
    changed = " ".join(f"--{name} {value:g}" for name, value in _AGENTS_DEFAULTS.items())
    own.add_argument("--agent", type=Path, metavar="FOLDER", help=f"from `tournament.new`; it defaults to {changed}")
    own.add_argument(
        "--test_games",
        type=commands.COUNT,
        default=4,
        metavar="N",
        help="of each checkpoint against each opponent, on the real engine",
    )
    own.add_argument("--opponents", nargs="+", metavar="TEAM", help="for those; default: AI and the scripted teams")
    Settings.add_options(parser)
    parser.add_argument("--ray", metavar="ADDRESS", help="play the engine's games on this Ray cluster")
    options = parser.parse_args()
    if options.agent:
        if given := [name for name in _ONLY_FOR_DRIVERS if getattr(options, name) != parser.get_default(name)]:
            parser.error(
                f"--{given[0]} is for our drivers. With --agent, the package has the features and the network."
            )
        parser.set_defaults(**_AGENTS_DEFAULTS)
        options = parser.parse_args()
    elif options.opponents or options.test_games != parser.get_default("test_games"):
        parser.error("--opponents and --test_games need --agent. For a driver, run tournament.selfplay.choose.")
    settings = Settings.from_options(options)
    if (settings.teams or options.ray) and settings.rink != "engine":
        parser.error("--teams and --ray need --rink engine")
    if settings.cover_steps and settings.driver != "full":
        parser.error("--cover_steps needs --driver full. A basic driver's rules make its Spotter wait.")
    state_teams = ["AI", *(name for name, team in SHIPPED.items() if "model" not in team.options)]
    if unknown := set(settings.teams) - set(state_teams):
        parser.error(f"--teams takes {', '.join(state_teams)}, not {', '.join(unknown)}")
    return options, settings


def _train(settings: Settings, run: Path, ray_address: str | None, agent: OwnAgent | None = None) -> None:
    from tournament.selfplay.trainer import Trainer  # after parsing, so that --help does not load torch

    with (
        closing(Trainer(settings, run, ray_address, agent)) as trainer,
        commands.progress("rounds", trainer.rounds, trainer.round) as advance,
    ):
        trainer.train(advance, lambda figures: print(_line(trainer.round / trainer.rounds, figures), flush=True))


def _improve_agent(options: argparse.Namespace, settings: Settings) -> None:
    import torch

    from data.support.system import cores
    from tournament.entrants.remote import agent_type_of
    from tournament.entrants.sources import find_team
    from tournament.league.organiser import Venue
    from tournament.own.package import copy_file, load_agent
    from tournament.own.runs import run_folder
    from tournament.selfplay import own
    from tournament.selfplay.choose import SPARRING_PARTNERS, best_of

    torch.manual_seed(settings.seed)
    agent, opponents = load_agent(options.agent), [*map(find_team, options.opponents or SPARRING_PARTNERS)]
    for opponent in opponents if options.opponents else ():
        agent_type_of(opponent)  # so that one which does not load is an error now, not after the training
    run = run_folder(agent, "selfplay", options.output, lambda run: own.resumes(run, agent, settings))
    with owned_folder(run, own.identity_of(agent, settings), may_grow=["samples"]):
        print(own.begin(run, agent), flush=True)
        _train(settings, run, options.ray, agent)
        print("Trying the last checkpoints on the real engine.", flush=True)
        entrants = own.entrants_of(run, agent)
        venue = Venue(run / "league", cores(), progress=commands.progress)
        best = best_of(list(entrants), opponents, options.test_games, venue)
        copy_file(entrants[best], run / own.BEST)
        print(f"The best is `{best.name}`. {agent.install(run / own.BEST, run)}")
    print(f"Next: python -m tournament.check {shlex.quote(str(agent.folder))}")


def main() -> None:
    options, settings = _parse()
    if options.agent:
        return _improve_agent(options, settings)
    run = options.output or _DRIVERS_RUN
    with owned_folder(run, asdict(settings), may_grow=["samples"], added=asdict(Settings())):
        _train(settings, run, options.ray)


if __name__ == "__main__":
    commands.run(main)
