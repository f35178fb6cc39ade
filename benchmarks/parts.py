"""The parts that run at every step, on one core."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import torch

from agents.driver.moves import MOVES
from agents.teams import our_agent, state_agent
from benchmarks.timing import Row, call_milliseconds
from tournament.engine.game import Controls, Game, Player
from tournament.selfplay.arena import Arena
from vision.detector import Detector
from vision.network import PRESETS, PuckNet


def part_rows() -> Iterator[Row]:
    torch.set_num_threads(1)
    with Game([Player("wilber")] * 4, "fast") as game:
        for _ in range(25):
            game.step([Controls(acceleration=1)] * 4)
        now, images = game.snapshot(), [game.image(0), game.image(2)]
    own, others, soccer, frames = now.team_state(0), now.team_state(1), now.soccer_state(), np.stack(images)

    detector, paper = Detector(), PuckNet(PRESETS["paper"]).freeze()
    ours, theirs = (
        call_milliseconds(lambda: detector(frames), 100),
        call_milliseconds(lambda: paper(torch.from_numpy(frames)), 20),
    )
    yield Row("detector, two frames a batch", "ms/frame", ours / 2, "paper's network", theirs / 2)

    seeing, knowing = our_agent.Team(), state_agent.Team()
    for team in (seeing, knowing):
        team.new_match(0, 2)
    yield Row("our_agent's act", "ms", call_milliseconds(lambda: seeing.act(own, images), 100))
    yield Row("state_agent's act", "ms", call_milliseconds(lambda: knowing.act(own, others, soccer), 1000))

    rng = np.random.default_rng(0)
    for matches in (256, 2560):
        arena, moves = Arena(matches, rng, 1.0, 1.0), rng.integers(len(MOVES), size=(matches, 4))
        cost = call_milliseconds(lambda arena=arena, moves=moves: arena.step(moves), 20)  # type: ignore[misc]
        yield Row(f"surrogate, {matches} matches at once", "us/step", 1000 * cost / matches)
