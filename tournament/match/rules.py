"""The settings of one match. The defaults are the course's."""

from __future__ import annotations

import argparse
from typing import NamedTuple

import numpy as np

from data.support import commands
from tournament.engine.game import GRAPHICS, MAX_TEAM_SIZE

START_RADIUS = 1.5  # m


class Rules(NamedTuple):
    steps: int = 1200
    team_size: int = 2
    max_score: int = 3
    puck: tuple[float, float] = (0.0, 0.0)
    puck_velocity: tuple[float, float] = (0.0, 0.0)
    item_seed: int = 0
    graphics: str | None = None  # if frames are needed; None picks by the renderer
    act_timeout: float = 10.0
    time_budget: float | None = None  # s of `act` in a match, after which a team stops acting

    @staticmethod
    def add_options(parser: argparse.ArgumentParser, match_length: bool = True) -> None:
        if match_length:
            parser.add_argument("-f", "--num_frames", type=commands.COUNT, default=1200, help="steps in a match")
            parser.add_argument(
                "-p", "--num_players", type=commands.number(int, 1, MAX_TEAM_SIZE), default=2, help="karts a team"
            )
            parser.add_argument(
                "-m", "--max_score", type=commands.COUNT, default=3, help="both teams' goals that end a match"
            )
        parser.add_argument("--graphics", choices=GRAPHICS, help="default: hd on a GPU, lit on a software renderer")
        parser.add_argument(
            "--act_timeout",
            type=commands.number(float, 0.001, 86400),
            default=10.0,
            metavar="S",
            help="one act that takes longer forfeits",
        )

    @classmethod
    def from_options(cls, options: argparse.Namespace) -> Rules:
        return cls(
            options.num_frames,
            options.num_players,
            options.max_score,
            graphics=options.graphics,
            act_timeout=options.act_timeout,
        )

    def varied(self, seed: int, number: int) -> Rules:
        """With the puck moved at random, evenly within START_RADIUS, and other items in the boxes."""
        rng = np.random.default_rng([seed, number])
        point = complex(*self.puck) + START_RADIUS * np.sqrt(rng.random()) * np.exp(2j * np.pi * rng.random())
        return self._replace(puck=(float(point.real), float(point.imag)), item_seed=int(rng.integers(2**31)))
