"""Everything that a self-play run can be told."""

from __future__ import annotations

import argparse
from dataclasses import dataclass, field, fields
from typing import Any

from agents.driver.driver import DRIVERS
from agents.driver.features import Detail
from data.support import commands

_SHARE = commands.number(float, 0, 1)


def _setting(default: Any, description: str, **option: Any) -> Any:
    return field(default=default, metadata={"help": description, **option})


@dataclass(frozen=True)
class Settings:
    samples: float = _setting(20.0, "millions of kart-steps to train on", type=commands.number(float, 0.001))
    sight: str = _setting("truth", "true positions, or the belief from simulated cameras", choices=("truth", "camera"))
    observation: str = _setting(
        "relative", "which inputs the policy gets", choices=[level.name.lower() for level in Detail]
    )
    start_from: str = _setting("", "a run's folder whose networks to begin with, or a policy file", type=str)
    width: int = _setting(192, "units in each of the three hidden layers", type=commands.number(int, 8, 1024))
    matches: int = _setting(1024, "played at once in the surrogate", type=commands.number(int, 64, 65536))
    batch: int = _setting(4096, "kart-steps in one update", type=commands.number(int, 64))
    rate: float = _setting(2e-3, "learning rate at the start; it falls to zero", type=_SHARE)
    entropy: float = _setting(0.012, "entropy bonus at the start; it falls to a tenth", type=_SHARE)
    discount: float = _setting(0.993, "per step; what makes it hurry to score", type=_SHARE)
    advantages: str = _setting(
        "plain", "`levelled` gives each kind of opponent the same say in an update", choices=("plain", "levelled")
    )
    conceding: float = _setting(
        1.0, "the cost of a goal against, where a goal for is worth 1", type=commands.number(float, 0)
    )
    checkpoint_reward: float = _setting(1.0, "weight of the reward for progress", type=commands.number(float, 0))
    reward_decay: float = _setting(0.8, "share of the run over which that falls to zero; 0 keeps it", type=_SHARE)
    difficulty: float = _setting(0.3, "the opponents' pace at the start; 1 is full speed", type=_SHARE)
    threshold: float = _setting(
        0.3, "mean goal difference an episode that raises the difficulty", type=commands.number(float, -1, 1)
    )
    epsilon: float = _setting(0.01, "by how much; 0 keeps the difficulty fixed", type=_SHARE)
    swapper: str = _setting(
        "interval", "when opponents change; `none` plays itself", choices=("interval", "result", "prioritised", "none")
    )
    swap_episodes: int = _setting(200, "episodes between swaps, or in the result swapper's mean", type=commands.COUNT)
    swap_threshold: float = _setting(
        0.5, "mean goal difference at which the result swapper swaps", type=commands.number(float, -1, 1)
    )
    scripted_share: float = _setting(0.5, "of opponents; the rest are past selves", type=_SHARE)
    mate_strength: float = _setting(1.0, "the second kart's pace", type=_SHARE)
    seed: int = _setting(0, "of the random numbers", type=commands.SEED)
    driver: str = _setting("basic", "`full` also learns to fire, to call a rescue and to wait", choices=tuple(DRIVERS))
    cover_steps: int = _setting(
        0, "teach a full driver's Spotter to stay home this long at a kick-off", type=commands.number(int, 0, 100)
    )
    rivals: tuple[str, ...] = _setting(
        (), "policy files to play against, as they play in a match", nargs="+", metavar="FILE"
    )
    rival_share: float = _setting(0.3, "of the opponents that are not scripted, which those rivals take", type=_SHARE)
    pool: int = _setting(40, "the most past selves to keep", type=commands.number(int, 2))
    epochs: int = _setting(1, "passes over each rollout; real play is worth several", type=commands.number(int, 1, 100))
    warm_up: float = _setting(0.0, "share of the run, at its start, in which only the critic learns", type=_SHARE)
    rink: str = _setting("surrogate", "where to play", choices=("surrogate", "engine"))
    games: int = _setting(32, "played at once on the engine, each in a process", type=commands.number(int, 2, 4096))
    teams: tuple[str, ...] = _setting(
        (), "on the engine: AI or shipped state teams to play too", nargs="+", metavar="TEAM"
    )
    team_share: float = _setting(0.5, "of the engine's games that those teams take, in turns", type=_SHARE)

    @classmethod
    def add_options(cls, parser: argparse.ArgumentParser) -> None:
        for setting in fields(cls):
            parser.add_argument(f"--{setting.name}", default=setting.default, **setting.metadata)

    def rival_matches(self, matches: int) -> int:
        """How many of that many matches the rivals take."""
        return round(self.rival_share * (1 - self.scripted_share) * matches) if self.rivals else 0

    def hosted_teams(self) -> list[str]:
        """One name for each game against a team. Each comes twice running, so that it plays from both sides."""
        games = round(self.team_share * self.games) if self.teams else 0
        return [self.teams[game // 2 % len(self.teams)] for game in range(games)]

    @classmethod
    def from_options(cls, options: argparse.Namespace) -> Settings:
        return cls(**{setting.name: getattr(options, setting.name) for setting in fields(cls)})
